"""The Windows back end against fakes of user32 and UI Automation."""

import ctypes
from dataclasses import dataclass, replace
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from PySide6.QtWidgets import QWidget

from adaptivepaste.desktop.base import EditorText, Window

EDITOR_HANDLE, EDITOR_THREAD, OWN_THREAD = 77, 1, 2
START, END = 0, 1
TITLE = "*report.py - Notepad++"
TEXT = "a = '🙂'\r\nb = 2\r\n"


class COMError(Exception):
    pass


class FakeUser32:
    """Enforces the foreground lock: only a thread that shares the foreground's input may replace it."""

    def __init__(self):
        self.foreground, self.attached_threads = EDITOR_HANDLE, set()
        self.GetForegroundWindow = lambda: self.foreground

    def GetWindowTextW(self, handle, buffer, length):
        buffer.value = TITLE if handle.value == EDITOR_HANDLE else ""

    def GetWindowThreadProcessId(self, handle, process_id):
        return EDITOR_THREAD if handle.value == EDITOR_HANDLE else OWN_THREAD

    def AttachThreadInput(self, source, target, attach):
        (self.attached_threads.add if attach else self.attached_threads.remove)((source, target))
        return True

    def SetForegroundWindow(self, handle):
        if (OWN_THREAD, EDITOR_THREAD) in self.attached_threads:
            self.foreground = handle.value


@dataclass
class FakeTextRange:
    start: int
    end: int

    def Clone(self):
        return replace(self)

    def GetText(self, max_length):
        return TEXT[self.start : self.end]

    def MoveEndpointByRange(self, endpoint, other, other_endpoint):
        setattr(self, ("start", "end")[endpoint], (other.start, other.end)[other_endpoint])


def create_array(*items):
    return SimpleNamespace(Length=len(items), GetElement=items.__getitem__)


def create_element(caret_offset, *, is_offscreen=False, is_password=False):
    pattern = SimpleNamespace(
        DocumentRange=FakeTextRange(0, len(TEXT)),
        GetSelection=lambda: create_array(FakeTextRange(caret_offset, caret_offset)),
    )
    return SimpleNamespace(
        CurrentIsOffscreen=is_offscreen,
        CurrentIsPassword=is_password,
        GetCurrentPattern=lambda pattern_id: SimpleNamespace(QueryInterface=lambda interface: pattern),
    )


@pytest.fixture
def user32(monkeypatch):
    user32 = FakeUser32()
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: user32, raising=False)
    return user32


@pytest.fixture
def automation():
    return Mock()


@pytest.fixture
def desktop(load_backend, user32, automation):
    constants = Mock(TextPatternRangeEndpoint_Start=START, TextPatternRangeEndpoint_End=END)
    client = SimpleNamespace(GetModule=lambda name: constants, CreateObject=lambda *_, interface: automation)
    comtypes = SimpleNamespace(client=client, COMError=COMError)
    return load_backend("windows", {"comtypes": comtypes, "comtypes.client": client})["Windows"]()


def test_front_window_has_title_and_handle(desktop, user32):
    assert desktop.get_front_window() == Window(TITLE, handle=EDITOR_HANDLE)
    user32.foreground = None
    assert desktop.get_front_window() is None


def test_focus_request_takes_the_foreground_and_detaches(desktop, user32):
    window = QWidget()
    desktop.request_focus(window)
    assert (user32.foreground, user32.attached_threads) == (window.winId(), set())


def test_caret_is_read_from_visible_text_of_a_matching_window(desktop, automation):
    automation.ElementFromHandle().FindAll.return_value = create_array(
        create_element(1, is_offscreen=True), create_element(2, is_password=True), create_element(9)
    )
    window = desktop.get_front_window()
    assert list(desktop.read_editor_texts(window, TITLE.__eq__)) == [EditorText(TEXT, 9)]
    assert list(desktop.read_editor_texts(window, lambda title: False)) == []


def test_com_error_yields_no_text(desktop, automation):
    automation.ElementFromHandle.side_effect = COMError
    assert list(desktop.read_editor_texts(desktop.get_front_window(), TITLE.__eq__)) == []

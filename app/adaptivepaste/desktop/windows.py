"""Windows: Qt reports every copy, user32 the front window, and UI Automation an editor's text."""

import ctypes
from collections.abc import Iterator
from contextlib import suppress
from ctypes import wintypes

import comtypes
import comtypes.client
from PySide6.QtWidgets import QWidget

from adaptivepaste.desktop.base import (
    ACCESSIBILITY_TIMEOUT_SECONDS,
    Desktop,
    EditorText,
    TitlePredicate,
    Window,
)

_MAX_TITLE_LENGTH = 1024


class Windows(Desktop):
    name = "Windows"
    title_problem = None

    def __init__(self) -> None:
        super().__init__()
        self._user32 = ctypes.WinDLL("user32")  # type: ignore[attr-defined, unused-ignore]
        self._user32.GetForegroundWindow.restype = wintypes.HWND
        self._uia = comtypes.client.GetModule("UIAutomationCore.dll")
        self._automation = comtypes.client.CreateObject(
            self._uia.CUIAutomation8, interface=self._uia.IUIAutomation2
        )
        timeout_ms = round(ACCESSIBILITY_TIMEOUT_SECONDS * 1000)
        self._automation.ConnectionTimeout = self._automation.TransactionTimeout = timeout_ms

    def get_front_window(self) -> Window | None:
        handle = self._user32.GetForegroundWindow()
        return Window(self._get_title(handle), handle=handle) if handle else None

    def get_caret_problem(self) -> str | None:
        return None

    def read_editor_texts(self, window: Window | None, matches: TitlePredicate) -> Iterator[EditorText]:
        if window is None or not matches(self._get_title(window.handle)):
            return
        uia, automation = self._uia, self._automation
        with suppress(comtypes.COMError, ValueError):  # comtypes raises ValueError for a null pointer.
            has_text = automation.CreatePropertyCondition(uia.UIA_IsTextPatternAvailablePropertyId, True)
            elements = automation.ElementFromHandle(window.handle).FindAll(
                uia.TreeScope_Descendants, has_text
            )
            for element in map(elements.GetElement, range(elements.Length)):
                if element.CurrentIsOffscreen or element.CurrentIsPassword:
                    continue
                pattern = element.GetCurrentPattern(uia.UIA_TextPatternId)
                pattern = pattern.QueryInterface(uia.IUIAutomationTextPattern)
                if (selections := pattern.GetSelection()) and selections.Length:
                    prefix = pattern.DocumentRange.Clone()
                    prefix.MoveEndpointByRange(
                        uia.TextPatternRangeEndpoint_End,
                        selections.GetElement(0),
                        uia.TextPatternRangeEndpoint_Start,
                    )
                    yield EditorText(pattern.DocumentRange.GetText(-1), len(prefix.GetText(-1) or ""))

    def request_focus(self, window: QWidget) -> None:
        # A background process may set the foreground window only while it shares that window's input queue.
        user32, handle = self._user32, wintypes.HWND(int(window.winId()))
        front_thread = user32.GetWindowThreadProcessId(wintypes.HWND(user32.GetForegroundWindow()), None)
        own_thread = user32.GetWindowThreadProcessId(handle, None)
        is_attached = front_thread != own_thread and user32.AttachThreadInput(own_thread, front_thread, True)
        user32.SetForegroundWindow(handle)
        super().request_focus(window)
        if is_attached:
            user32.AttachThreadInput(own_thread, front_thread, False)

    def _get_title(self, handle: int) -> str:
        title = ctypes.create_unicode_buffer(_MAX_TITLE_LENGTH)
        self._user32.GetWindowTextW(wintypes.HWND(handle), title, _MAX_TITLE_LENGTH)
        return title.value

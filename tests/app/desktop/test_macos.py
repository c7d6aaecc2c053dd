"""The macOS back end against fakes of AppKit, Quartz and the accessibility API."""

import os
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from PySide6.QtWidgets import QWidget

from adaptivepaste.desktop.base import EditorText, Window

EDITOR_PID, BROWSER_PID, MENU_BAR_PID = (os.getpid() + offset for offset in (1, 2, 3))
TITLE = "report.py - Edited"
TEXT = "a = '🙂'\nb = 2\n"
ERROR_NO_VALUE = -25212


def create_window_info(process_id, title, layer=0):
    keys = ("Number", "OwnerPID", "Name", "OwnerName", "Layer")
    return {
        f"kCGWindow{key}": value
        for key, value in zip(keys, (5, process_id, title, "App", layer), strict=True)
    }


@pytest.fixture
def system():
    text_area = {"AXRole": "AXTextArea", "AXValue": TEXT, "AXSelectedTextRange": (9, 0)}
    return SimpleNamespace(
        active_pid=EDITOR_PID,
        is_trusted=True,
        change_count=0,
        types=["public.utf8-plain-text"],
        elements={EDITOR_PID: {"AXFocusedWindow": {"AXTitle": TITLE}, "AXFocusedUIElement": text_area}},
    )


@pytest.fixture
def desktop(load_backend, system):
    def get_application(process_id):
        return SimpleNamespace(
            processIdentifier=lambda: process_id,
            activateWithOptions_=lambda options: setattr(system, "active_pid", process_id),
        )

    appkit, quartz, services = MagicMock(), MagicMock(), MagicMock()
    pasteboard, application = (
        appkit.NSPasteboard.generalPasteboard(),
        appkit.NSApplication.sharedApplication(),
    )
    pasteboard.changeCount, pasteboard.types = lambda: system.change_count, lambda: system.types
    application.activateIgnoringOtherApps_ = get_application(os.getpid()).activateWithOptions_
    application.isActive = lambda: system.active_pid == os.getpid()
    appkit.NSWorkspace.sharedWorkspace().frontmostApplication = lambda: get_application(system.active_pid)
    appkit.NSRunningApplication.runningApplicationWithProcessIdentifier_ = get_application
    quartz.CGWindowListCopyWindowInfo.return_value = [
        create_window_info(MENU_BAR_PID, "Menu bar", layer=24),
        create_window_info(os.getpid(), "AdaptivePaste"),
        create_window_info(EDITOR_PID, TITLE),
        create_window_info(BROWSER_PID, "Stack Overflow"),
    ]
    services.AXIsProcessTrusted = lambda: system.is_trusted
    services.AXUIElementCreateApplication = lambda process_id: system.elements.get(process_id, {})
    services.AXUIElementCopyAttributeValue = lambda element, name, _: (
        (0, element[name]) if name in element else (ERROR_NO_VALUE, None)
    )
    services.AXValueGetValue = lambda value, value_type, _: (True, value)
    modules = {"AppKit": appkit, "Quartz": quartz, "ApplicationServices": services}
    desktop = load_backend("macos", modules)["MacOS"]()
    yield desktop
    desktop.close()


def test_front_window_belongs_to_the_active_application(desktop):
    assert desktop.get_front_window() == Window(TITLE, "App", 5, EDITOR_PID)


def test_change_count_reports_a_copy(desktop, system, qtbot):
    desktop.set_watching(True)
    with qtbot.waitSignal(desktop.clipboard_changed):
        system.change_count += 1


def test_concealed_type_is_not_read(desktop, system, qapp):
    qapp.clipboard().setText("print(1)")
    assert desktop.read_clipboard() == "print(1)"
    system.types.append("org.nspasteboard.ConcealedType")
    assert desktop.read_clipboard() == ""


def test_focus_returns_to_the_editor_only_if_this_process_has_it(desktop, system):
    desktop.request_focus(QWidget())
    assert system.active_pid == os.getpid()
    desktop.restore_focus()
    assert system.active_pid == EDITOR_PID
    system.active_pid = BROWSER_PID
    desktop.restore_focus()
    assert system.active_pid == BROWSER_PID


@pytest.mark.parametrize("has_titles", [True, False])
def test_caret_is_converted_from_utf16(desktop, has_titles):
    window = desktop.get_front_window() if has_titles else None
    assert list(desktop.read_editor_texts(window, TITLE.__eq__)) == [EditorText(TEXT, TEXT.index("b"))]


def test_missing_permission_is_reported_and_nothing_is_read(desktop, system):
    system.is_trusted = False
    assert "Accessibility" in desktop.get_caret_problem()
    assert list(desktop.read_editor_texts(None, TITLE.__eq__)) == []

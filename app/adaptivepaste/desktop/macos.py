"""macOS: a copy has no event, and Qt drops the pasteboard types that mark secrets."""

import os
from collections.abc import Iterator
from typing import Any

import AppKit
import ApplicationServices
import Quartz
from PySide6.QtWidgets import QWidget

from adaptivepaste.desktop.base import (
    ACCESSIBILITY_TIMEOUT_SECONDS,
    Desktop,
    EditorText,
    TitlePredicate,
    Window,
)
from adaptivepaste.desktop.polling import Poller

_PASTEBOARD_POLL_MS = 100


class MacOS(Desktop):
    name = "macOS"
    title_problem: str | None = None

    def __init__(self) -> None:
        super().__init__()
        self._pasteboard = AppKit.NSPasteboard.generalPasteboard()
        self._change_count = Poller(self._pasteboard.changeCount, _PASTEBOARD_POLL_MS)
        self._change_count.changed.connect(self.clipboard_changed)
        self._application = AppKit.NSApplication.sharedApplication()
        self._application.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
        if not Quartz.CGPreflightScreenCaptureAccess():
            self.title_problem = "Window titles need Screen Recording, under Privacy & Security."

    def set_watching(self, enabled: bool) -> None:
        self._change_count.set_enabled(enabled)

    def get_front_window(self) -> Window | None:
        front = AppKit.NSWorkspace.sharedWorkspace().frontmostApplication()
        return next(
            (item for item in _list_windows() if front and item.process_id == front.processIdentifier()), None
        )

    def get_caret_problem(self) -> str | None:
        if ApplicationServices.AXIsProcessTrusted():
            return None
        return "Reading the caret needs Accessibility, under Privacy & Security."

    def read_editor_texts(self, window: Window | None, matches: TitlePredicate) -> Iterator[EditorText]:
        if self.get_caret_problem():
            return
        process_ids = dict.fromkeys(item.process_id for item in ([window] if window else _list_windows()))
        process_ids.pop(os.getpid(), None)
        system = ApplicationServices.AXUIElementCreateSystemWide()  # Its timeout applies to every element.
        ApplicationServices.AXUIElementSetMessagingTimeout(system, ACCESSIBILITY_TIMEOUT_SECONDS)
        for application in map(ApplicationServices.AXUIElementCreateApplication, process_ids):
            if not matches(_get_attribute(application, "AXFocusedWindow", "AXTitle") or ""):
                continue
            element = _get_attribute(application, "AXFocusedUIElement")
            if _get_attribute(element, "AXRole") != "AXTextArea":
                continue
            text, selection = (_get_attribute(element, name) for name in ("AXValue", "AXSelectedTextRange"))
            if text is not None and selection is not None:
                range_type = ApplicationServices.kAXValueCFRangeType
                _, (utf16_offset, _) = ApplicationServices.AXValueGetValue(selection, range_type, None)
                prefix = str(text).encode("utf-16-le", "replace")[: 2 * utf16_offset]
                yield EditorText(str(text), len(prefix.decode("utf-16-le", "ignore")))

    def request_focus(self, window: QWidget) -> None:
        self._application.activateIgnoringOtherApps_(True)
        super().request_focus(window)

    def restore_focus(self) -> None:
        # The application stays active after its window hides, so Cmd+V would not reach the editor.
        window = next((item for item in _list_windows() if item.process_id != os.getpid()), None)
        if window and self._application.isActive():
            previous = AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(window.process_id)
            if previous:
                previous.activateWithOptions_(0)

    def _list_formats(self) -> list[str]:
        return [str(name) for name in self._pasteboard.types() or ()]


def _list_windows() -> Iterator[Window]:
    """Yield the ordinary on-screen windows, front to back."""
    options = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
    for info in Quartz.CGWindowListCopyWindowInfo(options, Quartz.kCGNullWindowID) or ():
        if info["kCGWindowLayer"] == 0:
            title, program = (str(info.get(key, "")) for key in ("kCGWindowName", "kCGWindowOwnerName"))
            yield Window(title, program, info["kCGWindowNumber"], info["kCGWindowOwnerPID"])


def _get_attribute(element: Any, *names: str) -> Any:
    """Follow the accessibility attributes `names` from `element`. Return None if one is missing."""
    for name in names:
        if element is not None:
            _, element = ApplicationServices.AXUIElementCopyAttributeValue(element, name, None)
    return element

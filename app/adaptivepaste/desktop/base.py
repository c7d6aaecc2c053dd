"""The interface of a desktop back end. The defaults use Qt's clipboard and see no other program."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from adaptivepaste_engine.errors import Refusal

SECRET_MARKERS = (
    "x-kde-passwordManagerHint",
    "ExcludeClipboardContentFromMonitorProcessing",
    "Clipboard Viewer Ignore",
    "org.nspasteboard.ConcealedType",
    "org.nspasteboard.TransientType",
    "com.agilebits.onepassword",
)
"""Clipboard formats whose presence marks a secret."""
PERMISSION_MARKERS = ("CanIncludeInClipboardHistory", "CanUploadToCloudClipboard")
"""Windows clipboard formats that hold a DWORD, and mark a secret unless it is nonzero."""
ACCESSIBILITY_TIMEOUT_SECONDS = 1.0

type TitlePredicate = Callable[[str], bool]


class ClipboardError(Refusal):
    """The clipboard could not be read or written."""


@dataclass(frozen=True)
class Window:
    title: str
    program: str = ""
    handle: int = 0
    """The window system's identifier, or 0 if unknown."""
    process_id: int = 0


@dataclass(frozen=True)
class EditorText:
    """The content of an editable text widget, as the accessibility interface reports it."""

    text: str = field(repr=False)
    caret_offset: int
    """In code points from the start of `text`."""


class Desktop(QObject):
    clipboard_changed = Signal()
    capabilities_changed = Signal()

    name = "Unknown desktop"
    clipboard_problem: str | None = None
    """Why copies are not detected, and how to fix that."""
    title_problem: str | None = "This desktop does not tell other programs which window is in front."
    can_show_without_focus = True
    can_write_without_focus = True
    is_composited = True
    """Whether a window can have transparent corners."""

    def __init__(self) -> None:
        super().__init__()
        self._is_watching = False
        self._clipboard = QGuiApplication.clipboard()
        self._clipboard.dataChanged.connect(self._emit_clipboard_changed)

    def set_watching(self, enabled: bool) -> None:
        """Start or stop emitting `clipboard_changed`. It is initially stopped."""
        self._is_watching = enabled

    def read_clipboard(self) -> str:
        """Return the clipboard's text, or "" without fetching it if it is marked as a secret.

        Raises ClipboardError.
        """
        formats = self._list_formats()
        # An owner that lists no formats in time may still have a marker.
        return self._read_text() if formats and not any(map(self._marks_secret, formats)) else ""

    def write_clipboard(self, text: str) -> None:
        """Raises ClipboardError."""
        if not self.can_write_without_focus and QGuiApplication.focusWindow() is None:
            raise ClipboardError(f"On {self.name}, only the focused window can change the clipboard.")
        self._clipboard.setText(text)

    def get_front_window(self) -> Window | None:
        return None

    def get_caret_problem(self) -> str | None:
        """Return why `read_editor_texts` finds nothing in any editor, or None."""
        return "This desktop has no accessibility interface."

    def read_editor_texts(self, window: Window | None, matches: TitlePredicate) -> Iterator[EditorText]:
        """Yield the multi-line text widgets of `window`'s program, in windows whose title `matches`.

        `window` is None where titles are not visible. Errors and timeouts end the iteration.
        """
        yield from ()

    def request_focus(self, window: QWidget) -> None:
        window.raise_()
        window.activateWindow()

    def restore_focus(self) -> None:
        """Return the focus to the previous program, where hiding a window does not do so."""

    def close(self) -> None:
        self.set_watching(False)

    def _emit_clipboard_changed(self) -> None:
        if self._is_watching:
            self.clipboard_changed.emit()

    def _marks_secret(self, format_name: str) -> bool:
        # Substring tests, because on Windows Qt wraps the name of a native format in a MIME type.
        if any(marker in format_name for marker in PERMISSION_MARKERS):
            return not any(self._clipboard.mimeData().data(format_name).data()[:4])
        return any(marker in format_name for marker in SECRET_MARKERS)

    def _list_formats(self) -> list[str]:
        data = self._clipboard.mimeData()
        return data.formats() if data else []

    def _read_text(self) -> str:
        return self._clipboard.text()

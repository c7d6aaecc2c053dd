"""The clipboard as a debounced stream of copies, without secrets or this application's own writes."""

import re
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from adaptivepaste.desktop.base import ClipboardError, Desktop

_DEBOUNCE_MS = 15
_MAX_CODE_LENGTH = 100_000
_CODE = re.compile(r"[(\[{]|\s=\s|[-+*/|]=|^[ \t]*+(from|import|return|yield|lambda|if|for|while)\s", re.M)


def looks_like_code(text: str) -> bool:
    """Return False for a word, a URL or a key, although they may parse as Python."""
    return len(text) <= _MAX_CODE_LENGTH and bool(
        _CODE.search(text) or ("=" in text and "\n" in text.strip())
    )


class ClipboardMonitor(QObject):
    copied = Signal(str)
    """Another program changed the clipboard. The text is empty for a secret or unreadable content."""

    def __init__(self, desktop: Desktop) -> None:
        super().__init__()
        self._desktop = desktop
        self._written_lines: list[str] | None = None
        # Programs often set the clipboard several times for one copy.
        self._debounce = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce.timeout.connect(self._report_change)
        desktop.clipboard_changed.connect(self._debounce.start)

    @property
    def can_watch(self) -> bool:
        return not self._desktop.clipboard_problem

    def set_watching(self, enabled: bool) -> None:
        self._debounce.stop()
        self._desktop.set_watching(enabled)

    def read_text(self) -> str:
        """Raises ClipboardError."""
        return self._desktop.read_clipboard()

    def write_text(self, text: str) -> None:
        """Raises ClipboardError."""
        self._desktop.write_clipboard(text)
        self._written_lines = text.splitlines()

    def is_own_text(self, text: str) -> bool:
        # Windows and clipboard managers may return the text with other line endings.
        return text.splitlines() == self._written_lines

    def flush(self) -> None:
        """Report a pending change now."""
        if self._debounce.isActive():
            self._debounce.stop()
            self._report_change()

    def _report_change(self) -> None:
        text = ""
        with suppress(ClipboardError):  # Adapt now reports it.
            text = self.read_text()
        if not self.is_own_text(text):
            self._written_lines = None
            self.copied.emit(text)

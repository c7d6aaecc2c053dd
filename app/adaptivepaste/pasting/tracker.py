"""Track the latest paste in a buffer through subsequent edits."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from adaptivepaste.pasting.detection import detect_paste
from adaptivepaste.pasting.spans import LineIndex, minimize_edit, strip_span
from adaptivepaste_engine.paste import TextEdit, apply_edits

MERGE_SECONDS = 1.0
"""Edits to a paste within this interval are part of it: a further chunk, or format on paste."""
EXPIRY_SECONDS = 30.0
"""An edit after this interval discards the paste."""
MAX_HISTORY_LENGTH = 1000


@dataclass(frozen=True)
class PasteSpan:
    start: int
    end: int
    timestamp: float


class PasteTracker:
    """Hold a buffer's text and the span of its latest paste.

    If `detect_pastes` is false, only a change that follows `announce_paste` is a paste.
    """

    def __init__(self, text: str, *, detect_pastes: bool = True) -> None:
        self.lines = LineIndex(text)
        self.span: PasteSpan | None = None
        self.last_edit_end = 0
        self._detect_pastes = detect_pastes
        self._announced_at: float | None = None
        self._history = deque([hash(text)], MAX_HISTORY_LENGTH)
        self._paste_transition: tuple[int, int] | None = None

    @property
    def text(self) -> str:
        return self.lines.text

    def announce_paste(self, now: float) -> None:
        """Treat the next change as a paste."""
        self._announced_at = now

    def expect_text(self, text: str) -> None:
        """Do not treat a change that results in `text` as a paste."""
        self._history.append(hash(text))

    def expire_paste(self, now: float) -> None:
        if self.span and now - self.span.timestamp > EXPIRY_SECONDS:
            self.span = None

    def apply_change(self, edits: Iterable[TextEdit], now: float) -> None:
        """Apply the edits of one change. `self.lines` is updated before the next edit is read."""
        old_hash = hash(self.text)
        is_announced = self._announced_at is not None and now - self._announced_at < EXPIRY_SECONDS
        self._announced_at = None
        self.expire_paste(now)
        paste_count = 0
        for edit in edits:
            paste_count += self._update_span(edit, now, is_announced=is_announced and not paste_count)
            self.lines = LineIndex(apply_edits(self.text, [edit]))
            self.last_edit_end = edit.start + len(edit.text)

        new_hash = hash(self.text)
        transition = old_hash, new_hash
        is_undo = new_hash != old_hash and new_hash in self._history and transition != self._paste_transition
        if paste_count > 1 or (paste_count and is_undo and not is_announced):
            self.span = None  # Multiple cursors, a refactoring or an undo.
        elif paste_count:
            self._paste_transition = transition
        self._history.append(new_hash)

    def _update_span(self, edit: TextEdit, now: float, *, is_announced: bool) -> bool:
        """Adjust `self.span` for `edit`, which is not yet applied. Return whether it is a new paste."""
        paste = edit if is_announced else detect_paste(self.text, edit) if self._detect_pastes else None
        span = self.span
        is_recent = span is not None and now - span.timestamp < MERGE_SECONDS
        if span and paste and is_recent and paste.start <= span.end and span.start <= paste.end:
            self.span = _merge_edit(span, paste)
        elif paste:
            self.span = PasteSpan(paste.start, paste.start + len(paste.text), now)
            return True
        elif span:
            self.span = _shift_span(span, self.text, minimize_edit(self.text, edit), is_recent=is_recent)
        return False


def _shift_span(span: PasteSpan, text: str, edit: TextEdit, *, is_recent: bool) -> PasteSpan | None:
    """Return `span` after `edit`, or None if the user changed more than the paste's whitespace."""
    old_text = text[edit.start : edit.end]
    if edit.end <= span.start:
        delta = len(edit.text) - len(old_text)
        return replace(span, start=span.start + delta, end=span.end + delta)
    if edit.start >= span.end:
        return span
    start, end = strip_span(text, span.start, span.end)
    is_reformat = is_recent and start <= edit.start and edit.end <= end and old_text != text[start:end]
    outside = text[edit.start : start] + text[end : edit.end]
    is_whitespace_only = "".join(old_text.split()) == "".join(edit.text.split()) and not outside.strip()
    return _merge_edit(span, edit) if is_reformat or is_whitespace_only else None


def _merge_edit(span: PasteSpan, edit: TextEdit) -> PasteSpan:
    delta = len(edit.text) - (edit.end - edit.start)
    return replace(span, start=min(span.start, edit.start), end=max(span.end, edit.end) + delta)

"""The snippets that are kept in memory: recent proposals, and copies that may yet be pasted."""

from collections import deque
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from adaptivepaste.tray.workflow.review import Review

_MAX_LENGTH = 5
_EXPIRY_MS = 3600 * 1000


@dataclass(frozen=True)
class RecentProposal:
    label: str
    snippet: str = field(repr=False)


@dataclass(frozen=True)
class PendingCopy:
    snippet: str = field(repr=False)
    source_path: Path | None = None
    """The file that the snippet was copied from, if known."""
    accepted_review: Review | None = None


class History(QObject):
    expired = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.proposals: deque[RecentProposal] = deque(maxlen=_MAX_LENGTH)
        self.copies: deque[PendingCopy] = deque(maxlen=_MAX_LENGTH)
        self._expiry = QTimer(self, singleShot=True, interval=_EXPIRY_MS)
        self._expiry.timeout.connect(self.expired)

    def add_proposal(self, snippet: str, summary: str) -> None:
        self._add_entry(self.proposals, RecentProposal(f"{datetime.now():%H:%M}   {summary}", snippet))

    def add_copy(self, copy: PendingCopy) -> None:
        self._add_entry(self.copies, copy)

    def clear(self) -> None:
        self.proposals.clear()
        self.copies.clear()

    def _add_entry[T: (RecentProposal, PendingCopy)](self, entries: deque[T], entry: T) -> None:
        for duplicate in [other for other in entries if other.snippet == entry.snippet]:
            entries.remove(duplicate)
        entries.appendleft(entry)
        self._expiry.start()

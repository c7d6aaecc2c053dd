"""Decide when to make an offer: on a copy, on a save that contains one, or on request."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt

from adaptivepaste.desktop.polling import Poller
from adaptivepaste.pasting.detection import contains_snippet, find_pasted_snippet
from adaptivepaste.tray.sources.active_file import POLL_INTERVAL_MS, ActiveFileTracker
from adaptivepaste.tray.sources.clipboard import ClipboardMonitor, looks_like_code
from adaptivepaste.tray.sources.documents import Cells
from adaptivepaste.tray.sources.locations import Location, Origin
from adaptivepaste.tray.workflow.history import History, PendingCopy
from adaptivepaste.tray.workflow.review import Review
from adaptivepaste.tray.workflow.saved_pastes import find_saved_paste
from adaptivepaste.tray.workflow.session import Offer, ProposalSession
from adaptivepaste.tray.workflow.targets import ClipboardTarget, EditorTarget, FileTarget
from adaptivepaste_engine import Refusal


class CopyTrigger(QObject):
    """Offers to adapt the clipboard, and moves the open offer when the caret moves."""

    def __init__(
        self,
        clipboard: ClipboardMonitor,
        tracker: ActiveFileTracker,
        session: ProposalSession,
        history: History,
    ) -> None:
        super().__init__()
        self._clipboard, self._tracker, self._session, self._history = clipboard, tracker, session, history
        self._location: Location | None = None
        """The tracker's location when the offer last followed it. The user may have chosen another since."""
        self._caret = Poller(tracker.find_location, POLL_INTERVAL_MS)
        self._caret.changed.connect(self._follow_location)
        clipboard.copied.connect(self._handle_copy)
        tracker.changed.connect(self._follow_location)
        session.changed.connect(self._update_caret_polling)

    def adapt_now(self) -> None:
        """Focus the open or waiting dialog, or else adapt the clipboard's text."""
        session = self._session
        self._clipboard.flush()
        is_clipboard = isinstance(session.target, ClipboardTarget)
        if (session.is_visible and self._clipboard.can_watch) or (session.is_announced and not is_clipboard):
            session.show()
            return
        try:
            if not (text := self._clipboard.read_text()).strip():
                raise Refusal("The clipboard contains no code. Copy some Python first.")
            self.adapt_snippet(text)
        except Refusal as error:
            session.message_posted.emit(str(error), False)

    def adapt_snippet(self, snippet: str) -> None:
        self._tracker.front_window.poll()
        try:
            self._start_offer(self._tracker.get_location(), snippet, is_requested=True)
        except Refusal as error:
            self._session.message_posted.emit(str(error), False)

    def _handle_copy(self, text: str) -> None:
        session = self._session
        if isinstance(session.target, EditorTarget):
            return
        if session.offer and isinstance(session.target, ClipboardTarget):
            # A clipboard manager has taken ownership of the same text, or the user copied a name in a row.
            if session.is_visible and (
                text == session.offer.snippet or (session.is_focused and text.isidentifier())
            ):
                return
            session.cancel()
        if not looks_like_code(text):
            return
        self._tracker.front_window.poll()
        location = self._tracker.find_location()
        if location and any(contains_snippet(cell, text) for cell in location.cells if cell):
            self._history.add_copy(PendingCopy(text, location.path))  # It already fits its own file.
            return
        self._history.add_copy(PendingCopy(text))
        if location and location.is_reliable:
            self._start_offer(location, text, is_requested=False)

    def _start_offer(self, location: Location, snippet: str, *, is_requested: bool) -> None:
        self._location = location
        self._session.start(Offer(location, snippet, ClipboardTarget(self._clipboard), is_requested))

    def _update_caret_polling(self) -> None:
        is_following = self._session.is_visible and isinstance(self._session.target, ClipboardTarget)
        has_caret = self._location is not None and self._location.origin is Origin.CARET
        self._caret.set_enabled(is_following and has_caret, self._location)

    def _follow_location(self) -> None:
        session, offer = self._session, self._session.offer
        if not (offer and session.is_visible and isinstance(offer.target, ClipboardTarget)):
            return
        previous, location = self._location, self._tracker.find_location()
        is_same_file = location and previous and location.path == previous.path
        # After a timeout, the last caret is still better than a guess.
        has_lost_caret = location and previous and location.is_guess and not previous.is_guess
        if location == previous or (is_same_file and has_lost_caret):
            return
        self._location = location
        if location is None or (
            is_same_file and find_pasted_snippet(offer.snippet, offer.location.text, location.text)
        ):
            session.cancel()  # The target is gone, or the snippet was pasted unchanged.
        elif location.is_reliable or offer.is_requested:
            session.update(replace(offer, location=location))
        else:
            session.cancel()


class SaveTrigger(QObject):
    """Offers to adapt a copy that appears in a saved file, and repairs a paste that was accepted."""

    def __init__(self, tracker: ActiveFileTracker, session: ProposalSession, history: History) -> None:
        super().__init__()
        self._tracker, self._session, self._history = tracker, session, history
        self._last_save: Location | None = None
        # Queued, because any read of a file may discover that it has been saved.
        tracker.saves.content_changed.connect(self._handle_save, Qt.ConnectionType.QueuedConnection)
        tracker.changed.connect(self._repair_accepted_paste, Qt.ConnectionType.QueuedConnection)
        session.accepted.connect(self._record_accepted_review)

    def _record_accepted_review(self, offer: Offer, review: Review) -> None:
        self._last_save = None
        if isinstance(offer.target, ClipboardTarget):
            self._history.add_copy(PendingCopy(offer.snippet, accepted_review=review))

    def _handle_save(self, saved: Location, old_cells: Cells) -> None:
        session, offer = self._session, self._session.offer
        if self._tracker.is_linked(saved.path) or isinstance(session.target, EditorTarget):
            return
        self._last_save = saved
        if offer and isinstance(offer.target, FileTarget) and offer.location.path == saved.path:
            arguments = offer.target.old_cells, offer.snippet, offer.accepted_review
            if found := find_saved_paste(self._tracker, saved, *arguments):
                session.update(found)
            else:
                session.cancel()
        if self._repair_accepted_paste():
            return
        for copy in self._history.copies:
            if copy.source_path != saved.path and (
                found := find_saved_paste(self._tracker, saved, old_cells, copy.snippet)
            ):
                self._history.copies.remove(copy)
                session.start(found)
                return

    def _repair_accepted_paste(self) -> bool:
        """Return whether the last save has an accepted paste to repair. Unsaved changes postpone that."""
        saved = self._last_save
        for copy in list(self._history.copies):
            review = copy.accepted_review
            if not (saved and review and review.location.path == saved.path):
                continue
            offer = find_saved_paste(self._tracker, saved, review.location.cells, copy.snippet, review)
            if not (offer and isinstance(offer.target, FileTarget)):
                continue
            if not offer.target.is_changed_by(review):
                self._history.copies.remove(copy)
                continue
            is_repairing = self._session.offer and self._session.offer.accepted_review
            if not (is_repairing or self._tracker.has_unsaved_changes(saved.path, saved.cells)):
                self._history.copies.remove(copy)
                self._session.start(offer)
            return True
        return False

"""The state of the current offer, from its proposal to Accept and Undo. The dialog only displays it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, QTimer, Signal

from adaptivepaste.assistant import Assistant
from adaptivepaste.desktop.base import Desktop
from adaptivepaste.pasting.lifecycle import ProposalLifecycle
from adaptivepaste.tray.sources.clipboard import ClipboardMonitor
from adaptivepaste.tray.sources.locations import Location, Origin
from adaptivepaste.tray.workflow.dispatch import UiDispatcher
from adaptivepaste.tray.workflow.review import Review
from adaptivepaste.tray.workflow.targets import (
    AcceptResult,
    ClipboardTarget,
    EditorTarget,
    FileTarget,
    Target,
)
from adaptivepaste_engine import Kind, Proposal, Refusal
from adaptivepaste_engine.errors import describe_error

ACCEPT_DELAY_MS = 600
"""How long Accept is disabled after the code changes without user input."""


@dataclass(frozen=True, eq=False)
class Offer:
    location: Location
    snippet: str = field(repr=False)
    target: Target
    is_requested: bool = False
    """The user asked for it, so the dialog always opens, with the focus, and errors are reported."""
    accepted_review: Review | None = None
    """The review that was accepted before this paste reached the file."""
    is_at_previewed_position: bool = False


class ProposalSession(QObject):
    changed = Signal()
    show_requested = Signal(bool)
    """The argument is whether the dialog takes the focus."""
    announced = Signal(str, str)
    """The snippet and the summary of an offer that is presented to the user."""
    accepted = Signal(object, object)
    """The `Offer` and its `Review`."""
    notification_requested = Signal(str)
    message_posted = Signal(str, bool)
    """A message for the user, and whether Undo applies to it."""

    def __init__(self, desktop: Desktop, assistant: Assistant, clipboard: ClipboardMonitor) -> None:
        super().__init__()
        self.offer: Offer | None = None
        """The latest request. `review` is for an earlier location until its proposal arrives."""
        self.review: Review | None = None
        self.last_result: AcceptResult | None = None
        self.error = ""
        self.is_announced = self.is_visible = self.is_edited = False
        self.is_hovered = self.is_focused = False
        """Set by the dialog."""
        self._is_moved_by_user = False
        self._reviewed_offer: Offer | None = None
        self._desktop, self._assistant, self._clipboard = desktop, assistant, clipboard
        self._dispatcher = UiDispatcher()
        self.lifecycle = ProposalLifecycle(
            assistant.propose, self._dispatcher.dispatch, self._handle_proposal, self._handle_error
        )
        self._accept_delay = QTimer(self, singleShot=True, interval=ACCEPT_DELAY_MS)
        self._accept_delay.timeout.connect(self.changed)

    @property
    def target(self) -> Target | None:
        return self.offer.target if self.offer else None

    @property
    def is_proposing(self) -> bool:
        return self.lifecycle.is_proposing

    @property
    def can_accept(self) -> bool:
        return self.review is not None and not self._accept_delay.isActive()

    def start(self, offer: Offer, proposal: Proposal | None = None) -> None:
        """Replace the current offer. Pass its `proposal` if that is already computed."""
        self.cancel()
        if proposal:
            self.offer = offer
            self.lifecycle.adopt(proposal)
        else:
            self.update(offer)

    def update(self, offer: Offer, *, by_user: bool = False) -> None:
        """Propose again for the same snippet, keeping the user's choices."""
        self.offer, self._is_moved_by_user = offer, by_user
        self.is_edited |= by_user
        try:
            self.lifecycle.start(offer.location.create_paste(offer.snippet))
        except Refusal as error:
            self._handle_error(error)

    def move_to_line(self, line: int) -> None:
        if self.review and isinstance(self.target, ClipboardTarget):
            self._relocate(self.review.location.move_to_line(line, Origin.CHOSEN))

    def move_by_lines(self, count: int) -> None:
        if self.offer and isinstance(self.target, ClipboardTarget):
            self._relocate(
                self.offer.location.move_above_line(self.offer.location.line + count, Origin.CHOSEN)
            )

    def set_depth(self, level: int) -> None:
        if self.review:
            self._relocate(replace(self.review.location, depth=level))

    def edit_review(self, apply_change: Callable[[Review], None] = lambda review: None) -> None:
        if self.review:
            self.is_edited, self.error = True, ""
            try:
                apply_change(self.review)
            except Refusal as error:
                self.error = str(error)
            self.changed.emit()

    def show(self, *, focus: bool = True) -> None:
        if self.offer and not self.review:
            self.update(replace(self.offer, is_requested=True))
        elif self.offer:
            self._announce()
            self.is_visible = True
            self.changed.emit()
            self.show_requested.emit(focus)

    def hide_if_ignored(self) -> None:
        """Close an unused dialog, but keep the offer available from the tray icon."""
        if not (self.is_edited or self.is_hovered or self.is_focused):
            self.is_visible = False
            self.changed.emit()

    def cancel(self) -> None:
        self.lifecycle.cancel()
        self._accept_delay.stop()
        if isinstance(self.target, EditorTarget) and not self.target.result.done():
            self.target.result.set_result(None)
        was_announced = self.is_announced
        self.offer = self.review = self._reviewed_offer = None
        self.is_announced = self.is_visible = self.is_edited = self.is_hovered = False
        self.error = ""
        if was_announced:
            self.changed.emit()

    def accept(self) -> None:
        offer, review = self._reviewed_offer, self.review
        if not (offer and review and self.can_accept):
            return
        try:
            if review.errors:
                raise Refusal(next(iter(review.errors.values())))
            self.last_result = offer.target.accept(review)
        except Refusal as error:
            self.error = str(error)
            self.changed.emit()
            return
        self.accepted.emit(offer, review)
        self.cancel()
        self.changed.emit()
        if self.last_result:
            reminder = f" Then fill in {review.describe_unresolved()}" if review.adaptation.unresolved else ""
            self.message_posted.emit(self.last_result.message + reminder, True)

    def undo(self) -> None:
        if self.last_result:
            try:
                message, self.last_result = self.last_result.undo(), None
            except Refusal as error:
                message = str(error)
            self.message_posted.emit(message, False)
            self.changed.emit()

    def close(self) -> None:
        self.cancel()
        self.lifecycle.close()

    def _relocate(self, location: Location) -> None:
        assert self.offer
        self.update(replace(self.offer, location=location), by_user=True)

    def _handle_proposal(self, proposal: Proposal) -> None:
        offer = self.offer
        self._clipboard.flush()  # A newer copy supersedes the offer.
        if offer is None or offer is not self.offer:
            return
        previous = self.review or offer.accepted_review
        try:
            review = Review(offer.location, proposal, self._assistant.settings.thresholds)
            if previous:
                review.copy_choices(
                    previous, include_defaults=not self.review and offer.is_at_previewed_position
                )
        except Refusal as error:
            self._handle_error(error)
            return
        is_by_user, self._is_moved_by_user = self._is_moved_by_user, False
        if (
            self.review
            and self.is_visible
            and not is_by_user
            and review.adaptation.code != self.review.adaptation.code
        ):
            self._accept_delay.start()
        self.review, self._reviewed_offer, self.error = review, offer, ""
        if self.is_announced:
            self.changed.emit()
        elif offer.is_requested:
            self.show()
        elif offer.accepted_review:
            self._repair_paste(offer, review, offer.accepted_review)
        elif _is_worth_showing(offer, review):
            self._notify()

    def _repair_paste(self, offer: Offer, review: Review, accepted_review: Review) -> None:
        """Make the saved file match the accepted preview. Any other change needs a new confirmation."""
        assert isinstance(offer.target, FileTarget)
        if not offer.target.is_changed_by(review) and not review.errors:
            self.cancel()
        elif offer.is_at_previewed_position and review.adaptation.code == accepted_review.adaptation.code:
            self.accept()
        if self.offer is offer:
            self._notify()

    def _handle_error(self, error: BaseException) -> None:
        if self.review:
            self.error = describe_error(error)
            self.changed.emit()
            return
        is_requested = self.offer and self.offer.is_requested
        self.cancel()
        if is_requested:
            self.message_posted.emit(describe_error(error), False)

    def _notify(self) -> None:
        mode = self._assistant.settings.notify
        if mode == "dialog" and self._desktop.can_show_without_focus:
            self.show(focus=False)
            return
        summary = self._announce()
        self.changed.emit()
        if mode != "icon":
            self.notification_requested.emit(summary)

    def _announce(self) -> str:
        assert self.offer and self.review
        summary = f"{self.review.summary} for {self.offer.location.path.name}"
        if not self.is_announced:
            self.is_announced = True
            self.announced.emit(self.offer.snippet, summary)
        return summary


def _is_worth_showing(offer: Offer, review: Review) -> bool:
    if isinstance(offer.target, FileTarget):
        return offer.target.is_changed_by(review) or bool(review.suggested_edits)
    if offer.location.is_guess:  # Imports and doubtful names can wait until the paste is saved.
        return any(edit.kind is not Kind.IMPORT for edit in review.applied_edits)
    return bool(review.applied_edits or review.suggested_edits)

"""Implement `ipc.Handler`, by moving each call from its connection's thread to the UI thread."""

from collections.abc import Callable
from concurrent.futures import wait
from pathlib import Path

from adaptivepaste.ipc import Buffer
from adaptivepaste.tray.sources.locations import Location, Origin
from adaptivepaste.tray.workflow.controller import Controller
from adaptivepaste.tray.workflow.session import Offer
from adaptivepaste.tray.workflow.targets import EditorTarget
from adaptivepaste_engine import Adaptation, Paste, Proposal

_CANCELLATION_CHECK_SECONDS = 0.1


class IpcHandler:
    def __init__(self, controller: Controller, show_window: Callable[[], None]) -> None:
        self._controller, self._show_window = controller, show_window
        self._dispatch = controller.dispatcher.dispatch

    def show_window(self) -> None:
        self._dispatch(self._show_window)

    def adapt_now(self) -> None:
        self._dispatch(self._controller.copy_trigger.adapt_now)

    def update_buffer(self, buffer: Buffer) -> None:
        location = Location(buffer.path, (buffer.text,), buffer.line, buffer.column, Origin.CARET)
        self._dispatch(lambda: self._controller.tracker.update_buffer(location))

    def release_buffer(self, path: Path) -> None:
        self._dispatch(lambda: self._controller.tracker.release_buffer(path))

    def propose(self, paste: Paste) -> Proposal:
        return self._controller.assistant.propose(paste)

    def review_proposal(
        self, path: Path, proposal: Proposal, is_cancelled: Callable[[], bool]
    ) -> Adaptation | None:
        session, target, paste = self._controller.session, EditorTarget(), proposal.paste
        location = Location(path, (paste.source,), paste.line, paste.column, Origin.PASTED)
        self._dispatch(
            lambda: session.start(Offer(location, paste.snippet, target, is_requested=True), proposal)
        )
        while not wait([target.result], _CANCELLATION_CHECK_SECONDS).done:
            if is_cancelled():
                self._dispatch(lambda: session.cancel() if session.target is target else None)
                return None
        return target.result.result()

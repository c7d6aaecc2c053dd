"""Route requests to the tray process if it is running, and otherwise to an in-process engine."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from adaptivepaste import settings
from adaptivepaste.ipc import Buffer, TrayClient, TrayUnavailableError, is_running, messages
from adaptivepaste.ipc.client import send_request
from adaptivepaste.ipc.suggestion import Suggestion, build_suggestion
from adaptivepaste_engine.errors import Refusal
from adaptivepaste_engine.paste import Paste

if TYPE_CHECKING:
    from adaptivepaste.assistant import Assistant


@dataclass(frozen=True)
class BackendResult:
    suggestion: Suggestion
    has_tray: bool
    warning: str | None
    """A problem with the settings or the models."""


class Backend:
    """`propose` runs on a worker thread. The other methods run on the event loop without blocking it."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "buffers")
        self._lock = threading.Lock()
        self._assistant: Assistant | None = None
        self._tray: TrayClient | None = None
        self._latest_buffer: Buffer | None = None

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def preload_models(self) -> None:
        """Load the models before the first paste, unless the tray is running."""
        self._worker.submit(lambda: is_running() or self._get_assistant(settings.load()))

    def propose(self, paste: Paste) -> BackendResult:
        current = settings.load()
        if current.paused and is_running():
            raise Refusal("AdaptivePaste is paused in the tray.")
        with suppress(TrayUnavailableError):
            suggestion = send_request(messages.SuggestEdits(paste, current.wiring, current.naming))
            assert suggestion
            return BackendResult(suggestion, has_tray=True, warning=current.problem)
        assistant = self._get_assistant(current)
        proposal = assistant.propose(paste)
        suggestion = build_suggestion(proposal, proposal.render(proposal.choose(current.thresholds)))
        return BackendResult(suggestion, has_tray=False, warning=current.problem or assistant.problem)

    async def review_paste(self, path: Path, paste: Paste) -> Suggestion | None:
        """Return what the user accepted in the tray's dialog. Cancelling the call closes the dialog."""
        cancelled = threading.Event()
        try:
            return await asyncio.to_thread(send_request, messages.ReviewPaste(path, paste), cancelled.is_set)
        finally:
            cancelled.set()

    def update_buffer(self, buffer: Buffer) -> None:
        """Report `buffer` to the tray, or else warm the in-process engine for a paste at its cursor."""

        def report_or_warm() -> None:
            if not self._notify_tray(messages.UpdateBuffer(buffer)) and buffer is self._latest_buffer:
                path = buffer.path if buffer.path.is_absolute() else None
                self._get_assistant(settings.load()).warm(buffer.text, buffer.line, buffer.column, path)

        self._latest_buffer = buffer
        self._worker.submit(report_or_warm)

    def release_buffer(self, path: Path) -> None:
        self._latest_buffer = None
        self._worker.submit(self._notify_tray, messages.ReleaseBuffer(path))

    def _notify_tray(self, request: messages.Request) -> bool:
        """Send `request` on the persistent connection, reconnecting once. Return whether it arrived."""
        if self._tray:
            with suppress(TrayUnavailableError):
                self._tray.send_request(request)
                return True
            self._tray.close()
            self._tray = None
        with suppress(TrayUnavailableError):
            self._tray = TrayClient()
            self._tray.send_request(request)
            return True
        return False

    def _get_assistant(self, current: settings.Settings) -> Assistant:
        from adaptivepaste.assistant import Assistant

        with self._lock:
            self._assistant = self._assistant or Assistant(current)
            self._assistant.settings = current
            return self._assistant

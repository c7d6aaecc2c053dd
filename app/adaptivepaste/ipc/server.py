"""The tray's end of the connection."""

import secrets
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener, answer_challenge, deliver_challenge
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import adaptivepaste_engine
from adaptivepaste.ipc import channel, messages
from adaptivepaste.ipc.messages import Buffer
from adaptivepaste.ipc.suggestion import Suggestion, build_suggestion
from adaptivepaste_engine.errors import Refusal, describe_error
from adaptivepaste_engine.paste import Paste

if TYPE_CHECKING:
    from adaptivepaste_engine import Adaptation, Proposal


class Handler(Protocol):
    """The tray's implementation of the requests.

    Each connection has its own thread, so calls can overlap and none is on the GUI thread.
    A `Refusal` raised here is raised again in the client.
    """

    def show_window(self) -> None:
        """Show the main window, because the app was started a second time."""

    def adapt_now(self) -> None:
        """Adapt the clipboard's text, because the user's key binding was pressed."""

    def update_buffer(self, buffer: Buffer) -> None:
        """Make `buffer` the target of the next copy and warm the engine for it, without blocking.

        Until `release_buffer`, the editor handles pastes into this file and the tray must not write it.
        """

    def release_buffer(self, path: Path) -> None:
        """Discard the text of `path`, because the file or its editor was closed."""

    def propose(self, paste: Paste) -> Proposal:
        """Return the proposal for `paste` without showing anything."""

    def review_proposal(
        self, path: Path, proposal: Proposal, is_cancelled: Callable[[], bool]
    ) -> Adaptation | None:
        """Show the focused dialog and block until the user accepts it or dismisses it (None).

        The editor applies the edits: do not change the file, the clipboard or the paste's position.
        Poll `is_cancelled()` on this thread; once it is true, close the dialog and return None.
        """


class AlreadyRunningError(Refusal):
    def __init__(self) -> None:
        super().__init__("AdaptivePaste is already running.")


class Server:
    """Serve `handler` on daemon threads until `close`, without polling.

    Raises `AlreadyRunningError` if another tray is listening, or `Refusal` if the socket cannot be created.
    """

    def __init__(self, handler: Handler) -> None:
        from filelock import FileLock, Timeout  # Slow to import, and clients do not need it.

        self._handler = handler
        self._is_closed = False
        self._latest_proposal: Proposal | None = None
        self._key = secrets.token_bytes(32)
        directory = channel.get_directory()
        self._address = channel.get_address(directory)
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            channel.check_permissions(directory)
            with ExitStack() as resources:
                resources.enter_context(FileLock(directory / "lock", timeout=0, thread_local=False))
                if sys.platform != "win32":  # The lock is held, so a remaining socket is from a crash.
                    Path(self._address).unlink(missing_ok=True)
                self._listener = resources.enter_context(Listener(self._address, backlog=16))
                (directory / "key").write_bytes(self._key)
                self._resources = resources.pop_all()
        except Timeout:
            raise AlreadyRunningError from None
        except OSError as error:
            raise Refusal(f"Cannot listen for editors in {directory}: {error.strerror}.") from error
        self._thread = threading.Thread(target=self._accept_connections, name="ipc", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Stop listening and release the lock, without waiting for requests in progress."""
        if self._is_closed:
            return
        self._is_closed = True
        # Closing a listener does not interrupt `accept`, but a connection does.
        with suppress(OSError), Client(self._address):
            self._thread.join()
        with suppress(FileNotFoundError):
            self._resources.close()

    def _accept_connections(self) -> None:
        while not self._is_closed:
            with suppress(ConnectionError):
                connection = self._listener.accept()
                threading.Thread(
                    target=self._serve_client, args=[connection], name="ipc", daemon=True
                ).start()

    def _serve_client(self, connection: Any) -> None:
        open_paths: set[Path] = set()
        with closing(connection), suppress(OSError, EOFError, ValueError, AuthenticationError):
            # Not in `accept`, where one unresponsive client would block the others.
            deliver_challenge(connection, self._key)
            answer_challenge(connection, self._key)
            while True:
                message = channel.receive_message(connection)
                if self._is_closed:
                    break
                reply: dict[str, object]
                try:
                    reply = {"result": self._handle_request(message, connection, open_paths)}
                except Exception as error:
                    reply = {"refused": describe_error(error)}
                channel.send_message(connection, reply)
        for path in open_paths:
            self._release_buffer(path)

    def _handle_request(
        self, message: object, connection: channel.Connection, open_paths: set[Path]
    ) -> Suggestion | None:
        if isinstance(message, dict) and message.get("version") != messages.PROTOCOL_VERSION:
            raise Refusal("The tray is from another release of AdaptivePaste. Restart it and the editor.")
        match request := channel.validate_message(message, messages.AnyRequest):
            case messages.ShowWindow():
                self._handler.show_window()
            case messages.AdaptClipboard():
                self._handler.adapt_now()
            case messages.UpdateBuffer(buffer):
                open_paths.add(buffer.path)
                self._handler.update_buffer(buffer)
            case messages.ReleaseBuffer(path):
                open_paths.discard(path)
                self._release_buffer(path)
            case messages.SuggestEdits(paste):
                self._latest_proposal = proposal = self._handler.propose(paste)
                thresholds = adaptivepaste_engine.Thresholds(
                    request.wiring_threshold, request.naming_threshold
                )
                return build_suggestion(proposal, proposal.render(proposal.choose(thresholds)))
            case messages.ReviewPaste(path, paste):
                proposal = self._get_proposal(paste)
                accepted = self._handler.review_proposal(path, proposal, lambda: _is_disconnected(connection))
                return build_suggestion(proposal, accepted) if accepted else None
        return None

    def _get_proposal(self, paste: Paste) -> Proposal:
        latest = self._latest_proposal
        return latest if latest and latest.paste == paste else self._handler.propose(paste)

    def _release_buffer(self, path: Path) -> None:
        self._latest_proposal = None
        self._handler.release_buffer(path)


def _is_disconnected(connection: channel.Connection) -> bool:
    """A client sends nothing while it waits for a reply, so a readable connection is at EOF."""
    try:
        return connection.poll(0)
    except OSError:
        return True

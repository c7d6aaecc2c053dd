"""The client end. Every call blocks, and raises `TrayUnavailableError` if no tray replies."""

from collections.abc import Callable
from contextlib import closing

from adaptivepaste.ipc import channel
from adaptivepaste.ipc.channel import TrayUnavailableError
from adaptivepaste.ipc.messages import AdaptClipboard, Request, ShowWindow
from adaptivepaste.ipc.suggestion import Suggestion
from adaptivepaste_engine.errors import Refusal

POLL_SECONDS = 0.1


class TrayClient:
    """A connection to the running tray, for one thread. Closing it releases the buffers that it sent."""

    def __init__(self) -> None:
        self._connection = channel.connect()

    def close(self) -> None:
        self._connection.close()

    def send_request(
        self, request: Request, is_cancelled: Callable[[], bool] = lambda: False
    ) -> Suggestion | None:
        """Return the reply, or disconnect and return None once `is_cancelled()` is true."""
        try:
            channel.send_message(self._connection, request)
            while not self._connection.poll(POLL_SECONDS):
                if is_cancelled():
                    self.close()
                    return None
            reply = channel.receive_message(self._connection)
        except OSError, EOFError:
            raise TrayUnavailableError from None
        if "refused" in reply:
            raise Refusal(reply["refused"])
        result: Suggestion | None = channel.validate_message(reply["result"], Suggestion | None)
        return result


def send_request(request: Request, is_cancelled: Callable[[], bool] = lambda: False) -> Suggestion | None:
    """Send one request on a new connection."""
    with closing(TrayClient()) as client:
        return client.send_request(request, is_cancelled)


def is_running() -> bool:
    try:
        TrayClient().close()
    except TrayUnavailableError:
        return False
    return True


def show_window() -> None:
    """Make the running tray show its window."""
    send_request(ShowWindow())


def adapt_now() -> None:
    """Make the running tray adapt the clipboard's text."""
    send_request(AdaptClipboard())

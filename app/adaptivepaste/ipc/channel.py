"""JSON messages over a Unix socket or a Windows named pipe, restricted to the current user.

The socket is in a private directory. A named pipe has no directory and any user can claim its name
first, so both ends also authenticate with a key that is stored in that directory.
"""

import hashlib
import json
import os
import stat
import sys
from contextlib import ExitStack, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, answer_challenge, deliver_challenge
from pathlib import Path
from typing import Any, Protocol

import msgspec
import platformdirs

from adaptivepaste_engine.errors import Refusal

HANDSHAKE_TIMEOUT_SECONDS = 5.0
MAX_MESSAGE_BYTES = 64 * 2**20
MAX_SOCKET_PATH_BYTES = 103  # macOS; Linux allows 107


class TrayUnavailableError(Refusal):
    """The tray is not running, or disconnected before it replied."""

    def __init__(self) -> None:
        super().__init__("AdaptivePaste is not running in the tray. Start it with `adaptivepaste`.")


class Connection(Protocol):
    """The methods of a multiprocessing connection that never unpickle."""

    def send_bytes(self, data: bytes, /) -> None: ...
    def recv_bytes(self, limit: int, /) -> bytes: ...
    def poll(self, timeout: float | None, /) -> bool: ...
    def close(self) -> None: ...


def get_directory() -> Path:
    """Return the directory of the socket, the key and the lock file."""
    home = os.environ.get("ADAPTIVEPASTE_HOME") or platformdirs.user_state_dir("adaptivepaste", False)
    directory = Path(home).resolve() / "link"
    if sys.platform != "win32" and len(os.fsencode(directory / "socket")) > MAX_SOCKET_PATH_BYTES:
        # Not $TMPDIR, which can also be too long and can differ between the editor and the tray.
        return Path("/tmp") / f"adaptivepaste-{os.getuid()}-{_hash_path(directory)}"
    return directory


def get_address(directory: Path) -> str:
    if sys.platform == "win32":
        return rf"\\.\pipe\adaptivepaste-{_hash_path(directory)}"
    return str(directory / "socket")


def check_permissions(directory: Path) -> None:
    status = directory.lstat()
    if sys.platform != "win32" and (
        not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077
    ):
        raise Refusal(
            f"{directory} must be a directory that only you can access. Remove it and restart AdaptivePaste."
        )


def connect() -> Connection:
    directory = get_directory()
    with suppress(OSError, EOFError, AuthenticationError), ExitStack() as cleanup:
        check_permissions(directory)
        connection = cleanup.enter_context(Client(get_address(directory)))
        if connection.poll(HANDSHAKE_TIMEOUT_SECONDS):
            key = (directory / "key").read_bytes()
            answer_challenge(connection, key)
            deliver_challenge(connection, key)
            cleanup.pop_all()
            return connection
    raise TrayUnavailableError


def send_message(connection: Connection, message: object) -> None:
    # Not msgspec.json, which rejects the lone surrogates that buffers and paths can contain.
    connection.send_bytes(json.dumps(msgspec.to_builtins(message, enc_hook=os.fspath)).encode())


def receive_message(connection: Connection) -> Any:
    return json.loads(connection.recv_bytes(MAX_MESSAGE_BYTES))


def validate_message(message: object, expected_type: Any) -> Any:
    """Convert decoded JSON to `expected_type`. Raise `Refusal` if it does not match."""
    try:
        return msgspec.convert(message, expected_type, dec_hook=lambda path_type, value: path_type(value))
    except msgspec.ValidationError as error:
        raise Refusal(f"Invalid message between the tray and its client: {error}.") from None


def _hash_path(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]

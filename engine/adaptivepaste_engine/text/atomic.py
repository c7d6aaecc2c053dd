"""Replace a file or a directory atomically: a reader sees the old content or the new, never a part."""

import ctypes
import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_TERMINATION_SIGNALS = [
    getattr(signal, name) for name in ("SIGHUP", "SIGINT", "SIGTERM") if hasattr(signal, name)
]
_COPYFILE_ACL, _COPYFILE_XATTR = 1 << 0, 1 << 2  # From macOS's <copyfile.h>.


def write_atomically(path: Path, data: bytes, *, before_replace: Callable[[], None] | None = None) -> None:
    """Write `data` to `path`, through symbolic links, keeping the file's owner, permissions and attributes.

    A new file has mode 0600. `before_replace` runs once `data` is on disk, and may raise to abort the write.
    On the main thread, termination signals are deferred until no temporary file is left.
    """
    target = path.resolve()
    with _defer_termination(), replace_atomically(target) as staged:
        with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if before_replace:
            before_replace()


@contextmanager
def replace_atomically(target: Path) -> Iterator[Path]:
    """Yield an unused sibling path. The file or directory created there replaces `target` on success."""
    staged = target.with_name(f".adaptivepaste-{os.urandom(8).hex()}.tmp")
    backup = staged.with_suffix(".old")
    try:
        yield staged
        _replace_target(target, staged, backup)
    finally:
        _remove_path(staged)
        if backup.exists() and not target.exists():  # The replacement failed after moving `target` away.
            backup.rename(target)
        _remove_path(backup)


def _replace_target(target: Path, staged: Path, backup: Path) -> None:
    if target.is_dir() and staged.is_dir():  # No portable call replaces a directory that has entries.
        target.rename(backup)
    elif target.is_file():
        if sys.platform == "win32":
            # Keeps the ACL, attributes and streams. Without a backup name, a failure may delete `target`.
            kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
            if not kernel32.ReplaceFileW(str(target), str(staged), str(backup), 0, None, None):
                raise ctypes.WinError(ctypes.get_last_error())
            return
        _copy_metadata(target, staged)
    staged.replace(target)


def _copy_metadata(original: Path, copy: Path) -> None:
    """Copy the group and owner where permitted, then the mode, flags, ACL and extended attributes."""
    status = original.stat()
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(PermissionError):
            os.chown(copy, owner, group)
    shutil.copystat(original, copy)
    os.utime(copy)  # Editors and build tools detect a change by the modification time.
    if sys.platform == "darwin":  # There, copystat omits the ACL and the extended attributes.
        copyfile = ctypes.CDLL(None, use_errno=True).copyfile
        if copyfile(bytes(original), bytes(copy), None, _COPYFILE_ACL | _COPYFILE_XATTR) < 0:
            raise OSError(error_number := ctypes.get_errno(), os.strerror(error_number))


def _remove_path(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    elif path.exists():
        path.unlink()


@contextmanager
def _defer_termination() -> Iterator[None]:
    """Record termination signals, and raise them again on exit. Only the main thread can set handlers."""
    with ExitStack() as received, ExitStack() as handlers:
        if threading.current_thread() is threading.main_thread():
            for number in _TERMINATION_SIGNALS:
                previous = signal.signal(
                    number, lambda number, _: received.callback(signal.raise_signal, number)
                )
                handlers.callback(signal.signal, number, previous)
        yield

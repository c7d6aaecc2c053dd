"""Write to the standard streams, which may be closed or full."""

import os
import sys
from contextlib import suppress
from typing import TextIO

from adaptivepaste_engine.errors import Refusal


def write_stdout(text: str) -> None:
    """Write `text` as UTF-8 with its own line endings, and flush it. Raises Refusal on failure."""
    if sys.stdout is None:
        raise Refusal("Standard output is closed. No file was changed.")
    try:
        sys.stdout.buffer.write(text.encode(errors="surrogateescape"))
        sys.stdout.buffer.flush()
    except OSError as error:
        _redirect_to_null(sys.stdout)
        raise Refusal(
            f"Standard output could not be written: {error.strerror}. No file was changed."
        ) from None


def print_note(text: str) -> None:
    """Print a line on standard error. A failure is ignored, and does not change the exit status."""
    if sys.stderr is not None:
        try:
            print(text, file=sys.stderr, flush=True)
        except OSError:
            _redirect_to_null(sys.stderr)


def print_error(message: str | None) -> None:
    if message:
        print_note(f"adaptivepaste: {message}")


def _redirect_to_null(stream: TextIO) -> None:
    """Prevent the flush at exit from failing again, which would set the exit status to 120."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

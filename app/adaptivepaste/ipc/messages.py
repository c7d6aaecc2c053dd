"""The requests that the tray accepts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from adaptivepaste_engine.paste import Paste

PROTOCOL_VERSION = 2


@dataclass(frozen=True)
class Buffer:
    """The current text of a Python file in an editor, saved or not."""

    path: Path
    """Absolute, or only a name such as `Untitled-1` if the buffer has never been saved."""
    text: str
    """For a notebook, its code cells joined into one module."""
    line: Annotated[int, Meta(ge=1)]
    """The cursor's line, or the last edit's if the editor does not report the cursor."""
    column: Annotated[int, Meta(ge=1)]


class Request(Struct, tag_field="method", tag=True, kw_only=True):
    version: int = PROTOCOL_VERSION


class ShowWindow(Request):
    pass


class AdaptClipboard(Request):
    pass


class UpdateBuffer(Request):
    buffer: Buffer


class ReleaseBuffer(Request):
    path: Path


class SuggestEdits(Request):
    """Answered with a `Suggestion`."""

    paste: Paste
    wiring_threshold: float
    naming_threshold: float


class ReviewPaste(Request):
    """Answered with the `Suggestion` that the user accepted, or null."""

    path: Path
    paste: Paste


AnyRequest = ShowWindow | AdaptClipboard | UpdateBuffer | ReleaseBuffer | SuggestEdits | ReviewPaste

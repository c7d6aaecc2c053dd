"""The paste request and plain text edits."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Paste:
    source: str
    """The file before the paste. It may be half-written."""
    snippet: str
    """The clipboard's text."""
    line: int
    """The cursor's line, from 1. Lines end at LF, CRLF or CR only."""
    column: int | None = None
    """The cursor's column in characters, from 1. None: on new lines above `line`, suitably indented."""
    path: Path | None = None
    """The file's path, through which its project is read. None: the file has no project."""
    depth: int | None = None
    """The indentation level of the pasted statements. None: chosen from the code around the cursor."""


@dataclass(frozen=True, order=True)
class TextEdit:
    """Replace the characters from `start` up to `end` with `text`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Return `text` with non-overlapping `edits` applied. Insertions at one offset keep their order."""
    parts, offset = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += [text[offset : edit.start], edit.text]
        offset = edit.end
    return "".join([*parts, text[offset:]])

"""A cursor in a document, and how it was determined."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from adaptivepaste.desktop.base import EditorText
from adaptivepaste.pasting.spans import LineIndex
from adaptivepaste.tray.sources.documents import Cells, is_notebook, iter_changed_cells
from adaptivepaste_engine import Paste, TextEdit
from adaptivepaste_engine.notebooks.cells import CellContext, join_cells
from adaptivepaste_engine.text.lexing import LINE

MAX_SHORT_FILE_LINES = 25
"""The end of a file of up to this many lines is a usable guess for the caret."""
_MAX_COMPARED_LINES = 2000
_MIN_SHARED_LINE_RATIO = 0.5


class Origin(Enum):
    CARET = auto()
    """Reported by a linked editor or the accessibility interface."""
    CHOSEN = auto()
    PASTED = auto()
    LAST_EDIT = auto()
    END_OF_FILE = auto()


@dataclass(frozen=True)
class Location:
    """`line` and `column` are counted as in `Paste`, within the cell."""

    path: Path
    cells: Cells = field(repr=False)
    line: int
    column: int | None
    origin: Origin
    cell_index: int = 0
    is_notebook: bool = False
    """False for a linked editor's notebook, whose cells arrive already joined."""
    depth: int | None = None
    is_reliable: bool = True
    """False for a guess that is too weak to justify opening the dialog."""

    @property
    def text(self) -> str:
        return self.cells[self.cell_index] or ""

    @property
    def is_guess(self) -> bool:
        return self.origin in (Origin.LAST_EDIT, Origin.END_OF_FILE)

    def create_paste(self, snippet: str) -> Paste:
        """Raises Refusal if a notebook's cell is not Python."""
        cursor = self._cell_context or self
        source = self._cell_context.source if self._cell_context else self.text
        path = self.path if self.path.is_absolute() else None
        return Paste(source, snippet, cursor.line, cursor.column, path, self.depth)

    def map_edits(self, edits: Iterable[TextEdit]) -> list[TextEdit]:
        """Convert edits of the paste's source to edits of `text`. Raises Refusal."""
        return self._cell_context.map_edits(edits) if self._cell_context else list(edits)

    def replace_text(self, text: str, line: int, column: int | None, origin: Origin) -> Location:
        cells = (*self.cells[: self.cell_index], text, *self.cells[self.cell_index + 1 :])
        return Location(self.path, cells, line, column, origin, self.cell_index, self.is_notebook)

    def move_above_line(self, line: int, origin: Origin) -> Location:
        return self.replace_text(self.text, min(max(line, 1), len(split_lines(self.text)) + 1), None, origin)

    def move_to_line(self, line: int, origin: Origin) -> Location:
        """Move onto `line` if it is blank, keeping its indentation, and otherwise below it."""
        content = "".join(split_lines(self.text)[line - 1 : line])
        if content.strip():
            return self.move_above_line(line + 1, origin)
        return replace(self.move_above_line(line, origin), column=len(content) + 1 if content else None)

    @cached_property
    def _cell_context(self) -> CellContext | None:
        return join_cells(self.cells, self.cell_index, self.line, self.column) if self.is_notebook else None


def locate_end(path: Path, cells: Cells) -> Location:
    cell_index = max((index for index, text in enumerate(cells) if text is not None), default=0)
    cells = cells or (None,)
    line_count = len(split_lines(cells[cell_index] or ""))
    location = Location(path, cells, line_count + 1, None, Origin.END_OF_FILE, cell_index, is_notebook(path))
    return replace(location, is_reliable=location.is_notebook or line_count <= MAX_SHORT_FILE_LINES)


def locate_last_edit(previous: Location, cells: Cells) -> Location:
    """Return the end of the largest change, because formatters make small changes throughout a file."""
    changes = list(iter_changed_cells(previous.cells, cells))
    if not changes:
        return locate_end(previous.path, cells)
    cell_index, old_text, new_text = max(changes, key=lambda change: len(change[2]) - len(change[1]))
    old, new = split_lines(old_text), split_lines(new_text)
    location = replace(previous, cells=cells, cell_index=cell_index)
    if old == new and cell_index == previous.cell_index:
        return location
    prefix = _count_equal_lines(old, new)
    suffix = _count_equal_lines(old[prefix:][::-1], new[prefix:][::-1])
    old, new = old[prefix : len(old) - suffix], new[prefix : len(new) - suffix]
    start, end = 0, len(new)
    if len(old) + len(new) <= _MAX_COMPARED_LINES:
        hunks = [
            (
                _count_characters(new[new_start:new_end]) - _count_characters(old[old_start:old_end]),
                new_start,
                new_end,
            )
            for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
            if tag != "equal"
        ]
        _, start, end = max(hunks, default=(0, 0, 0))
    if start == end:
        return location.move_above_line(prefix + start + 1, Origin.LAST_EDIT)
    # Trailing empty lines only separate the new code from what follows.
    last_index = max((index for index in range(start, end) if new[index]), default=start)
    return location.move_to_line(prefix + last_index + 1, Origin.LAST_EDIT)


def locate_caret(saved: Location, editor: EditorText) -> Location | None:
    """Return the caret, or None if `editor` is another widget or exposes only part of the file."""
    saved_lines = {line.strip() for line in split_lines(saved.text)} - {""}
    shared_lines = saved_lines.intersection(map(str.strip, split_lines(editor.text)))
    if len(shared_lines) < _MIN_SHARED_LINE_RATIO * len(saved_lines):
        return None
    if not 0 <= editor.caret_offset <= len(editor.text):
        return None
    text = editor.text
    if not text.endswith(("\r", "\n")):  # GtkSourceView hides the final line ending.
        text += next(filter(saved.text.endswith, ("\r\n", "\n", "\r")), "")
    return saved.replace_text(text, *LineIndex(text).get_cursor(editor.caret_offset), Origin.CARET)


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF and CR only, unlike `str.splitlines`."""
    return [line.rstrip("\r\n") for line in LINE.findall(text)]


def _count_equal_lines(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, old, new, strict=False)))


def _count_characters(lines: list[str]) -> int:
    return sum(len("".join(line.split())) for line in lines)

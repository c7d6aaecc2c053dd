"""Join a notebook's code cells into one Python module, and map edits of that module back to one cell."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import limits
from ..errors import BadCursorError, NotPythonError
from ..paste import Paste, TextEdit, apply_edits
from ..text.lexing import LINE, LINE_END, mask_literals, split_logical_lines
from ..text.validity import is_valid

_CELL_MAGIC = re.compile(r"\s*%%(\w+).*\n?")
_PYTHON_CELL_MAGICS = {"capture", "debug", "memit", "prun", "time", "timeit"}
_TIME_MAGIC = re.compile(r"%time +(?=\S)")
_CAPTURED_MAGIC = re.compile(r"[\w, ]+= *(?=[!%])")
_MAGIC = re.compile(r"[!%?]|[\w.]+\?{1,2}$|(?:pip|conda|mamba|cd|ls|mkdir|cat) +(?:[\w/~]|-\w|\.\.)")
_BLOCK_TERMINATOR = "pass\n"


@dataclass(frozen=True)
class CellContext:
    """A cursor in one cell, expressed in the module that all the code cells form."""

    source: str
    line: int
    column: int | None
    cell_text: str
    cell_offset: int
    """The offset of the cell in `source`. Magics are masked there with text of the same length."""
    import_offset: int
    """The offset in the cell for new imports: below its leading magics, and not below the cursor."""

    def create_paste(self, snippet: str, path: Path | None = None) -> Paste:
        return Paste(self.source, snippet, self.line, self.column, path)

    def map_edits(self, edits: Iterable[TextEdit]) -> list[TextEdit]:
        """Convert `edits` of `source` to edits of the cell, in order.

        Statements inserted into earlier cells move to this cell, which then runs without those being rerun.
        Text removed from other cells stays there.
        """
        mapped: list[TextEdit] = []
        cell_length = len(_terminate_line(self.cell_text)) + 1  # With the blank line between cells.
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            start, end = edit.start - self.cell_offset, edit.end - self.cell_offset
            if start >= self.import_offset and end <= cell_length:
                mapped.append(self._clamp_edit(start, end, edit.text))
            elif start == end < self.import_offset and is_valid(edit.text):
                text = _terminate_line(edit.text.strip("\r\n"))
                mapped.append(self._clamp_edit(self.import_offset, self.import_offset, text))
            elif edit.text.strip():
                raise BadCursorError("The paste would change another cell.")
        return mapped

    def apply_edits(self, edits: Iterable[TextEdit]) -> str:
        """Return the cell's text after `edits` of `source`."""
        return apply_edits(self.cell_text, self.map_edits(edits))

    def _clamp_edit(self, start: int, end: int, text: str) -> TextEdit:
        """Adjust for the final line ending, which `source` has and a cell usually lacks."""
        length = len(self.cell_text)
        if self.cell_text[start:end] != self.source[self.cell_offset :][start : min(end, length)]:
            raise BadCursorError("The paste would change an IPython magic.")
        if end > length:
            text = "\n" * (start > length) + text.removesuffix("\n").removesuffix("\r")
        if line_ending := LINE_END.search(self.cell_text):
            text = LINE_END.sub(line_ending[0], text)
        return TextEdit(min(start, length), min(end, length), text)


def join_cells(
    cells: Sequence[str | None], cell_index: int, line: int, column: int | None = None
) -> CellContext:
    """Return the context of the cursor at `line` and `column` (from 1) of `cells[cell_index]`.

    None stands for a cell that is not code. Other cells that are not valid Python are omitted.
    """
    if not 0 <= cell_index < len(cells):
        raise BadCursorError(f"Cell {cell_index + 1} is outside the notebook, which has {len(cells)} cells.")
    limits.FILE.check_text("".join(filter(None, cells)))
    cell_text = cells[cell_index]
    if cell_text is None or (masked := _mask_magics(cell_text)) is None:
        raise NotPythonError(f"Cell {cell_index + 1} is not a Python code cell.")

    lines, masked_lines = LINE.findall(_terminate_line(cell_text)), LINE.findall(_terminate_line(masked))
    if not 1 <= line <= len(lines) + 1:
        raise BadCursorError(f"Line {line} is outside cell {cell_index + 1}, which has {len(lines)} lines.")
    if column is not None and lines[line - 1 : line] != masked_lines[line - 1 : line]:
        raise BadCursorError(f"Line {line} of cell {cell_index + 1} is an IPython magic.")
    if cell_magic := _CELL_MAGIC.match(cell_text):  # It must remain the cell's first line.
        line = max(line, len(LINE.findall(cell_magic[0])) + 1)

    import_offset = offset = 0
    for original, masked_line in zip(lines[: line - 1], masked_lines, strict=False):
        if masked_line.strip()[:1] not in ("", "#"):
            break
        offset += len(original)
        if original != masked_line:
            import_offset = offset

    above, below = _join_valid_cells(cells[:cell_index]), _join_valid_cells(cells[cell_index + 1 :])
    if above.rstrip().rpartition("\n")[2][:1].isspace():  # A block cannot continue in the next cell.
        above += _BLOCK_TERMINATOR
    source = above + _terminate_line(masked) + ("\n" + below if below else "")
    return CellContext(source, len(LINE.findall(above)) + line, column, cell_text, len(above), import_offset)


def _join_valid_cells(cells: Sequence[str | None]) -> str:
    masked_cells = (_mask_magics(cell) for cell in cells if cell)
    return "".join(_terminate_line(cell) + "\n" for cell in masked_cells if cell and is_valid(cell))


def _mask_magics(cell: str) -> str | None:
    """Replace IPython syntax with Python of the same length. Return None for a cell in another language."""
    if (cell_magic := _CELL_MAGIC.match(cell)) and cell_magic[1] not in _PYTHON_CELL_MAGICS:
        return None
    edits = []
    for line in split_logical_lines(mask_literals(cell)):
        text = cell[line.code_start : line.end].removesuffix("\r")
        if timed := _TIME_MAGIC.match(line.code):
            replacement = text[timed.end() :].ljust(len(text))
        elif captured := _CAPTURED_MAGIC.match(line.code):
            replacement = captured[0] + "0" + _comment_out(text[captured.end() + 1 :])
        elif _MAGIC.match(line.code):  # An indented magic may be the only statement of its block.
            replacement = "0" + _comment_out(text[1:]) if line.indent else _comment_out(text)
        else:
            continue
        edits.append(TextEdit(line.code_start, line.code_start + len(text), replacement))
    return apply_edits(cell, edits)


def _comment_out(text: str) -> str:
    return re.sub(r"(?m)^[^\r\n]", "#", text)


def _terminate_line(text: str) -> str:
    return text + "\n" if text and not text.endswith(("\n", "\r")) else text

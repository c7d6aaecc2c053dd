"""The two kinds of file that `adapt` changes, behind one interface."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from adaptivepaste_engine.errors import BadCursorError
from adaptivepaste_engine.notebooks.cells import join_cells
from adaptivepaste_engine.paste import Paste, TextEdit, apply_edits
from adaptivepaste_engine.text.files import NOTEBOOK_SUFFIX, read_source, write_source


@dataclass(frozen=True)
class Target:
    """A cursor in a Python file or in one cell of a notebook."""

    label: str
    text: str
    """The text of the file or of the cell."""
    create_paste: Callable[[str], Paste]
    apply_edits: Callable[[Iterable[TextEdit]], str]
    write_text: Callable[[str], object]


def open_target(path: Path, cell: int | None, line: int, column: int | None) -> Target:
    """Read `path`. `cell` counts all cells from 1, and is required for a notebook only."""
    if path.suffix.lower() != NOTEBOOK_SUFFIX:
        file = read_source(path)
        if cell is not None:
            raise BadCursorError(f"--cell applies to notebooks, and {path.name} is not one.")
        create_paste = partial(Paste, file.text, line=line, column=column, path=path.absolute())
        return Target(
            str(path), file.text, create_paste, partial(apply_edits, file.text), partial(write_source, file)
        )
    if cell is None:
        raise BadCursorError(f"{path.name} is a notebook: select a cell with --cell N.")
    from adaptivepaste_engine.notebooks.files import read_notebook, write_cell  # nbformat is slow to import.

    notebook = read_notebook(path)
    context = join_cells(notebook.cells, cell - 1, line, column)
    return Target(
        f"{path} (cell {cell})",
        context.cell_text,
        partial(context.create_paste, path=path.absolute()),
        context.apply_edits,
        partial(write_cell, notebook, cell - 1),
    )

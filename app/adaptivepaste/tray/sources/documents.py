"""Python files and notebooks behind one interface: a Python file is a document with one cell."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from adaptivepaste_engine.errors import FileAccessError
from adaptivepaste_engine.text.files import NOTEBOOK_SUFFIX, PYTHON_SUFFIXES, read_source, write_source

SUFFIXES = (*PYTHON_SUFFIXES, NOTEBOOK_SUFFIX)

type Cells = tuple[str | None, ...]
"""The text of each cell, or None for a cell that is not code."""


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == NOTEBOOK_SUFFIX


def read_cells(path: Path) -> Cells:
    """Raises Refusal unless `path` is a readable Python file or notebook."""
    if not is_notebook(path):
        return (read_source(path).text,)
    from adaptivepaste_engine.notebooks import files  # nbformat is slow to import.

    return files.read_notebook(path).cells


def write_cell(path: Path, expected_cells: Cells, cell_index: int, text: str) -> Cells:
    """Replace one cell and return all cells. Raises Refusal unless the file contains `expected_cells`."""
    if is_notebook(path):
        from adaptivepaste_engine.notebooks import files

        if (notebook := files.read_notebook(path)).cells == expected_cells:
            return files.write_cell(notebook, cell_index, text).cells
    elif ((file := read_source(path)).text,) == expected_cells:
        return (write_source(file, text).text,)
    raise FileAccessError(f"{path.name} has changed since, so it was not written.")


def iter_changed_cells(old_cells: Cells, new_cells: Cells) -> Iterator[tuple[int, str, str]]:
    """Yield the index, the old text and the new text of each code cell that was edited or added."""
    matcher = SequenceMatcher(None, old_cells, new_cells, autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        for index in range(new_start, new_end) if tag != "equal" else ():
            old_index = old_start + index - new_start
            if (text := new_cells[index]) is not None:
                yield index, (old_cells[old_index] or "") if old_index < old_end else "", text

"""Read and write `.ipynb` files with nbformat, changing the source of one cell and nothing else."""

import copy
from dataclasses import dataclass, field
from pathlib import Path

import nbformat

from ..errors import FileAccessError, NotPythonError
from ..text.files import read_bytes, replace_bytes

MAX_NOTEBOOK_BYTES = 100_000_000


@dataclass(frozen=True)
class NotebookFile:
    path: Path
    cells: tuple[str | None, ...] = field(repr=False)
    """The source of each code cell, and None for each other cell."""
    document: nbformat.NotebookNode = field(repr=False)
    data: bytes = field(repr=False)
    """The bytes that were read."""


def read_notebook(path: Path) -> NotebookFile:
    """Read a Python notebook of format 4."""
    return _parse_notebook(path, read_bytes(path, MAX_NOTEBOOK_BYTES))


def write_cell(notebook: NotebookFile, cell_index: int, text: str) -> NotebookFile:
    """Replace the source of one cell atomically, unless the file has changed since it was read."""
    document = copy.deepcopy(notebook.document)
    document.cells[cell_index].source = text
    serialized = nbformat.v4.writes(document) + "\n"
    if b"\r\n" in notebook.data:
        serialized = serialized.replace("\n", "\r\n")
    data = serialized.encode(errors="backslashreplace")  # A lone surrogate in an output stays a JSON escape.
    replace_bytes(notebook.path, notebook.data, data)
    return _parse_notebook(notebook.path, data)


def _parse_notebook(path: Path, data: bytes) -> NotebookFile:
    try:
        # `nbformat.reads` would also generate missing cell ids, and log the content of invalid cells.
        document = nbformat.reader.reads(data)
        if document.nbformat != nbformat.current_nbformat:
            raise FileAccessError(
                f"{path.name} has notebook format {document.nbformat}: save it in Jupyter first."
            )
        nbformat.v4.writes(document)  # Fails on a malformed output now, rather than after the user accepts.
        cells = tuple(cell.source + "" if cell.cell_type == "code" else None for cell in document.cells)
        kernel, language_info = (document.metadata.get(key) or {} for key in ("kernelspec", "language_info"))
        language = (kernel.get("language") or language_info.get("name") or "python").lower()
    except (
        nbformat.reader.NotJSONError
    ) as error:  # Its own message quotes the file, unlike that of its cause.
        raise FileAccessError(f"{path.name} is not valid JSON: {error.__cause__}.") from None
    except ValueError, TypeError, LookupError, AttributeError, RecursionError, nbformat.ValidationError:
        raise FileAccessError(f"{path.name} is not a valid Jupyter notebook.") from None
    if "python" not in language:
        raise NotPythonError(f"{path.name} is not a Python notebook: its language is {language!r}.")
    return NotebookFile(path, cells, document, data)

"""An open notebook, whose code cells are the context of a paste into any one of them."""

from lsprotocol import types
from pygls.workspace import PositionCodec

from adaptivepaste.lsp.document import Document, EditMapper, parse_uri
from adaptivepaste.pasting.tracker import PasteTracker
from adaptivepaste_engine.errors import BadCursorError
from adaptivepaste_engine.notebooks.cells import join_cells
from adaptivepaste_engine.paste import Paste
from adaptivepaste_engine.text.files import NOTEBOOK_SUFFIX

SYNC_OPTIONS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithCells([types.NotebookCellLanguage("python")], notebook="*")]
)


class Notebook:
    def __init__(self, notebook: types.NotebookDocument) -> None:
        self.path = parse_uri(notebook.uri)
        self.cell_uris = [cell.document for cell in notebook.cells]
        self.documents = dict[str, Document]()

    def splice_cells(self, change: types.NotebookCellArrayChange) -> None:
        inserted = [cell.document for cell in change.cells or []]
        self.cell_uris[change.start : change.start + change.delete_count] = inserted

    def get_cell_texts(self) -> list[str | None]:
        """Return the text of each cell, or None for a cell that is not Python."""
        documents = map(self.documents.get, self.cell_uris)
        return [document.tracker.text if document and document.is_python else None for document in documents]


class CellDocument(Document):
    def __init__(
        self, item: types.TextDocumentItem, tracker: PasteTracker, codec: PositionCodec, notebook: Notebook
    ) -> None:
        super().__init__(item, tracker, codec)
        self.path, self._notebook = notebook.path, notebook
        notebook.documents[self.uri] = self

    def create_paste(self, paste: Paste) -> tuple[Paste, EditMapper]:
        if self.uri not in self._notebook.cell_uris:
            raise BadCursorError(f"The cell is no longer in {self.path.name}.")
        cells, index = self._notebook.get_cell_texts(), self._notebook.cell_uris.index(self.uri)
        cells[index] = paste.source if self.is_python else None
        context = join_cells(cells, index, paste.line, paste.column)
        is_saved = self.path.is_absolute() and self.path.suffix == NOTEBOOK_SUFFIX
        return context.create_paste(paste.snippet, self.path if is_saved else None), context.map_edits

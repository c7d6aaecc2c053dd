"""Route each protocol message to the session of its document."""

import time
from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from adaptivepaste.lsp.backend import Backend
from adaptivepaste.lsp.document import Document
from adaptivepaste.lsp.notebook import SYNC_OPTIONS, CellDocument, Notebook
from adaptivepaste.lsp.protocol import NAME, Server, ValidatingProtocol
from adaptivepaste.lsp.session import ACCEPT, DISMISS, NO_PASTE, REVIEW, Session
from adaptivepaste.pasting.tracker import PasteTracker
from adaptivepaste_engine.errors import Refusal

CURSOR, WILL_PASTE = "adaptivepaste/cursor", "adaptivepaste/willPaste"

_ACTION_KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite]


def create_server(backend: Backend) -> Server:
    server = Server(
        NAME, version("adaptivepaste"), notebook_document_sync=SYNC_OPTIONS, protocol_cls=ValidatingProtocol
    )
    sessions: dict[str, Session] = {}
    notebooks: dict[str, Notebook] = {}
    options: dict[str, object] = {}

    def open_session(item: types.TextDocumentItem, notebook: Notebook | None = None) -> None:
        close_session(item.uri)
        tracker = PasteTracker(item.text, detect_pastes=not options.get("announcesPastes"))
        arguments = item, tracker, server.workspace.position_codec
        document = CellDocument(*arguments, notebook) if notebook else Document(*arguments)
        sessions[item.uri] = Session(server, backend, document)

    def close_session(uri: str) -> None:
        if session := sessions.pop(uri, None):
            session.close()

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        if isinstance(params.initialization_options, dict):
            options.update(params.initialization_options)
        backend.preload_models()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def open_document(params: types.DidOpenTextDocumentParams) -> None:
        open_session(params.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def change_document(params: types.DidChangeTextDocumentParams) -> None:
        if session := sessions.get(params.text_document.uri):
            session.apply_changes(params.content_changes, params.text_document.version)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def close_document(params: types.DidCloseTextDocumentParams) -> None:
        close_session(params.text_document.uri)

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
    def open_notebook(params: types.DidOpenNotebookDocumentParams) -> None:
        notebook = notebooks[params.notebook_document.uri] = Notebook(params.notebook_document)
        for item in params.cell_text_documents:
            open_session(item, notebook)

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
    def change_notebook(params: types.DidChangeNotebookDocumentParams) -> None:
        notebook, cells = notebooks.get(params.notebook_document.uri), params.change.cells
        if not (notebook and cells and (cells.structure or cells.text_content)):
            return
        if structure := cells.structure:
            notebook.splice_cells(structure.array)
            for closed in structure.did_close or []:
                close_session(closed.uri)
                notebook.documents.pop(closed.uri, None)
            for item in structure.did_open or []:
                open_session(item, notebook)
        changed_uris = set()
        for content in cells.text_content or []:
            if session := sessions.get(content.document.uri):
                session.apply_changes(content.changes, content.document.version)
                changed_uris.add(content.document.uri)
        for uri in (sessions.keys() & notebook.cell_uris) - changed_uris:  # Their context has changed.
            sessions[uri].update_offer()

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
    def close_notebook(params: types.DidCloseNotebookDocumentParams) -> None:
        if notebook := notebooks.pop(params.notebook_document.uri, None):
            for uri in notebook.cell_uris:
                close_session(uri)

    @server.feature(CURSOR)
    def move_cursor(params: Any) -> None:
        if session := sessions.get(params.textDocument.uri):
            position = types.Position(params.position.line, params.position.character)
            session.move_cursor(session.document.decode_position(position))

    @server.feature(WILL_PASTE)
    def announce_paste(params: Any) -> None:
        if session := sessions.get(params.textDocument.uri):
            session.document.tracker.announce_paste(time.monotonic())

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(_ACTION_KINDS))
    async def list_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        if not (session := sessions.get(params.text_document.uri)):
            return []
        if params.range.start == params.range.end:  # Many editors send this whenever the cursor moves.
            session.move_cursor(session.document.decode_position(params.range.start))
        prefixes = tuple(params.context.only or [""])
        actions = await session.list_actions(params.range)
        return [action for action in actions if action.kind and action.kind.startswith(prefixes)]

    def parse_arguments(arguments: tuple[Any, ...]) -> tuple[Session, int | None]:
        """Return the session and the document version that a command names."""
        match arguments:
            case [str(uri)] | [str(uri), int()] if uri not in sessions:
                raise Refusal(NO_PASTE)
            case [str(uri)]:
                return sessions[uri], None
            case [str(uri), int(document_version)]:
                return sessions[uri], document_version
        raise JsonRpcInvalidParams("Expected the arguments [uri] or [uri, version].")

    @server.command(ACCEPT)
    async def accept_offer(*arguments: Any) -> None:
        with server.show_refusals():
            await Session.accept_offer(*parse_arguments(arguments))

    @server.command(REVIEW)
    def start_review(*arguments: Any) -> None:
        with server.show_refusals():
            parse_arguments(arguments)[0].start_review()

    @server.command(DISMISS)
    def dismiss_offer(*arguments: Any) -> None:
        with server.show_refusals():
            parse_arguments(arguments)[0].dismiss_offer()

    return server

"""Offer, apply and dismiss the adaptation of the latest paste in one document."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from adaptivepaste.ipc.suggestion import Suggestion
from adaptivepaste.lsp.backend import Backend, BackendResult
from adaptivepaste.lsp.document import Document, EditMapper
from adaptivepaste.lsp.offer import Offer, build_offer, should_offer
from adaptivepaste.lsp.protocol import NAME, Server
from adaptivepaste.pasting.applied import AppliedPaste
from adaptivepaste.pasting.lifecycle import ProposalLifecycle
from adaptivepaste_engine.errors import Refusal, describe_error
from adaptivepaste_engine.paste import Paste

ACCEPT, REVIEW, DISMISS = (f"adaptivepaste.{name}" for name in ("accept", "review", "dismiss"))

DEBOUNCE_SECONDS = 0.3
"""The delay between the last edit or cursor move and reporting the buffer or proposing again."""

NO_PASTE = "There is no paste to adapt in this file."
STALE_OFFER = "The file has changed since the offer was made, so it was not modified."


@dataclass
class _PasteState:
    """The result for one paste in one version of the document."""

    applied: AppliedPaste
    paste: Paste
    map_edits: EditMapper
    result: BackendResult | None = None
    """None while proposing, and if that failed."""
    offer: Offer | None = None
    """None also if there is nothing to change."""
    is_done: asyncio.Event = field(default_factory=asyncio.Event)


class Session:
    def __init__(self, server: Server, backend: Backend, document: Document) -> None:
        self.document = document
        self._server, self._backend = server, backend
        self._loop = asyncio.get_running_loop()
        self._lifecycle = ProposalLifecycle(
            backend.propose, self._loop.call_soon_threadsafe, self._handle_result, self._handle_error
        )
        self._state: _PasteState | None = None
        self._error = NO_PASTE
        self._diagnostics: list[types.Diagnostic] = []
        self._last_warning: str | None = None
        self._review_task: asyncio.Task[None] | None = None
        self._propose_timer: asyncio.TimerHandle | None = None
        self._report_timer: asyncio.TimerHandle | None = None

    def apply_changes(self, changes: Iterable[types.TextDocumentContentChangeEvent], version: int) -> None:
        tracker = self.document.tracker
        previous = tracker.span
        self.document.apply_changes(changes, version)
        self.move_cursor(tracker.last_edit_end)
        is_new = not (previous and tracker.span and previous.timestamp == tracker.span.timestamp)
        self.update_offer(is_new=is_new)

    def update_offer(self, *, is_new: bool = False) -> None:
        """Propose for the tracked paste: immediately if `is_new`, and otherwise once typing pauses."""
        self._cancel_tasks()
        self.document.tracker.expire_paste(time.monotonic())
        if span := self.document.tracker.span:
            applied = AppliedPaste(self.document.tracker.text, span.start, span.end)
            try:
                paste, map_edits = self.document.create_paste(applied.paste)
            except Refusal as refusal:
                self._error = str(refusal)
            else:
                self._state = _PasteState(applied, paste, map_edits)
                delay = 0 if is_new else DEBOUNCE_SECONDS
                self._propose_timer = self._loop.call_later(delay, self._lifecycle.start, paste)
                return
        self._publish_diagnostics()

    def move_cursor(self, offset: int) -> None:
        if self._report_timer:
            self._report_timer.cancel()
        self._report_timer = self._loop.call_later(DEBOUNCE_SECONDS, self._report_buffer, offset)

    def dismiss_offer(self) -> None:
        self.document.tracker.span = None
        self.update_offer()

    def close(self) -> None:
        self.dismiss_offer()
        self._lifecycle.close()
        if self._report_timer:
            self._report_timer.cancel()
            self._backend.release_buffer(self.document.path)

    async def list_actions(self, requested: types.Range) -> list[types.CodeAction]:
        """Return the actions for a range on the paste's lines or the next, where the cursor often is."""
        if state := self._state:
            await state.is_done.wait()
        if not (state and state is self._state and state.result):
            return []
        span = self.document.encode_span(state.applied.start, state.applied.end)
        if requested.end.line < span.start.line or requested.start.line > span.end.line + 1:
            return []
        offer = state.offer
        titles = {
            ACCEPT: offer and f"Adapt paste: {offer.summary}",
            REVIEW: state.result.has_tray and "Review paste in AdaptivePaste…",
            DISMISS: offer and "Keep as pasted",
        }
        # LSP4IJ hides a quick fix that has no diagnostic.
        kind = types.CodeActionKind.QuickFix if offer else types.CodeActionKind.RefactorRewrite
        # Commands, because some editors apply an action's edits without checking the version.
        arguments = [self.document.uri, self.document.version]
        return [
            types.CodeAction(
                title,
                kind,
                self._diagnostics,
                is_preferred=command == ACCEPT,
                command=types.Command(title=title, command=command, arguments=arguments),
            )
            for command, title in titles.items()
            if title
        ]

    async def accept_offer(self, version: int | None) -> None:
        """Apply the offer for the document's `version`, or the current one if that is None."""
        if version not in (None, self.document.version):
            raise Refusal(STALE_OFFER)
        if not (state := self._state):
            raise Refusal(self._error)
        await state.is_done.wait()
        if state is not self._state:
            raise Refusal(STALE_OFFER)
        if not state.result:
            raise Refusal(self._error)
        if not (offer := state.offer):
            raise Refusal("There is nothing to change in this paste.")
        await self._apply_offer(offer)

    def start_review(self) -> None:
        """Open the tray's dialog without waiting for it, which would block the editor or time out."""
        if not (state := self._state):
            raise Refusal(self._error)

        async def review_paste() -> None:
            with self._server.show_refusals():
                accepted = await self._backend.review_paste(self.document.path, state.paste)
                self._review_task = None
                if accepted:
                    await self._apply_offer(self._build_offer(state, accepted))

        if self._review_task:
            self._review_task.cancel()
        self._review_task = asyncio.create_task(review_paste())

    def _cancel_tasks(self) -> None:
        self._lifecycle.cancel()
        for task in filter(None, [self._propose_timer, self._review_task]):
            task.cancel()
        if self._state:
            self._state.is_done.set()
        self._state, self._error = None, NO_PASTE

    def _report_buffer(self, cursor: int) -> None:
        with suppress(Refusal):
            self._backend.update_buffer(self.document.create_buffer(cursor))

    def _handle_result(self, result: BackendResult) -> None:
        state = self._state
        assert state
        try:
            candidate = self._build_offer(state, result.suggestion)
        except Refusal as refusal:
            self._handle_error(refusal)
            return
        state.result = result
        state.offer = candidate if should_offer(state.applied, result.suggestion, candidate) else None
        self._finish_proposal(state, result.warning)

    def _handle_error(self, error: BaseException) -> None:
        """Much of what is pasted is not code, so a refusal is shown only if the user tries to accept."""
        assert self._state
        self._error = message = describe_error(error)
        self._finish_proposal(self._state, None if isinstance(error, Refusal) else message)

    def _finish_proposal(self, state: _PasteState, warning: str | None) -> None:
        state.is_done.set()
        self._publish_diagnostics()
        if warning and warning != self._last_warning:
            self._last_warning = warning
            self._server.show_message(warning, types.MessageType.Warning)

    def _build_offer(self, state: _PasteState, suggestion: Suggestion) -> Offer:
        workspace = self._server.client_capabilities.workspace
        use_snippets = bool(
            workspace and workspace.workspace_edit and workspace.workspace_edit.snippet_edit_support
        )
        return build_offer(state.applied, suggestion, state.map_edits, use_snippets=use_snippets)

    async def _apply_offer(self, offer: Offer) -> None:
        document = self.document
        self.dismiss_offer()
        edits: list[types.TextEdit | types.SnippetTextEdit] = [
            types.TextEdit(document.encode_span(edit.start, edit.end), edit.text) for edit in offer.edits
        ]
        if edit := offer.snippet_edit:
            span = document.encode_span(edit.start, edit.end)
            edits.append(types.SnippetTextEdit(span, types.StringValue(edit.text)))
        if not edits:
            return
        document.tracker.expect_text(offer.new_text)
        identifier = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
        change = types.TextDocumentEdit(identifier, edits)
        request = types.ApplyWorkspaceEditParams(types.WorkspaceEdit(None, [change]), "Adapt paste")
        with suppress(JsonRpcException):
            if (await self._server.workspace_apply_edit_async(request)).applied:
                return
        raise Refusal("The editor did not apply the edit. The file may have changed.")

    def _publish_diagnostics(self) -> None:
        diagnostics = []
        if (state := self._state) and (offer := state.offer):
            span = self.document.encode_span(state.applied.start, state.applied.end)
            severity = types.DiagnosticSeverity.Information
            diagnostics.append(types.Diagnostic(span, f"Adapt paste: {offer.summary}", severity, source=NAME))
        if diagnostics != self._diagnostics:
            self._diagnostics = diagnostics
            self._server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(self.document.uri, diagnostics, self.document.version)
            )

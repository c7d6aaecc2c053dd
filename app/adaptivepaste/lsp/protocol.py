"""Adjust pygls so that every malformed request gets an error reply and no message quotes code."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lsprotocol import types
from lsprotocol.types import ErrorCodes
from pygls.exceptions import FeatureRequestError, JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from adaptivepaste_engine.errors import Refusal

NAME = "AdaptivePaste"

_SYNC_METHODS = {
    f"{kind}Document/did{event}" for kind in ("text", "notebook") for event in ("Open", "Change", "Close")
}


class ValidatingProtocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # These maintain pygls's copy of each document, and clamp the ranges in `params` to its lines.
        for method in _SYNC_METHODS:
            del self.fm.builtin_features[method]

    def structure_message(self, data: dict[str, Any]) -> dict[str, Any]:
        """Defer to `handle_message`: pygls calls this for every nested object and drops what fails."""
        return data

    def handle_message(self, message: Any) -> None:
        fields = message if isinstance(message, dict) else {}
        method, request_id = fields.get("method"), fields.get("id")
        if type(request_id) not in (int, str):
            request_id = None
        is_response = "method" not in fields and ("result" in fields or "error" in fields)
        is_notification = isinstance(method, str) and "id" not in fields
        if is_response or is_notification:
            super().handle_message(super().structure_message({"jsonrpc": self.VERSION} | fields))
        elif fields.get("jsonrpc") != self.VERSION or not isinstance(method, str) or request_id is None:
            reason = 'Expected an object with jsonrpc "2.0", a string method and an integer or string id.'
            self.send_error(request_id, ErrorCodes.InvalidRequest, reason)
        elif error := self._check_request(method):
            self.send_error(request_id, *error)
        else:
            try:
                super().handle_message(super().structure_message(fields))
            except JsonRpcException:
                self.send_error(request_id, ErrorCodes.InvalidParams, f"Invalid params for {method}.")

    def send_error(self, request_id: int | str | None, code: ErrorCodes, reason: str) -> None:
        error = {"code": code.value, "message": reason}
        self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": error})

    def _check_request(self, method: str) -> tuple[ErrorCodes, str] | None:
        is_initialized = self._workspace is not None
        is_handled = method in self.fm.features or method in self.fm.builtin_features
        if not is_handled or self.get_result_type(method) is None:  # Notifications have no result type.
            return ErrorCodes.MethodNotFound, f"{method} is not a request that this server handles."
        if self._shutdown or (is_initialized and method == types.INITIALIZE):
            state = "shutdown" if self._shutdown else types.INITIALIZE
            return ErrorCodes.InvalidRequest, f"{method} is not allowed after {state}."
        if not is_initialized and method != types.INITIALIZE:
            return ErrorCodes.ServerNotInitialized, f"{method} is not allowed before initialize."
        return None


class Server(LanguageServer):
    protocol: ValidatingProtocol

    def show_message(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, message))

    @contextmanager
    def show_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.show_message(str(refusal))

    def report_server_error(self, error: Exception, source: object) -> None:
        """Report only the type of `error`: its message can quote code, and editors log what they show."""
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError | RecursionError):
            self.protocol.send_error(None, ErrorCodes.ParseError, "The message is not valid UTF-8 JSON.")
        elif source is not FeatureRequestError:  # A failed request already has an error reply.
            message = f"{NAME} could not handle a message: {type(error).__name__}."
            self.show_message(message, types.MessageType.Error)

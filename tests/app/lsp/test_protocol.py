"""Every malformed request gets an error reply, and the server keeps running."""

import json

import pytest
from editors.support import HEAD
from lsprotocol.types import ErrorCodes


def encode_request(**fields):
    return json.dumps({"jsonrpc": "2.0", "id": "x"} | fields).encode()


def encode_command(command, *arguments):
    params = {"command": f"adaptivepaste.{command}", "arguments": arguments}
    return encode_request(method="workspace/executeCommand", params=params)


def send_malformed(editor, body):
    """Return the id and the code of the error reply to `body`."""
    editor.send_bytes(body)
    reply = editor.wait_for_message(lambda message: "error" in message)
    assert "secret" not in json.dumps(reply)
    return reply["id"], ErrorCodes(reply["error"]["code"])


CODE_ACTION = "textDocument/codeAction"
NEGATIVE_RANGE = dict.fromkeys(["start", "end"], {"line": -1, "character": 0})  # noqa: RUF024
MALFORMED = {
    (None, ErrorCodes.ParseError): [b'{"id": 1, "secret', b'{"method": "\xff"}', b"[" * 1_000_000],
    (None, ErrorCodes.InvalidRequest): [
        b"[]",
        b"null",
        b'"secret"',
        b"{}",
        b"[%s]" % encode_request(method="shutdown"),
        *(encode_request(id=request_id, method="shutdown") for request_id in (None, True, 1.5, ["secret"])),
    ],
    ("x", ErrorCodes.InvalidRequest): [
        b'{"id": "x", "method": "shutdown"}',
        encode_request(jsonrpc="1.0", method="shutdown"),
        encode_request(),
        encode_request(method=["secret"]),
        encode_request(method="initialize", params={"processId": None, "capabilities": {}}),
    ],
    ("x", ErrorCodes.MethodNotFound): [
        encode_request(method=method)
        for method in (
            "unknown",
            "textDocument/hover",
            "textDocument/didClose",
            "adaptivepaste/cursor",
            "exit",
        )
    ],
    ("x", ErrorCodes.InvalidParams): [
        encode_request(method=CODE_ACTION),
        *(
            encode_request(method=CODE_ACTION, params=params)
            for params in (None, "secret", [], {"range": "secret"})
        ),
        encode_request(
            method=CODE_ACTION,
            params={
                "textDocument": {"uri": "secret"},
                "range": NEGATIVE_RANGE,
                "context": {"diagnostics": []},
            },
        ),
        encode_request(method="workspace/executeCommand", params={}),
        encode_command("unknown"),
        encode_command("accept"),
        encode_command("accept", "file:///a.py", "secret", None),
        encode_command("review", {"jsonrpc": "secret"}),
        encode_command("dismiss", 3),
    ],
}


def test_malformed_requests_get_error_replies(tray, open_editor):
    editor = open_editor(HEAD)
    for expected, bodies in MALFORMED.items():
        for body in bodies:
            assert send_malformed(editor, body) == expected, body[:200]
    assert editor.list_actions(0) == []
    assert editor.list_notifications() == []
    assert editor.shut_down() == ""


@pytest.mark.parametrize("is_shut_down", [False, True])
def test_request_before_initialize_or_after_shutdown_gets_an_error_reply(tray, open_editor, is_shut_down):
    editor = open_editor(HEAD) if is_shut_down else open_editor(HEAD, None)
    if is_shut_down:
        editor.call_method("shutdown")
    expected = ErrorCodes.InvalidRequest if is_shut_down else ErrorCodes.ServerNotInitialized
    assert send_malformed(editor, encode_command("accept", "file:///a.py")) == ("x", expected)

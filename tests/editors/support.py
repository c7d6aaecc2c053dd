"""An unambiguous paste, a fake tray and a minimal language client."""

import json
import queue
import re
import subprocess
import threading
import time
from pathlib import Path

from adaptivepaste_engine.paste import TextEdit, apply_edits

ROOT = Path(__file__).parents[2]
TIMEOUT_SECONDS = 60

HEAD = '"""Orders 📦."""\n\nimport sys\n\n\ndef report(orders):\n'
TAIL = '    print("done ✅", file=sys.stderr)\n'
SNIPPET = 'for item in my_list:\n    print("🎉", item, len(my_list))'
ADAPTED = '    for item in orders:\n        print("🎉", item, len(orders))\n'


def to_crlf(text):
    return text.replace("\n", "\r\n")


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


def read_documented_setup(language):
    """Return the first code block of `language` in docs/editors.md."""
    manual = (ROOT / "docs" / "editors.md").read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", manual, re.DOTALL)[1]


class FakeTray:
    """An `ipc.Handler` that runs `engine`, records `events` and reads dialog `choices`."""

    def __init__(self, engine):
        self.engine = engine
        self.events = []
        self.choices = queue.Queue()

    def wait_for_event(self, kind):
        """Remove the oldest event of `kind` and return its value."""
        event = wait_until(lambda: next((event for event in self.events if event[0] == kind), None))
        self.events.remove(event)
        return event[1]

    def show_window(self):
        self.events.append(("show", True))

    def adapt_now(self):
        self.events.append(("adapt_now", True))

    def update_buffer(self, buffer):
        self.events.append(("focus", buffer))

    def release_buffer(self, path):
        self.events.append(("release", path))

    def propose(self, paste):
        self.events.append(("propose", paste))
        return self.engine.propose(paste)

    def review_proposal(self, path, proposal, is_cancelled):
        self.events.append(("review", path))
        wait_until(lambda: is_cancelled() or not self.choices.empty())
        if is_cancelled():
            self.events.append(("cancelled", path))
            return None
        renames = self.choices.get()
        return None if renames is None else proposal.render(renames)


class Editor:
    """Drives `adaptivepaste lsp` for one file, with its own conversion of columns to `encoding`."""

    def __init__(self, path, text, encoding="utf-16", options=None, *, language="python", snippets=False):
        """If `path` is None, the server is started but not initialized."""
        self.text, self.version = text, 1
        self._codec, self._width = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}[encoding]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(["adaptivepaste", "lsp"], stdin=pipe, stdout=pipe, stderr=pipe)
        self.unread, self._incoming, self._request_id = [], queue.Queue(), 0
        self._reader = threading.Thread(target=self._read_messages, daemon=True)
        self._reader.start()
        if path:
            capabilities = {
                "general": {"positionEncodings": [encoding]},
                "notebookDocument": {"synchronization": {}},
                "workspace": {"workspaceEdit": {"snippetEditSupport": snippets}},
            }
            self.call_method(
                "initialize", processId=None, capabilities=capabilities, initializationOptions=options
            )
            self.send_notification("initialized")
            self.uri = path if isinstance(path, str) else path.as_uri()
            self.open_document(language)

    def open_document(self, language="python"):
        item = {"uri": self.uri, "languageId": language, "version": self.version, "text": self.text}
        self.send_notification("textDocument/didOpen", textDocument=item)

    def _read_messages(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self._incoming.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))

    def send_message(self, **message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for_message(self, predicate):
        while not (found := [message for message in self.unread if predicate(message)]):
            self.unread.append(self._incoming.get(timeout=TIMEOUT_SECONDS))
        self.unread.remove(found[0])
        return found[0]

    def list_notifications(self):
        """Return the methods of the unread messages that are not replies."""
        return [message["method"] for message in self.unread if "method" in message]

    def wait_for_method(self, method):
        return self.wait_for_message(lambda message: message.get("method") == method)

    def send_notification(self, method, **params):
        self.send_message(method=method, params=params)

    def send_request(self, method, **params):
        self._request_id += 1
        self.send_message(id=self._request_id, method=method, params=params or None)

    def call_method(self, method, **params):
        self.send_request(method, **params)
        return self.wait_for_message(lambda message: message.get("id") == self._request_id)["result"]

    def get_position(self, offset):
        *above, line = self.text[:offset].split("\n")
        return {"line": len(above), "character": len(line.encode(self._codec)) // self._width}

    def get_offset(self, position):
        *above, line = self.text.split("\n")[: position["line"] + 1]
        before = line.encode(self._codec)[: position["character"] * self._width].decode(self._codec)
        return sum(len(line) + 1 for line in above) + len(before)

    def apply_changes(self, *edits):
        changes = []
        for edit in edits:
            span = {"start": self.get_position(edit.start), "end": self.get_position(edit.end)}
            changes.append({"range": span, "text": edit.text})
            self.text = apply_edits(self.text, [edit])
        self.version += 1
        self.send_changes({"uri": self.uri, "version": self.version}, changes)

    def send_changes(self, document, changes):
        self.send_notification("textDocument/didChange", textDocument=document, contentChanges=changes)

    def insert_text(self, offset, text):
        self.apply_changes(TextEdit(offset, offset, text))

    def wait_for_diagnostics(self):
        return self.wait_for_method("textDocument/publishDiagnostics")["params"]["diagnostics"]

    def wait_for_shown_message(self):
        return self.wait_for_method("window/showMessage")["params"]["message"]

    def list_actions(self, offset, only=None):
        span = dict.fromkeys(["start", "end"], self.get_position(offset))
        params = {
            "textDocument": {"uri": self.uri},
            "range": span,
            "context": {"diagnostics": [], "only": only},
        }
        return self.call_method("textDocument/codeAction", **params)

    def run_action(self, action):
        command = action["command"]
        self.send_request(
            "workspace/executeCommand", command=command["command"], arguments=command["arguments"]
        )

    def run_command(self, name):
        self.send_request("workspace/executeCommand", command=f"adaptivepaste.{name}", arguments=[self.uri])

    def accept_edit(self):
        request = self.wait_for_method("workspace/applyEdit")
        [change] = request["params"]["edit"]["documentChanges"]
        assert change["textDocument"] == {"uri": self.uri, "version": self.version}
        self.apply_changes(
            *(
                TextEdit(
                    self.get_offset(edit["range"]["start"]),
                    self.get_offset(edit["range"]["end"]),
                    edit["newText"],
                )
                for edit in reversed(change["edits"])
            )
        )
        self.send_message(id=request["id"], result={"applied": True})

    def shut_down(self):
        """Stop the server and return its stderr."""
        self.call_method("shutdown")
        self.send_message(method="exit")
        assert self.process.wait(TIMEOUT_SECONDS) == 0
        return self.process.stderr.read().decode()

    def close(self):
        with self.process:
            self.process.kill()
            self._reader.join()

"""The language server, as a subprocess."""

import subprocess
import sys
import time

import pytest
from editors.support import ADAPTED, HEAD, SNIPPET, TAIL, to_crlf

from adaptivepaste import ipc
from adaptivepaste.pasting.tracker import MERGE_SECONDS
from adaptivepaste_engine.paste import TextEdit

TITLE = "Adapt paste: my_list → orders"


@pytest.fixture
def pasted(tray, open_editor):
    """An editor with an offer."""
    editor = open_editor(HEAD + TAIL)
    editor.insert_text(len(HEAD), SNIPPET + "\n")
    assert [diagnostic["message"] for diagnostic in editor.wait_for_diagnostics()] == [TITLE]
    return editor


def get_titles(actions):
    return [action["title"] for action in actions]


def test_paste_is_adapted_by_the_real_model_without_a_tray(open_editor, home):
    (home / "settings.toml").write_text("wiring = 0\nnaming = 1\n")
    editor = open_editor(HEAD + TAIL)
    editor.insert_text(len(HEAD), "    print(len(my_list))\n")
    assert [diagnostic["message"] for diagnostic in editor.wait_for_diagnostics()] == [TITLE]
    actions = editor.list_actions(len(HEAD))
    assert get_titles(actions) == [TITLE, "Keep as pasted"]
    assert editor.list_actions(0) == []
    editor.run_command("review")
    assert "not running in the tray" in editor.wait_for_shown_message()
    editor.run_action(actions[0])
    editor.accept_edit()
    assert editor.text == HEAD + "    print(len(orders))\n" + TAIL
    assert editor.wait_for_diagnostics() == []
    assert editor.list_actions(len(HEAD)) == []
    assert editor.shut_down() == ""


def test_offer_ends_when_the_user_edits_the_paste(pasted):
    action = pasted.list_actions(len(HEAD))[0]
    time.sleep(MERGE_SECONDS)  # An earlier edit counts as format on paste.
    pasted.insert_text(pasted.text.index("my_list"), "other_")
    assert pasted.wait_for_diagnostics() == []
    assert pasted.list_actions(len(HEAD)) == []
    pasted.run_action(action)
    assert "has changed" in pasted.wait_for_shown_message()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_columns_and_line_ends(tray, open_editor, encoding):
    before = to_crlf('import sys\n\f\n# \u2028\ndef f(rows):\n    print("🎉é", ')
    editor = open_editor(before + ', "🎉")\r\n', encoding=encoding)
    editor.insert_text(len(before), "json.dumps(data)")
    [diagnostic] = editor.wait_for_diagnostics()
    assert diagnostic["message"] == "Adapt paste: data → rows; add import json"
    assert diagnostic["range"]["start"] == editor.get_position(len(before))
    editor.run_command("accept")
    editor.accept_edit()
    assert editor.text.replace("import json\r\n", "", 1) == before + 'json.dumps(rows), "🎉")\r\n'
    assert "import json\r\n" in editor.text


def test_stale_action_is_refused_and_new_action_tracks_the_paste(tray, pasted):
    old = pasted.list_actions(len(HEAD))[0]
    pasted.insert_text(0, "\n")
    pasted.run_action(old)
    assert "has changed" in pasted.wait_for_shown_message()
    pasted.run_action(pasted.list_actions(len(HEAD) + 1)[0])
    pasted.accept_edit()
    assert pasted.text == "\n" + HEAD + ADAPTED + TAIL


def test_an_edit_that_the_editor_declines_is_reported(tray, pasted):
    pasted.run_command("accept")
    pasted.send_message(id=pasted.wait_for_method("workspace/applyEdit")["id"], result={"applied": False})
    assert "did not apply" in pasted.wait_for_shown_message()


def test_dismiss_removes_the_offer(tray, pasted):
    pasted.run_action(pasted.list_actions(len(HEAD))[-1])
    assert pasted.wait_for_diagnostics() == []
    pasted.run_command("accept")
    assert pasted.wait_for_shown_message() == "There is no paste to adapt in this file."


def test_prose_and_already_correct_code_get_no_diagnostic(tray, open_editor):
    editor = open_editor(HEAD + TAIL)
    editor.insert_text(len(HEAD), "    print(len(orders))\n")
    assert get_titles(editor.list_actions(len(HEAD))) == ["Review paste in AdaptivePaste…"]
    editor.insert_text(0, "Dear all, the meeting has moved to Tuesday.\n")
    assert editor.list_actions(0) == []
    assert editor.list_notifications() == []


def test_buffer_and_cursor_are_reported_to_the_tray(tray, open_editor, tmp_path):
    path = tmp_path / "my report é.py"
    editor = open_editor(HEAD + TAIL)
    editor.insert_text(len(HEAD), "x")
    assert tray.wait_for_event("focus") == ipc.Buffer(path, HEAD + "x" + TAIL, 7, 2)
    position = editor.get_position(HEAD.index("📦") + 1)
    editor.send_notification("adaptivepaste/cursor", textDocument={"uri": editor.uri}, position=position)
    assert tray.wait_for_event("focus") == ipc.Buffer(path, editor.text, 1, 12)
    editor.send_notification("textDocument/didClose", textDocument={"uri": editor.uri})
    assert tray.wait_for_event("release") == path


def test_dialog_result_is_applied_as_an_edit(tray, pasted):
    tray.choices.put({"my_list": "orders", "item": "order"})
    pasted.run_action(pasted.list_actions(len(HEAD))[1])
    pasted.accept_edit()
    assert pasted.text == HEAD + ADAPTED.replace("item", "order") + TAIL


def test_the_dialog_closes_when_the_text_changes_or_the_editor_quits(tray, pasted):
    for interrupt in (lambda: pasted.apply_changes(TextEdit(0, 0, "\n")), pasted.shut_down):
        pasted.run_command("review")
        path = tray.wait_for_event("review")
        interrupt()
        assert tray.wait_for_event("cancelled") == path
    assert "workspace/applyEdit" not in pasted.list_notifications()


def test_server_reconnects_after_a_tray_restart(tray, pasted):
    tray.wait_for_event("focus")
    tray.server.close()
    pasted.insert_text(0, "\n")
    assert get_titles(pasted.list_actions(len(HEAD) + 1))[1:] == ["Keep as pasted"]
    tray.server.__init__(tray)
    pasted.insert_text(0, "\n")
    while tray.wait_for_event("focus").text != pasted.text:
        pass
    assert len(pasted.list_actions(len(HEAD) + 2)) == 3


def test_paste_is_proposed_once_for_offer_and_review(tray, pasted):
    tray.choices.put({"my_list": "orders"})
    pasted.run_command("review")
    pasted.accept_edit()
    assert [kind for kind, _ in tray.events].count("propose") == 1


def test_a_paused_tray_pauses_editors(tray, open_editor, home):
    (home / "settings.toml").write_text("paused = true")
    editor = open_editor(HEAD + TAIL)
    editor.insert_text(len(HEAD), SNIPPET + "\n")
    editor.run_command("accept")
    assert "paused" in editor.wait_for_shown_message()
    assert editor.list_notifications() == []


def test_invalid_settings_are_reported(tray, open_editor, home):
    (home / "settings.toml").write_text("wiring = 7")
    editor = open_editor(HEAD + TAIL)
    editor.insert_text(len(HEAD), SNIPPET + "\n")
    assert "wiring" in editor.wait_for_shown_message()


def test_only_announced_pastes_count_where_the_editor_announces_them(tray, open_editor):
    editor = open_editor(HEAD + TAIL, options={"announcesPastes": True})
    editor.insert_text(len(HEAD), "    print(len(orders))\n")
    assert editor.list_actions(len(HEAD)) == []
    editor.send_notification("adaptivepaste/willPaste", textDocument={"uri": editor.uri})
    editor.insert_text(len(HEAD), SNIPPET + "\n")
    assert editor.wait_for_diagnostics()[0]["message"] == TITLE


def test_malformed_notification_leaks_no_code_and_server_continues(tray, pasted):
    pasted.send_notification("adaptivepaste/cursor", text="secret")
    assert "secret" not in pasted.wait_for_shown_message()
    pasted.send_notification("textDocument/didChange", contentChanges=[{"text": "secret"}])
    assert "secret" not in pasted.wait_for_shown_message()
    assert get_titles(pasted.list_actions(len(HEAD)))[0] == TITLE
    assert pasted.shut_down() == ""


@pytest.mark.parametrize(
    ("name", "language", "head"),
    [
        ("notes.md", "markdown", HEAD),
        ("notes.md", "python", HEAD),
        ("Makefile", "makefile", HEAD),
        ("analysis.ipynb", "python", '{"cells": [],\n'),
        ("analysis.ipynb", "json", '{"cells": [],\n'),
    ],
)
def test_document_that_is_not_python_is_refused(tray, open_editor, tmp_path, name, language, head):
    editor = open_editor(head + TAIL, tmp_path / name, language=language)
    editor.insert_text(len(head), SNIPPET + "\n")
    assert editor.list_actions(len(head)) == []
    for command in "accept", "review":
        editor.run_command(command)
        assert editor.wait_for_shown_message().startswith(f"{name} is not Python source")
    assert editor.list_notifications() == []
    assert tray.events == []


@pytest.mark.parametrize(
    ("uri", "has_path"), [("{}/report.py", True), ("{}/script", False), ("untitled:Untitled-1", False)]
)
def test_engine_receives_the_path_of_a_python_file(tray, open_editor, tmp_path, uri, has_path):
    editor = open_editor(HEAD + TAIL, uri.format(tmp_path.as_uri()))
    editor.insert_text(len(HEAD), SNIPPET + "\n")
    assert editor.wait_for_diagnostics()[0]["message"] == TITLE
    assert tray.wait_for_event("propose").path == (tmp_path / "report.py" if has_path else None)


def test_review_without_a_diagnostic_is_not_a_quick_fix(tray, open_editor):
    """LSP4IJ hides a quick fix that has no diagnostic."""
    editor = open_editor(HEAD + TAIL)
    editor.insert_text(len(HEAD), "    print(len(orders))\n")
    assert [action["kind"] for action in editor.list_actions(len(HEAD))] == ["refactor.rewrite"]
    assert len(editor.list_actions(len(HEAD), only=["refactor"])) == 1
    assert editor.list_actions(len(HEAD), only=["quickfix"]) == []


def test_tab_stops_are_sent_to_a_client_that_supports_snippet_edits(open_editor):
    editor = open_editor("\n", snippets=True)
    editor.insert_text(0, "print(total)")
    editor.run_command("accept")
    [change] = editor.wait_for_method("workspace/applyEdit")["params"]["edit"]["documentChanges"]
    assert [edit["snippet"] for edit in change["edits"]] == [
        {"kind": "snippet", "value": "print(${1:total})"}
    ]


def test_numpy_is_imported_before_stdin_is_read():
    """On Windows, importing it later blocks until the editor's next message."""
    probe = """if True:
        import io, sys
        from adaptivepaste import lsp

        class Input(io.BytesIO):
            def readline(self):
                print("numpy" in sys.modules, file=sys.stderr)
                return b""

        sys.stdin = io.TextIOWrapper(Input())
        lsp.run()
    """
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True).stderr == "True\n"

"""The notebook protocol. The client edits the last cell of its notebook."""

import pytest
from editors.support import Editor

MARKUP, CODE = 1, 2
CELLS = [
    (CODE, "python", "%matplotlib inline\nimport sys"),
    (MARKUP, "markdown", "invoices = [1]"),
    (CODE, "python", "orders = sys.argv[1:]"),
]
PASTED = "print(json.dumps(sorted(my_list)))"
TITLE = "Adapt paste: my_list → orders; add import json"


class NotebookEditor(Editor):
    def open_document(self, language):
        self.notebook = {"uri": self.uri, "version": 1}
        cells = [*CELLS, (CODE, language, self.text)]
        self.uri = f"cell:{len(CELLS)}"
        self.send_notification(
            "notebookDocument/didOpen",
            notebookDocument=self.notebook
            | {
                "notebookType": "jupyter-notebook",
                "cells": [{"kind": cell[0], "document": f"cell:{index}"} for index, cell in enumerate(cells)],
            },
            cellTextDocuments=[create_item(index, *cell[1:]) for index, cell in enumerate(cells)],
        )

    def send_changes(self, document, changes):
        self.change_cells(textContent=[{"document": document, "changes": changes}])

    def change_cells(self, **cells):
        self.send_notification(
            "notebookDocument/didChange", notebookDocument=self.notebook, change={"cells": cells}
        )

    def wait_for_titles(self):
        return [diagnostic["message"] for diagnostic in self.wait_for_diagnostics()]


def create_item(index, language, text):
    return {"uri": f"cell:{index}", "languageId": language, "version": 1, "text": text}


@pytest.fixture
def open_notebook(tray, open_editor, tmp_path):
    return lambda text, **options: open_editor(text, tmp_path / "sales.ipynb", NotebookEditor, **options)


@pytest.mark.parametrize("head", ["", "%%time\n"])
def test_earlier_cells_are_the_context_and_only_the_pasted_cell_changes(open_notebook, head):
    editor = open_notebook(head)
    editor.insert_text(len(head), PASTED)
    assert editor.wait_for_titles() == [TITLE]
    editor.run_action(editor.list_actions(len(head))[0])
    editor.accept_edit()
    assert editor.text.split() == [*head.split(), "import", "json", "print(json.dumps(sorted(orders)))"]


def test_offer_follows_changes_to_other_cells(tray, open_notebook):
    editor = open_notebook("")
    editor.insert_text(0, PASTED)
    assert editor.wait_for_titles() == [TITLE]
    editor.send_changes({"uri": "cell:0", "version": 2}, [{"text": "import json, sys"}])
    assert editor.wait_for_titles() == ["Adapt paste: my_list → orders"]
    editor.change_cells(
        structure={
            "array": {"start": 2, "deleteCount": 1, "cells": [{"kind": CODE, "document": "cell:9"}]},
            "didOpen": [create_item(9, "python", "my_list = sys.argv[1:]")],
            "didClose": [{"uri": "cell:2"}],
        }
    )
    assert editor.wait_for_titles() == []


def test_tray_receives_the_joined_cells_and_reviews_the_paste(tray, open_notebook, tmp_path):
    editor = open_notebook("")
    editor.insert_text(0, "print(my_list)")
    assert tray.wait_for_event("propose").path == tmp_path / "sales.ipynb"
    buffer = tray.wait_for_event("focus")
    assert buffer.path == tmp_path / "sales.ipynb"
    assert "orders =" in buffer.text
    assert "invoices" not in buffer.text
    assert buffer.text.splitlines()[buffer.line - 1] == editor.text
    tray.choices.put({"my_list": "orders"})
    editor.run_command("review")
    editor.accept_edit()
    assert editor.text.strip() == "print(orders)"
    editor.send_notification(
        "notebookDocument/didClose", notebookDocument=editor.notebook, cellTextDocuments=[]
    )
    assert tray.wait_for_event("release") == buffer.path


def test_tab_stop_is_mapped_into_the_cell(open_notebook):
    editor = open_notebook("", snippets=True)
    editor.insert_text(0, "print(json.dumps(total))")
    editor.run_command("accept")
    [change] = editor.wait_for_method("workspace/applyEdit")["params"]["edit"]["documentChanges"]
    [edit] = change["edits"]
    assert edit["range"] == {"start": editor.get_position(0), "end": editor.get_position(len(editor.text))}
    assert edit["snippet"]["value"].split() == ["import", "json", "print(json.dumps(${1:total}))"]


@pytest.mark.parametrize(("language", "head"), [("sql", ""), ("python", "%%bash\n")])
def test_cell_in_another_language_is_refused(tray, open_notebook, language, head):
    editor = open_notebook(head, language=language)
    editor.insert_text(len(head), PASTED)
    editor.run_command("accept")
    assert editor.wait_for_shown_message() == "Cell 4 is not a Python code cell."

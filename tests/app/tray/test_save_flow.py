"""A paste that is found in a saved file: adapted there, or repaired to match its accepted preview."""

import nbformat
import pytest
from app.tray.fakes import ADAPTED, SNIPPET, SOURCE
from nbformat import v4

PASTED = SOURCE + "    kept = [x for x in data if x < cutoff]\n    print(kept)\n"
IMPORTING_SNIPPET = "import json\n\ntext = json.dumps(data)\nprint(text)\n"
PREVIEW = (
    SOURCE.replace("import os", "import json\nimport os") + "    text = json.dumps(prices)\n    print(text)\n"
)


@pytest.fixture
def read_file(file):
    return lambda: file.read_bytes().decode()


@pytest.fixture
def accept_copy(dialog, session, copy_text, qapp):
    """Copy and accept. Return the clipboard's text and the preview."""

    def accept_copy(snippet=IMPORTING_SNIPPET):
        copy_text(snippet)
        preview = session.review.text
        dialog.accept_button.click()
        return qapp.clipboard().text(), preview

    return accept_copy


@pytest.mark.parametrize(("bom", "line_ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_saved_paste_is_adapted_in_the_file_and_undone(
    app, dialog, session, tracker, copy_text, save_file, read_file, qapp, qtbot, bom, line_ending
):
    copy_text(SNIPPET)
    pasted, adapted = (bom + text.replace("\n", line_ending) for text in (PASTED, SOURCE + ADAPTED))
    save_file(pasted)
    assert dialog.title.text() == "Adapt your paste in report.py"
    with qtbot.waitSignal(tracker.saves.content_changed):
        dialog.accept_button.click()
    assert (read_file(), qapp.clipboard().text()) == (adapted, SNIPPET)
    with qtbot.waitSignal(tracker.saves.content_changed):
        app.actions.undo.trigger()
    qapp.processEvents()
    assert (read_file(), session.offer) == (pasted, None)


def test_offer_follows_later_saves(dialog, copy_text, save_file, read_file):
    copy_text(SNIPPET)
    save_file(PASTED)
    save_file("# Prices\n" + PASTED)
    dialog.accept_button.click()
    assert read_file() == "# Prices\n" + SOURCE + ADAPTED


def test_offer_ends_when_the_user_edits_the_paste(dialog, copy_text, save_file):
    copy_text(SNIPPET)
    save_file(PASTED)
    assert dialog.isVisible()
    save_file(PASTED.replace("data", "costs"))
    assert not dialog.isVisible()


def test_own_code_that_was_copied_before_saving_is_not_a_paste(session, copy_text, save_file, focus_window):
    focus_window("*report.py - gedit", PASTED + "<|>")
    copy_text(SNIPPET)
    save_file(PASTED)
    assert session.offer is None


@pytest.mark.parametrize("newer_text", ["# Newer work\n", '{"cells": []}'])
def test_file_that_changed_since_is_not_overwritten(
    dialog, session, copy_text, save_file, file, read_file, newer_text
):
    copy_text(SNIPPET)
    save_file(PASTED)
    file.write_bytes(newer_text.encode())
    dialog.accept_button.click()
    assert (read_file(), dialog.footnote.property("tone")) == (newer_text, "error")


@pytest.mark.parametrize(
    "window", [["● report.py - shop - Visual Studio Code"], ["report.py", PASTED + "x<|>"]]
)
def test_file_with_unsaved_changes_is_not_overwritten(
    dialog, copy_text, save_file, focus_window, read_file, window
):
    copy_text(SNIPPET)
    save_file(PASTED)
    focus_window(*window)
    dialog.accept_button.click()
    assert read_file() == PASTED
    assert "unsaved" in dialog.footnote.text()


def test_undo_keeps_newer_work_in_the_file(app, dialog, copy_text, save_file, file, read_file):
    copy_text(SNIPPET)
    save_file(PASTED)
    dialog.accept_button.click()
    file.write_bytes(b"# Newer work\n")
    app.actions.undo.trigger()
    assert read_file() == "# Newer work\n"


@pytest.mark.parametrize("auto_indent", ["", "    ", "        "])
@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
def test_accepted_paste_is_repaired_to_match_the_preview(
    app, dialog, accept_copy, save_file, read_file, auto_indent, line_ending
):
    clipboard, preview = accept_copy()
    assert preview == PREVIEW
    pasted = (SOURCE + auto_indent + clipboard).replace("\n", line_ending)
    save_file(pasted)
    assert (read_file(), dialog.isVisible()) == (PREVIEW.replace("\n", line_ending), False)
    app.toast.undo_button.click()
    assert read_file() == pasted


def test_repair_keeps_other_edits_and_the_users_choices(
    dialog, session, copy_text, save_file, read_file, qapp
):
    copy_text(SNIPPET)
    dialog.edit_list.rows["cutoff"].checkbox.click()
    dialog.accept_button.click()
    save_file(f"# Prices\n{SOURCE}    {qapp.clipboard().text()}    return kept\n")
    assert read_file() == f"# Prices\n{SOURCE}{ADAPTED.replace('limit', 'cutoff')}    return kept\n"


def test_repair_restores_the_indentation_of_the_displaced_line(
    session, dialog, copy_text, save_file, read_file, qapp, wait_for_proposal
):
    copy_text(SNIPPET)
    session.move_by_lines(-1)
    wait_for_proposal()
    preview = session.review.text
    dialog.accept_button.click()
    save_file(SOURCE.replace("print(currency)", qapp.clipboard().text() + "print(currency)"))
    assert read_file() == preview == SOURCE.replace("    print", ADAPTED + "    print")


def test_paste_that_matches_the_preview_is_not_rewritten(session, accept_copy, save_file, read_file):
    clipboard, preview = accept_copy(SNIPPET)
    result = session.last_result
    save_file(SOURCE + clipboard)
    assert (read_file(), session.offer, session.last_result) == (preview, None, result)


def test_saving_an_exact_paste_keeps_the_next_dialog_open(dialog, accept_copy, copy_text, save_file):
    clipboard, _ = accept_copy(SNIPPET)
    copy_text("print(max(data))")
    save_file(SOURCE + clipboard)
    assert dialog.isVisible()


def test_two_accepted_pastes_in_one_save_are_both_repaired(
    accept_copy, save_file, read_file, focus_window, wait_until
):
    focus_window("*report.py - gedit", SOURCE + "    <|>\n")
    first, _ = accept_copy()
    focus_window("*report.py - gedit", f"{SOURCE}    {first}\n    <|>\n")
    second, _ = accept_copy("import math\nprint(math.fsum(data))")
    pasted = f"{SOURCE}    {first}\n    {second}\n"
    focus_window("report.py - gedit", pasted + "<|>")
    save_file(pasted)
    wait_until(lambda: read_file() != pasted)
    focus_window("report.py (reloaded) - gedit", read_file() + "<|>")
    wait_until(lambda: read_file().startswith("import json\nimport math\nimport os\n"))
    assert read_file().endswith("    print(text)\n    print(math.fsum(prices))\n")


def test_repair_waits_for_unsaved_changes(accept_copy, save_file, read_file, focus_window, wait_until):
    clipboard, preview = accept_copy()
    focus_window("*report.py - Geany")
    save_file(SOURCE + clipboard)
    assert read_file() == SOURCE + clipboard
    focus_window("report.py - Geany")
    wait_until(lambda: read_file() == preview)


def test_paste_at_another_position_needs_a_new_confirmation(dialog, accept_copy, save_file, read_file):
    clipboard, _ = accept_copy()
    pasted = SOURCE.replace("    currency", clipboard + "    currency")
    save_file(pasted)
    assert (read_file(), dialog.isVisible()) == (pasted, True)
    dialog.accept_button.click()
    assert read_file().startswith("import json\nimport os\n")


@pytest.fixture
def notebook(file, tracker, wait_until):
    document = v4.new_notebook(metadata={"language_info": {"name": "python"}})
    output = v4.new_output("stream", text="loaded\n")
    document.cells = [
        v4.new_code_cell("%matplotlib inline\nimport os\nprices, limit = load()", outputs=[output]),
        v4.new_markdown_cell("# Report"),
        v4.new_code_cell("%time print(limit)"),
    ]
    path = file.with_name("report.ipynb")
    nbformat.write(document, path)
    wait_until(lambda: tracker.path == path)
    return path, document


def test_copy_is_adapted_to_the_earlier_cells_of_a_notebook(dialog, session, notebook, copy_text, qapp):
    copy_text(IMPORTING_SNIPPET)
    assert dialog.subtitle.text().startswith("Cell 3, line 2")
    assert [line.text for line in dialog.code_view.lines] == session.review.text.splitlines()
    (line,) = (line for line in dialog.code_view.lines if line.marks)
    assert [(line.text[mark.start : mark.end], mark.old_text) for mark in line.marks] == [("prices", "data")]
    dialog.accept_button.click()
    assert "json.dumps(prices)" in qapp.clipboard().text()


def test_saved_paste_changes_only_its_notebook_cell(app, dialog, session, notebook, copy_text, save_file):
    path, document = notebook
    copy_text(SNIPPET)
    document.cells.insert(2, v4.new_code_cell(SNIPPET.rstrip()))
    save_file(nbformat.writes(document), path)
    preview = session.review.text
    dialog.accept_button.click()
    saved = nbformat.read(path, 4)
    assert saved.cells[2].source == preview == "kept = [x for x in prices if x < limit]\nprint(kept)"
    app.actions.undo.trigger()
    saved.cells[2].source = SNIPPET.rstrip()
    assert nbformat.read(path, 4) == saved == document


@pytest.mark.parametrize("line", ["print(<|>)", "total = 2 * <|> + 1", "return <|>"])
@pytest.mark.parametrize(
    ("last_line", "value"), [("print(len(unique))", "len(unique)"), ("unique.add(1)\nunique", "unique")]
)
def test_statements_above_an_inline_value_are_added_on_save(
    dialog, session, copy_text, save_file, read_file, focus_window, qapp, line, last_line, value
):
    source = f"{SOURCE}    {line}\n"
    save_file(source.replace("<|>", ""))
    focus_window("report.py - gedit", source)
    copy_text(f"unique = set(data)\n{last_line}\n")
    preview = session.review.text
    assert "    unique = set(prices)\n" in preview
    assert "lines above are added" in dialog.footnote.text()
    dialog.accept_button.click()
    assert qapp.clipboard().text() == value
    focus_window("report.py - gedit", source.replace("<|>", f"{value}<|>"))
    save_file(source.replace("<|>", value))
    assert read_file() == preview

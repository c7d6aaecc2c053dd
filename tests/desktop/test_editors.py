"""Each flow in a real editor that has no plug-in. The saved file is compared with the dialog's preview."""

import shutil
import time

import nbformat
import pytest
from desktop.sessions import DIALOG, TOAST, X11Session, wait_until

PROGRAMS = ["Xvfb", "openbox", "trayer", "xdotool", "xclip", "dbus-daemon", "geany", "gedit", "mousepad"]
pytestmark = [
    pytest.mark.desktop,
    pytest.mark.skipif(not all(map(shutil.which, PROGRAMS)), reason=f"needs {', '.join(PROGRAMS)}"),
]

COMMANDS = {
    "geany": ["geany", "--new-instance", "--no-session", "--no-msgwin", "--no-terminal", "--no-plugins"],
    "gedit": ["gedit", "--standalone"],
    "mousepad": ["mousepad", "--disable-server"],
}
HEADER = "import os\n\n\ndef report(prices):\n    currency = '🙂'\n"
FOOTER = "    return os.sep\n\n\nclass Shop:\n" + "".join(f"    field_{index} = 0\n" for index in range(100))
END_OF_HEADER = ("ctrl+Home", "Down", "Down", "Down", "Down", "End")
SNIPPET, ADAPTED = "data.sort()\nprint(sum(data))\n", "    prices.sort()\n    print(sum(prices))\n"
IMPORTING_SNIPPET = "import json\n\ntext = json.dumps(data)\nprint(text)\n"
BROWSER = "Sort a list - Stack Overflow - Mozilla Firefox"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop" / "report.py"


@pytest.fixture
def open_editor(tmp_path, file, request, wait_for_state):
    """Start a desktop with the application and an editor, which indents each new line automatically."""

    def open_editor(name, text, *, accessibility=True, path=file, other_paths=()):
        path.write_text(text)
        keyfile = tmp_path / ".config/glib-2.0/settings/keyfile"
        keyfile.parent.mkdir(parents=True)
        keyfile.write_text(
            "[org/gnome/gedit/preferences/editor]\nauto-indent=true\n"
            "[org/xfce/mousepad/preferences/view]\nauto-indent=true\n"
        )
        (tmp_path / ".config/geany").mkdir()
        (tmp_path / ".config/geany/geany.conf").write_text("[geany]\nindent_type=0\n")
        desktop = X11Session(tmp_path, accessibility=accessibility).__enter__()
        request.addfinalizer(desktop.close)
        desktop.path = path
        desktop.start_panel()
        desktop.start(*COMMANDS[name], *other_paths, path)
        desktop.app = desktop.start_app(module="desktop.observed_app")
        desktop.wait_for_focus(path.name)
        wait_for_state(active_file=path.name)
        return desktop

    return open_editor


@pytest.fixture
def accept_preview(wait_for_state):
    def accept_preview(desktop, **expected):
        preview = wait_for_state(is_visible=True, **expected)["preview"]
        desktop.click_button(DIALOG, "Accept")
        wait_until(lambda: not desktop.find_window(DIALOG), "the dialog to close")
        return preview

    return accept_preview


def paste_and_save(desktop, *keys):
    path, last_line = desktop.path, desktop.read_clipboard().strip().splitlines()[-1].strip()
    desktop.wait_for_focus("report.")
    desktop.press_keys(*keys, "ctrl+v")

    # The editor receives the clipboard asynchronously, so repeat the save until the file has the paste.
    def save_has_paste():
        desktop.press_keys("ctrl+s")
        time.sleep(0.3)
        return last_line in path.read_text()

    wait_until(save_has_paste, "the paste")


def wait_for_text(path, expected):
    try:
        wait_until(lambda: path.read_text() == expected, "the saved file")
    finally:
        assert path.read_text() == expected


@pytest.mark.parametrize("editor", COMMANDS)
def test_paste_at_the_unsaved_caret_equals_the_preview(
    open_editor, accept_preview, wait_for_state, file, editor
):
    desktop = open_editor(editor, HEADER + FOOTER)
    desktop.press_keys(*END_OF_HEADER, "Return", "a", "equal", "1", "Return")
    desktop.wait_for_focus("*")
    desktop.open_window(BROWSER)
    wait_for_state(front_title=BROWSER)
    desktop.copy_text(SNIPPET)
    wait_for_state(is_visible=True)
    assert (desktop.get_focused_title(), desktop.read_clipboard()) == (BROWSER, SNIPPET)

    preview = accept_preview(desktop, subtitle="Line 7, at your caret", is_guess=False)
    assert preview == HEADER + "    a=1\n" + ADAPTED + FOOTER
    desktop.run("xdotool", "search", "--onlyvisible", "--name", "report.py", "windowactivate")
    paste_and_save(desktop)
    wait_for_text(file, preview)


def test_dialog_follows_the_caret_and_the_import_moves_up_on_save(
    open_editor, accept_preview, wait_for_state, file
):
    desktop = open_editor("gedit", HEADER + FOOTER)
    desktop.press_keys(*END_OF_HEADER, "Down")
    desktop.copy_text(IMPORTING_SNIPPET)
    wait_for_state(is_visible=True)
    desktop.press_keys("Up", "End", "Return")
    wait_until(
        lambda: (
            "'🙂'\n    text = json.dumps(prices)\n    print(text)\n    return" in wait_for_state()["preview"]
        ),
        "the move",
    )
    preview = accept_preview(desktop, subtitle="Line 6, at your caret")
    assert preview.startswith("import json\nimport os\n")
    paste_and_save(desktop)
    wait_for_text(file, preview)


def test_paste_after_an_if_takes_the_chosen_depth_by_keyboard(open_editor, wait_for_state, file):
    source = HEADER + "    if prices:\n        print(prices)\n"
    desktop = open_editor("mousepad", source + FOOTER)
    desktop.press_keys(*END_OF_HEADER, "Down", "Down", "End", "Return")
    desktop.wait_for_focus("*")
    desktop.copy_text(SNIPPET)
    wait_for_state(is_visible=True, subtitle="Line 8, at your caret")
    assert desktop.run_command("now").returncode == 0
    desktop.wait_for_focus(DIALOG)
    if wait_for_state()["depth"] == "Inside if prices":
        desktop.press_keys("ctrl+Left")
    preview = wait_for_state(is_visible=True, depth="Inside def report")["preview"]
    assert preview == source + ADAPTED + FOOTER
    desktop.press_keys("Return")
    wait_for_state(is_visible=False)
    paste_and_save(desktop)
    wait_for_text(file, preview)


def test_guessed_paste_on_an_auto_indented_line_is_repaired_on_save(
    open_editor, accept_preview, wait_for_state, file
):
    desktop = open_editor("geany", HEADER + FOOTER, accessibility=False)
    desktop.press_keys(*END_OF_HEADER, "Return", "a", "equal", "1", "ctrl+s")
    wait_for_text(file, HEADER + "    a=1\n" + FOOTER)
    wait_for_state(is_unsaved=False)
    desktop.copy_text(IMPORTING_SNIPPET)
    preview = accept_preview(desktop, is_guess=True)
    assert (
        preview == f"import json\n{HEADER}    a=1\n    text = json.dumps(prices)\n    print(text)\n{FOOTER}"
    )
    paste_and_save(desktop, "Return")
    wait_for_text(file, preview)


def test_unknown_position_is_silent_and_the_saved_paste_is_adapted_and_undone(
    open_editor, accept_preview, wait_for_state, file
):
    desktop = open_editor("geany", HEADER + FOOTER, accessibility=False)
    desktop.copy_text(SNIPPET)
    assert not wait_for_state(handled_copy=SNIPPET)["is_visible"]
    paste_and_save(desktop, *END_OF_HEADER, "Return")
    wait_for_state(is_visible=True, is_unsaved=False)
    pasted = file.read_text()
    assert "report.py" in desktop.get_focused_title()

    preview = accept_preview(desktop, subtitle="Line 6, where you pasted it")
    assert file.read_text() == preview == HEADER + ADAPTED + "\n" + FOOTER
    assert desktop.read_clipboard() == SNIPPET
    desktop.click_button(TOAST, "Undo")
    wait_for_text(file, pasted)

    desktop.app.terminate()
    assert desktop.app.wait(30) == 0
    stored_files = (path for path in (desktop.home / "app").rglob("*") if path.is_file())
    assert [path for path in stored_files if b"price" in path.read_bytes()] == []


def test_other_file_in_front_is_not_mistaken_for_the_previous_tab(open_editor, wait_for_state, file):
    file.with_name("notes.md").write_text("# Notes\n")
    desktop = open_editor("geany", HEADER, other_paths=[file.with_name("notes.md")])
    desktop.press_keys("alt+1")
    desktop.wait_for_focus("notes.md")
    desktop.copy_text(SNIPPET)
    state = wait_for_state(handled_copy=SNIPPET)
    assert (state["is_visible"], state["active_file"]) == (False, None)


def test_paste_in_a_notebook_changes_only_its_cell(open_editor, accept_preview, wait_for_state, file):
    cells = [
        nbformat.v4.new_code_cell("prices = [3, 1]", execution_count=1),
        nbformat.v4.new_code_cell("total = "),
    ]
    notebook, path = nbformat.v4.new_notebook(cells=cells), file.with_suffix(".ipynb")
    text = nbformat.writes(notebook) + "\n"
    desktop = open_editor("mousepad", text, path=path)
    desktop.copy_text("sum(data)")
    wait_for_state(handled_copy="sum(data)")
    line_index = text[: text.index("total = ")].count("\n")
    paste_and_save(desktop, "ctrl+Home", *["Down"] * line_index, "End", "Left")
    wait_for_state(is_visible=True, is_unsaved=False)
    preview = accept_preview(desktop, subtitle="Cell 2, line 1, where you pasted it")
    notebook.cells[1].source = "total = sum(prices)"
    assert (nbformat.read(path, 4), preview) == (notebook, "total = sum(prices)\n")

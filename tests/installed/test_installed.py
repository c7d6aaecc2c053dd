"""The `adaptivepaste` on PATH, as a user runs it. CI installs it from the wheel, without extras."""

import json
import subprocess
from contextlib import closing

import nbformat
import pytest
from desktop.sessions import X11Session, wait_until
from editors.support import Editor

pytestmark = pytest.mark.installed

SOURCE = "def report():\n    prices = [3, 1, 2]\n"
SNIPPET = "price_list.sort()\nprint(sum(price_list))\n"
ADAPTED = "    prices.sort()\n    print(sum(prices))\n"
SETTINGS = "welcomed = true\nwiring = 0\nnaming = 1\n"


@pytest.fixture
def file(tmp_path, home):
    (home / "settings.toml").write_text(SETTINGS)
    (tmp_path / "report.py").write_text(SOURCE)
    return tmp_path / "report.py"


def run_program(*arguments, stdin=SNIPPET):
    command = ["adaptivepaste", *map(str, arguments)]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_command_line_adapts_a_file_and_a_notebook(file):
    assert json.loads(run_program("name", file, "--json"))[0]["function"] == "report"
    run_program("adapt", file, "--line", 3, "--write")
    assert file.read_text() == SOURCE + ADAPTED

    notebook = file.with_suffix(".ipynb")
    cells = [nbformat.v4.new_code_cell(text) for text in ("prices = [3, 1, 2]", "")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), notebook)
    run_program("adapt", notebook, "--cell", 2, "--line", 1, "--write")
    assert nbformat.read(notebook, 4).cells[1].source == SNIPPET.replace("price_list", "prices")


def test_language_server_adapts_a_paste(file):
    with closing(Editor(file, SOURCE)) as editor:
        editor.insert_text(len(SOURCE), "    " + SNIPPET)
        editor.wait_for_diagnostics()
        editor.run_command("accept")
        editor.accept_edit()
        assert editor.text == SOURCE + ADAPTED


def test_copy_accept_and_paste_with_the_tray(file, tmp_path):
    with X11Session(tmp_path / "desktop") as desktop:
        (desktop.home / "app" / "settings.toml").write_text(SETTINGS)
        doctor = subprocess.run(["adaptivepaste", "doctor"], env=desktop.env, capture_output=True, text=True)
        assert doctor.returncode == 0, doctor.stdout

        desktop.start_panel()
        desktop.start(
            "geany", "--new-instance", "--no-session", "--no-msgwin", "--no-terminal", "--no-plugins", file
        )
        wait_until(lambda: desktop.get_focused_title().startswith(file.name), "the editor")
        desktop.start("adaptivepaste", stderr=None)
        wait_until((desktop.home / "app/link/key").exists, "the tray")
        desktop.copy_text(SNIPPET)
        desktop.click_button("AdaptivePaste proposal", "Accept")
        wait_until(
            lambda: desktop.read_clipboard() == ADAPTED and desktop.get_focused_title().startswith(file.name),
            "Accept",
        )
        desktop.press_keys("ctrl+End", "ctrl+v", "ctrl+s")
        wait_until(lambda: file.read_text() != SOURCE, "the paste")
    assert file.read_text() == SOURCE + ADAPTED

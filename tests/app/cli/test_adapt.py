import json
import os
import subprocess
import sys

import nbformat
import pytest

from adaptivepaste.cli.diff import format_diff

SOURCE = "def load(settings_path):\n    return contents\n"
SNIPPET = "with open(filename) as f:\n    contents = f.read()\n"
ADAPTED = """\
def load(settings_path):
    with open(settings_path) as f:
        contents = f.read()
    return contents
"""
requires_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110


@pytest.fixture
def file(tmp_path):
    (tmp_path / "app.py").write_text(SOURCE)
    return tmp_path / "app.py"


@pytest.fixture
def notebook(tmp_path):
    output = nbformat.v4.new_output("stream", text="3\n")
    cells = [
        nbformat.v4.new_markdown_cell("# Prices"),
        nbformat.v4.new_code_cell(
            "%matplotlib inline\nprices = [3, 1, 2]", outputs=[output], execution_count=1
        ),
        nbformat.v4.new_code_cell(
            "%%time\nprint(max(prices))", outputs=[output], metadata={"tags": ["slow"]}
        ),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "n.ipynb")
    return tmp_path / "n.ipynb"


def test_diff_is_printed_and_the_file_is_unchanged(run_cli, file):
    status, diff, notes = run_cli("adapt", file, "--line", 2, stdin=SNIPPET)
    assert (status, file.read_text()) == (0, SOURCE)
    assert "+    with open(settings_path) as f:\n" in diff
    assert "[x] filename -> settings_path" in notes


def test_terminal_diff_escapes_control_characters(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert format_diff("a.py", "", "'\x1b[2J'\r\n", for_terminal=True).endswith(
        "\x1b[32m+'\\x1b[2J'\x1b[0m\n"
    )


def test_write_preserves_bom_and_line_endings(run_cli, file):
    file.write_bytes(SOURCE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert run_cli("adapt", file, "--line", 2, "--write", stdin=SNIPPET).status == 0
    assert file.read_bytes() == ADAPTED.replace("\n", "\r\n").encode("utf-8-sig")


def test_threshold_of_one_applies_no_rename(run_cli, file):
    reply = json.loads(run_cli("adapt", file, "--line", 2, "--json", "--threshold", 1, stdin=SNIPPET).stdout)
    assert next((row["old"], row["new"], row["applied"]) for row in reply["renames"]) == (
        "filename",
        "settings_path",
        False,
    )
    assert reply["unresolved"] == ["filename"]


@pytest.mark.parametrize(
    ("arguments", "snippet", "message"),
    [
        (["--line", 9], SNIPPET, "outside the file"),
        (["--line", 2], "See you at noon, and bring the slides.", "Python"),
        (["--line", 2], b"\xff\xfe", "UTF-8"),
        pytest.param(["--line", 2], "€" * 1_000_000, "too large", id="oversized"),
        (["--line", 2, "--threshold", "nan"], SNIPPET, "from 0 to 1"),
        (["--line", 2, "--cell", 1], SNIPPET, "applies to notebooks"),
        (["--line", 2], "", "empty"),
        ([], SNIPPET, "--line"),
    ],
)
def test_error_is_one_line_and_changes_nothing(run_cli, file, arguments, snippet, message):
    status, stdout, stderr = run_cli("adapt", file, "--write", *arguments, stdin=snippet)
    assert status != 0
    assert (stdout, stderr.count("\n"), file.read_text()) == ("", 1, SOURCE)
    assert message in stderr


def test_file_that_is_not_python_is_refused(run_cli, file):
    file = file.rename(file.with_name("notes.md"))
    status, _, stderr = run_cli("adapt", file, "--line", 2, "--write", stdin=SNIPPET)
    assert (status, file.read_text()) == (1, SOURCE)
    assert "not Python source" in stderr


def test_notebook_paste_changes_only_the_source_of_its_cell(run_cli, notebook):
    expected = json.loads(notebook.read_text())
    expected["cells"][2]["source"] = [
        "%%time\n",
        "import json\n",
        "print(max(prices))\n",
        "print(json.dumps(prices))",
    ]
    arguments = ["--cell", 3, "--line", 3, "--threshold", 0, "--write"]
    status, diff, _ = run_cli("adapt", notebook, *arguments, stdin="print(json.dumps(price_list))")
    assert (status, json.loads(notebook.read_text())) == (0, expected)
    assert "n.ipynb (cell 3)" in diff


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "--cell N"), (["--cell", 1], "not a Python code cell"), (["--cell", 4], "has 3 cells")],
)
def test_notebook_needs_a_code_cell(run_cli, notebook, arguments, message):
    original = notebook.read_bytes()
    status, _, stderr = run_cli("adapt", notebook, "--line", 1, "--write", *arguments, stdin=SNIPPET)
    assert (status, notebook.read_bytes()) == (1, original)
    assert message in stderr


def test_unreadable_threshold_blocks_write_unless_overridden(run_cli, home, file):
    (home / "settings.toml").write_text("wiring = 0,999\n")
    status, _, stderr = run_cli("adapt", file, "--line", 2, "--write", stdin=SNIPPET)
    assert (status, file.read_text()) == (1, SOURCE)
    assert "line 1" in stderr
    assert run_cli("adapt", file, "--line", 2, "--write", "--threshold", 0.5, stdin=SNIPPET).status == 0
    assert file.read_text() == ADAPTED


@pytest.mark.parametrize(("value", "message"), [('"nowhere"', "nowhere"), ("nowhere", "--predictor")])
def test_bad_predictor_setting_is_refused_unless_overridden(run_cli, home, file, value, message):
    (home / "settings.toml").write_text(f"predictor = {value}\n")
    status, _, stderr = run_cli("adapt", file, "--line", 2, stdin=SNIPPET)
    assert (status, message in stderr) == (1, True)
    assert run_cli("adapt", file, "--line", 2, "--predictor", "embedded", stdin=SNIPPET).status == 0


def run_with_redirection(file, redirection):
    command = [sys.executable, "-m", "adaptivepaste", "adapt", file, "--line", "2", "--write"]
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh"]
    return subprocess.run([*shell, *command], input=SNIPPET, capture_output=True, text=True)


@requires_dev_full
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-", "--json >/dev/full"])
def test_failing_stdout_leaves_the_file_unchanged(file, redirection):
    process = run_with_redirection(file, redirection)
    assert (process.returncode, process.stderr.count("\n"), file.read_text()) == (1, 1, SOURCE)
    assert "No file was changed" in process.stderr


@requires_dev_full
@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_failing_stderr_does_not_fail_the_write(file, redirection):
    process = run_with_redirection(file, redirection)
    assert (process.returncode, file.read_text()) == (0, ADAPTED)
    assert "Wrote" not in process.stdout


def test_tick_untick_and_pin_override_the_threshold(run_cli, file):
    def adapt(*options):
        return json.loads(run_cli("adapt", file, "--line", 2, "--json", *options, stdin=SNIPPET).stdout)[
            "source"
        ]

    assert adapt("--threshold", 1, "--tick", "filename") == ADAPTED
    assert "open(filename)" in adapt("--threshold", 0, "--untick", "filename")
    assert "open(settings_path.name)" in adapt("--pin", "filename=settings_path.name")

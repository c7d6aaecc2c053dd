import json
import os

import pytest

SOURCE = "class A:\n    def foo(self, size):\n        self.size = size\n        self.rows = []\n"


def test_likely_names_and_paths_are_printed(run_cli, tmp_path):
    (file := tmp_path / "a.py").write_text(SOURCE)
    status, stdout, _ = run_cli("name", file, "--top", 2)
    heading, _, best_name, _, title, path, _ = stdout.splitlines()
    assert (status, heading, best_name.split()[1], title.strip()) == (
        0,
        "foo, line 2",
        "__init__",
        "Deciding paths",
    )
    assert "% " in path and " ^ " in path
    expected = run_cli("name", file, "--json").stdout
    file.write_bytes(SOURCE.replace("\n", "\r\n").replace("    ", "\t").encode("utf-8-sig"))
    assert run_cli("name", file, "--json").stdout == expected


def test_similarity_and_analogy_queries(run_cli):
    assert len(json.loads(run_cli("name", "--similar", "save", "--json").stdout)) == 5
    assert "set_name" in run_cli("name", "--analogy", "get_value", "set_value", "get_name").stdout.split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "required"),
        ([os.devnull], "regular file"),
        (["--similar", "zqzq"], "zqzq"),
        (["--similar", "save", "--top", 0], "above 0"),
    ],
)
def test_error_is_one_line(run_cli, arguments, message):
    status, stdout, stderr = run_cli("name", *arguments)
    assert (bool(status), stdout, stderr.count("\n"), message in stderr) == (True, "", 1, True)

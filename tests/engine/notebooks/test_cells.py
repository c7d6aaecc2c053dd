import ast

import pytest

from adaptivepaste_engine import Engine, TextEdit
from adaptivepaste_engine.errors import BadCursorError, NotPythonError
from adaptivepaste_engine.notebooks.cells import join_cells


@pytest.fixture(scope="module")
def paste_into_cell():
    engine = Engine()

    def paste(cells, cell_index, line, snippet, column=None, pinned=None):
        context = join_cells(cells, cell_index, line, column)
        proposal = engine.propose(context.create_paste(snippet))
        return context.apply_edits(proposal.render(proposal.choose(pinned=pinned or {})).edits)

    return paste


@pytest.mark.parametrize(
    ("cell", "line", "column", "expected"),
    [
        ("", 1, None, "print(rows)\n"),
        ("", 1, 1, "print(rows)"),
        ("a = 1", 1, None, "print(rows)\na = 1"),
        ("a = 1", 2, None, "a = 1\nprint(rows)"),
        ("a = 1\n", 2, None, "a = 1\nprint(rows)\n"),
        ("a = 1\r\nb = 2", 2, None, "a = 1\r\nprint(rows)\r\nb = 2"),
        ("a = ", 1, 5, "a = rows"),
        ("%%time\na = 1", 1, None, "%%time\nprint(rows)\na = 1"),
        (
            "!echo it's\nfor row in rows:\n    !ls",
            3,
            None,
            "!echo it's\nfor row in rows:\n    print(rows)\n    !ls",
        ),
    ],
)
def test_paste_is_inserted_at_the_cursor(paste_into_cell, cell, line, column, expected):
    cells = ["rows = [1]\ndef f():\n    if rows:\n        g()", None, cell, "len(rows)"]
    assert paste_into_cell(cells, 2, line, "print(xs)", column, {"xs": "rows"}) == expected


@pytest.mark.parametrize(
    ("cell", "line", "expected"),
    [
        ("", 1, "import json\njson.dumps(rows)\n"),
        ("a = 1", 2, "import json\na = 1\njson.dumps(rows)"),
        ("%%time", 2, "%%time\nimport json\njson.dumps(rows)"),
        ("%%time\n%pip install x\na = 1", 3, "%%time\n%pip install x\nimport json\njson.dumps(rows)\na = 1"),
        ("%matplotlib inline", 1, "import json\njson.dumps(rows)\n%matplotlib inline"),
    ],
)
def test_imports_go_to_the_top_of_the_cell_below_its_magics(paste_into_cell, cell, line, expected):
    assert paste_into_cell(["import csv\nrows = []", cell], 1, line, "json.dumps(rows)") == expected


def test_import_in_an_earlier_cell_is_not_repeated(paste_into_cell):
    cells = ["%load_ext autoreload\npip install -U x\nimport json\nrows = []", ""]
    assert paste_into_cell(cells, 1, 1, "import json\njson.dumps(rows)") == "json.dumps(rows)\n"


def test_magics_keep_their_definitions_and_unusable_cells_are_omitted():
    cells = [
        "files = !ls\n%time timed = len(files)\nlen?\n!pip install a \\\n  b",
        "%%capture\ncaptured = (5\n% 2\n!= 0)",
        "%%bash\nshell=1",
        "broken = (",
        "",
    ]
    tree = ast.parse(join_cells(cells, 4, 1).source)
    assert [statement.targets[0].id for statement in tree.body] == ["files", "timed", "captured"]


@pytest.mark.parametrize(
    ("cell_index", "line", "column", "error", "message"),
    [
        (3, 1, None, BadCursorError, "Cell 4 is outside"),
        (-1, 1, None, BadCursorError, "Cell 0 is outside"),
        (0, 3, None, BadCursorError, "Line 3 is outside cell 1"),
        (0, 0, None, BadCursorError, "Line 0 is outside cell 1"),
        (0, 1, 2, BadCursorError, "IPython magic"),
        (1, 1, None, NotPythonError, "Cell 2 is not a Python code cell"),
        (2, 1, None, NotPythonError, "Cell 3 is not a Python code cell"),
    ],
)
def test_invalid_cursor_is_refused(cell_index, line, column, error, message):
    with pytest.raises(error, match=message):
        join_cells(["!ls", None, "%%sql\nselect 1"], cell_index, line, column)


def test_edit_of_a_masked_magic_is_refused():
    with pytest.raises(BadCursorError, match="magic"):
        join_cells(["a = 1\n!ls"], 0, 1).map_edits([TextEdit(6, 9, "b")])

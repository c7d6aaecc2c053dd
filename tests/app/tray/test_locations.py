from pathlib import Path

import pytest

from adaptivepaste.desktop.base import EditorText
from adaptivepaste.tray.sources.clipboard import looks_like_code
from adaptivepaste.tray.sources.locations import locate_caret, locate_end, locate_last_edit

BEFORE = "def f(a):\n    b = a\n    return b\n\n\ndef g(c):\n    return c\n"


@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("after", "cursor"),
    [
        (BEFORE.replace("b = a\n", "b = a\n    d = b\n"), (4, None)),
        (BEFORE.replace("b = a", "b = a + 1"), (3, None)),
        (BEFORE.replace("b = a\n", "b = a\n    \n"), (3, 5)),
        (BEFORE.replace("b = a\n", "b = a\n\n"), (3, None)),
        (BEFORE.replace("    b = a\n", ""), (2, None)),
        (BEFORE.replace("def g", "def h():\n    e = 1\n\n\ndef g"), (8, None)),
        (
            BEFORE.replace("b = a\n", "b = a\n    total = sum(b)\n").replace("return c", "return (c)"),
            (4, None),
        ),
        (BEFORE + "x = 1", (9, None)),
        (BEFORE, (8, None)),
        ("", (1, None)),
    ],
)
def test_last_edit_is_the_end_of_the_largest_change(after, cursor, line_ending):
    location = locate_last_edit(locate_end(Path("a.py"), (BEFORE,)), (after.replace("\n", line_ending),))
    assert (location.line, location.column) == cursor


def test_last_edit_of_a_notebook_is_in_the_changed_cell():
    previous = locate_end(Path("a.ipynb"), ("a = 1", None, "c = 3"))
    location = locate_last_edit(previous, ("a = 1", "b = 2", None, "c = 3"))
    assert (previous.cell_index, location.cell_index, location.line) == (2, 1, 2)


@pytest.mark.parametrize(
    ("saved_text", "editor", "expected"),
    [
        ("a = '🙂'\r\nb = 2\r\n", EditorText("a = '🙂'\r\nb = 2", 9), ("a = '🙂'\r\nb = 2\r\n", 2, 1)),
        ("", EditorText("a = 1", 5), ("a = 1", 1, 6)),
        (BEFORE, EditorText("Fix the report", 0), None),
        (BEFORE, EditorText("    return c\n", 0), None),
        (BEFORE, EditorText(BEFORE, -1), None),
    ],
    ids=["hidden-line-ending", "empty-file", "other-widget", "partial-text", "no-caret"],
)
def test_caret_is_taken_only_from_a_widget_that_shows_the_file(saved_text, editor, expected):
    location = locate_caret(locate_end(Path("a.py"), (saved_text,)), editor)
    assert (location and (location.text, location.line, location.column)) == expected


@pytest.mark.parametrize(
    "text", ["sum(xs)", "a = b", "rows[0]", "import os", "a=1\nb=a", "[x for x in xs]", "if a:\r\n  b"]
)
def test_code_passes_the_clipboard_filter(text):
    assert looks_like_code(text)


@pytest.mark.parametrize(
    "text", ["", "hunter2", "a.b.c", "TOKEN=abc123", "https://example.org/?a=b", "See you"]
)
def test_words_and_keys_fail_the_clipboard_filter(text):
    assert not looks_like_code(text)

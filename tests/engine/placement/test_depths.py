"""The depth of a paste: inferred from the file, chosen by the user, or set by a leading clause."""

import pytest
from engine.pasting import create_raw_paste, paste_snippet

from adaptivepaste_engine.errors import BadCursorError
from adaptivepaste_engine.paste import Paste, apply_edits
from adaptivepaste_engine.placement.site import locate_site

LOOP = "def g(rows):\n    for row in rows:\n        if row:\n            h()\n"


@pytest.mark.parametrize(
    ("source", "snippet", "expected_width"),
    [
        ("if a:\n    h()\n<|>", "f()", 0),
        ("if a:\n    h()<|>", "f()", 0),
        ("if a:\n<|>", "f()", 4),
        (LOOP + "<|>", "f(rows)", 4),
        (LOOP + "<|>", "f(row)", 8),
        (LOOP + "<|>", "for row in rows: f(row)", 4),
        (LOOP + "<|>", "if done: break", 8),
        (LOOP + "<|>\n            k()\n", "f()", 12),
        (LOOP + "<|>\n    else:\n        k()\n", "f()", 8),
        (LOOP + "\n<|>", "f()", 0),
        ("with open(a) as file:\n    h()\n<|>", "file.read()", 4),
        ("class A:\n    a = 1\n<|>", "b = 2", 4),
        ("class A:\n    def g(self):\n        return 1\n<|>", "f()", 0),
    ],
)
def test_depth_without_column_closes_finished_blocks(source, snippet, expected_width):
    before, after = source.split("<|>")
    line = before.count("\n") + 1 + (not before.endswith("\n"))
    assert locate_site(Paste(before + after, snippet, line)).indent == " " * expected_width


def test_lists_valid_depths_with_their_headers():
    site = locate_site(create_raw_paste(LOOP + "        <|>\n    return 1\n"))
    assert [(depth.level, depth.header) for depth in site.depths] == [
        (1, "def g(rows):"),
        (2, "for row in rows:"),
        (3, "if row:"),
    ]
    assert site.depth.level == 2
    assert locate_site(create_raw_paste("a = <|>\n")).depths == ()


@pytest.mark.parametrize(
    ("source", "depth", "expected"),
    [
        ("if a:\n    h()\n<|>\n", 1, "if a:\n    h()\n    f()\n"),
        ("if a:\n    h()\n    <|>", 0, "if a:\n    h()\nf()\n"),
        ("if a:\n    h()\n    <|>\n", 0, "if a:\n    h()\nf()\n"),
        ("if a:\n    h()<|>\n", 0, "if a:\n    h()\nf()\n"),
        ("if a:\r\n\th()\r\n<|>k()\r\n", 1, "if a:\r\n\th()\r\n\tf()\r\nk()\r\n"),
        (
            "if a:\n    if b:\n        h()\n    <|>k()\n",
            2,
            "if a:\n    if b:\n        h()\n        f()\n    k()\n",
        ),
    ],
)
def test_depth_overrides_cursor(source, depth, expected):
    paste = create_raw_paste(source)
    assert apply_edits(paste.source, [locate_site(paste, depth).make_edit("f()\n")]) == expected


def test_invalid_depth_is_refused():
    with pytest.raises(BadCursorError, match="Depth 0"):
        locate_site(create_raw_paste("if a:\n    <|>\n    h()\n"), 0)


@pytest.mark.parametrize(
    ("source", "snippet", "expected"),
    [
        (LOOP + "            <|>\n", "else:\n  f()", LOOP + "        else:\n            f()\n"),
        (LOOP + "    <|>\n", "else:\n  f()", LOOP + "    else:\n        f()\n"),
        (LOOP + "<|>\n", "elif rows: f()", LOOP + "        elif rows: f()\n"),
        ("if a:\n\th()<|>\nelse:\n\tk()\n", "elif b:\n  f()", "if a:\n\th()\nelif b:\n\tf()\nelse:\n\tk()\n"),
        ("if a: h()\n<|>k()\n", "# why\nelse:\n    f()\nf()", "if a: h()\n# why\nelse:\n    f()\nf()\nk()\n"),
        (
            "try:\n    h()\n    <|>\n",
            "except OSError, e:\n            print e\n        finally:\n            f()",
            "try:\n    h()\nexcept OSError as e:\n    print(e)\nfinally:\n    f()\n",
        ),
    ],
)
def test_leading_clause_joins_statement_above(source, snippet, expected):
    assert paste_snippet(source, snippet) == expected


@pytest.mark.parametrize(
    ("source", "snippet"),
    [
        ("h()\n<|>\n", "else:\n    f()"),
        ("if a:\n    h()\n<|>\n", "except OSError:\n    f()"),
        ("if a:\n    h()\n    <|>\n    k()\n", "else:\n    f()"),
        ("if a:\n    h()\n<|>\nelse:\n    k()\n", "else:\n    f()"),
    ],
)
def test_clause_without_matching_statement_is_refused(source, snippet):
    with pytest.raises(BadCursorError):
        paste_snippet(source, snippet)

"""The position and layout of a paste."""

import pytest
from engine.pasting import apply_paste, create_raw_paste, paste_snippet

from adaptivepaste_engine.errors import Refusal
from adaptivepaste_engine.paste import Paste, apply_edits
from adaptivepaste_engine.placement.site import locate_site

BLOCK = "if a:\n    f()\n"

STATEMENTS = [
    ("<|>", "f()", "f()\n"),
    ("\ufeff<|>x = 1\n", "f()", "\ufefff()\nx = 1\n"),
    ("def g():\n  <|>\n  h()\n", BLOCK, "def g():\n  if a:\n    f()\n  h()\n"),
    ("def g():\n\t<|>\n", BLOCK, "def g():\n\tif a:\n\t\tf()\n"),
    ("def g():\n\th()\n<|>\n", BLOCK, "def g():\n\th()\nif a:\n\tf()\n"),
    ("def g():\n\th()\n<|>\n", "f(\n    a,\n)", "def g():\n\th()\nf(\n\ta,\n)\n"),
    ("x = 1\r\n<|>\r\n", BLOCK, "x = 1\r\nif a:\r\n    f()\r\n"),
    ("if x:\r    <|>\r", BLOCK, "if x:\r    if a:\r        f()\r"),
    (
        "if x:\n    <|>\n",
        's = """a\n\n  b"""\n\n# c\nf(s,\n  1)',
        'if x:\n    s = """a\n\n  b"""\n\n    # c\n    f(s,\n      1)\n',
    ),
    ('s = "\f\u2028\U0001f600"; t = 1<|>\n', "f()", 's = "\f\u2028\U0001f600"; t = 1\nf()\n'),
    # A cursor in column 1, or at an invalid indentation
    ("def g():\n    x = 1\n<|>\n    h()\n", "f()", "def g():\n    x = 1\n    f()\n    h()\n"),
    ("def g():\n<|>\n", "f()", "def g():\n    f()\n"),
    ("if x:\n    h()\n<|>\nelse:\n    h()\n", "f()", "if x:\n    h()\n    f()\nelse:\n    h()\n"),
    ("x = 1\n   <|>\n", "f()", "x = 1\nf()\n"),
    ("if x:\n\th()\n    <|>\n\th()\n", "f()", "if x:\n\th()\n\tf()\n\th()\n"),
    # Before and after code
    ("if x:\n    <|>h()\n", BLOCK, "if x:\n    if a:\n        f()\n    h()\n"),
    ("if x:\n<|>    h()\n", "f()", "if x:\n    f()\n    h()\n"),
    ("if x:\n    h()\n<|>else:\n    h()\n", "f()", "if x:\n    h()\n    f()\nelse:\n    h()\n"),
    ("@d\n<|>def g(): pass\n", "f()", "f()\n@d\ndef g(): pass\n"),
    ("<|>@d\ndef g(): pass\n", "f()", "f()\n@d\ndef g(): pass\n"),
    ("if x:\n    h()<|>\n", "f()", "if x:\n    h()\n    f()\n"),
    ("if x:<|>  # why\n", "f()", "if x:  # why\n    f()\n"),
    ("if x:\n    h()\n    # to <|>do\n", "f()", "if x:\n    h()\n    # to do\n    f()\n"),
    ("if x:\n    <|># to do\n", "f()", "if x:\n    f()\n    # to do\n"),
    ("x = 1<|>", "f()", "x = 1\nf()"),
    ("<|>#!/bin/python\n# coding: latin-1\nx = 1\n", "f()", "#!/bin/python\n# coding: latin-1\nf()\nx = 1\n"),
    # Inside a statement
    ("x = <|>\n", "f(a)  # why\n", "x = f(a)  # why\n"),
    ("g(<|>, 1)\n", "# what\nf(a)  # why\n", "g(f(a), 1)\n"),
    ("def g():\n    return<|>\n", "f(a)", "def g():\n    return f(a)\n"),
    ("if <|>:\n    h()\n", "f(a)", "if f(a):\n    h()\n"),
    ("<|>.sort()\n", "f(a)", "f(a).sort()\n"),
    ("x = [\n    1,\n    <|>\n]\n", "f(\n    a,\n)", "x = [\n    1,\n    f(\n        a,\n    )\n]\n"),
    ("g = lambda a: <|>\n", "f(a)", "g = lambda a: f(a)\n"),
    ("g(<|>)\n", "key=len", "g(key=len)\n"),
    ("g(<|>)\n", "key=len, reverse=True", "g(key=len, reverse=True)\n"),
    ("x = <|>\n", "f(a)\ng(x)", "x = f(a)\ng(x)\n"),
    ('print(f"{<|>} left")\n', "len(a)", 'print(f"{len(a)} left")\n'),
    # Incomplete files
    ("def g():\n    h(1,\n    <|>\n    return 2\n", "f()", "def g():\n    h(1,\n    f()\n    return 2\n"),
    ("g(<|>\n", "f()", "g(f()\n"),
    ("if <|>\n", "f()", "if f()\n"),
    ("if x\n    <|>\n", "f()", "if x\n    f()\n"),
    ("x = 'a\n<|>\n", "f()", "x = 'a\nf()\n"),
]


@pytest.mark.parametrize(("source", "snippet", "expected"), STATEMENTS)
def test_pastes_at_the_cursor(source, snippet, expected):
    assert paste_snippet(source, snippet) == expected


FILE = (
    "def g(x):\n    if x:\n        h(1,\n          2)\n    else:\n        return 1\n\n\n@d\ndef k():\n    h()"
)


@pytest.mark.parametrize(
    ("line", "expected_line", "indent"),
    [(1, 1, 0), (2, 2, 4), (3, 3, 8), (4, 3, 8), (5, 5, 8), (7, 7, 4), (8, 8, 0), (10, 9, 0), (12, 12, 4)],
)
def test_without_a_column_pastes_on_new_lines(line, expected_line, indent):
    lines = FILE.split("\n")
    lines.insert(expected_line - 1, " " * indent + "f()")
    assert apply_paste(Paste(FILE, "f()", line)) == "\n".join(lines)


@pytest.mark.parametrize(
    ("source", "snippet", "cause"),
    [
        ("x = 'a<|>b'\n", "f()", "inside a string"),
        ('"""a\n<|>\n"""\n', "f()", "inside a string"),
        ("f'{<|>}'\n", "a['b']", "inside this f-string"),
        ("to<|>tal = 1\n", "f()", "inside a word"),
        ("g(a or <|>)\n", "f()\n(a).b()", "Several statements"),
        ("g(1, <|>, 2)\n", "del a", "does not fit"),
        ("x = 1\n<|>\n", "return x", "'return' outside function"),
        ("def g():\n    <|>\n", "await f()", "outside async function"),
        ("class A:\n    def g(self):\n        <|>\n        h()\n", "break", "'break' outside loop"),
        ("@d\n<|>\ndef g(): pass\n", "f()", "does not fit"),
        ("<|>\nfrom __future__ import annotations\n", "f()", "beginning of the file"),
    ],
)
def test_refuses_paste_that_invalidates_file(source, snippet, cause):
    with pytest.raises(Refusal, match=cause):
        paste_snippet(source, snippet)


def test_file_in_newer_syntax_is_validated():
    source = "def g[T](x: T):\n    y = [*a for a in x]\n    h(1, <|>)\n"
    assert paste_snippet(source, "f(x)") == source.replace("<|>", "f(x)")
    with pytest.raises(Refusal):
        paste_snippet(source, "del x")


@pytest.mark.parametrize("source", ["if x:\n    <|>\n", "if x:\r\n\t<|>h()\r\n", "def g():\n<|>\n    h()\n"])
def test_plain_paste_of_clipboard_text_matches_edit(source):
    paste = create_raw_paste(source)
    site = locate_site(paste)
    assert source.replace("<|>", site.format_for_clipboard(BLOCK)) == apply_edits(
        paste.source, [site.make_edit(BLOCK)]
    )

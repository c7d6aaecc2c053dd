"""Requests past a limit, or that are not text, get a refusal that names the cause."""

import pytest
from engine.pasting import apply_paste

from adaptivepaste_engine import limits
from adaptivepaste_engine.errors import Refusal
from adaptivepaste_engine.paste import Paste

SOURCE = "x = 1\n"


def format_nested_calls(depth):
    return "f(" * depth + ")" * depth + "\n"


REFUSED = {
    "long snippet": (Paste(SOURCE, "f()\n" * (limits.SNIPPET.lines + 1), 1), "copied text .* 5,000 lines"),
    "wide snippet": (Paste(SOURCE, "f" * (limits.SNIPPET.characters + 1), 1), "500,000 characters"),
    "long file": (Paste("\r" * (limits.FILE.lines + 1), "f()", 1), "file .* 100,000 lines"),
    "deep snippet": (
        Paste(SOURCE, format_nested_calls(limits.MAX_NESTING + 1), 1),
        "copied text is nested too deeply",
    ),
    "deep file": (Paste(format_nested_calls(5000), "f()", 1), "file is nested too deeply"),
    "deep sum": (Paste(SOURCE, "x = " + "a + " * 50_000 + "a", 1), "nested too deeply"),
    "deep in newer syntax": (Paste(SOURCE, "lazy import a; b = " + "-" * 50_000 + "a", 1), "not Python"),
    "binary snippet": (Paste(SOURCE, "f()\0", 1), "copied text holds binary data"),
    "binary file": (Paste("\x01\x02\ufffd" * 50, "f()", 1), "file holds binary data"),
    "surrogate": (Paste(SOURCE, "f('\ud800')", 1), "lone surrogate"),
    "line zero": (Paste(SOURCE, "f()", 0), "outside the file"),
    "line past the end": (Paste(SOURCE, "f()", 3), "ends at line 1"),
    "huge line": (Paste(SOURCE, "f()", 10**30), "outside the file"),
    "column zero": (Paste(SOURCE, "f()", 1, 0), "no column 0"),
    "column past the end": (Paste(SOURCE, "f()", 1, 7), "no column 7"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusal_names_cause(name):
    paste, cause = REFUSED[name]
    with pytest.raises(Refusal, match=cause):
        apply_paste(paste)


@pytest.mark.parametrize(
    "snippet",
    ["f()\n" * limits.SNIPPET.lines, format_nested_calls(limits.MAX_NESTING), "f('" + "(" * 500 + "')\n"],
    ids=["long", "deep", "brackets in a string"],
)
def test_accepts_snippet_at_the_limit(snippet):
    assert apply_paste(Paste(SOURCE, snippet, 2)) == SOURCE + snippet


def test_accepts_file_at_the_limit():
    source = "\n" * limits.FILE.lines
    assert apply_paste(Paste(source, "f()", limits.FILE.lines + 1)) == source + "f()\n"

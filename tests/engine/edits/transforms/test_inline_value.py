"""A whole answer, pasted inside a statement."""

import pytest
from adapting import adapt_scripted, propose_scripted

from adaptivepaste_engine.errors import BadCursorError

SAMPLE = "my_list = ['a', 'b']\n"
SCORES = {"my_list": {"words": 0.99}}


def adapt_line(line, snippet):
    """Return the function's body after pasting `snippet` into its `line`."""
    source = adapt_scripted(f"def f(words):\n    {line}\n", snippet, SCORES).source
    return source.partition("def f(words):\n    ")[2].rstrip().replace("\n    ", "\n")


@pytest.mark.parametrize(
    ("line", "snippet", "expected"),
    [
        ("return <|>", SAMPLE + "print(', '.join(my_list))", "return ', '.join(words)"),
        ("last = <|>", SAMPLE + "print(max(my_list))", "last = max(words)"),
        ("for w in <|>:\n        g()", SAMPLE + "reversed(my_list)", "for w in reversed(words):\n    g()"),
        ("return {'n': <|>}", "print(len(words))", "return {'n': len(words)}"),
        ("return 100 / <|>", "print(len(words) + 1)", "return 100 / (len(words) + 1)"),
        ("g(<|>)", "print(len(words) + 1)", "g(len(words) + 1)"),
        ("return <|>", "words.sort()\nprint(words)", "words.sort()\nreturn words"),
        ("last = <|>", SAMPLE + "my_list = my_list[1:]\nprint(my_list)", "last = words[1:]"),
        ("n = <|>", "s = 0\nfor w in words:\n    s += 1", "s = 0\nfor w in words:\n    s += 1\nn = s"),
        (
            "g(<|>)",
            "with open(words) as h:\n    t = h.read()",
            "with open(words) as h:\n    t = h.read()\ng(t)",
        ),
        ("return <|>", "return len(words)", "return len(words)"),
        ("n = <|>", "count = len(words)", "n = len(words)"),
        ("g(<|>)", "count = len(words)\nprint(count)", "g(len(words))"),
        ("g(<|>)", SAMPLE + "my_list.sort()\nprint(my_list)", "words.sort()\ng(words)"),
        ("g(1,\n      <|>)", "s = set(words)\n\nlen(s)", "s = set(words)\ng(1,\n  len(s))"),
        ("if <|>:\n        pass", "s = set(words)\nlen(s) > 1", "s = set(words)\nif len(s) > 1:\n    pass"),
    ],
)
def test_final_value_goes_at_the_cursor_and_other_statements_above(line, snippet, expected):
    assert adapt_line(line, snippet) == expected


@pytest.mark.parametrize(
    ("line", "snippet"),
    [
        ("g(<|>)", "key = len"),
        ("callback = lambda: <|>", "print(words)"),
    ],
)
def test_keyword_argument_and_intended_print_stay(line, snippet):
    assert adapt_line(line, snippet) == line.replace("<|>", snippet)


@pytest.mark.parametrize(
    ("line", "snippet"),
    [
        ("while <|>:\n        pass", "s = set(words)\nlen(s)"),
        ("g(words and <|>)", "s = words[0]\nlen(s)"),
        ("g([<|> for word in words])", "s = word.strip()\nlen(s)"),
        ("g(words, <|>)", "words = set(words)\nlen(words)"),
        ("assert words, str(<|>)", "words.clear()\nlen(words)"),
        ("g(<|>)", "a=1,\nb=2"),
    ],
)
def test_statements_are_not_hoisted_if_that_changes_evaluation(line, snippet):
    with pytest.raises(BadCursorError):
        adapt_line(line, snippet)


def test_clipboard_has_only_the_value_and_unticking_the_move_is_refused():
    proposal = propose_scripted("def f(words):\r\n\tg(<|>)\r\n", "s = set(words)\nlen(s)")
    adaptation = proposal.render({})
    assert adaptation.source == "def f(words):\r\n\ts = set(words)\r\n\tg(len(s))\r\n"
    assert adaptation.clipboard == "len(s)"
    with pytest.raises(BadCursorError):
        proposal.render({"hoist": False})


def test_result_of_a_hoisted_block_follows_its_rename():
    source, snippet = "def f(words):\n    n = <|>\n", "s = len(words)\nif s:\n    s += 1"
    adaptation = adapt_scripted(source, snippet, pinned={"s": "size"})
    assert adaptation.source.endswith(
        "    size = len(words)\n    if size:\n        size += 1\n    n = size\n"
    )

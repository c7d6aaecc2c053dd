"""A snippet's data may have the name of one of the file's modules or functions."""

import pytest
from adapting import adapt_scripted, adapt_snippet

BODY = "\n\ndef run(sentence):\n    <|>\n"


@pytest.mark.parametrize(
    ("definition", "snippet", "name"),
    [
        ("import string", "print(string.split(','))", "string"),
        ("import string", "for c in string:\n    print(c)", "string"),
        ("import code", "print(code[::-1])", "code"),
        ("def text(): pass", "print(len(text), text.upper())", "text"),
    ],
)
def test_data_named_like_a_definition_is_wired_or_flagged(definition, snippet, name):
    assert adapt_snippet(definition + BODY, snippet) == snippet.replace(name, "sentence")
    assert adapt_scripted(definition + BODY, snippet).unresolved == (name,)


@pytest.mark.parametrize(
    ("definition", "snippet"),
    [
        ("import string", "print(len(string.ascii_letters), string.__doc__)"),
        ("import re", "print(re.split(',', sentence))"),
        ("import copy", "print(copy.copy(sentence))"),
        ("from colors import NAMES", "print(NAMES[0], len(NAMES))"),
        ("class Color(Enum): pass", "print(len(Color), Color['RED'])"),
        ("def rank(word): pass", "print(sorted(sentence, key=rank), max(map(rank, sentence)))"),
        ("@registry\ndef handlers(): pass", "print(handlers['a'])"),
    ],
)
def test_definition_that_is_used_as_one_stays(definition, snippet):
    assert adapt_snippet(definition + BODY, snippet) == snippet
    assert not adapt_scripted(definition + BODY, snippet).unresolved

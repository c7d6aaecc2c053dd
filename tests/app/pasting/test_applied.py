from itertools import batched, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adaptivepaste.pasting.applied import AppliedPaste
from adaptivepaste.pasting.detection import find_pasted_snippet
from adaptivepaste_engine.paste import Paste, TextEdit, apply_edits

SNIPPET = "for x in xs:\n    print(x)\n"

characters = st.sampled_from(["a", "b", " ", "\n", "\r\n", "🎉", "é", "\f", "\u2028"])
texts = st.lists(characters, max_size=8).map("".join)


def find_paste(snippet, old_text, new_text):
    span = find_pasted_snippet(snippet, old_text, new_text)
    return span and AppliedPaste(new_text, *span, snippet=snippet).paste


@pytest.mark.parametrize(
    ("pasted", "remainder", "column"),
    [
        ("    for x in xs:\n        print(x)\n", "    \n", 5),
        ("    for x in xs:\n    print(x)\n", "    \n", 5),
        ("for x in xs:\n    print(x)\n", "\n", 1),
        ("\tfor x in xs:  \r\n\r\n\t\tprint(x)\r\n", "\t\r\n", 2),
    ],
)
def test_saved_snippet_is_found_at_any_indentation(pasted, remainder, column):
    format_file = "def f(a):\n    b = '🙂\x0c'\n{}    return b\n".format
    expected = Paste(format_file(remainder), SNIPPET, 3, column)
    assert find_paste(SNIPPET, format_file(""), format_file(pasted)) == expected


def test_saved_expression_is_found_after_an_assignment():
    assert find_paste("sum(xs)", "", "total = sum(xs)") == Paste("total = ", "sum(xs)", 1, 9)


def test_new_occurrence_is_distinguished_from_an_old_one():
    old_text = f"{SNIPPET}a = 1\n"
    assert find_paste(SNIPPET, old_text, old_text + SNIPPET).line == 4
    assert find_paste(SNIPPET, old_text, "b = 2\n" + old_text) is None


@pytest.mark.parametrize("text", ["# sum(xs)", "# a = sum(xs)", "checksum(xs)", "sum(xs) + 1"])
def test_partial_match_is_not_a_paste(text):
    assert find_paste("sum(xs)", "", text) is None


def test_edits_above_and_below_stay_separate_and_the_paste_edit_is_minimal():
    text = "a = 1\n\nprint(xs)\n\nb = 2\n"
    edits = [TextEdit(0, 0, "import os\n"), TextEdit(7, 7, "print(a)"), TextEdit(15, 15, "c = 3\n")]
    expected = (edits[0], TextEdit(13, 15, "a"), TextEdit(24, 24, "c = 3\n"))
    assert AppliedPaste(text, 7, 16).rebase_edits(edits) == expected


@settings(max_examples=300)
@given(texts, texts, texts, st.booleans(), st.data())
def test_rebased_edits_give_the_same_text(above, pasted, below, minimize, data):
    text = f"{above}x{pasted}y{below}"
    applied = AppliedPaste(text, len(above), len(above + pasted) + 2)
    source = applied.paste.source
    offsets = [offset for offset in range(len(source) + 1) if source[offset - 1 : offset + 1] != "\r\n"]
    bounds = sorted(data.draw(st.lists(st.sampled_from(offsets), min_size=6, max_size=6)))
    edits = [TextEdit(start, end, data.draw(texts)) for start, end in batched(bounds, 2, strict=True)]
    rebased = applied.rebase_edits(edits, minimize=minimize)
    assert apply_edits(text, rebased) == apply_edits(source, edits)
    assert all(first.end <= second.start for first, second in pairwise(rebased))
    assert all(text[at - 1 : at + 1] != "\r\n" for edit in rebased for at in (edit.start, edit.end))

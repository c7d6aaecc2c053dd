"""Paste detection in a stream of edits. «» marks the tracked span."""

import pytest

from adaptivepaste.pasting.spans import strip_span
from adaptivepaste.pasting.tracker import EXPIRY_SECONDS, PasteTracker
from adaptivepaste_engine.paste import TextEdit


def create_insertion(offset, text):
    return TextEdit(offset, offset, text)


def mark_span(tracker):
    if not tracker.span:
        return None
    start, end = strip_span(tracker.text, tracker.span.start, tracker.span.end)
    return f"{tracker.text[:start]}«{tracker.text[start:end]}»{tracker.text[end:]}"


def track_changes(text, *versions, interval_seconds=5):
    tracker = PasteTracker(text)
    for number, edits in enumerate(versions, 1):
        tracker.apply_change(edits if isinstance(edits, list) else [edits], number * interval_seconds)
    return mark_span(tracker)


@pytest.mark.parametrize(
    ("text", "edits", "expected"),
    [
        ("a\nb\n", create_insertion(2, "f(x)\n"), "a\n«f(x)»\nb\n"),
        ("a\nb\n", create_insertion(1, "\nf(x)"), "a\n«f(x)»\nb\n"),
        ("a\r\nb\r\n", create_insertion(1, "\r\nf(x)"), "a\r\n«f(x)»\r\nb\r\n"),
        ("x = 1\n", create_insertion(4, "f(a)\nx = "), "«x = f(a)»\nx = 1\n"),
        ("x = 1\n", TextEdit(0, 6, "x = f(a)\nx = 1\n"), "«x = f(a)»\nx = 1\n"),
        ("f(data)\n", create_insertion(3, "f.x + d"), "f(«df.x +» data)\n"),
        ("f(a)\n", create_insertion(2, "g(a), "), "f(«g(a),» a)\n"),
        ("if a:\n    pass\n", TextEdit(11, 14, "rint(x)"), "if a:\n    «print(x)»\n"),
        ("y = old(a)\n", TextEdit(4, 10, "new(df)"), "y = «new(df)»\n"),
        (
            "a\n",
            [create_insertion(2, "f(x)\n"), TextEdit(2, 7, "f(x)\n"), TextEdit(2, 7, "f(x)\n")],
            "a\n«f(x)»\n",
        ),
        ("a\n", [create_insertion(2, "f(x)\n"), create_insertion(7, "g(y)\n")], "a\n«f(x)\ng(y)»\n"),
        (
            "a\n",
            [create_insertion(2, "b"), create_insertion(3, "\n"), create_insertion(4, "f(x)")],
            "a\nb\n«f(x)»",
        ),
    ],
)
def test_paste_is_detected_in_each_reported_form(text, edits, expected):
    assert track_changes(text, edits) == expected


@pytest.mark.parametrize(
    "versions",
    [
        pytest.param(
            [[create_insertion(i, c) for i, c in enumerate("print(x, y)\n")]], id="typing sent as a batch"
        ),
        pytest.param([create_insertion(0, "defaultdict")], id="completion"),
        pytest.param([TextEdit(0, 19, "a = f(1, 2)\nb = g(a, 3)\n")], id="formatter"),
        pytest.param(
            [[create_insertion(19, "h(x)\n"), create_insertion(0, "h(x)\n")]], id="multiple cursors"
        ),
        pytest.param([TextEdit(0, 9, ""), create_insertion(0, "a=f(1,2)\n")], id="undoing a deletion"),
        pytest.param([create_insertion(0, "h(x)\n"), TextEdit(0, 5, "")], id="undoing the paste"),
        pytest.param([create_insertion(0, "h(x)\n"), TextEdit(2, 3, "y")], id="manual rename"),
    ],
)
def test_other_changes_are_not_pastes(versions):
    assert track_changes("a=f(1,2)\nb=g(a, 3)\n", *versions) is None


def test_span_tracks_indentation_and_edits_elsewhere():
    indent = [create_insertion(2, "    "), create_insertion(11, "    ")]
    actual = track_changes(
        "a\nb\n",
        create_insertion(2, "f(x)\ng(y)\n"),
        indent,
        create_insertion(0, "z"),
        create_insertion(21, "c"),
    )
    assert actual == "za\n    «f(x)\n    g(y)»\ncb\n"


def test_span_tracks_format_on_paste_but_not_undo():
    assert (
        track_changes("a\n", create_insertion(2, "f('x')"), TextEdit(4, 7, '"x"'), interval_seconds=0.2)
        == 'a\n«f("x")»'
    )
    assert (
        track_changes("a\n", create_insertion(2, "f('x')\n"), TextEdit(2, 9, ""), interval_seconds=0.2)
        is None
    )


def test_paste_expires():
    assert (
        track_changes(
            "a\n", create_insertion(2, "f(x)"), create_insertion(0, "b"), interval_seconds=EXPIRY_SECONDS + 1
        )
        is None
    )


def test_pasting_again_after_an_undo_is_a_paste():
    assert (
        track_changes("a\n", create_insertion(2, "f(x)"), TextEdit(2, 6, ""), create_insertion(2, "f(x)"))
        == "a\n«f(x)»"
    )


def test_expected_edit_and_its_undo_are_not_pastes():
    tracker = PasteTracker("a\n")
    tracker.apply_change([create_insertion(2, "f(x)")], 0)
    tracker.span = None
    tracker.expect_text("a\ng(y)")
    tracker.apply_change([TextEdit(2, 6, "g(y)")], 5)
    assert mark_span(tracker) is None
    tracker.apply_change([TextEdit(2, 6, "f(x)")], 10)
    assert mark_span(tracker) is None


def test_only_announced_changes_are_pastes_without_detection():
    tracker = PasteTracker("a\n", detect_pastes=False)
    tracker.apply_change([create_insertion(2, "f(x)\n")], 0)
    assert mark_span(tracker) is None
    tracker.announce_paste(5)
    tracker.apply_change([TextEdit(2, 6, "f(x, x)")], 5)
    assert mark_span(tracker) == "a\n«f(x, x)»\n"

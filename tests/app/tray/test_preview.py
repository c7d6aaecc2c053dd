from pathlib import Path

import pytest
from app.tray.fakes import CARET, SCORES, propose_paste

from adaptivepaste.pasting.spans import LineIndex
from adaptivepaste.tray.sources.locations import Location, Origin
from adaptivepaste.tray.workflow.preview import Change, build_preview, fold_lines
from adaptivepaste.tray.workflow.review import Review
from adaptivepaste_engine import Thresholds

HEADER = "def f(prices, limit):\n"
SIGNS = {Change.NONE: " ", Change.ADDED: "+", Change.DROPPED: "-", Change.FOLDED: "~"}


def create_review(source, snippet):
    text = source.replace(CARET, "")
    location = Location(Path("a.py"), (text,), *LineIndex(text).get_cursor(source.index(CARET)), Origin.CARET)
    return Review(location, propose_paste(location.create_paste(snippet), SCORES), Thresholds())


def format_line(line):
    """Write a replacement as {old|new} and an unresolved slot as {?|name}."""
    text = line.text
    for start, end, old_text, _ in reversed(line.marks):
        text = f"{text[:start]}{{{old_text or '?'}|{text[start:end]}}}{text[end:]}"
    return SIGNS[line.change] + text


@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("body", "snippet", "expected"),
    [
        (
            "    <|>\n",
            "print('🙂 data', data, other)  # data",
            ["+    print('🙂 data', {data|prices}, {?|other})  # data"],
        ),
        ("    <|>\n", "print(data)\n\nprint(limit)", ["+    print({data|prices})", "+", "+    print(limit)"]),
        ("    total = <|>\n    pass\n", "sum(data)", ["+    total = sum({data|prices})", "     pass"]),
        ("    print(prices)<|>\n", "print(data)", ["     print(prices)", "+    print({data|prices})"]),
        ("    <|>print(prices)\n", "print(data)", ["+    print({data|prices})", "     print(prices)"]),
        (
            "    <|>\n",
            "data = [1, 2, 3]\nprint(data)",
            ["-    data = [1, 2, 3]", "+    print({data|prices})"],
        ),
    ],
    ids=["names-only", "blank-line", "inline", "below", "above", "sample-data"],
)
def test_preview_marks_the_spans_of_the_edits(body, snippet, expected, line_ending):
    review = create_review((HEADER + body).replace("\n", line_ending), snippet)
    assert list(map(format_line, build_preview(review)))[1:] == expected


def test_conversions_mark_only_the_replaced_text():
    review = create_review(f"{HEADER}    <|>\n    return total\n", "print(sum(xrange(limit)))\n# 45\n")
    assert list(map(format_line, build_preview(review)))[1:] == [
        "+    {print(|total =} sum({xrange|range}(limit))",
        "-    # 45",
        "     return total",
    ]


def test_unchanged_lines_keep_their_old_numbers_and_are_folded_between_changes():
    source = "import os\n" + "os.sync()\n" * 50 + HEADER + "    <|>pass\n"
    lines = build_preview(create_review(source, "import json\nprint(json.dumps(data))"))
    old_lines = source.replace(CARET, "").splitlines()
    assert [(line.old_number, line.text) for line in lines if line.old_number] == list(
        enumerate(old_lines, 1)
    )
    assert list(map(format_line, fold_lines(lines))) == [
        "+import json",
        "~48 unchanged lines",
        *[" os.sync()"] * 3,
        " " + HEADER.rstrip(),
        "+    print(json.dumps({data|prices}))",
        "     pass",
    ]

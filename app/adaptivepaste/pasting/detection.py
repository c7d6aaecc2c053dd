"""Detect a paste, from an editor's unlabelled edit or from two versions of a file and the clipboard."""

import re
from difflib import SequenceMatcher

from adaptivepaste.pasting.spans import (
    LineIndex,
    expand_edit,
    measure_common_prefix,
    minimize_edit,
    splits_token,
    strip_span,
)
from adaptivepaste_engine.paste import TextEdit, apply_edits
from adaptivepaste_engine.text.lexing import LINE

MIN_WORD_COUNT = 2
"""Typing and completion insert one word at a time."""
MAX_SIMILARITY = 0.6
"""A replacement that keeps a larger share of the old words is a reformat, a refactoring or a reload."""

_WORD = re.compile(r"\w+")
_VALUE_PREFIX = re.compile(r"|[^#]*(=|\breturn|\byield)\s*")


def detect_paste(text: str, edit: TextEdit) -> TextEdit | None:
    """Return the paste that most likely produced `edit` to `text`, or None if it is not a paste."""
    change = minimize_edit(text, edit)
    if len(_WORD.findall(change.text)) < MIN_WORD_COUNT:
        return None
    if change.start == change.end:
        return expand_edit(text, _align_insertion(text, change, reported_start=edit.start))
    is_full_sync = (edit.start, edit.end) == (0, len(text))
    paste = expand_edit(text, change if is_full_sync else edit)
    matcher = SequenceMatcher(None, _WORD.findall(text[paste.start : paste.end]), _WORD.findall(paste.text))
    return None if matcher.quick_ratio() > MAX_SIMILARITY else paste


def find_pasted_snippet(
    snippet: str, old_text: str, new_text: str, *, is_inline: bool = False
) -> tuple[int, int] | None:
    """Return the span of the occurrence of `snippet` that `new_text` added to `old_text`, if any.

    Indentation, blank lines and line terminators are ignored, because editors change them.
    With `is_inline`, `snippet` may be anywhere inside a statement.
    """
    find_occurrences = _find_inline_occurrences if is_inline else _find_occurrences
    spans = find_occurrences(snippet, new_text)
    if len(spans) <= len(find_occurrences(snippet, old_text)):
        return None
    first_change = measure_common_prefix(old_text, new_text)
    return next((span for span in spans if span[1] > first_change), spans[-1])


def contains_snippet(text: str, snippet: str) -> bool:
    """Return whether `snippet` occurs in `text`, ignoring differences in whitespace."""
    return " ".join(snippet.split()) in " ".join(text.split())


def _find_occurrences(snippet: str, text: str) -> list[tuple[int, int]]:
    """Match whole lines, except that the first may follow an assignment, `return` or `yield`."""
    expected = [line.strip() for line in LINE.findall(snippet) if line.strip()]
    spans = [strip_span(text, *line.span()) for line in LINE.finditer(text) if line[0].strip()]
    lines = [text[start:end] for start, end in spans]
    return [
        (spans[index][1] - len(expected[0]), spans[index + len(expected) - 1][1])
        for index, line in enumerate(lines)
        if expected
        and line.endswith(expected[0])
        and _VALUE_PREFIX.fullmatch(line.removesuffix(expected[0]))
        and lines[index + 1 : index + len(expected)] == expected[1:]
    ]


def _find_inline_occurrences(snippet: str, text: str) -> list[tuple[int, int]]:
    pattern = r"\s+".join(map(re.escape, snippet.split()))
    spans = (match.span() for match in re.finditer(pattern, text)) if pattern else ()
    return [span for span in spans if not any(splits_token(text, offset) for offset in span)]


def _align_insertion(text: str, insertion: TextEdit, reported_start: int) -> TextEdit:
    """Return the equivalent insertion that best keeps words and lines whole.

    `x = f(a)⏎` pasted above `x = 1` may be reported as `f(a)⏎x = `.
    """
    new_text, length = apply_edits(text, [insertion]), len(insertion.text)
    first = last = insertion.start
    while first > max(insertion.start - length, 0) and new_text[first - 1] == new_text[first - 1 + length]:
        first -= 1
    while last < min(insertion.start + length, len(text)) and new_text[last] == new_text[last + length]:
        last += 1
    lines = LineIndex(new_text)

    def score_start(start: int) -> tuple[bool, bool, bool]:
        left, right = strip_span(new_text, start, start + length)
        adjacent = new_text[lines.get_line_start(left) : left] + new_text[right : lines.get_line_end(right)]
        is_split = splits_token(new_text, start) or splits_token(new_text, start + length)
        return not is_split, not adjacent.strip(), start == reported_start

    start = max(range(first, last + 1), key=score_start)
    return TextEdit(start, start, new_text[start : start + length])

"""The lines of the file after the paste, annotated from the spans of the adaptation's edits."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from textwrap import shorten
from typing import NamedTuple

from adaptivepaste.pasting.spans import LineIndex, strip_span
from adaptivepaste.tray.sources.locations import split_lines
from adaptivepaste.tray.workflow.review import Review
from adaptivepaste_engine import Edit, Kind, Proposal, RenderedEdit
from adaptivepaste_engine.edits.spans import EditedText
from adaptivepaste_engine.text.lexing import LINE_END

CONTEXT_LINE_COUNT = 4
_MAX_OLD_TEXT_LENGTH = 32
_DROPPING_STATES = {(Kind.DROP, True), (Kind.TOY, True), (Kind.STATEMENT, False)}
"""Pairs of a kind and `is_applied` for which an empty span is a dropped statement."""


class Change(Enum):
    NONE = auto()
    ADDED = auto()
    DROPPED = auto()
    FOLDED = auto()
    """A placeholder for unchanged lines between two changes."""


class Mark(NamedTuple):
    start: int
    end: int
    old_text: str | None
    """The text that was replaced, or None for an unresolved slot."""
    edit_id: str


class Line(NamedTuple):
    text: str
    change: Change
    number: int | None = None
    """In the file after the paste."""
    old_number: int | None = None
    marks: tuple[Mark, ...] = ()


class _Insertion(NamedTuple):
    start: int
    end: int
    """In `Review.text`."""
    shift: int
    """Converts an offset of `Adaptation.source` to one of `Review.text`. They differ in a notebook."""
    line_delta: int


def build_preview(review: Review) -> list[Line]:
    text, starts = review.text, LineIndex(review.text).line_starts
    texts, insertions = split_lines(text), list(_iter_insertions(review))

    def get_index(offset: int) -> int:
        return bisect_right(starts, offset) - 1

    added, line_deltas = set[int](), defaultdict[int, int](int)
    for start, end, _, line_delta in insertions:
        left, right = strip_span(text, start, end)
        first = get_index(left if start > starts[get_index(start)] else start)
        last = max(get_index(right), get_index(end) - 1)
        added.update(range(first, last + 1) if left < right else ())
        line_deltas[last + 1] += line_delta

    marks, dropped = defaultdict[int, list[Mark]](list), defaultdict[int, list[Line]](list)
    for item in review.adaptation.rendered.values():
        edit = item.edit
        is_replacement = edit.slot or edit.kind is Kind.CONVERSION
        for span, old_text in zip(item.source_spans, _get_old_texts(review.proposal, item), strict=True):
            shift = next((i.shift for i in insertions if i.start <= span[0] + i.shift <= i.end), None)
            if shift is None:
                continue
            start, end = span[0] + shift, span[1] + shift
            index = get_index(start)
            column, prefix = start - starts[index], text[starts[index] : start]
            if start == end and (edit.kind, item.is_applied) in _DROPPING_STATES:
                indent = prefix.removesuffix(prefix.lstrip())
                lines = (
                    Line(indent + line, Change.DROPPED) for line in _get_dropped_lines(review.proposal, edit)
                )
                dropped[index + bool(prefix.strip())] += lines
            elif item.is_unresolved:
                marks[index].append(Mark(column, column + end - start, None, edit.id))
            elif item.is_applied and is_replacement and text[start:end] not in ("", old_text):
                old_text = shorten(old_text, _MAX_OLD_TEXT_LENGTH, placeholder="…")
                marks[index].append(Mark(column, column + end - start, old_text, edit.id))

    preview, line_delta = list[Line](), 0
    for index, line in enumerate(texts):
        line_delta += line_deltas.get(index, 0)
        preview += dropped.pop(index, ())
        if index in added:
            preview.append(
                Line(line, Change.ADDED, index + 1, None, tuple(sorted(marks[index], key=lambda m: m[:2])))
            )
        else:
            preview.append(Line(line, Change.NONE, index + 1, index + 1 - line_delta))
    return preview + [line for lines in dropped.values() for line in lines]


def fold_lines(lines: list[Line]) -> list[Line]:
    """Replace each long unchanged run between two changes, so that all changes fit in the dialog."""
    changed = [index for index, line in enumerate(lines) if line.change is not Change.NONE]
    folded = list(lines)
    for previous, following in reversed(list(pairwise(changed))):
        start, end = previous + 1, following - CONTEXT_LINE_COUNT
        if end - start > 2:
            folded[start:end] = [Line(f"{end - start:,} unchanged lines", Change.FOLDED)]
    return folded


def _get_old_texts(proposal: Proposal, item: RenderedEdit) -> list[str]:
    """Return the text that each span of `item` replaced. A conversion may replace only parts of its code."""
    changes = [
        change for patch in proposal.patches if patch.edit is item.edit for change in patch.when_ticked
    ]
    if len(changes) == len(item.source_spans):
        return [proposal.code[change.start : change.end] for change in sorted(changes)]
    return ["" if changes else item.edit.old] * len(item.source_spans)


def _get_dropped_lines(proposal: Proposal, edit: Edit) -> list[str]:
    """The first span of sample data is only its name, so look up the statement that contains it."""
    spans = (span for other in proposal.edits if other.kind is Kind.STATEMENT for span in other.spans)
    if edit.kind is Kind.TOY:
        statements = (proposal.code[start:end] for start, end in spans if start <= edit.spans[0][0] < end)
        return split_lines(next(statements, edit.old).rstrip())
    return split_lines(edit.old)


def _iter_insertions(review: Review) -> Iterator[_Insertion]:
    location, edits = review.location, review.adaptation.edits
    source = EditedText(review.proposal.paste.source, edits)
    target = EditedText(location.text, location.map_edits(edits))
    for edit in edits:
        for mapped in location.map_edits([edit]):
            if (source_span := source.locate_edit(edit)) and (span := target.locate_edit(mapped)):
                shift = strip_span(target.text, *span)[0] - strip_span(source.text, *source_span)[0]
                old_count = len(LINE_END.findall(location.text, mapped.start, mapped.end))
                yield _Insertion(*span, shift, len(LINE_END.findall(mapped.text)) - old_count)

"""Follow spans through text edits and through changes of indentation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate

from ..analysis.syntax import Span
from ..paste import TextEdit, apply_edits


class EditedText:
    """A text after edits. An edit that starts inside an earlier or larger one is discarded."""

    def __init__(self, text: str, edits: Iterable[TextEdit]) -> None:
        self._edits: list[TextEdit] = []
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.start != edit.end, -edit.end)):
            if not self._edits or edit.start >= self._edits[-1].end:
                self._edits.append(edit)
            elif not (edit.text or self._edits[-1].text) and edit.end > self._edits[-1].end:
                self._edits.append(TextEdit(self._edits[-1].end, edit.end, ""))  # Deletions overlap.
        self.text = apply_edits(text, self._edits)
        self._starts = [edit.start for edit in self._edits]
        self._ends = [edit.end for edit in self._edits]
        self._shifts = [0, *accumulate(len(edit.text) - edit.end + edit.start for edit in self._edits)]
        self._indices = {edit: index for index, edit in enumerate(self._edits)}

    def locate_edit(self, edit: TextEdit) -> Span | None:
        """Return the span of the text that `edit` inserted, or None if it was discarded."""
        if (index := self._indices.get(edit)) is None:
            return None
        start = edit.start + self._shifts[index]
        return start, start + len(edit.text)

    def map_span(self, span: Span) -> Span | None:
        """Return where `span` of the original text is now, or None if an edit deleted or absorbed it."""
        start, end = span
        first = bisect_right(self._ends, start)
        if first < len(self._edits) and (edit := self._edits[first]).start <= start:
            if end <= edit.end and (not edit.text or (edit.start, edit.end) != span):
                return None
            start = edit.start
        last = max(first, bisect_left(self._starts, end))
        end = max(end, self._ends[last - 1]) if last > first else end
        return start + self._shifts[first], end + self._shifts[last]

    def map_offset(self, offset: int) -> int:
        """Return where `offset` is now. Inside an edit's span, it moves to the start of the new text."""
        index = bisect_right(self._ends, offset)
        return min([offset, *self._starts[index : index + 1]]) + self._shifts[index]


def make_layout_mapper(code: str, laid_out: str, offset: int, start: int = 0) -> Callable[[Span], Span]:
    """Map spans of `code[start:]` into `laid_out`, which differs only in whitespace and is at `offset`."""
    old_positions = [match.start() + start for match in re.finditer(r"\S", code[start:])]
    new_positions = [match.start() + offset for match in re.finditer(r"\S", laid_out)]
    del old_positions[len(new_positions) :]

    def map_span(span: Span) -> Span:
        first, last = (bisect_left(old_positions, position) for position in span)
        if first < last:
            return new_positions[first], new_positions[last - 1] + 1
        position = new_positions[first] if first < len(new_positions) else offset + len(laid_out.rstrip())
        return position, position

    return map_span

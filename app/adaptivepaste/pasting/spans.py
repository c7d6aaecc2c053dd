"""Character offsets, spans and minimal text edits."""

import re
from bisect import bisect_left, bisect_right

from adaptivepaste_engine.paste import TextEdit, apply_edits
from adaptivepaste_engine.text.lexing import LINE_END

_INDIVISIBLE_PAIR = re.compile(r"\w\w|\r\n")


class LineIndex:
    """Map the offsets of `text` to lines, which end at LF, CRLF or CR only."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.line_starts = [0, *(match.end() for match in LINE_END.finditer(text))]

    def get_cursor(self, offset: int) -> tuple[int, int]:
        """Return the 1-based line and character column of `offset`."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def get_line_start(self, offset: int) -> int:
        return self.line_starts[bisect_right(self.line_starts, offset) - 1]

    def get_line_end(self, offset: int) -> int:
        """Return the offset of the terminator of the line that contains `offset`."""
        match = LINE_END.search(self.text, self.get_line_start(offset))
        return match.start() if match else len(self.text)


def measure_common_prefix(first: str, second: str) -> int:
    return bisect_left(range(len(first)), True, key=lambda index: not second.startswith(first[: index + 1]))


def strip_span(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the span without its leading and trailing whitespace."""
    content = text[start:end]
    start = end - len(content.lstrip())
    return start, start + len(content.strip())


def splits_token(text: str, offset: int) -> bool:
    """Return whether `offset` is inside a word or a CRLF pair."""
    return offset > 0 and _INDIVISIBLE_PAIR.match(text, offset - 1) is not None


def minimize_edit(text: str, edit: TextEdit) -> TextEdit:
    """Return an equivalent edit without the prefix and suffix that `edit` leaves unchanged."""
    old_text = text[edit.start : edit.end]
    prefix = measure_common_prefix(old_text, edit.text)
    suffix = measure_common_prefix(old_text[prefix:][::-1], edit.text[prefix:][::-1])
    return TextEdit(edit.start + prefix, edit.end - suffix, edit.text[prefix : len(edit.text) - suffix])


def expand_edit(text: str, edit: TextEdit) -> TextEdit:
    """Return an equivalent edit that splits no word or CRLF pair in the old or the new text."""
    new_text = apply_edits(text, [edit])
    start, end, delta = edit.start, edit.end, len(new_text) - len(text)
    while splits_token(text, start) or splits_token(new_text, start):
        start -= 1
    while splits_token(text, end) or splits_token(new_text, end + delta):
        end += 1
    return TextEdit(start, end, new_text[start : end + delta])

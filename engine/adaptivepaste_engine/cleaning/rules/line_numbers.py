"""Line numbers. They are removed inside multi-line strings too."""

import re
from itertools import pairwise

from ..context import Context, Trigger, define_rule, is_valid_snippet

# The formats of editors, `cat -n`, `grep -n`, debuggers and Sphinx.
_GUTTER = re.compile(r"(?P<prefix>[ \t]*+(?:-*>|[\u2771\u2502]|\S+\.py[:-])?[ \t]*+)(?P<number>\d{1,6})")
_SEPARATOR = re.compile(r" *[|\u2502\u2503\u2192]|[:.)\]]|-(?!>)| *(?:B? ?->)?\t")
_SINGLE_LINE_CODE = re.compile(r"[ \t|:.]+[A-Za-z_]|[A-Za-z_]\w*+[ (.\[]")
_MAX_PADDING = 4
_MAX_STEP = 3  # Some listings omit blank lines.


@define_rule("Removed line numbers.", Trigger.ALWAYS)
def remove_number_lines(text: str, context: Context) -> str:
    """Remove consecutive numbers on their own lines, either all above the code or one above each line."""
    first = text.partition("\n")[0].strip()
    if not first.isdecimal() or len(first) > 6:
        return text
    rows, number = [], int(first)
    for row in text.split("\n"):
        if row.strip() == str(number):
            number += 1
        else:
            rows.append(row)
    return "\n".join(rows) if number > int(first) + 1 or first == "1" else text


@define_rule("Removed line numbers.")
def remove_gutter(text: str, context: Context) -> str:
    rows = text.rstrip("\n").split("\n")
    for first_index in (0, 1):  # A selection often starts after the first number.
        if parts := _split_gutter(rows[first_index:]):
            candidates = ["\n".join(rows[:first_index] + code) + "\n" for code in _remove_padding(parts)]
            return next(filter(is_valid_snippet, candidates), candidates[0])
    return text


def _split_gutter(rows: list[str]) -> list[tuple[str, str]] | None:
    """Return each row's gutter and remainder, or None unless the numbers ascend."""
    parts = []
    numbers: list[int] = []
    for row in rows:
        end = 0
        if match := _GUTTER.match(row):
            expected = str(numbers[-1] + 1) if numbers else match["number"]
            digits = (
                expected if match["number"].startswith(expected) else match["number"]
            )  # Code can start with digits.
            numbers.append(int(digits))
            end = match.end("prefix") + len(digits)
        elif row.strip():
            return None
        parts.append((row[:end], row[end:]))
    if not numbers or not all(0 < second - first <= _MAX_STEP for first, second in pairwise(numbers)):
        return None
    return parts if len(numbers) > 1 or _SINGLE_LINE_CODE.match("".join(code for _, code in parts)) else None


def _remove_padding(parts: list[tuple[str, str]]) -> list[list[str]]:
    """Return the code assuming a fixed distance from each number, then assuming a fixed column."""
    if all(_SEPARATOR.match(code) for _, code in parts if code.strip()):
        parts = [(gutter, _SEPARATOR.sub("", code, count=1)) for gutter, code in parts]
    gutter_width = max(len(gutter) for gutter, _ in parts)
    candidates = []
    for is_aligned in (False, True):
        rows = [code.removeprefix(" " * (gutter_width - len(gutter)) * is_aligned) for gutter, code in parts]
        padding = min((len(row) - len(row.lstrip(" ")) for row in rows if row.strip()), default=0)
        if padding > _MAX_PADDING:  # The rest is indentation, which multi-line strings must keep.
            padding %= _MAX_PADDING
        candidates.append([row[padding:] for row in rows])
    return candidates

"""Select the lines of a file that a text model reads, by eWASH's priorities, with `...` at each omission."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

from ...text.blocks import Outline
from ...text.lexing import LINE_END, LogicalLine, get_indentation, mask_literals

MAX_LINE_LENGTH = 160

type LineCost = Callable[[str], int]
type _Tier = tuple[Iterable[int], float]
"""Rows in order of priority, and the largest fraction of the budget that they may use."""

_MAX_SIGNATURE_LINES = 10
_DEFINITION = re.compile(r"\s*(?:async def|def|class) ")
_IMPORT = re.compile(r"import |from \S+ import ")
_ASSIGNMENT = re.compile(r"\w[\w, ]*(?::|=(?!=))\s*\S")
_ATTRIBUTE = re.compile(r"self\.\w+\s*(?::|=(?!=))")
_DOCSTRING = re.compile(r"\s+r?[\"']")
_CALL = re.compile(r"[\w.]+\(")


def truncate_line(line: str) -> str:
    return line if len(line) <= MAX_LINE_LENGTH else line[:MAX_LINE_LENGTH] + "..."


def select_context(above: str, code: str, below: str, budget: int, get_cost: LineCost) -> str:
    """Return an excerpt of `above` and `below`, with all of the unindented `code` between them."""
    file = _File(above, code, below)
    all_rows = range(len(file.lines))
    nearest_local, nearest = file.sort_by_distance(file.local_rows), file.sort_by_distance(all_rows)
    tiers: list[_Tier] = [
        (file.iter_signatures(), 0.3),
        (nearest_local, 0.65),
        (file.filter_rows(_IMPORT, all_rows), 0.1),
        (file.filter_rows(_ASSIGNMENT, nearest), 0.15),
        (file.iter_attributes(), 0.15),
        (file.filter_rows(_DEFINITION, file.sort_by_distance(file.class_rows)), 0.1),
        (file.filter_rows(_DOCSTRING, file.class_rows[:1]), 0.1),
        (file.filter_rows(_CALL, nearest), 0.1),
        (nearest_local, 1),
        (nearest, 1),
    ]
    code_cost = sum(map(get_cost, file.lines[file.cursor_row].split("\n")))
    return file.render(tiers, max(budget - code_cost, budget // 2), get_cost)


class _File:
    """The lines of a file. The code at the cursor counts as one line, and is never truncated."""

    def __init__(self, above: str, code: str = "", below: str = "") -> None:
        upper, lower = LINE_END.split(above.removeprefix("\ufeff")), LINE_END.split(below)
        self.cursor_row, indent = len(upper) - 1, get_indentation(upper[-1])
        code = code.rstrip("\n").replace("\n", "\n" + indent)
        lines = [*upper[:-1], upper[-1] + code + lower[0], *lower[1:]]
        self.lines = [*map(truncate_line, lines)]
        self.lines[self.cursor_row] = truncate_line(upper[-1]) + code + truncate_line(lower[0])
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._outline = Outline(mask_literals("\n".join(lines)))
        self._headers = self._outline.find_enclosing_headers(self._starts[self.cursor_row], indent)
        self.local_rows = self._find_body("def", "class") or range(len(lines))
        self.class_rows = self._find_body("class")

    def _get_rows(self, line: LogicalLine) -> range:
        return range(bisect_right(self._starts, line.start) - 1, bisect_right(self._starts, line.end))

    def _find_body(self, *keywords: str) -> range:
        """Return the rows of the innermost block around the cursor that has one of `keywords`."""
        if not (header := next((header for header in self._headers if header.keyword in keywords), None)):
            return range(0)
        end = bisect_left(self._starts, self._outline.find_block_end(header))
        return range(self._get_rows(header).stop, end)

    def filter_rows(self, pattern: re.Pattern[str], rows: Iterable[int]) -> Iterator[int]:
        return (row for row in rows if pattern.match(self.lines[row]))

    def sort_by_distance(self, rows: range) -> list[int]:
        """Sort the non-blank `rows` by distance from the cursor. Distances below it count double."""
        non_blank = (row for row in rows if self.lines[row].strip())
        return sorted(non_blank, key=lambda row: max(self.cursor_row - row, 2 * (row - self.cursor_row)))

    def iter_signatures(self) -> Iterator[int]:
        """Yield the rows of the headers around the cursor, innermost first."""
        for header in self._headers:
            yield from self._get_rows(header)[:_MAX_SIGNATURE_LINES]

    def iter_attributes(self) -> Iterator[int]:
        """Yield the rows of the enclosing class's fields, and of `__init__` and the attributes it assigns."""
        method = ""
        for row in self.class_rows:
            code = self.lines[row].lstrip()
            if _DEFINITION.match(code):
                method = code
            is_in_init = method.startswith("def __init__") and (code == method or _ATTRIBUTE.match(code))
            if is_in_init or (not method and _ASSIGNMENT.match(code)):
                yield row

    def render(self, tiers: list[_Tier], budget: int, get_cost: LineCost) -> str:
        selected, remaining = {self.cursor_row}, float(budget)
        for rows, fraction in tiers:
            allowance = min(remaining, fraction * budget)
            for row in rows:
                if row not in selected:
                    if (cost := get_cost(self.lines[row])) > allowance:
                        break
                    selected.add(row)
                    allowance, remaining = allowance - cost, remaining - cost
        output, start = [], 0
        for row in [*sorted(selected), len(self.lines)]:
            if omitted := next((line for line in self.lines[start:row] if line.strip()), None):
                output.append(get_indentation(omitted) + "...")
            output += self.lines[row : row + 1]
            start = row + 1
        return "\n".join(output)

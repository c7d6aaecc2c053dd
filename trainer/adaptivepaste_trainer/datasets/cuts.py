"""Cut runs of statements out of a file, by the protocol of the AdaptivePaste paper."""

import textwrap
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random

from adaptivepaste_engine.analysis.chains import RECEIVERS
from adaptivepaste_engine.analysis.context import Context, File, Hole
from adaptivepaste_engine.analysis.scopes import Analysis, Occurrence, Role, Scope, analyze_scopes
from adaptivepaste_engine.analysis.syntax import Link
from adaptivepaste_engine.paste import Paste, TextEdit, apply_edits
from adaptivepaste_engine.prediction.paper.seq2seq import MASK_COUNT
from adaptivepaste_engine.text.words import format_mask

_PAPER_MAX_LINES = 6
_DEFINITION_TYPES = {"function_definition", "class_definition", "decorated_definition"}
_DECLARING_ROLES = (Role.DEFINE, Role.IMPORT, Role.DECLARE)


@dataclass(frozen=True)
class Cut:
    context: Context
    start: int
    """The start of the first line, including its indentation."""
    end: int
    suffix_start: int
    """Where the visible file continues. A top-down cut also hides the rest of its scope."""
    occurrences: list[Occurrence]
    """In evaluation order."""

    @cached_property
    def variables(self) -> dict[str, list[Occurrence]]:
        """Imports, functions, classes, builtins, `self` and `cls` are not variables."""
        by_name = defaultdict(list)
        for occurrence in self.occurrences:
            by_name[occurrence.name].append(occurrence)
        return {name: uses for name, uses in by_name.items() if self._is_variable(name, uses)}

    def choose_masks(self, rng: Random) -> dict[str, str]:
        """Map each variable, in source order, to a mask with a random number."""
        names = sorted(self.variables, key=lambda n: min(o.start for o in self.variables[n]))[:MASK_COUNT]
        return dict(zip(names, map(format_mask, rng.sample(range(MASK_COUNT), len(names))), strict=True))

    def split_file(self, renames: Mapping[str, str]) -> tuple[str, str, str]:
        """Return the text above the cut, its unindented code with `renames` applied, and the text below."""
        text, start = self.context.file.analysis.text, self.start
        renamed = (o for o in self.occurrences if o.name in renames)
        edits = [TextEdit(o.start - start, o.end - start, renames[o.name]) for o in renamed]
        code = textwrap.dedent(apply_edits(text[start : self.end] + "\n", edits))
        return text[: self.context.hole.link.node.start_byte], code, text[self.suffix_start :]

    def make_paste(self, renames: Mapping[str, str]) -> Paste:
        """Return the paste that puts the code back, with `renames` applied."""
        above, code, below = self.split_file(renames)
        return Paste(above + below, code, above.count("\n") + 1, len(above) - above.rfind("\n"))

    def is_bound(self, variable: str, name: str) -> bool:
        """Return whether `variable`, if it were called `name`, would be one of the surrounding code."""
        owners = (occurrence.owner for occurrence in self.variables[variable])
        is_inner = all(owner and owner.kind in ("comprehension", "lambda") for owner in owners)
        return not is_inner and self.context.find_symbol(name) is not None

    def _is_variable(self, name: str, occurrences: list[Occurrence]) -> bool:
        if name in (*RECEIVERS, "_") or name.startswith("__"):
            return False
        symbol = self.context.find_symbol(name)
        if symbol and symbol.binding:
            return symbol.is_variable
        return any(o.role >= Role.ANNOTATE for o in occurrences)


def iter_cuts(
    text: str,
    rng: Random,
    density: float | None,
    is_top_down: bool = False,
    max_lines: int = _PAPER_MAX_LINES,
) -> Iterator[Cut]:
    """Yield cuts from the module body and from each function of `text`.

    A scope with n possible cuts gives about `density` * sqrt(n), or at most one if `density` is None.
    """
    file = File(analysis := analyze_scopes(text))
    by_start = sorted(analysis.occurrences, key=lambda o: o.start)
    starts = [o.start for o in by_start]

    def get_occurrences(start: int, end: int) -> list[Occurrence]:
        return sorted(by_start[bisect_left(starts, start) : bisect_left(starts, end)], key=lambda o: o.order)

    for scope, body in _iter_bodies(analysis):
        runs = [*_iter_runs(body, text, max_lines)]
        count = 1 if density is None else int(density * len(runs) ** 0.5 + rng.random())
        for link, end in rng.sample(runs, min(count, len(runs))):
            start = link.node.start_byte - link.node.start_point.column
            occurrences = get_occurrences(start, end)
            if occurrences and not any(o.role in _DECLARING_ROLES for o in occurrences):
                suffix_start = max(scope.node.end_byte, end) if is_top_down else end
                hidden = get_occurrences(start, suffix_start)
                row = link.node.start_point.row
                rows = range(row, row + text.count("\n", start, suffix_start - 1) + 1)
                hole = Hole(scope, link, hidden[0].order, hidden[-1].order, rows, range(start, suffix_start))
                yield Cut(Context(file, hole), start, end, suffix_start, occurrences)


def iter_training_cuts(text: str, rng: Random, density: float) -> Iterator[Cut]:
    """In a quarter of the files cuts are top-down, and in a few they are longer than the paper's."""
    max_lines = _PAPER_MAX_LINES * (3 if rng.random() < 0.05 else 1)
    return iter_cuts(text, rng, density, rng.random() < 0.25, max_lines)


def _iter_bodies(analysis: Analysis) -> Iterator[tuple[Scope, Link]]:
    yield analysis.module, Link(analysis.module.node, None)
    for scope in dict.fromkeys(o.scope for o in analysis.occurrences if o.scope.kind == "function"):
        yield scope, Link(scope.node.children[-1], Link(scope.node, None))


def _iter_runs(link: Link, text: str, max_lines: int) -> Iterator[tuple[Link, int]]:
    """Yield the first statement and the end offset of each run of whole statements below `link`."""
    children = [child for child in link.node.named_children if child.type != "comment"]
    for index, first in enumerate(children):
        if first.type in _DEFINITION_TYPES:
            continue
        if first.type == "block" or first.type.endswith(("_statement", "_clause")):
            yield from _iter_runs(Link(first, link), text, max_lines)
        row, column = first.start_point
        if link.type not in ("block", "module") or text[first.start_byte - column : first.start_byte].strip():
            continue
        for last in children[index : index + max_lines]:
            is_docstring = last.type == "expression_statement" and last.children[0].type == "string"
            is_too_long = last.end_point.row - row >= max_lines
            if last.type in (*_DEFINITION_TYPES, "case_clause") or is_docstring or is_too_long:
                break
            line_end = text.find("\n", last.end_byte)
            yield Link(first, link), line_end if line_end >= 0 else len(text)

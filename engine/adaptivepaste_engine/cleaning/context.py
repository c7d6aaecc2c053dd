"""The interface of a cleaning rule, and the record of what the rules changed."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import accumulate
from typing import Literal

from ..paste import TextEdit, apply_edits
from ..placement.site import Site
from ..text.layout import dedent
from ..text.lexing import detach_leading_clauses
from ..text.validity import is_valid

PLACEHOLDER = re.compile("([ \t]*+)(# \ufdd0\\d+)\n")
"""The comment that marks a dropped statement's position. U+FDD0 is a noncharacter."""


@dataclass(frozen=True)
class Cleanup:
    kind: Literal["cleanup", "conversion", "drop"]
    reason: str
    reverts: tuple[TextEdit, ...] = ()
    """The edits to the cleaned code that undo this clean-up. If there are none, it cannot be undone."""
    old: str = ""
    new: str = ""


type Change = tuple[Cleanup | None, Sequence[TextEdit]]
"""Edits, and the clean-up that reports them."""


@dataclass
class Context:
    site: Site | None
    repair_block: Callable[[str, Context], str]
    """Applies the rules to part of the text. Raises NotPythonError if the result is invalid."""
    cleanups: list[Cleanup] = field(default_factory=list)
    drops: dict[str, Cleanup] = field(default_factory=dict)
    """The dropped statements, by placeholder."""

    @property
    def file_code(self) -> str:
        """The masked text of the user's file."""
        return self.site.masked if self.site else ""

    def drop_code(self, code: str, reason: str) -> str:
        """Record that `code` is left out, and return the comment line that must take its position."""
        placeholder = f"# \ufdd0{len(self.drops)}"
        self.drops[placeholder] = Cleanup(
            "drop", reason, old=dedent(PLACEHOLDER.sub("", code + "\n")).strip()
        )
        return placeholder

    def apply_changes(self, code: str, changes: Sequence[Change]) -> str:
        """Apply disjoint `changes` to valid code, record their reverts, and shift the earlier reverts."""
        edits = sorted(edit for _, group in changes for edit in group)
        result = apply_edits(code, edits)
        starts = [edit.start for edit in edits]
        shifts = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in edits)]

        def shift_offset(offset: int) -> int:
            index = bisect_left(starts, offset)
            return max(offset, edits[index - 1].end if index else 0) + shifts[index]

        def shift_reverts(cleanup: Cleanup) -> Cleanup:
            pairs = [
                (old, TextEdit(shift_offset(old.start), shift_offset(old.end), old.text))
                for old in cleanup.reverts
            ]
            intact = (new for old, new in pairs if code[old.start : old.end] == result[new.start : new.end])
            return replace(cleanup, reverts=tuple(intact))

        self.cleanups[:] = map(shift_reverts, self.cleanups)
        for cleanup, group in changes:
            reverts = (
                TextEdit(shift_offset(e.start), shift_offset(e.start) + len(e.text), code[e.start : e.end])
                for e in group
            )
            if cleanup:
                self.cleanups.append(replace(cleanup, reverts=tuple(reverts)))
        return result


class Trigger(Enum):
    INVALID = auto()  # The rule never receives valid code.
    ALWAYS = auto()  # What the rule removes can be valid by accident, like `In [1]: x` and `a &lt; b`.
    VALID = auto()  # The rule runs once on the final code, and reports through `Context.apply_changes`.


type RuleFunction = Callable[[str, Context], str]


@dataclass(frozen=True)
class Rule:
    apply: RuleFunction
    reason: str
    """The description to report when `apply` changes the text."""
    trigger: Trigger


def define_rule(reason: str = "", trigger: Trigger = Trigger.INVALID) -> Callable[[RuleFunction], Rule]:
    return lambda function: Rule(function, reason, trigger)


def is_valid_snippet(text: str) -> bool:
    """Return whether `text` is valid, allowing a common indentation and a leading clause."""
    return is_valid(detach_leading_clauses(dedent(text)))

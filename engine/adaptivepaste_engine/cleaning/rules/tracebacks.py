"""Tracebacks below a script."""

import re

from ...text.lexing import get_indentation, split_masked_lines
from ..context import Context, define_rule
from ..output import contains_statement

_TRACEBACK_START = re.compile(r'[ \t]*+(?:(?:\w+ +)?Traceback \(most recent call last\)|File "+, line \d+)')
_EXCEPTION = re.compile(r"[ \t]*+[\w.]++(?::|$)")


@define_rule("Removed a traceback.")
def remove_tracebacks(text: str, context: Context) -> str:
    """Remove each traceback up to its exception, or up to the next statement if it is truncated."""
    rows, margin = [], None
    for row, masked in split_masked_lines(text):
        width = len(get_indentation(row))
        if margin is None and _TRACEBACK_START.match(masked):
            margin = width if "Traceback" in masked else max(0, width - 2)
        elif margin is None or (width <= margin and contains_statement(row + " 0" * row.endswith(":"))):
            rows.append(row)
            margin = None
        elif width <= margin and _EXCEPTION.match(row):
            margin = None
    return "\n".join(rows)

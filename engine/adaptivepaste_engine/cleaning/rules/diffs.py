"""Unified diffs, with or without headers."""

import re
from itertools import groupby

from ...text.lexing import mask_literals, split_logical_lines
from ...text.validity import is_valid
from ..context import Context, Trigger, define_rule, is_valid_snippet
from ..output import contains_statement

_HEADER = re.compile(
    r"diff -|index [0-9a-f]+\.\.|(?:---|\+\+\+) \S+(?:\t.*)?$|@@ .*@@|\\ No newline|\w+ file mode "
)
_HUNK = re.compile(r"(?: .*\n|\n)*+(?=[-+])(?:[-+ ].*\n|\n)*+")
_INDENTED_DIFF = re.compile(r"(?:[ \t]++[-+].*\n|[ \t]*+\n)++")
_SIGNS = ("+", "-")


@define_rule("Removed diff markers.", Trigger.ALWAYS)
def apply_diff(text: str, context: Context) -> str:
    """Return the code after the change, or the removed lines if the diff has no others."""
    if not re.search(r"^[ \t]*+[-+]", text, re.MULTILINE):
        return text
    if context.site and context.site.is_in_brackets and is_valid(f"(0\n{text})"):
        return text
    diff = re.sub(r"(?m)^[ \t]++(?=[-+])", "", text) if _INDENTED_DIFF.fullmatch(text) else text
    statements = split_logical_lines(mask_literals(diff))
    signs = [line.code[0] for line in statements if not line.indent and line.code[0] in _SIGNS]
    # In valid code the signs are operators, unless they start every statement and are not one negation.
    if (len(signs) < len(statements) or signs in ([], ["-"])) and is_valid_snippet(text):
        return text
    if not signs and not re.search(r"^@@ .*@@", diff, re.MULTILINE) and not _HUNK.fullmatch(diff):
        return text
    rows = [row for row in diff.split("\n") if not _HEADER.match(row)]
    unchanged = [row for row in rows if row.strip() and not row.startswith(_SIGNS)]
    if unchanged and not re.search(r"^(?:\+|@@ )", diff, re.MULTILINE):
        # Printed output such as `-1.0` also starts with a minus sign.
        removed = (row[1:] + " 0" * row.endswith(":") for row in rows if row.startswith("-"))
        if signs and not any(map(contains_statement, removed)):
            return text
    removed_sign = "-" if unchanged or any(row.startswith("+") for row in rows) else "+"
    kept_sign = "+" if removed_sign == "-" else "-"
    marked = [row[1:] for row in rows if row.startswith(kept_sign) and row[1:].strip()]
    width = 2 if marked and _has_odd_margin(marked) else 1
    # Web pages often omit the space that marks an unchanged line.
    has_column = all(row[0] == " " for row in unchanged[1:]) and (
        not unchanged or _has_odd_margin(unchanged[-1:])
    )
    margins = (width, 0) if has_column or all(row[:2] == "  " for row in unchanged) else (0, width)
    candidates = [_strip_markers(rows, removed_sign, width, margin, context) for margin in margins]
    return next(filter(is_valid_snippet, candidates), candidates[0] if signs else text)


def _strip_markers(rows: list[str], removed_sign: str, width: int, margin: int, context: Context) -> str:
    result: list[str] = []
    for is_removed, group in groupby(rows, lambda row: row.startswith(removed_sign)):
        stripped = [
            row[width:] if row.startswith(_SIGNS) else row.removeprefix(" " * margin) for row in group
        ]
        if not is_removed:
            result += stripped
        elif (code := "\n".join(stripped)).strip() and not (result and result[-1].endswith("\\")):
            indent = code[: len(code) - len(code.lstrip())].rpartition("\n")[2]
            result.append(indent + context.drop_code(code, "Removed code that the diff deletes."))
    return "\n".join(result)


def _has_odd_margin(rows: list[str]) -> bool:
    return min(len(row) - len(row.lstrip(" ")) for row in rows) % 2 == 1

"""The indentation levels that are valid between two lines, and the choice among them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..text.blocks import Outline
from ..text.lexing import LogicalLine, contains_name, measure_indentation

_EXITS_BLOCK = re.compile(r"(?:return|raise|break|continue|pass)\b")
_BOUND_NAMES = re.compile(r"\bfor ([\w, ()]{1,200}?) in\b|\bas (\w+)")
_BLANK_LINE = re.compile(r"\n[ \t\r\f]*+\n")
_LOOP = re.compile(r"^[ \t]*+(?:async +)?(?:for|while)\b", re.MULTILINE)
_LOOP_JUMP = re.compile(r"(?:^|:)[ \t]*+(?:break|continue)\b", re.MULTILINE)
_KEYWORDS_BEFORE_CLAUSE = {
    "elif": ("if", "elif"),
    "else": ("if", "elif", "for", "while", "except"),
    "except": ("try", "except"),
    "finally": ("try", "except", "else"),
}


class Depth(NamedTuple):
    level: int
    """The number of enclosing blocks."""
    indent: str
    header: str
    """The first line of the innermost enclosing block's header. It is empty at module level."""


def find_indent_unit(outline: Outline, offset: int) -> str | None:
    """Return the indentation that the nearest block adds to its header's, searching upwards first."""
    for lines in (outline.iter_lines_before(offset), outline.iter_lines_after(offset)):
        for header in (line for line in lines if line.opens_block):
            body = next(outline.iter_lines_after(header.end), header)
            if body.indent != header.indent and body.indent.startswith(header.indent):
                return body.indent.removeprefix(header.indent)
    return None


def find_valid_indents(outline: Outline, offset: int, preferred: str, unit: str) -> list[str]:
    """Return the valid indentations of a statement inserted at `offset`, outermost first.

    `preferred` is used where the surrounding code does not determine the indentation.
    """
    following = next(outline.iter_lines_after(offset), None)
    open_lines = outline.find_open_lines(offset)
    if not open_lines:
        return [following.indent if following else ""]
    previous = open_lines[0]
    is_deeper = measure_indentation(preferred) > previous.indent_width
    lacks_colon = bool(previous.keyword) and ":" not in previous.code
    if previous.opens_block or (lacks_colon and is_deeper):
        if following and following.indent_width > previous.indent_width:
            return [following.indent]
        return [preferred if is_deeper and preferred.startswith(previous.indent) else previous.indent + unit]
    min_width = following.indent_width + following.is_clause if following else 0
    # The body of a `match` statement contains only `case` clauses.
    lines = [line for line in open_lines if line.indent_width >= min_width and line.keyword != "case"]
    return [line.indent for line in reversed(lines)] or [preferred]


def select_nearest_indent(indents: Sequence[str], preferred: str) -> str:
    """Return the element of `indents` whose width is nearest to `preferred`. Ties go to the last one."""
    width = measure_indentation(preferred)
    return min(reversed(indents), key=lambda indent: abs(measure_indentation(indent) - width))


def predict_editor_indent(outline: Outline, offset: int) -> str:
    """Return the indentation that an editor gives a new line at `offset`: none after a blank line."""
    lines = outline.find_open_lines(offset)
    if not lines or _BLANK_LINE.search(outline.masked, lines[0].end, offset):
        return ""
    return lines[1].indent if len(lines) > 1 and _EXITS_BLOCK.match(lines[0].code) else lines[0].indent


def infer_indent(outline: Outline, offset: int, snippet: str) -> str:
    """Return the indentation for `snippet` on a blank line, when the cursor's column is unknown.

    Every open block is closed, up to the enclosing function or the first block that `snippet` depends on.
    """
    indent = predict_editor_indent(outline, offset)
    previous = next(outline.iter_lines_before(offset), None)
    for header in outline.find_enclosing_headers(offset, indent):
        is_field_list = header.keyword == "class" and previous and previous.indent == indent
        if header.keyword == "def" or is_field_list or _depends_on_header(snippet, header):
            break
        indent = header.indent
    return indent


def find_clause_indent(outline: Outline, offset: int, preferred: str, keyword: str) -> str | None:
    """Return the indentation of the statement that a clause at `offset` continues, if there is one."""
    following = next(outline.iter_lines_after(offset), None)
    min_width = following.indent_width if following else 0
    indents = [
        line.indent
        for line in outline.find_open_lines(offset)
        if line.keyword in _KEYWORDS_BEFORE_CLAUSE[keyword] and line.indent_width >= min_width
    ]
    return select_nearest_indent(indents, preferred) if indents else None


def _depends_on_header(snippet: str, header: LogicalLine) -> bool:
    """Return whether `snippet` jumps out of the loop or reads a variable that `header` binds."""
    if header.keyword in ("for", "while") and _LOOP_JUMP.search(snippet) and not _LOOP.search(snippet):
        return True
    names = _find_bound_names(header.code) - _find_bound_names(snippet)
    return any(contains_name(snippet, name) for name in names)


def _find_bound_names(code: str) -> set[str]:
    return {name for groups in _BOUND_NAMES.findall(code) for name in re.findall(r"\w+", " ".join(groups))}

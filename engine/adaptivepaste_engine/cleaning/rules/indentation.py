"""Indentation that was damaged by selecting and copying. Ambiguous nesting is left unchanged."""

import re
from itertools import pairwise

from ...paste import TextEdit, apply_edits
from ...text.layout import DEFAULT_UNIT
from ...text.lexing import (
    get_indentation,
    mask_literals,
    measure_indentation,
    split_logical_lines,
    split_masked_lines,
)
from ..context import Context, define_rule, is_valid_snippet

_TAB_SIZES = (4, 8, 2)


@define_rule("Removed whitespace after a backslash.")
def trim_continuations(text: str, context: Context) -> str:
    matches = re.finditer(r"(?<=\\)[ \t]++(?=\n)", mask_literals(text))
    return apply_edits(text, [TextEdit(*match.span(), "") for match in matches])


@define_rule("Continued a chain of method calls.")
def join_method_chains(text: str, context: Context) -> str:
    """Add a backslash before each line that starts with `.name`, as in a chain without its brackets."""
    lines = split_logical_lines(mask_literals(text))
    edits = [
        TextEdit(line.code_end, line.end, " \\")
        for line, following in pairwise(lines)
        if re.match(r"\.[A-Za-z_]\w*\(", following.code) and following.start == line.end + 1
        if not text[line.code_end : line.end].strip()
    ]
    return apply_edits(text, edits)


@define_rule("Replaced tabs with spaces.")
def expand_tabs(text: str, context: Context) -> str:
    """Expand mixed indentation with the first tab size that makes the blocks consistent."""
    indents = "".join(line.indent for line in split_logical_lines(mask_literals(text)))
    if "\t" not in indents or " " not in indents:
        return text
    for tab_size in _TAB_SIZES:
        rows = (
            get_indentation(row).expandtabs(tab_size) + row.lstrip(" \t")
            for row, _ in split_masked_lines(text)
        )
        if _is_consistent(align_first_line.apply(expanded := "\n".join(rows), context), context):
            return expanded
    return text


@define_rule("Restored the first line's indentation.")
def align_first_line(text: str, context: Context) -> str:
    """Indent the first line of a selection that starts after that line's indentation."""
    lines = split_logical_lines(mask_literals(text))
    if len(lines) < 2:
        return text
    indent = min((line.indent for line in lines[1:]), key=measure_indentation)
    aligned = text[: lines[0].start] + indent + text[lines[0].start :].lstrip(" \t")
    is_better = aligned != text and _is_consistent(aligned, context) and not _is_consistent(text, context)
    return aligned if is_better else text


@define_rule("Added `pass` to an empty block.")
def fill_empty_blocks(text: str, context: Context) -> str:
    """Complete a block that contains only comments, or whose body was not selected."""
    lines = split_logical_lines(mask_literals(text))
    edits = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if not line.opens_block or (following and following.indent_width > line.indent_width):
            continue
        end, indent = line.end, line.indent + ("\t" if "\t" in line.indent else DEFAULT_UNIT)
        for row in text[end + 1 : following.start if following else None].split("\n"):
            if measure_indentation(get_indentation(row)) <= line.indent_width or not row.strip():
                break
            end, indent = end + len(row) + 1, get_indentation(row)
        # If code follows the header directly, the body has more likely lost its indentation.
        if end > line.end or following is None:
            edits.append(TextEdit(end, end, f"\n{indent}pass"))
    return apply_edits(text, edits)


def _is_consistent(text: str, context: Context) -> bool:
    return is_valid_snippet(fill_empty_blocks.apply(text, context))

"""Run the cleaning rules in order until the text is valid Python."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from textwrap import indent

from .. import limits
from ..errors import NotPythonError
from ..paste import TextEdit, apply_edits
from ..placement.depths import find_valid_indents, select_nearest_indent
from ..placement.site import Site
from ..text.blocks import Outline
from ..text.layout import DEFAULT_UNIT, dedent, reindent
from ..text.lexing import LINE_END, detach_leading_clauses, mask_literals, starts_with_clause
from ..text.validity import describe_syntax_error, find_syntax_error
from .context import PLACEHOLDER, Change, Cleanup, Context, Rule, Trigger, is_valid_snippet
from .detection import validate_python
from .rules import BLOCK_RULES, RULES

_MAX_ROUNDS = 3


@dataclass(frozen=True)
class Cleaned:
    code: str
    """Unindented Python with LF after every line. It is valid, except that it may start with a clause."""
    cleanups: tuple[Cleanup, ...]


def clean_snippet(text: str, site: Site | None = None) -> Cleaned:
    """Extract the Python in `text`. `site` resolves ambiguity: a bare list is code only when inline."""
    limits.SNIPPET.check_text(text)
    text = LINE_END.sub("\n", text).removeprefix("\ufeff")
    limits.SNIPPET.check_nesting(mask_literals(text))
    context = Context(site, _repair_text)
    code = _repair_text(text, context, RULES)
    validate_python(code, site)
    if starts_with_clause(code) and not site:
        raise NotPythonError("The copied text starts with a clause that continues no statement.")
    code = _apply_conversions(_remove_placeholders(code, context), context)
    return Cleaned(code, tuple(context.cleanups))


def _repair_text(text: str, context: Context, rules: Sequence[Rule] = BLOCK_RULES) -> str:
    text = _trim_blank_lines(text)
    is_valid = is_valid_snippet(text)
    for _ in range(_MAX_ROUNDS):
        previous_text = text
        for rule in rules:
            index = len(context.cleanups)
            is_triggered = rule.trigger is Trigger.ALWAYS or (
                rule.trigger is Trigger.INVALID and not is_valid
            )
            if is_triggered and (changed := _trim_blank_lines(rule.apply(text, context))) != text:
                text, is_valid = changed, is_valid_snippet(changed)
                if (cleanup := Cleanup("cleanup", rule.reason)) not in context.cleanups:
                    context.cleanups.insert(index, cleanup)
        if text is previous_text:
            break
    code = dedent(text)
    if not is_valid and (error := find_syntax_error(detach_leading_clauses(code))):
        raise NotPythonError(f"The copied text is not Python: {describe_syntax_error(error)}.")
    return code


def _apply_conversions(code: str, context: Context) -> str:
    for rule in RULES:
        if rule.trigger is Trigger.VALID:
            code = rule.apply(code, context)
    return code


def _remove_placeholders(code: str, context: Context) -> str:
    """Delete each placeholder, and record a revert that inserts the dropped statement there."""
    matches = [match for match in PLACEHOLDER.finditer(code) if match[2] in context.drops]
    if not matches:
        return code
    outline = Outline(mask_literals(code))
    edits = [TextEdit(*match.span(), _format_drop(match, outline, context)) for match in matches]
    changes: list[Change] = []
    growth = 0
    for match, edit in zip(matches, edits, strict=True):
        start = edit.start + growth
        changes.append((context.drops[match[2]], [TextEdit(start, start + len(edit.text), "")]))
        growth += len(edit.text) - len(match[0])
    code = context.apply_changes(apply_edits(code, edits), changes)
    start = code.find(trimmed := _trim_blank_lines(code).removesuffix("\n"))
    padding = [TextEdit(0, start, ""), TextEdit(start + len(trimmed) + 1, len(code), "")]
    return context.apply_changes(code, [(None, padding)])


def _format_drop(placeholder: re.Match[str], outline: Outline, context: Context) -> str:
    """Return the lines that restore a dropped statement: code if it is valid there, or else comments."""
    text, offset = context.drops[placeholder[2]].old, placeholder.start()
    if not outline.get_line(offset):
        with suppress(NotPythonError):
            nested = Context(context.site, _repair_text)
            code = _apply_conversions(PLACEHOLDER.sub("", _repair_text(text, nested)), nested)
            if code.strip() and not starts_with_clause(code):
                indents = find_valid_indents(outline, offset, placeholder[1], DEFAULT_UNIT)
                new_indent = select_nearest_indent(indents, placeholder[1])
                return reindent(code, new_indent, "\t" if "\t" in new_indent else DEFAULT_UNIT)
    return indent(text, placeholder[1] + "# ") + "\n"


def _trim_blank_lines(text: str) -> str:
    """Remove leading and trailing blank lines, and end the text with one LF."""
    content_start = len(text) - len(text.lstrip(" \t\n"))
    return text[text.rfind("\n", 0, content_start) + 1 :].rstrip(" \t\n") + "\n"

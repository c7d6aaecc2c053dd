"""Markdown's fenced code blocks and inline code."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...errors import NotPythonError
from ...text.lexing import count_open_brackets, mask_literals
from ..context import Context, define_rule, is_valid_snippet
from ..detection import validate_python
from ..output import OUTPUT_DROP_REASON, OUTPUT_HEADING, contains_statement, drop_statements

_FENCE = re.compile(
    r"(?P<margin>[ \t\xa0>]*+)(?P<fence>`{3,}+|~{3,}+)(?P<info>[ \t{.]*+(?P<label>[\w+#-]*+)[^`]*+)"
)
_FENCE_AFTER_TEXT = re.compile(r"(?P<text>(?![ \t\xa0>]*+`)[^`]++)```[^`]*+")
_PYTHON_LABEL = re.compile(
    r"(?:lang-)?i?py(?:thon|con)?[23]?(?:-repl|-console)?|doctest|code-cell", re.IGNORECASE
)
_TERMINAL_LABELS = ("text", "plaintext", "console", "shell", "bash")
_INTRODUCES_OUTPUT = re.compile(
    rf"(?:(?:^|[.!] ){OUTPUT_HEADING}|^\W*(?:output|result)|\b(?:outputs|prints|returns|gives|yields)"
    r"|\b(?:following|this|gets?|produces?|see|'s|is)(?: the)? (?:output|result))\W*\Z",
    re.IGNORECASE | re.MULTILINE,
)
_INLINE_CODE = re.compile(r"\s*+(`++)(?:python\s|py\s)?([^`]++)\1\.?\s*")


class _Section(NamedTuple):
    text: str
    label: str | None
    """The fence's language, or None for the text between blocks."""


@define_rule("Extracted the code from its Markdown fence.")
def extract_fenced_code(text: str, context: Context) -> str:
    """Join the blocks that contain Python. The first or last fence may be missing."""
    if ("```" not in text and "~~~" not in text) or not (sections := _split_sections(text)):
        return text
    has_python_label = any(_PYTHON_LABEL.fullmatch(section.label or "") for section in sections)
    parts: list[str] = []
    error: NotPythonError | None = NotPythonError("The copied text has no block of Python.")
    introduction = ""
    for body, label in sections:
        is_python = bool(_PYTHON_LABEL.fullmatch(label or ""))
        is_output = label == "" and _INTRODUCES_OUTPUT.search(introduction)
        is_transcript = label in _TERMINAL_LABELS and ">>> " in body
        introduction = body.rstrip()[-60:] if label is None else ""
        if is_output or label is None or (label in _TERMINAL_LABELS[:2] and not is_transcript):
            reason = "Removed code outside the code blocks." if label is None else OUTPUT_DROP_REASON
            parts += (placeholder + "\n" for placeholder in drop_statements(body, context, reason))
        elif body.strip() and (is_python or is_transcript or label in ("", "diff")):
            nested = replace(context, cleanups=[])
            try:
                code = context.repair_block(body, nested)
                if not is_python:  # The block may also be shell commands or output.
                    validate_python(code, context.site)
            except NotPythonError as block_error:
                if is_python:
                    raise
                error = error and block_error
                if re.search(r"\w\(|\w = ", body):
                    parts.append(context.drop_code(body, "Removed a block that is not valid Python.") + "\n")
                continue
            if is_python or not has_python_label or contains_statement(code):
                parts.append(code if error else "\n" + code)
                context.cleanups += [
                    cleanup for cleanup in nested.cleanups if cleanup not in context.cleanups
                ]
                error = None
    if error:
        raise error
    return "".join(parts)


@define_rule("Removed backticks.")
def remove_backticks(text: str, context: Context) -> str:
    match = _INLINE_CODE.fullmatch(text)
    return match[2] if match else text


def _split_sections(text: str) -> list[_Section]:
    """Return the blocks and the text between them, or nothing if every fence is inside a string."""
    rows = [*_iter_rows(text)]
    if not any(_FENCE.fullmatch(row) for row in mask_literals("\n".join(rows)).split("\n")):
        return []
    sections: list[_Section] = []
    opening: re.Match[str] | None = None
    body: list[str] = []
    for row in rows:
        fence = _FENCE.fullmatch(row)
        if fence and not opening:
            sections.append(_Section("\n".join(body), None))
            opening, body = fence, []
        elif fence and opening and _is_closing_fence(fence, opening):
            sections.append(_Section("\n".join(body), opening["label"]))
            opening, body = None, []
        else:
            margin = opening["margin"] if opening else ""
            body.append(row.removeprefix(margin if row.startswith(margin) else margin.rstrip()))
    if opening and len(sections) == 1 and not opening["label"]:  # The only fence may be a closing one.
        sections = [_Section(sections[0].text, "")]
    return [*sections, _Section("\n".join(body), opening["label"] if opening else None)]


def _iter_rows(text: str) -> Iterator[str]:
    """Yield the lines of `text`, moving a fence that shares its line with prose or code to its own line."""
    masked, start = mask_literals(text), 0
    for row in text.split("\n"):
        offset, start = start, start + len(row) + 1
        if match := _FENCE_AFTER_TEXT.fullmatch(row):
            is_last_row = start >= len(text)
            if masked[offset + match.end("text")] in ("`#" if is_last_row else "`"):
                yield match["text"]
                row = row[match.end("text") :]
        fence = _FENCE.fullmatch(row)
        if fence and (code := _get_code_after_fence(fence)):
            yield from (row.removesuffix(code), fence["margin"] + code)
        elif fence and match and re.match(r"[.,]| \w+ \w", fence["info"]):  # The sentence continues.
            yield from (fence["fence"], fence["info"])
        else:
            yield row


def _get_code_after_fence(fence: re.Match[str]) -> str:
    """Return the first line of code if it follows the fence directly, as in Slack."""
    code = fence["info"].lstrip()
    if _PYTHON_LABEL.fullmatch(fence["label"]):
        code = code.partition(" ")[2].lstrip()
        if re.match(r"[\w-]+=|\{|$", code):  # Attributes such as `title="a.py"`.
            return ""
    is_code = is_valid_snippet(code + " 0" * code.endswith(":")) or code.startswith((">>> ", "@"))
    return code if re.search(r"[ =(@]", code.strip()) and (is_code or count_open_brackets(code) > 0) else ""


def _is_closing_fence(fence: re.Match[str], opening: re.Match[str]) -> bool:
    is_in_docstring = len(fence["margin"]) >= len(opening["margin"]) + 4
    return fence["fence"].startswith(opening["fence"]) and not (fence["label"] or is_in_docstring)

"""Sentences and headings around code, and the output that they introduce."""

import re

from ...text.lexing import mask_literals, split_logical_lines, split_masked_lines
from ...text.validity import is_valid
from ..context import Context, define_rule
from ..detection import is_declaration
from ..output import OUTPUT_DROP_REASON, OUTPUT_HEADING, drop_statements, remove_output

_OUTPUT_HEADING = re.compile(rf"(?:{OUTPUT_HEADING}|\[out\]:) *+(?P<value>.*)", re.IGNORECASE)
_WORD = r"""[(`"'*_]*+\w[\w'\u2019./+-]*+(?:\(\))?[)`"'*_,:;.!?]*+"""
_SENTENCE = re.compile(
    rf"(?:(?:[-*\u2022]|\d+[.)]) +)?(?!\d)(?:{_WORD}(?: +{_WORD}){{2}}|{_WORD}(?: +{_WORD})?(?<=[.:!?*])\s*$)"
)
_STATEMENT_KEYWORD = re.compile(
    r"(?:if|elif|else|for|while|try|except|finally|with|def|class|async|match|case|import|from|return|"
    r"print|raise|assert|del|lambda|yield|await|global|nonlocal|exec)\b"
)
_RST_MARKUP = re.compile(
    r"\.\. (?:code|code-block|sourcecode|testcode|doctest)::.*|\s++:[\w-]+:.*|[-=_*]{3,}"
)


@define_rule("Removed the text around the code.")
def remove_prose(text: str, context: Context) -> str:
    """Remove unindented prose. An output section ends at the next sentence that ends with a colon."""
    continuation_starts = _find_continuation_starts(text)
    sections: list[tuple[re.Match[str] | None, list[str]]] = [(None, [])]
    start, is_in_paragraph = 0, False
    for row, masked in split_masked_lines(text):
        is_continuation = start in continuation_starts and not is_in_paragraph
        start += len(row) + 1
        heading = None if is_continuation else _OUTPUT_HEADING.fullmatch(row)
        if heading and not (is_declaration(row) or (row[0].islower() and is_valid(row))):
            sections.append((heading, []))
        elif is_in_paragraph := not is_continuation and _is_prose(row, masked, is_in_paragraph):
            if row.rstrip().endswith(":"):
                sections.append((None, []))
        else:
            sections[-1][1].append(row)
    parts: list[str] = []
    for heading, rows in sections:
        if heading:
            parts += drop_statements(heading["value"], context, OUTPUT_DROP_REASON)
            parts += remove_output("\n".join(rows).lstrip("\n"), context, bool(heading["value"]))
        else:
            parts += rows
    return "\n".join(parts)


def _find_continuation_starts(text: str) -> set[int]:
    lines = split_logical_lines(mask_literals(text))
    return {line.code_start + match.end() for line in lines for match in re.finditer("\n", line.code)}


def _is_prose(row: str, masked: str, is_in_paragraph: bool) -> bool:
    """Return False for what may be invalid Python or another language: removing it would hide an error."""
    if _RST_MARKUP.fullmatch(row):
        return True
    code = masked.rstrip("# ")
    if "\n" in row or code.endswith((";", "{")) or not _SENTENCE.match(row):
        return False
    if row[0].islower():
        continues_prose = (is_in_paragraph or code.endswith(":")) and not _STATEMENT_KEYWORD.match(row)
        if not (code.endswith((".", "!", "?")) or continues_prose) or "=" in code:
            return False
    elif _is_capitalized_code(row):
        return bool(re.fullmatch(r"\w+ (?:this|that|it|so):", row))
    return not is_valid(row)


def _is_capitalized_code(row: str) -> bool:
    """Return whether `row` is a statement whose keyword a word processor capitalized."""
    code = row[0].lower() + row[1:]
    return bool(_STATEMENT_KEYWORD.match(code)) and (
        code == "else:" or is_valid(code) or is_valid(code + " pass")
    )

"""Typographic quotation marks that are used as string delimiters."""

import re

from ...text.lexing import COMMENT, STRING, is_formatted, mask_literals, split_masked_lines
from ..context import Context, define_rule

_DOUBLE = "\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb\uff02"
_SINGLE = "\u2018\u2019\u201a\u201b\u2032\u00b4\uff07"
_TO_ASCII = str.maketrans(_DOUBLE + _SINGLE, '"' * len(_DOUBLE) + "'" * len(_SINGLE))
_CURLY_QUOTE = re.compile(f"[{_DOUBLE}{_SINGLE}]")
_CURLY_STRING_OR_LITERAL = re.compile(
    rf"""(?P<long>(?!\"\"\")[{_DOUBLE}"]{{3}}[\s\S]*?(?:[{_DOUBLE}"]{{3}}|\Z)
                | (?!\'\'\')[{_SINGLE}']{{3}}[\s\S]*?(?:[{_SINGLE}']{{3}}|\Z))
      | (?P<short>[{_DOUBLE}](?:\\.|[^\\\n{_DOUBLE}])*+[{_DOUBLE}]
                # An apostrophe has a letter on both sides.
                | [{_SINGLE}](?:\\.|[^\\\n{_SINGLE}]|(?<=[^\W\d])[{_SINGLE}](?=[^\W\d]))*+[{_SINGLE}]?)
      | {COMMENT} | {STRING}""",
    re.VERBOSE,
)
_REPLACEMENT_FIELD = re.compile(r"(?<!\{)\{[^{}]*+\}")
# Blog software converts '' to one double quotation mark.
_EMPTY_STRING = re.compile("(?<=[ =(,])[\u201c\u201d](?=\\.join\\(|[),]|$)")


@define_rule("Straightened curly quotes.")
def straighten_quotes(text: str, context: Context) -> str:
    """Replace curly delimiters. Curly quotes inside a string are part of its value."""
    if not _CURLY_QUOTE.search(text):
        return text
    text = _CURLY_STRING_OR_LITERAL.sub(_straighten_string, text)
    text = "\n".join(_restore_empty_string(row, masked) for row, masked in split_masked_lines(text))
    # The remaining strings have one curly and one straight delimiter.
    return "\n".join(
        row.translate(_TO_ASCII)
        if _CURLY_QUOTE.search(masked) and "\n" not in row and _has_paired_quotes(row)
        else row
        for row, masked in split_masked_lines(text)
    )


def _straighten_string(match: re.Match[str]) -> str:
    if not match.lastgroup:
        return match[0]
    length = 3 if match["long"] else 1
    quote, contents = match[0][0].translate(_TO_ASCII), match[0][length:-length]
    if is_formatted(match.string, match.start()):
        contents = _REPLACEMENT_FIELD.sub(lambda field: field[0].translate(_TO_ASCII), contents)
    if len(match[0]) < 2 * length or match[0][-length:].translate(_TO_ASCII) != quote * length:
        return match[0]
    if match["short"] and quote in contents.replace("\\" + quote, ""):
        other_quote = "'" if quote == '"' else '"'
        if other_quote in contents or contents.count(quote) % 2:
            return match[0]
        quote = other_quote
    return quote * length + contents + quote * length


def _restore_empty_string(row: str, masked: str) -> str:
    match = _EMPTY_STRING.search(masked)
    return row[: match.start()] + "''" + row[match.end() :] if match and not _has_paired_quotes(row) else row


def _has_paired_quotes(row: str) -> bool:
    straightened = row.translate(_TO_ASCII)
    return "'" not in mask_literals(straightened) and straightened.count('"') % 2 == 0

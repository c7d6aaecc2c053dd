"""Invisible characters, and the symbols that listings and editors display for whitespace."""

import re
import unicodedata

from ...text.lexing import mask_literals, replace_in_code
from ..context import Context, define_rule
from .quotes import straighten_quotes

_NON_PRINTABLE_ASCII = re.compile(r"[^\t\n\f -~]")
_SPACE_MARKERS = "\u2423\u2420\u23b5\u00b7"
_TAB_MARKERS = re.compile("^(?:[\u2192\u21e5\u00bb][ \t]*+)++", re.MULTILINE)
_LINE_END_MARKER = re.compile("[\u21b5\u23ce\u00b6\u2424]$", re.MULTILINE)
_WRAPPED_LINE = re.compile("\n[ \t]*+(?:\u21aa|,\u2192) ?")


@define_rule("Replaced invisible characters.")
def replace_invisible_characters(text: str, context: Context) -> str:
    """Normalize spaces and remove zero-width characters, except in strings, which may have curly quotes."""
    return replace_in_code(
        text, _NON_PRINTABLE_ASCII, _normalize_character, straighten_quotes.apply(text, context)
    )


@define_rule("Replaced whitespace markers.")
def replace_whitespace_markers(text: str, context: Context) -> str:
    if text.isascii():
        return text
    masked = mask_literals(text)
    for marker in _SPACE_MARKERS:
        # A listing that marks the spaces in code marks those in strings too. U+00B7 is also an operator.
        if re.search(f"(?m)^{marker}{{2}}" if marker == "\u00b7" else marker, masked):
            text = text.replace(marker, " ")
    if _LINE_END_MARKER.search(masked):
        text = _LINE_END_MARKER.sub("", text)
    text = replace_in_code(text, _TAB_MARKERS, lambda markers: "\t" * len("".join(markers.split())))
    return _WRAPPED_LINE.sub(" ", text) if _WRAPPED_LINE.search(masked) else text


def _normalize_character(character: str) -> str:
    if character in "\u2028\u2029\x85\v":
        return "\n"
    category = unicodedata.category(character)
    if category == "Zs":
        return " "
    return "" if category == "Cf" or character in "\ufffc\ufe0e\ufe0f\x1a" else character

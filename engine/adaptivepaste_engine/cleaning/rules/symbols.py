"""Escape sequences and typographic characters outside strings and comments."""

import re
import unicodedata

from ...text.lexing import replace_in_code
from ..context import Context, Trigger, define_rule

_COLOR_CODE = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z~]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ASCII_BY_SYMBOL = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
    **dict.fromkeys("\u00d7\u2217", "*"),
    **dict.fromkeys("\u00f7\u2044\u2215", "/"),
    **dict.fromkeys("\u223c\u02dc", "~"),
    "\u2264": "<=",
    "\u2265": ">=",
    "\u2260": "!=",
    "\u2192": "->",
    "\u2026": "...",
    "\u2223": "|",
    "\u02c6": "^",
    "\u3002": ".",
    **{chr(ord(symbol) + 0xFEE0): symbol for symbol in "!#%&()*+,-./:;<=>@[]^{|}~"},  # Full-width forms.
}
_SYMBOL = re.compile("|".join(_ASCII_BY_SYMBOL))


@define_rule("Removed terminal color codes.")
def remove_color_codes(text: str, context: Context) -> str:
    return replace_in_code(text, _COLOR_CODE, lambda _: "")


@define_rule("Replaced typographic dashes and symbols.")
def replace_symbols(text: str, context: Context) -> str:
    return replace_in_code(text, _SYMBOL, _ASCII_BY_SYMBOL.__getitem__)


@define_rule("Replaced ligatures.", Trigger.ALWAYS)
def replace_ligatures(text: str, context: Context) -> str:
    return replace_in_code(text, _LIGATURE, lambda ligature: unicodedata.normalize("NFKC", ligature))

"""Markdown and email quotation markers."""

import re

from ..context import Context, define_rule

_MARKER = re.compile(r"^ {0,3}>(?!>>) ?", re.MULTILINE)


@define_rule("Removed quotation markers.")
def remove_quote_markers(text: str, context: Context) -> str:
    is_quoted = all(_MARKER.match(row) for row in text.split("\n") if row.strip())
    return _MARKER.sub("", text) if is_quoted else text

"""Unresolved merge conflicts."""

import re
from collections.abc import Iterator

from .lexing import Span, count_open_brackets

_MARKER = re.compile(r"^([<|=>])\1{6,}+(?![^ \r\n]).*\n?", re.MULTILINE)
_LEADING_CLAUSE = re.compile(r"[\s#]*+(?:else|finally)\b")


def find_conflict_spans(masked: str) -> Iterator[Span]:
    """Yield the lines to ignore so that the code in and below each conflict keeps its structure.

    These are the markers and the merge base. Both sides stay, since either may define names, unless they
    cannot be parsed one after the other: then the first side stays.
    """
    if "<<<<<<<" not in masked and ">>>>>>>" not in masked:
        return
    markers = [*_MARKER.finditer(masked)]
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        section = masked[marker.end() : following.start()] if following else ""
        is_base = marker[1] == "|"
        is_alternative = marker[1] == "=" and (count_open_brackets(section) or _LEADING_CLAUSE.match(section))
        yield marker.start(), marker.end() + (len(section) if is_base or is_alternative else 0)

"""Syntax highlighting for the visible lines of a file."""

import re
from collections.abc import Sequence
from functools import lru_cache

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

_DEFINITION = re.compile(r"\s*(async def|def|class) \w")
_MAX_LOOKBEHIND_LINES, _LOOKAHEAD_LINES = 150, 15
_ROLES = (
    (Comment, "muted"),
    (Keyword.Constant, "number"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (String, "string"),
    (Number, "number"),
    (Name.Function, "function"),
    (Name.Class, "function"),
    (Name.Decorator, "function"),
)


def get_roles(lines: Sequence[str], start: int, end: int) -> list[list[str]]:
    """Return the name of the palette colour of each character of `lines[start:end]`."""
    # Start at the enclosing definition, so that a line inside a multi-line string is recognised.
    limit = max(start - _MAX_LOOKBEHIND_LINES, 0)
    first = next((index for index in range(start, limit, -1) if _DEFINITION.match(lines[index])), limit)
    return _lex_text("\n".join(lines[first : end + _LOOKAHEAD_LINES]))[start - first : end - first]


@lru_cache(maxsize=1)
def _lex_text(text: str) -> list[list[str]]:
    lines: list[list[str]] = [[]]
    for _, token, value in PythonLexer().get_tokens_unprocessed(text + "\n"):
        role = next((role for kind, role in _ROLES if token[: len(kind)] == kind), "text")
        first, *rest = value.split("\n")
        lines[-1] += [role] * len(first)
        lines += [[role] * len(part) for part in rest]
    return lines

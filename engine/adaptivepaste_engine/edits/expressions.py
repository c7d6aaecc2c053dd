"""Replacement texts: parse them, and spell them so that they fit where they are substituted."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..analysis.syntax import Link, iter_ancestors
from ..paste import TextEdit
from ..text.validity import parse_ast

_DOTTED_NAME = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*")
_PRIMARY_NODES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.List, ast.JoinedStr)
_FORBIDDEN_NODES = (ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await, ast.Lambda, ast.comprehension)
_DELIMITING_PARENT_TYPES = frozenset({"argument_list", "keyword_argument", "assignment", "list", "tuple"})
_PLAIN_STRING = re.compile(r"""(['"])([^'"\\]*)\1""")
_SWAP_QUOTES = str.maketrans("'\"", "\"'")


@dataclass(frozen=True)
class Expression:
    text: str
    names: frozenset[str]
    """The variables that it reads."""
    is_dotted_name: bool
    """It is an identifier or an attribute chain, so it can also be assigned to."""
    is_primary: bool
    """It needs no parentheses in any context."""
    is_tuple: bool


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> Expression | None:
    """Return `text` as an expression, or None unless it is one expression on one line that binds nothing."""
    module = parse_ast(text) if text.isprintable() else None
    if not module or len(module.body) != 1 or not isinstance(statement := module.body[0], ast.Expr):
        return None
    nodes = [*ast.walk(root := statement.value)]
    names = frozenset(node.id for node in nodes if isinstance(node, ast.Name))
    is_dotted_name = bool(names) and _DOTTED_NAME.fullmatch(text) is not None
    if (
        statement.end_col_offset != len(text.encode())
        or text.endswith(";")
        or "__debug__" in names
        or isinstance(root, ast.Starred)
        or any(isinstance(node, _FORBIDDEN_NODES) for node in nodes)
        or (is_dotted_name and not unicodedata.is_normalized("NFKC", text))  # Python normalizes identifiers.
    ):
        return None
    is_primary = isinstance(root, _PRIMARY_NODES) or (isinstance(root, ast.Constant) and text[-1] in "'\"")
    return Expression(text, names, is_dotted_name, is_primary, isinstance(root, ast.Tuple))


def substitute_expression(
    code: str, link: Link, expression: Expression, enclosing_quote: str = ""
) -> TextEdit:
    """Return the edit that puts `expression` in place of the node at `link`.

    `enclosing_quote` is the delimiter of the f-string that the whole of `code` is pasted into, if any.
    """
    start, end = link.node.byte_range
    text = expression.text
    if _PLAIN_STRING.fullmatch(code, start, end) and _PLAIN_STRING.fullmatch(text):
        return TextEdit(start + 1, end - 1, text[1:-1])  # The snippet's quotes stay.
    if "'" in text or '"' in text:
        # Before Python 3.12 an f-string cannot contain its own delimiter.
        strings = (node for node in iter_ancestors(link.parent) if node.type == "string")
        quotes = {code[node.end_byte - 1] for node in strings} | set(enclosing_quote)
        if any(quote in text for quote in quotes) and not ("'" in text and '"' in text):
            text = text.translate(_SWAP_QUOTES)
    is_delimited = link.parent and link.parent.type in _DELIMITING_PARENT_TYPES and not expression.is_tuple
    if not (expression.is_primary or is_delimited):
        text = f"({text})"
    # A literal can touch a keyword, as in `x in'abc'`, and a name cannot.
    before = " " * code[start - 1 : start].isalnum()
    after = " " * code[end : end + 1].isalnum()
    return TextEdit(start, end, before + text + after)


def keep_debug_labels(code: str, links: list[Link]) -> Iterator[TextEdit]:
    """Rewrite each `f"{total=}"` that has one of `links` as `f"total={total!r}"`, whose label is fixed."""
    fields = {node for link in links for node in iter_ancestors(link) if node.type == "interpolation"}
    for field in fields:
        if "=" in (types := [child.type for child in field.children]):
            expression, following = field.children[1], field.children[types.index("=") + 1]
            label = code[field.start_byte + 1 : following.start_byte]
            if not re.search(r"""['"{}\\\n]""", label):
                yield TextEdit(field.start_byte, field.start_byte, label)
                yield TextEdit(expression.end_byte, following.start_byte, "!r" * (following.type == "}"))

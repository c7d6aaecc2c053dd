"""Recognize data that an answer has named like a builtin, a module or a function."""

import re
from collections.abc import Iterable

from .context import Symbol
from .syntax import Link

BUILTIN_TYPE_ATTRIBUTES = frozenset(
    name for kind in (str, bytes, list, dict, set, float) for name in dir(kind)
)
_COLLECTION_PREFIX = re.compile(r"(\bfor [\w, ()]+ in |\b(len|sorted|enumerate|reversed|sum|max|min|zip)\()$")
_MAX_PREFIX_LENGTH = 60
# Answers use these names for data, and the modules have none of the builtin types' methods.
_MODULES_NAMED_LIKE_DATA = {"array", "code", "email", "html", "json", "keyword", "numbers", "string", "time"}


def is_used_as_collection(code: str, link: Link) -> bool:
    """Return whether the name at `link` is iterated over or measured."""
    start, end = link.node.byte_range
    prefix = code[max(0, start - _MAX_PREFIX_LENGTH) : start]
    return _COLLECTION_PREFIX.search(prefix) is not None and code[end : end + 1] in ":),] \r\n"


def is_unrelated_definition(symbol: Symbol, code: str, links: Iterable[Link]) -> bool:
    """Return whether `symbol` is a module or plain function that `code` uses as data at one of `links`.

    In a file that imports `string`, a pasted `string.split()` does not mean that module.
    """
    if symbol.is_variable or not symbol.binding or not (parent := symbol.binding.link.parent):
        return False
    is_decorated = parent.parent is not None and parent.parent.type == "decorated_definition"
    if not (symbol.is_module or (parent.type == "function_definition" and not is_decorated)):
        return False
    has_no_data_methods = not symbol.is_module or symbol.name in _MODULES_NAMED_LIKE_DATA

    def is_data(link: Link) -> bool:
        if link.parent and link.parent.type == "attribute":
            attribute = code[slice(*link.parent.node.children[-1].byte_range)]
            return has_no_data_methods and attribute in BUILTIN_TYPE_ATTRIBUTES and attribute[0] != "_"
        is_indexed = code.startswith("[", link.node.end_byte)
        return is_indexed or is_used_as_collection(code, link)

    return any(map(is_data, links))

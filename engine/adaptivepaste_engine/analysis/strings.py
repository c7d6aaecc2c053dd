"""Variables that are referred to from inside strings, which a syntax tree does not show."""

import keyword
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from operator import attrgetter

from tree_sitter import Node

from .scopes import Analysis, Occurrence, Role
from .syntax import Link, Span, iter_ancestors

_NAME = r"[^\W\d]\w*"
_NAME_IN_CODE = re.compile(rf"""\\.|'[^']*'|"[^"]*"|(?<![\w.])({_NAME})""")
_NAME_IN_TEMPLATE = re.compile(rf"\{{\{{|\$\$|%%|(?:\$?\{{|%\(|\$)({_NAME})")
_NAME_IN_QUERY = re.compile(rf"@({_NAME})")
_WHOLE_NAME = re.compile(rf"\A({_NAME})\Z")
_NAMESPACE_FUNCTIONS = ("locals", "vars", "globals")
_EXECUTING_FUNCTION = re.compile(
    r"eval|exec|timeit|timeit\.(?:timeit|repeat|Timer)|(?:cProfile|profile)\.run"
)
_EXECUTING_ROOTS = ("eval", "exec", "timeit", "cProfile", "profile")
_QUERY_METHOD = re.compile(r"\.(?:query|eval)\(")
_LITERAL_ANNOTATION = re.compile(r"(?:\w+\.)?(?:Literal|Annotated)\[")
_MAX_ANNOTATION_DEPTH = 12
_get_start = attrgetter("start")


@dataclass(frozen=True)
class StringReference:
    read: Occurrence
    """The read, positioned at the code that evaluates the string."""
    span: Span
    """The name inside the string."""
    is_certain: bool
    """Evaluating the string fails unless the variable exists."""


def find_namespace_reads(analysis: Analysis) -> list[Occurrence]:
    """Return the calls of `locals()`, `vars()` and `globals()`, which can read any variable."""
    names = (o for name in _NAMESPACE_FUNCTIONS for o in analysis.by_name.get(name, ()))
    return [o for o in names if o.owner is None and analysis.text.startswith("()", o.end)]


def find_string_references(analysis: Analysis) -> Iterator[StringReference]:
    """Yield the names in `eval("x")`, `"{x}".format(**locals())`, `globals()["x"]` and `df.query("@x")`."""
    for call in find_namespace_reads(analysis):
        user = _find_ancestor(call.link.parent, "call", "binary_operator", "subscript")
        pattern = _WHOLE_NAME if user and user.type == "subscript" else _NAME_IN_TEMPLATE
        for string in _find_strings(analysis, user.node) if user else ():
            yield from _iter_references(analysis, string, pattern, call)
    for root in (o for name in _EXECUTING_ROOTS for o in analysis.by_name.get(name, ())):
        user = _find_ancestor(root.link, "call")
        if user and _EXECUTING_FUNCTION.fullmatch(analysis.get_source(user.node.children[0])):
            arguments = user.node.children[-1]
            if all(argument.type != "dictionary" for argument in arguments.children):  # Its own namespace.
                for string in _find_strings(analysis, arguments):
                    yield from _iter_references(analysis, string, _NAME_IN_CODE, root)
    queries = [*_QUERY_METHOD.finditer(analysis.text)] if "@" in analysis.text else []
    by_position = sorted(analysis.occurrences, key=_get_start) if queries else []
    for match in queries:
        node = analysis.module.node.named_descendant_for_byte_range(match.end() - 1, match.end())
        preceding_count = bisect_left(by_position, match.start(), key=_get_start)
        if node and node.type == "argument_list" and preceding_count:
            for string in _find_strings(analysis, node):
                yield from _iter_references(
                    analysis, string, _NAME_IN_QUERY, by_position[preceding_count - 1]
                )


def find_annotation_references(analysis: Analysis) -> Iterator[StringReference]:
    """Yield the names in quoted annotations. They are evaluated lazily, so the reads come last."""
    for link, scope in analysis.constants:
        ancestors = islice(iter_ancestors(link), _MAX_ANNOTATION_DEPTH if link.type == "string" else 0)
        starts = [node.start_byte for node in ancestors if node.type == "type"]
        if starts and not any(_LITERAL_ANNOTATION.match(analysis.text, start) for start in starts):
            anchor = Occurrence("", *link.node.byte_range, Role.READ, scope, link, len(analysis.occurrences))
            yield from _iter_references(analysis, link.node, _NAME_IN_CODE, anchor)


def _iter_references(
    analysis: Analysis, string: Node, pattern: re.Pattern[str], anchor: Occurrence
) -> Iterator[StringReference]:
    for content in (child for child in string.children if child.type == "string_content"):
        for match in pattern.finditer(analysis.get_source(content)):
            if (name := match[1]) and not keyword.iskeyword(name):
                read = replace(anchor, name=name, role=Role.READ, owner=anchor.scope.find_owner(name))
                span = content.start_byte + match.start(1), content.start_byte + match.end(1)
                yield StringReference(read, span, pattern is not _NAME_IN_CODE)


def _find_strings(analysis: Analysis, expression: Node) -> Iterator[Node]:
    """Yield the strings in `expression`, and those that are assigned to the variables in it."""
    stack, seen = [expression], set[str]()
    while stack:
        node = stack.pop()
        if node.type == "string":
            yield node
        elif node.type != "identifier":
            stack += node.named_children
        elif (name := analysis.get_source(node)) not in seen:
            seen.add(name)
            parents = (o.link.parent for o in analysis.by_name.get(name, ()) if o.role == Role.ASSIGN)
            values = (
                parent.node.children[-1] for parent in parents if parent and parent.type == "assignment"
            )
            stack += (
                value for value in values if value.type.endswith(("string", "parenthesized_expression"))
            )


def _find_ancestor(link: Link | None, *node_types: str) -> Link | None:
    link = link.parent if link else None
    while link and link.type not in node_types:
        link = link.parent
    return link

"""The definitions of a snippet that can move to another part of the file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tree_sitter import Node

from ...analysis.context import Origin
from ...analysis.scopes import Occurrence, Role
from ...analysis.snippet import Snippet
from ...analysis.syntax import Span
from ...placement.site import Site
from ...text.lexing import LogicalLine, mask_literals
from ..edit import Edit, Kind
from ..expressions import parse_expression
from ..preparation import PreparedPaste
from ..statements import get_line_span
from ._statements import RECEIVER_PARAMETER, Statement, find_statements, make_edit

# Any other decorator may register the function, which should then happen when the user's code runs.
_PURE_DECORATOR = re.compile(
    r"@(?:\w+\.)*(?:lru_cache|cache|dataclass|(?:async)?contextmanager|total_ordering|unique|n?jit"
    r"|vectorize|no_grad|singledispatch|final|runtime_checkable)\b"
)
_MAX_DEFINITIONS = 50  # More are a module of their own, and their dependencies take quadratic time.
_CONSTANT_NAME = re.compile(r"_?[A-Z][A-Z\d_]+")
_PURE_CONSTRUCTOR = re.compile(
    r"[\w.]*\b(?:compile|maketrans|namedtuple|timedelta|Path|Decimal|array|join|split|sqrt|chr|ord|len|range"
    r"|frozenset|set|tuple|list|dict|zip|float|int)"
)
_FILE_HEADER = re.compile(r"#!|coding[:=]|copyright|licen[cs]e", re.IGNORECASE)
_FINAL_BLANK_LINE = re.compile(r"(?:\A\ufeff?|(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]+)\Z")


@dataclass(frozen=True)
class Definition:
    name: str
    statement: Statement
    node: Node
    """The function, class or assignment, without decorators."""
    span: Span
    """Its whole lines, with the comments above it."""
    is_method: bool

    @property
    def move_id(self) -> str:
        return f"move:{self.name}"


def find_definitions(prepared: PreparedPaste) -> list[Definition]:
    """Return the top-level functions and classes that are bound once, and the constants of functions."""
    snippet, site = prepared.snippet, prepared.site
    if site.inline or snippet.is_anonymized or snippet.context.scope.kind == "class":
        return []
    statements = find_statements(snippet)
    definitions = [*filter(None, (_read_definition(snippet, statement) for statement in statements))]
    would_empty_block = definitions and len(definitions) == len(statements) and _is_in_empty_block(site)
    return [] if would_empty_block or len(definitions) > _MAX_DEFINITIONS else definitions


def iter_outer_names(
    snippet: Snippet, definition: Definition, applied: Mapping[str, str]
) -> Iterator[tuple[Occurrence, str]]:
    """Yield each use of a name from outside `definition`, after the `applied` replacements.

    A variable that the snippet binds keeps its original name.
    """
    span, replaced_starts = range(*definition.span), set()
    for slot in applied.keys() & snippet.replaceable.keys():
        variable, expression = snippet.replaceable[slot], parse_expression(applied[slot])
        for o in variable.occurrences:
            if expression and o.start in span and not variable.is_bound:
                replaced_starts.add(o.start)
                yield from ((o, name) for name in expression.names)
    for o in definition.statement.occurrences:
        if not o.is_inner and o.start not in replaced_starts:
            yield o, o.name


def has_pure_decorators(code: str, node: Node) -> bool:
    """Return whether no decorator among the children of `node` may register its definition."""
    decorators = (child for child in node.children if child.type == "decorator")
    return all(_PURE_DECORATOR.match(code, decorator.start_byte) for decorator in decorators)


def is_local(snippet: Snippet, name: str) -> bool:
    """Return whether the snippet, or a function around the cursor, binds `name`."""
    symbol = snippet.context.find_symbol(name)
    is_function_local = symbol is not None and symbol.origin in (Origin.LOCAL, Origin.ENCLOSING)
    return is_function_local or name in snippet.analysis.module.bound


def find_offset_above(site: Site, header: LogicalLine) -> int:
    """Return the offset above the decorators and comments of `header`, and below the file's preamble."""
    start = site.outline.find_statement_start(header)
    offset = _skip_comments_above(site.masked, start)
    is_file_header = _FILE_HEADER.search(site.source, offset, start)
    return max(start if is_file_header else offset, int(site.source.startswith("\ufeff")))


def follows_blank_line(site: Site, offset: int) -> bool:
    return _FINAL_BLANK_LINE.search(site.source, max(0, offset - 200), offset) is not None


def make_move_edit(snippet: Snippet, definition: Definition, destination: str, reason: str) -> Edit:
    old, span = snippet.analysis.get_source(definition.node), definition.statement.node.byte_range
    return make_edit(definition.move_id, Kind.MOVE, old, [span], destination, reason)


def _read_definition(snippet: Snippet, statement: Statement) -> Definition | None:
    node = statement.node.child_by_field_name("definition") or statement.node
    node = node.children[0] if node.type == "expression_statement" else node
    is_definition = node.type in ("function_definition", "class_definition")
    target = node.children[0] if node.type == "assignment" else node.child_by_field_name("name")
    if not target or statement.node.start_point.column or not statement.is_removable:
        return None
    name = snippet.analysis.get_source(target)
    if not (is_definition or _is_constant(snippet, node, name)):
        return None
    own = [o for o in snippet.analysis.by_name.get(name, ()) if not o.is_inner]
    if sum(o.role != Role.READ for o in own) != 1 or not (is_definition or any(o.scope.parent for o in own)):
        return None
    start, end = get_line_span(snippet.code, statement.node.byte_range)
    parameters = node.child_by_field_name("parameters")
    is_method = bool(parameters and RECEIVER_PARAMETER.match(snippet.code, parameters.start_byte))
    return Definition(name, statement, node, (_skip_comments_above(snippet.code, start), end), is_method)


def _is_constant(snippet: Snippet, node: Node, name: str) -> bool:
    """Return whether `node` assigns a value that need not be computed again for each call."""
    if node.type != "assignment" or not _CONSTANT_NAME.fullmatch(name):
        return False
    value = mask_literals(snippet.analysis.get_source(node.children[-1]))
    is_mutated = re.search(
        rf"\b{name}(?:\.(?:add|append|extend|update|setdefault|pop)\(|\[.*\] *[-+]?=[^=])", snippet.code
    )
    return not is_mutated and all(map(_PURE_CONSTRUCTOR.fullmatch, re.findall(r"([\w.]+)\(", value)))


def _is_in_empty_block(site: Site) -> bool:
    previous = next(site.outline.iter_lines_before(site.boundary), None)
    following = next(site.outline.iter_lines_after(site.boundary), None)
    return bool(previous and previous.opens_block) and not (following and following.indent == site.indent)


def _skip_comments_above(text: str, offset: int) -> int:
    """Return the start of the comment lines directly above the line at `offset`."""
    while offset and text[(start := text.rfind("\n", 0, offset - 1) + 1) : offset].lstrip()[:1] == "#":
        offset = start
    return offset

"""Resolve every name in a syntax tree to the scope that owns it, by Python's scoping rules."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import islice
from typing import Literal

from tree_sitter import Node

from ..text.lexing import contains_name
from .syntax import Link, Span, get_kind_ids, iter_ancestors, parse_tree


class Role(IntEnum):
    """What an occurrence does to its variable. From DELETE on, it makes the name local."""

    READ = 0
    DECLARE = 1  # global x, nonlocal x
    DELETE = 2
    ANNOTATE = 3  # x: int
    UPDATE = 4  # x += 1
    ASSIGN = 5  # also loop, with, except, walrus and match targets
    PARAMETER = 6
    DEFINE = 7  # def, class, type
    IMPORT = 8


_READING_ROLES = {Role.READ, Role.UPDATE, Role.DELETE}
_WRITING_ROLES = {Role.ASSIGN, Role.PARAMETER, Role.DEFINE, Role.IMPORT}


@dataclass(eq=False, slots=True)
class Scope:
    kind: Literal["module", "class", "function", "lambda", "comprehension", "type parameters"]
    node: Node
    parent: Scope | None
    bound: set[str] = field(default_factory=set)
    declared: dict[str, str] = field(default_factory=dict)  # name -> "global" or "nonlocal"

    @property
    def is_function(self) -> bool:
        return self.kind in ("function", "lambda")

    def iter_visible_scopes(self) -> Iterator[Scope]:
        """Yield the scopes that are searched for a name, innermost first. Enclosing classes are skipped."""
        yield self
        inner = self
        while outer := inner.parent:
            if outer.kind != "class" or (inner is self and self.kind == "type parameters"):
                yield outer
            inner = outer

    def find_owner(self, name: str) -> Scope | None:
        """Return the scope that owns `name` as used here, or None for a builtin or an undefined name."""
        is_global = False
        for scope in self.iter_visible_scopes():
            is_global = is_global or scope.declared.get(name) == "global"
            if name in scope.bound and (not scope.parent or not (is_global or name in scope.declared)):
                return scope
        return None


@dataclass(eq=False, slots=True)
class Occurrence:
    name: str
    start: int
    end: int
    role: Role
    scope: Scope
    link: Link
    order: int
    """Its index in evaluation order: a value is read before its target is assigned."""
    owner: Scope | None = None

    @property
    def writes(self) -> bool:
        """Whether it assigns its variable without reading it."""
        return self.role in _WRITING_ROLES

    @property
    def reads(self) -> bool:
        return self.role in _READING_ROLES

    @property
    def is_inner(self) -> bool:
        """Whether its variable belongs to a function, class or comprehension, and not to the top level."""
        return self.owner is not None and self.owner.parent is not None

    @property
    def is_called(self) -> bool:
        return self.link.parent is not None and self.link.parent.type == "call"


@dataclass(eq=False)
class Analysis:
    text: str
    module: Scope
    occurrences: list[Occurrence]
    by_name: dict[str, list[Occurrence]]
    classes: list[Scope]
    stars: list[Node]
    """The `from module import *` statements."""
    constants: list[tuple[Link, Scope]]
    """Each string and number, with the scope that evaluates it."""
    unread_text: str

    def is_in_unread_text(self, name: str) -> bool:
        """Return whether `name` occurs as a word in the text that was not parsed."""
        return contains_name(self.unread_text, name)

    def get_source(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte]


def get_import_statement(occurrence: Occurrence) -> Node:
    """Return the import statement that contains `occurrence`, whose role is IMPORT."""
    _, _, statement = islice(iter_ancestors(occurrence.link), 3)  # The name, its clause, the statement.
    return statement


def analyze_scopes(text: str, unread: Sequence[Span] = ()) -> Analysis:
    """Find and resolve every name in `text`, except in the `unread` spans of whole lines."""
    root = parse_tree(text, unread).root_node
    module = Scope("module", root, None)
    walker = _Walker(text)
    occurrences = walker.collect_occurrences(root, module)
    for occurrence in occurrences:
        if occurrence.role >= Role.DELETE:
            is_global = occurrence.scope.declared.get(occurrence.name) == "global"
            (module if is_global else occurrence.scope).bound.add(occurrence.name)
    by_name = defaultdict(list)
    for occurrence in occurrences:
        name, scope = occurrence.name, occurrence.scope
        occurrence.owner = scope if name in scope.bound and not scope.declared else scope.find_owner(name)
        by_name[name].append(occurrence)
    unread_text = "".join([text[start:end] for start, end in unread])
    return Analysis(
        text, module, occurrences, dict(by_name), walker.classes, walker.stars, walker.constants, unread_text
    )


type _Step = tuple[Node | None, Link | None, Scope, Role]
type _Steps = Iterable[_Step]
_IDENTIFIER_KIND_IDS = get_kind_ids("identifier")
_LEAF_KIND_IDS = get_kind_ids("comment", "true", "false", "none", "string_content", "string_start")


class _Walker:
    """Each `_on_<node type>` method lists the children to visit, in evaluation order.

    Other nodes pass their role to their children, which is how tuple targets bind.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.classes: list[Scope] = []
        self.stars: list[Node] = []
        self.constants: list[tuple[Link, Scope]] = []

    def collect_occurrences(self, root: Node, module: Scope) -> list[Occurrence]:
        occurrences: list[Occurrence] = []
        stack: list[_Step] = [(root, None, module, Role.READ)]  # Long sums nest too deeply to recurse.
        while stack:
            node, parent, scope, role = stack.pop()
            if node is None or (kind := node.kind_id) in _LEAF_KIND_IDS:
                continue
            link = Link(node, parent)
            if kind in _IDENTIFIER_KIND_IDS:
                start, end = node.byte_range
                if start < end:
                    name, order = self._get_name(start, end), len(occurrences)
                    occurrences.append(Occurrence(name, start, end, role, scope, link, order))
            elif kind in _HANDLERS:
                stack += [*_HANDLERS[kind](self, node, link, scope, role)][::-1]
            else:
                for child in node.named_children[::-1]:
                    stack.append((child, link, scope, role))
        return occurrences

    def _get_name(self, start: int, end: int) -> str:
        name = self.text[start:end]
        return name if name.isascii() else unicodedata.normalize("NFKC", name)

    # Expressions

    def _on_attribute(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        return [(node.child(0), link, scope, Role.READ)]

    _on_member_type = _on_attribute

    def _on_integer(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        self.constants.append((link, scope))
        return ()

    _on_float = _on_integer

    def _on_string(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        self.constants.append((link, scope))
        return (
            self._on_subscript(node, link, scope, role) if self.text.find("{", *node.byte_range) > 0 else ()
        )

    def _on_subscript(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        return [(child, link, scope, Role.READ) for child in node.named_children]

    def _on_keyword_argument(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        return [(node.child_by_field_name("value"), link, scope, role)]

    def _on_named_expression(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        yield node.child_by_field_name("value"), link, scope, Role.READ
        if link.parent and link.parent.type == "interpolation":  # f"{x:=10}" is a format, not a walrus.
            yield node.child(0), link, scope, Role.READ
            return
        while scope.kind == "comprehension" and scope.parent:
            scope = scope.parent
        yield node.child(0), link, scope, Role.ASSIGN

    def _on_list_comprehension(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        inner = Scope("comprehension", node, scope)
        body = node.child_by_field_name("body")
        for clause in node.named_children:
            if clause.type == "for_in_clause":
                for iterable in clause.children_by_field_name("right"):
                    yield iterable, Link(clause, link), scope, Role.READ
                yield clause.child_by_field_name("left"), Link(clause, link), inner, Role.ASSIGN
                scope = inner  # Only the first iterable is evaluated outside.
            elif clause != body:
                yield clause, link, inner, Role.READ
        yield body, link, inner, Role.READ

    _on_set_comprehension = _on_dictionary_comprehension = _on_generator_expression = _on_list_comprehension

    # Statements that bind

    def _on_assignment(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        value = node.child_by_field_name("right")
        yield value, link, scope, Role.READ
        yield node.child(0), link, scope, Role.ASSIGN if value else Role.ANNOTATE
        yield node.child_by_field_name("type"), link, scope, Role.READ

    def _on_augmented_assignment(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        yield node.child_by_field_name("right"), link, scope, Role.READ
        yield node.child(0), link, scope, Role.UPDATE

    def _on_for_statement(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        for part in ("right", "left", "body", "alternative"):
            yield node.child_by_field_name(part), link, scope, Role.ASSIGN if part == "left" else Role.READ

    def _on_as_pattern_target(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        return [(child, link, scope, Role.ASSIGN) for child in node.named_children]

    _on_case_pattern = _on_as_pattern_target

    def _on_delete_statement(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        return [(child, link, scope, Role.DELETE) for child in node.named_children]

    def _on_global_statement(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        for child in node.named_children:
            scope.declared[self._get_name(*child.byte_range)] = node.type.removesuffix("_statement")
            yield child, link, scope, Role.DECLARE

    _on_nonlocal_statement = _on_global_statement

    def _on_import_statement(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        names = node.children_by_field_name("name")
        if not names and node.children[-1].type == "wildcard_import":
            self.stars.append(node)
        for name in names:
            yield name.child_by_field_name("alias") or name.child(0), Link(name, link), scope, Role.IMPORT

    _on_import_from_statement = _on_future_import_statement = _on_import_statement

    # Match patterns, where a bare name captures and a dotted one is read

    def _on_dotted_name(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        return [(node.child(0), link, scope, role if node.child_count == 1 else Role.READ)]

    def _on_class_pattern(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        return self._on_subscript(node, link, scope, role)

    def _on_keyword_pattern(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        return [(child, link, scope, role) for child in node.named_children[1:]]

    # Definitions

    def _on_function_definition(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        header, steps = self._open_type_parameter_scope(
            node.child_by_field_name("type_parameters"), link, scope
        )
        inner = Scope("lambda" if node.type == "lambda" else "function", node, header)
        yield from steps
        parameters = node.child_by_field_name("parameters")
        for parameter in parameters.named_children if parameters else ():
            assert parameters
            parent = Link(parameters, link)
            if parameter.type.endswith("_parameter"):  # It has a default, an annotation or both.
                parent = Link(parameter, parent)
                yield parameter.child_by_field_name("value"), parent, scope, Role.READ
                yield parameter.child_by_field_name("type"), parent, header, Role.READ
                parameter = parameter.children[0]
            yield parameter, parent, inner, Role.PARAMETER
        yield node.child_by_field_name("return_type"), link, header, Role.READ
        yield node.child_by_field_name("name"), link, scope, Role.DEFINE
        yield node.child_by_field_name("body"), link, inner, Role.READ

    _on_lambda = _on_function_definition

    def _on_class_definition(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        header, steps = self._open_type_parameter_scope(
            node.child_by_field_name("type_parameters"), link, scope
        )
        yield from steps
        yield node.child_by_field_name("superclasses"), link, header, Role.READ
        self.classes.append(inner := Scope("class", node, header))
        yield node.child_by_field_name("body"), link, inner, Role.READ
        yield node.child_by_field_name("name"), link, scope, Role.DEFINE

    def _on_type_alias_statement(self, node: Node, link: Link, scope: Scope, role: Role) -> _Steps:
        target = node.named_children[0].named_children[0]
        name, *parameters = target.named_children if target.type == "generic_type" else [target]
        if name.type != "identifier":  # The grammar parses `type(x).y = z` as an alias.
            return self._on_subscript(node, link, scope, role)
        header, steps = self._open_type_parameter_scope(parameters[0] if parameters else None, link, scope)
        value = node.child_by_field_name("right")
        return [(name, link, scope, Role.DEFINE), *steps, (value, link, header, Role.READ)]

    def _open_type_parameter_scope(
        self, node: Node | None, link: Link, scope: Scope
    ) -> tuple[Scope, list[_Step]]:
        if node is None:
            return scope, []
        inner = Scope("type parameters", node, scope)
        steps: list[_Step] = []
        for parameter in node.named_children:
            while parameter.named_children:  # The name comes first, then any bound.
                parameter, *bounds = parameter.named_children
                steps += [(bound, Link(node, link), inner, Role.READ) for bound in bounds]
            steps.append((parameter, Link(node, link), inner, Role.DEFINE))
        return inner, steps


_HANDLERS: dict[int, Callable[[_Walker, Node, Link, Scope, Role], _Steps]] = {
    kind: method
    for name, method in vars(_Walker).items()
    if name.startswith("_on_")
    for kind in get_kind_ids(name.removeprefix("_on_"))
}

"""Choose statements and expressions of a file to cut out."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from tree_sitter import Node

from adaptivepaste_engine.analysis.context import Hole
from adaptivepaste_engine.analysis.mentions import MentionIndex
from adaptivepaste_engine.analysis.scopes import Role

_UNPASTABLE_TYPE = re.compile(r".*_definition|(.*import|import_from|global|nonlocal|pass)_statement")
_COMPOUND_SUFFIXES = ("block", "_clause", "_definition", "_statement")
_EXPRESSION_FIELDS = {"if_statement": "condition", "for_statement": "right", "assignment": "right"}
_TRIVIAL_TYPES = {
    *("identifier", "attribute", "assignment"),
    *("integer", "float", "true", "false", "none", "string"),
}
_MAX_HELPER_LINES = 14
_CALLEE = re.compile(r"\b(\w+)\(")


class Position(NamedTuple):
    """A statement, as an index into its block."""

    block: list[Node]
    number: int

    @property
    def node(self) -> Node:
        return self.block[self.number]


@dataclass(frozen=True)
class Selection:
    text: str
    """The selected code at indentation zero."""
    start: int
    end: int
    is_expression: bool = False


def list_statements(root: Node) -> list[Position]:
    """Return every statement outside class bodies, in source order."""
    positions, stack = [], [(root, False)]
    while stack:
        node, is_class_body = stack.pop()
        children = [child for child in node.named_children if child.type != "comment"]
        if node.type in ("module", "block") and not is_class_body:
            positions += [Position(children, number) for number in range(len(children))]
        for child in children:
            if child.type.endswith(_COMPOUND_SUFFIXES) and child.type != "expression_statement":
                stack.append((child, node.type == "class_definition"))
    return sorted(positions, key=lambda position: position.node.start_byte)


def select_expression(text: str, position: Position) -> Selection | None:
    """Select the value of an assignment or return, the condition of an `if` or the iterable of a `for`."""
    parent = position.node
    parent = parent.children[0] if parent.type == "expression_statement" else parent
    node = None
    if parent.type == "return_statement" and parent.child_count > 1:
        node = parent.child(1)
    elif parent.type in _EXPRESSION_FIELDS:
        node = parent.child_by_field_name(_EXPRESSION_FIELDS[parent.type])
    if not node or node.type in _TRIVIAL_TYPES or node.end_point.row - node.start_point.row > 4:
        return None
    return Selection(text[node.start_byte : node.end_byte] + "\n", *node.byte_range, is_expression=True)


def select_statements(text: str, position: Position, max_statements: int, max_lines: int) -> Selection | None:
    first, end = position.node, 0
    for statement in position.block[position.number : position.number + max_statements]:
        is_docstring = statement.children[0].type == "string"
        if (
            statement.end_point.row - first.start_point.row >= max_lines
            or is_docstring
            or _UNPASTABLE_TYPE.fullmatch(statement.type)
        ):
            break
        end = statement.end_byte
    indent = text[first.start_byte - first.start_point.column : first.start_byte]
    if not end or indent.strip():
        return None
    return Selection(text[first.start_byte : end].replace(f"\n{indent}", "\n") + "\n", first.start_byte, end)


def is_answer_like(selection: Selection, common_attributes: Collection[str], rng: Random) -> bool:
    """Randomly accept a selection, preferring calls that are common across repositories, as in answers."""
    text = selection.text
    has_rare_callee = any(name not in common_attributes for name in _CALLEE.findall(text))
    is_rare = has_rare_callee or re.search(r"self\.\w+\(", text)
    return rng.random() < (1 if "(" in text or "[" in text else 0.3) * (0.18 if is_rare else 1)


def make_hole(index: MentionIndex, selection: Selection, is_top_down: bool) -> Hole | None:
    """Return None if `selection` has no name. `is_top_down` also hides the rest of the scope."""
    text, start, end = index.analysis.text, selection.start, selection.end
    if not (names := index.find_names(start, end)):
        return None
    scope, link = names[0].scope, names[0].link
    while scope.parent and (scope.kind not in ("function", "class") or scope.node.start_byte >= start):
        scope = scope.parent
    while (parent := link.parent) and parent.type not in ("block", "module"):
        if parent.node.start_byte < start or parent.node.end_byte > end:
            break
        link = parent
    end = max(end, scope.node.end_byte) if is_top_down else end
    orders = [name.order for name in index.find_names(start, end)]
    rows = range(text.count("\n", 0, start), text.count("\n", 0, end - 1) + 1)
    return Hole(scope, link, min(orders), max(orders), rows, range(start, end))


def find_helper(index: MentionIndex, selection: Selection) -> str:
    """Return the source of a short top-level function that `selection` calls, or the empty string."""
    analysis = index.analysis
    for name in index.find_names(selection.start, selection.end):
        for o in analysis.by_name[name.name] if name.is_called and name.owner is analysis.module else ():
            parent = o.link.parent if o.role is Role.DEFINE and not o.scope.parent else None
            if parent and parent.type == "function_definition":
                source, is_recursive = (
                    analysis.get_source(parent.node),
                    selection.start in range(*parent.node.byte_range),
                )
                if source.count("\n") < _MAX_HELPER_LINES and not is_recursive:
                    return f"{source}\n\n"
    return ""

"""Extract path-contexts from a function: pairs of leaves, with the syntax tree path between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from tree_sitter import Node

from ...analysis.syntax import parse_tree
from ...text.words import split_words

MAX_CONTEXTS = 200

_MAX_LEAVES = 400
_MAX_PATH_LENGTH = 8  # In edges. This limit and the next are code2vec's.
_MAX_PATH_WIDTH = 2  # The distance between the two branches among the children of the top node.
_MAX_DEPTH = 40
_MAX_STRING_WORDS = 5
_OWN_NAME_MASK = "itself"
_ESCAPE = re.compile(r"\\.|%\w")
_IGNORED_TYPES = {"comment", "string_start", "string_end", "escape_sequence", "line_continuation"}


class Leaf(NamedTuple):
    text: str
    labels: tuple[str, ...]
    """The type or operator of each node from the function's down to the leaf."""


class PathContext(NamedTuple):
    start: str
    up: tuple[str, ...]
    top: str
    down: tuple[str, ...]
    end: str

    def __str__(self) -> str:
        return f"{self.start} ^ {' ^ '.join([*self.up, self.top])} v {' v '.join([*self.down, self.end])}"


@dataclass(frozen=True)
class Function:
    text: str
    """The whole file or snippet."""
    node: Node

    def get_source(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    @property
    def name(self) -> str:
        return self.get_source(self.node.child_by_field_name("name"))

    @property
    def line(self) -> int:
        return self.node.start_point.row + 1


def iter_functions(text: str) -> Iterator[Function]:
    """Yield every function and method of `text`, in source order."""
    stack = [parse_tree(text).root_node]
    while stack:
        node = stack.pop()
        if node.type == "function_definition":
            yield Function(text, node)
        if node.type != "expression_statement":
            stack += reversed(node.named_children)


def extract_paths(function: Function) -> tuple[list[Leaf], list[PathContext]]:
    """Return the leaves of `function`, and a deterministic sample of its path-contexts.

    Neither reveals the function's name: comments and docstrings are omitted, and recursive calls are masked.
    """
    collector, parent = _PathCollector(function), function.node.parent
    collector.visit(parent if parent and parent.type == "decorated_definition" else function.node, ())
    pairs = Random(0).sample(collector.pairs, min(MAX_CONTEXTS, len(collector.pairs)))
    return collector.leaves, [
        PathContext(a.text, a.labels[top + 1 : -1][::-1], a.labels[top], b.labels[top + 1 : -1], b.text)
        for a, b, top in pairs
    ]


class _PathCollector:
    def __init__(self, function: Function) -> None:
        self.leaves: list[Leaf] = []
        self.pairs: list[tuple[Leaf, Leaf, int]] = []
        """Two leaves, and the depth of their lowest common ancestor."""
        self._function, self._name = function, function.name

    def visit(self, node: Node, labels: tuple[str, ...]) -> list[Leaf]:
        """Collect the subtree of `node`. Return the leaves that a path through its parent can still reach."""
        if node.type in _IGNORED_TYPES or len(self.leaves) >= _MAX_LEAVES or len(labels) > _MAX_DEPTH:
            return []
        children = node.named_children
        if node.type == "expression_statement":
            if children[0].type == "string":
                return []
            if len(children) == 1:
                return self.visit(children[0], labels)
        if not children or node.type == "string_content":
            self.leaves.append(Leaf(self._get_leaf_text(node), (*labels, node.type)))
            return self.leaves[-1:]
        operator = node.child_by_field_name("operator") or node.child_by_field_name("operators")
        top, labels = len(labels), (*labels, operator.type if operator else node.type)
        groups = [leaves for child in children if (leaves := self.visit(child, labels))]
        limit = _MAX_PATH_LENGTH + 2 * (top + 1)
        for index, group in enumerate(groups):
            ends = [b for later in groups[index + 1 : index + 1 + _MAX_PATH_WIDTH] for b in later]
            self.pairs += [(a, b, top) for a in group for b in ends if len(a.labels) + len(b.labels) <= limit]
        return [leaf for group in groups for leaf in group if len(leaf.labels) - top < _MAX_PATH_LENGTH]

    def _get_leaf_text(self, node: Node) -> str:
        text = self._function.get_source(node)
        if node.type == "string_content":
            prefix = " ".join(text[:1000].split())[:80]
            return "_".join(split_words(_ESCAPE.sub(" ", prefix))[:_MAX_STRING_WORDS]) or '""'
        if not text.isprintable():  # Empty brackets over several lines, or a syntax error.
            return node.type
        return _OWN_NAME_MASK if text == self._name and self._refers_to_function(node) else text[:60]

    def _refers_to_function(self, node: Node) -> bool:
        """Return False for a variable, a keyword or another object's attribute with the same spelling."""
        parent = node.parent
        if parent and parent.type == "attribute":
            owner = parent.children[0]
            if owner == node:
                return node.start_byte < self._function.node.start_byte  # @name.setter
            return self._function.get_source(owner) in ("self", "cls")
        return bool(parent and parent.type in ("function_definition", "call"))

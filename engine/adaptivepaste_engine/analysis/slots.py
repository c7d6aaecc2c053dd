"""Slots: the parts of a snippet that may be replaced by something in the user's file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tree_sitter import Node

from .scopes import Analysis, Occurrence, Role
from .syntax import Link, Span

CONTAINER_TYPES = frozenset({"list", "tuple", "set", "dictionary"})

_SCALAR_TYPES = frozenset({"integer", "float", "true", "false", "none", "comment"})
_COMPOUND_TYPES = CONTAINER_TYPES | {"pair", "unary_operator"}
_FIXED_PARENT_TYPES = frozenset({"expression_statement", "concatenated_string", "case_pattern", "type"})
_KEY_METHOD = re.compile(
    r"(?:.*\.)?(?:get|pop|setdefault|groupby|sort_values|set_index|drop|drop_duplicates|explode|itemgetter)",
    re.DOTALL,
)
_KEY_KEYWORD = re.compile(r"by|(?:left_|right_)?on|columns?|subset|index|values|x|y|hue|usecols")
_GENERIC_TYPE = re.compile(r"(?:\w+\.)?(?:Literal|Optional|List|Type|Union|Annotated)")
_SHORT_STRING = re.compile(r"""(['"])([^'"\\\n]{1,32})\1""")


class SlotKind(Enum):
    INPUT = auto()  # A variable that the snippet reads before assigning it.
    OUTPUT = auto()  # A variable that the snippet assigns first.
    INNER = auto()  # A variable of a comprehension, lambda or function inside the snippet.
    CHAIN = auto()  # An attribute chain such as `self.config.lr`.
    LITERAL = auto()  # A string, a number or a container of constants.
    KEY = auto()  # A string used as a dictionary key or column name.


@dataclass(frozen=True, eq=False)
class Slot:
    text: str
    """The name, chain or literal, unique within the snippet. Short strings are in single quotes."""
    kind: SlotKind
    links: tuple[Link, ...]
    """The syntax node of each occurrence."""

    @property
    def spans(self) -> list[Span]:
        return [link.node.byte_range for link in self.links]

    @property
    def is_literal(self) -> bool:
        return self.kind in (SlotKind.LITERAL, SlotKind.KEY)


def make_variable_slot(name: str, occurrences: Sequence[Occurrence]) -> Slot:
    """Return the slot of a variable or chain. `occurrences` are in evaluation order."""
    first = next((o for o in occurrences if not o.is_inner and o.role != Role.ANNOTATE), None)
    if "." in name:
        kind = SlotKind.CHAIN
    elif first is None:
        kind = SlotKind.INNER
    else:
        kind = SlotKind.OUTPUT if first.writes else SlotKind.INPUT
    return Slot(name, kind, tuple(o.link for o in occurrences))


def find_literal_slots(snippet: Analysis) -> list[Slot]:
    """Return one slot for each distinct literal. A container of constants is a single literal."""
    links_by_text: defaultdict[str, list[Link]] = defaultdict(list)
    end = 0
    for link, _ in sorted(snippet.constants, key=lambda constant: constant[0].node.start_byte):
        if link.node.start_byte < end or not _is_constant(link.node):
            continue
        if link.type == "string" and is_key(snippet, link) and link.parent and link.parent.type != "pair":
            literal = link
        else:
            literal = _find_outermost_constant(link)
        end, text = literal.node.end_byte, snippet.get_source(literal.node)
        if literal.parent and literal.parent.type not in _FIXED_PARENT_TYPES and text not in ("0", "1", "-1"):
            links_by_text[normalize_key(text) or text].append(literal)
    return [
        Slot(text, SlotKind.KEY if is_key(snippet, links[0]) else SlotKind.LITERAL, tuple(links))
        for text, links in links_by_text.items()
    ]


def normalize_key(literal: str) -> str | None:
    """Return a short, plain string literal in single quotes, or None for any other source text."""
    match = _SHORT_STRING.fullmatch(literal)
    return f"'{match[2]}'" if match else None


def is_key(analysis: Analysis, link: Link) -> bool:
    """Return whether `link` is a string that is used as a dictionary key or column name."""
    if link.type != "string":
        return False
    while link.parent and link.parent.type in ("list", "tuple"):
        link = link.parent
    if not (parent := link.parent):
        return False
    kind, first = parent.type, parent.node.named_child(0)
    if kind == "pair":
        return first == link.node
    if kind == "subscript" and first and first != link.node:
        return not _GENERIC_TYPE.fullmatch(analysis.get_source(first))
    if kind == "keyword_argument" and first:
        return bool(_KEY_KEYWORD.fullmatch(analysis.get_source(first)))
    if kind == "argument_list" and first == link.node and parent.parent:
        return bool(
            _KEY_METHOD.fullmatch(analysis.text, parent.parent.node.start_byte, parent.node.start_byte)
        )
    return False


def _find_outermost_constant(link: Link) -> Link:
    outermost = link
    while link.parent and link.parent.type in _COMPOUND_TYPES and _is_constant(link.parent.node):
        link = link.parent
        if link.type != "pair":
            outermost = link
    return outermost


def _is_constant(node: Node) -> bool:
    if (kind := node.type) == "string":
        return all(child.type != "interpolation" for child in node.named_children)
    return kind in _SCALAR_TYPES or (kind in _COMPOUND_TYPES and all(map(_is_constant, node.named_children)))

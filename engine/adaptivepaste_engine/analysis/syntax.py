"""Tree-sitter parsing in which offsets count characters and an invalid line does not affect other lines."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from keyword import iskeyword
from typing import NamedTuple

import tree_sitter_python
from tree_sitter import Language, Node, Parser, Tree

from ..text.conflicts import find_conflict_spans
from ..text.lexing import (
    TOKEN,
    LogicalLine,
    detach_leading_clauses,
    mask_literals,
    overwrite_spans,
    replace_lone_cr,
    split_logical_lines,
)
from ..text.lexing import Span as Span


class Link(NamedTuple):
    """A node with its ancestors. `Node.parent` is avoided: it searches down from the root on every call."""

    node: Node
    parent: Link | None

    @property
    def type(self) -> str:
        return self.node.type


_PYTHON = Language(tree_sitter_python.language())
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_TRAILING_DOT = re.compile(rb"\.[ \t\r]*+\n")
_LAZY_IMPORT = re.compile(r"lazy( +)(import|from)\b")
_COMMENT_LINE = r"(?:\s*+[#\\].*+\n)"
# The grammar's scanner reads to the end of a run of comments or backslashes once for each line in it.
_LONG_COMMENT_RUN = re.compile(
    rf"\n[ \t\f]*+[#\\].*+\n{_COMMENT_LINE}{{7}}((?:{_COMMENT_LINE}(?={_COMMENT_LINE}{{8}}))++)"
)
_ADJACENT_OPERANDS = re.compile(r'(\b\w++|[)\]}"])(?:[\s#](?=[\s#]))*+( )(?=(\w+))')
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_MAX_DROPPED_TOKENS = 12
_MAX_COMPLETED_CHARACTERS = 10_000  # For the whole file: completing a line parses it up to 48 times.


def parse_tree(text: str, skipped_spans: Sequence[Span] = ()) -> Tree:
    """Parse any text, except for `skipped_spans`, which are ordered runs of whole lines.

    Read names from `text` by offset: the tree's own text has `Z` for each non-ASCII character.
    """
    # Tree-sitter's `included_ranges` would take time quadratic in the number of spans.
    text = _normalize_text(overwrite_spans(text, skipped_spans))
    parser = Parser(_PYTHON)
    tree = parser.parse(data := text.encode())
    spans = _find_invalid_statements(data, tree.root_node)
    return parser.parse(_repair_lines(text, spans[0][0], spans[-1][1]).encode()) if spans else tree


def get_kind_ids(*types: str) -> set[int]:
    """Return the `kind_id` of named nodes with these types. Unlike `type`, it allocates no string."""
    return {kind for name in types if (kind := _PYTHON.id_for_node_kind(name, True))}


def iter_ancestors(link: Link | None) -> Iterator[Node]:
    """Yield the linked node, then each of its ancestors."""
    while link:
        node, link = link
        yield node


def _normalize_text(text: str) -> str:
    """Return ASCII text of the same length, without the constructs that the grammar handles badly."""
    if not text.isascii():
        text = _NON_ASCII.sub("Z", text.replace("\ufeff", "\f"))
    text = _LAZY_IMPORT.sub(r"\2\1    ", detach_leading_clauses(replace_lone_cr(text)))
    if "<<<<<<<" in text or ">>>>>>>" in text:
        text = overwrite_spans(text, find_conflict_spans(mask_literals(text)))
    if _LONG_COMMENT_RUN.search(text):
        text = overwrite_spans(text, (run.span(1) for run in _LONG_COMMENT_RUN.finditer(mask_literals(text))))
    return text


def _find_invalid_statements(data: bytes, root: Node) -> list[Span]:
    """Return the top-level statements with errors, or with a `name.` that continues on the next line."""
    dots = (
        root.descendant_for_byte_range(dot.start(), dot.start() + 1) for dot in _TRAILING_DOT.finditer(data)
    )
    nodes = [root.child_with_descendant(node) for node in dots if node and node.type == "."]
    if root.has_error:
        nodes += [node for node in root.children if node.has_error] or [root]
    return sorted(node.byte_range for node in nodes if node)


def _repair_lines(text: str, start: int, end: int) -> str:
    """Complete each invalid line in place, because tree-sitter's error recovery consumes the next lines."""
    parts: list[str] = []
    position, budget = 0, _MAX_COMPLETED_CHARACTERS
    for line in split_logical_lines(mask_literals(text[start:end])):
        code_start, code_end = start + line.code_start, start + line.code_end
        code = text[code_start:code_end]
        if _is_parsable(code):
            continue
        completed = ""
        if len(code) <= budget:
            completed, budget = _complete_line(code, line.code), budget - len(code)
        # In a multi-line statement, error recovery stays inside the brackets and keeps more names.
        if completed or "\n" not in line.code:
            parts += (text[position:code_start], completed.ljust(len(code)))
            position = code_end
    return "".join([*parts, text[position:]])


def _complete_line(code: str, masked: str) -> str:
    """Add missing commas, or else return the longest prefix that can be completed within `len(code)`."""
    if "(" in masked or "[" in masked or "{" in masked:
        gaps = (
            gap.span(2)
            for gap in _ADJACENT_OPERANDS.finditer(masked)
            if not iskeyword(gap[1]) and not iskeyword(gap[3])
        )
        if _is_parsable(separated := overwrite_spans(code, gaps, ",")):
            return separated
    prefixes, closers = [], ""
    for token in TOKEN.finditer(masked):
        closers = _CLOSING_BRACKETS.get(token[0], "") + closers.removeprefix(token[0])
        prefixes.append((token.end(), closers))
    for end, closers in reversed(prefixes[-_MAX_DROPPED_TOKENS:]):
        for suffix in (closers, closers + ":", " 0" + closers, " 0:"):
            if end + len(suffix) <= len(code) and _is_parsable(code[:end] + suffix):
                return code[:end] + suffix
    return ""


@lru_cache(maxsize=256)
def _is_parsable(code: str) -> bool:
    prefix, suffix = LogicalLine(0, len(code), "", code, 0).get_parse_context()
    return not Parser(_PYTHON).parse(f"{prefix}{code}{suffix}\n".encode()).root_node.has_error

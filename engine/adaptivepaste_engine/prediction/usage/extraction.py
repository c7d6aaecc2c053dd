"""Describe one occurrence by its paths up the syntax tree, and by the tokens and names around it.

The networks' vocabularies hold hashes of the strings built here. Changing one requires retraining.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from tree_sitter import Node

from ...analysis.chains import RECEIVERS
from ...analysis.context import File, get_scope_name
from ...analysis.scopes import Analysis, Occurrence, Role, Scope
from ...analysis.syntax import Link
from ...text.words import get_name_stems

CONTEXT_KINDS = "abcdefLlRrmMhw"
"""a to f: paths. l, r, m: tokens to the left, right and both sides. h: a hint's stem. w: any nearby word."""

_TOKEN = re.compile(r"\w+|[^\w\s]")
_WINDOW_TOKENS = 10
_PATH_LENGTH = 3
_MAX_CHILDREN = 16  # Positions in longer lists are uninformative and slow to find.
_TRANSPARENT_TYPES = {"parenthesized_expression", "await", "as_pattern_target", "with_item", "type"}
_ROOT_TYPES = {"block", "module", "expression_statement", "function_definition", "class_definition"}
_SEQUENCE_TYPES = {"pattern_list", "tuple_pattern", "tuple", "list", "expression_list", "slice"}
_NAME_CHILD_INDICES = {"attribute": -1, "type": -1, "await": -1, "call": 0, "generic_type": 0, "subscript": 0}


class HintKind(IntEnum):
    """How a nearby name, `hint`, relates to the variable `v`."""

    ALIAS = 0  # f(hint=v), self.hint = v, {"hint": v}
    PARAMETER = 1  # f(v), where the file has def f(hint)
    SOURCE = 2  # v = get_hint(), v = row["hint"]
    COLLECTION = 3  # for v in hints, hints.append(v), hints[v]
    CONSUMER = 4  # hint(v), v.hint
    NEIGHBOUR = 5  # print("hint:", v)


type Hint = tuple[HintKind, str]


class Usage(NamedTuple):
    row: int
    paths: list[str]
    contexts: list[str]
    """Strings to compare between occurrences. The first character is one of CONTEXT_KINDS."""
    hints: list[Hint]


class _Step(NamedTuple):
    """One edge of a path, from a node to its parent."""

    relation: str
    label: str = ""
    hints: Sequence[Hint] = ()


_EMPTY_PATH = [_Step("")] * _PATH_LENGTH


class UsageExtractor:
    """Describes the occurrences of one text.

    A name outside `fixed_names` appears as `$` in paths and tokens. One in `hidden_names` gives no hints.
    """

    def __init__(
        self,
        analysis: Analysis,
        fixed_names: Container[str],
        signatures: Mapping[str, list[str]],
        hidden_names: Container[str] = (),
    ) -> None:
        self.signatures = signatures
        self._text, self._fixed_names, self._hidden_names = analysis.text, fixed_names, hidden_names
        self._variable_offsets = {o.start for o in analysis.occurrences if o.name not in fixed_names}
        self._usages: dict[Occurrence, Usage] = {}
        self._lines: dict[int, tuple[list[int], list[str]]] = {}

    def extract(self, occurrence: Occurrence) -> Usage:
        if occurrence not in self._usages:
            self._usages[occurrence] = self._build_usage(occurrence)
        return self._usages[occurrence]

    def _build_usage(self, occurrence: Occurrence) -> Usage:
        (r1, l1, first_hints), (r2, l2, second_hints), (r3, l3, _) = self._find_path(occurrence.link)
        paths = [f"b{r1}:{l1}", f"d{r1}:{l1}>{r2}:{l2}", f"a{r1}", f"c{r1}>{r2}"]
        if l2:
            paths.append(f"e{r1}>{r2}:{l2}")
        if r3:
            paths.append(f"f{r1}>{r2}>{r3}:{l3}")

        row, column = occurrence.link.node.start_point
        offsets, tokens = self._tokenize_line(occurrence.link.node.start_byte - column)
        start, stop = bisect_left(offsets, occurrence.start), bisect_left(offsets, occurrence.end)
        left, right = tokens[max(0, start - _WINDOW_TOKENS) : start], tokens[stop : stop + _WINDOW_TOKENS]
        paths += ["l" + " ".join(left[-3:]), "r" + " ".join(right[:3])]

        hints = [hint for hint in first_hints if hint[1]]
        # Two steps away, as in f(hint=str(v)), an alias or a parameter is only a neighbour.
        hints += [(k if k > HintKind.PARAMETER else HintKind.NEIGHBOUR, n) for k, n in second_hints if n]
        left_words = [token for token in left if len(token) > 1]
        if left_words:
            hints.append((HintKind.NEIGHBOUR, left_words[-1]))
        contexts = [
            *paths,
            "L" + " ".join(left[-6:]),
            "R" + " ".join(right[:6]),
            "m" + " ".join([*left[-2:], "@", *right[:2]]),
            "M" + " ".join([*left, "@", *right]),
            *["w" + token for token in left_words + right if len(token) > 1],
            *["h" + stem for _, name in hints for stem in get_name_stems(name)],
        ]
        return Usage(row, paths, contexts, hints)

    def _tokenize_line(self, start: int) -> tuple[list[int], list[str]]:
        """Return the offsets and texts of the tokens on the line that begins at `start`."""
        if start not in self._lines:
            end = self._text.find("\n", start)
            matches = _TOKEN.finditer(self._text, start, len(self._text) if end < 0 else end)
            tokens = {match.start(): match[0] for match in matches}
            tokens |= dict.fromkeys(self._variable_offsets.intersection(tokens), "$")
            self._lines[start] = [*tokens], [*tokens.values()]
        return self._lines[start]

    def _find_path(self, link: Link) -> list[_Step]:
        """Return the first steps up from `link` within its statement, padded with empty ones."""
        steps: list[_Step] = []
        while (parent := link.parent) and len(steps) < _PATH_LENGTH:
            if (node_type := parent.node.type) in _ROOT_TYPES:
                break
            if node_type == "argument_list" and (call := parent.parent) and call.type == "call":
                steps.append(self._describe_argument(link.node, parent.node, call.node.children[0]))
                parent = call
            elif node_type not in _TRANSPARENT_TYPES:
                steps.append(self._describe_step(link.node, parent.node, node_type))
            link = parent
        return steps + _EMPTY_PATH[len(steps) :]

    def _describe_argument(self, argument: Node, arguments: Node, function: Node) -> _Step:
        callee = self._get_name(function)
        hints = [(HintKind.CONSUMER, callee)]
        if function.type == "attribute":
            hints.append((HintKind.COLLECTION, self._get_name(function.children[0])))
        if argument.type == "keyword_argument":
            return _Step("keywords", self._summarize(function), hints)
        index = _find_child_index(argument, arguments)
        hints += [(HintKind.PARAMETER, name) for name in self.signatures.get(callee, [])[index : index + 1]]
        return _Step(f"argument{min(index, 4)}", self._summarize(function), hints)

    def _describe_step(self, child: Node, parent: Node, node_type: str) -> _Step:
        if node_type in _SEQUENCE_TYPES:
            index = min(_find_child_index(child, parent), 3)
            return _Step(f"{node_type}{index}", str(min(parent.named_child_count, 4)))
        if parent.child_count > _MAX_CHILDREN:
            return _Step(node_type)
        children = parent.named_children
        first, last = children[0], children[-1]
        is_first = child == first
        other = last if is_first else first
        match node_type:
            case "attribute":
                name = self._get_name(parent)
                return _Step("attribute", name, [(HintKind.CONSUMER, name)])
            case "call" if not is_first:  # A generator without parentheses of its own.
                return _Step("argument0", self._summarize(first))
            case "keyword_argument":
                name = self._get_name(first)
                return _Step("keyword", name, [(HintKind.ALIAS, name)])
            case "assignment" | "augmented_assignment" | "named_expression" | "default_parameter":
                if is_first:
                    return self._describe_source(f"{node_type} target", last, HintKind.SOURCE)
                return self._describe_sibling(f"{node_type} value", first, HintKind.ALIAS)
            case "as_pattern" | "typed_parameter" | "typed_default_parameter":
                source = first if node_type == "as_pattern" else children[1]
                relation = f"{node_type} {is_first:d}"
                if child == source:
                    return _Step(relation)
                return self._describe_source(relation, source, HintKind.SOURCE)
            case "for_statement" | "for_in_clause" if len(children) > 1:
                if is_first:
                    return self._describe_source("each", children[1], HintKind.COLLECTION)
                return _Step("iterated", first.type)
            case "subscript" if is_first:
                return self._describe_sibling("indexed", other, HintKind.CONSUMER)
            case "subscript":
                return self._describe_sibling("index", other, HintKind.COLLECTION)
            case "pair":
                return self._describe_sibling("key" if is_first else "entry", other, HintKind.ALIAS)
            case "binary_operator" | "comparison_operator" | "boolean_operator":
                operator = parent.children[1].type
                kind = HintKind.COLLECTION if "in" in operator else HintKind.ALIAS
                return self._describe_sibling(f"{operator} {is_first:d}", other, kind)
            case "conditional_expression":
                return _Step(f"conditional{_find_child_index(child, parent)}")
        return _Step(node_type)

    def _describe_sibling(self, relation: str, sibling: Node, kind: HintKind) -> _Step:
        return _Step(relation, self._summarize(sibling), [(kind, self._get_name(sibling))])

    def _describe_source(self, relation: str, source: Node, kind: HintKind) -> _Step:
        """The hints are the names that the value comes from: for `a.b(c)`, those are b, c and a."""
        nodes = [value := source.children[-1] if source.type == "await" else source]
        if value.type == "call":
            function, arguments = value.children[0], value.children[-1]
            if arguments.named_child_count and (argument := arguments.named_child(0)):
                nodes.append(argument)
            if function.type == "attribute":
                nodes.append(function.children[0])
        return _Step(relation, self._summarize(source), [(kind, self._get_name(node)) for node in nodes])

    def _get_name(self, node: Node) -> str:
        """Return the last name or the string key of an expression, or the empty string."""
        while (node_type := node.type) in _NAME_CHILD_INDICES:
            has_key = node_type == "subscript" and node.children[2].type == "string"
            node = node.children[2 if has_key else _NAME_CHILD_INDICES[node_type]]
        if node_type == "identifier":
            name = self._text[node.start_byte : node.end_byte]
            return "" if name in self._hidden_names else name
        is_short = node_type == "string" and node.child_count == 3 and node.end_byte - node.start_byte < 32
        if is_short and (content := node.children[1]).type == "string_content":
            return self._text[content.start_byte : content.end_byte]
        return ""

    def _summarize(self, node: Node) -> str:
        """Return a one-token label for an expression that contains no variable's name."""
        match node_type := node.type:
            case "identifier":
                name = self._get_name(node)
                return name if name in self._fixed_names else "$"
            case "attribute":
                return "." + self._get_name(node)
            case "call":
                callee = node.children[0]
                is_call_chain = callee.type == "call" and callee.children[0].type == "call"
                return "()" if is_call_chain else self._summarize(callee) + "()"
            case "type" | "await":
                return self._summarize(node.children[-1])
            case "generic_type":
                return self._summarize(node.children[0])
            case "string":
                return "'" + self._get_name(node)
            case "subscript":
                return "[" + (self._summarize(key) if (key := node.children[2]).type != "subscript" else "")
            case "integer" if node.end_byte - node.start_byte == 1:
                return self._text[node.start_byte]
            case "binary_operator":
                return node.children[1].type
            case "list" | "dictionary" if not node.named_child_count:
                return "empty " + node_type
        return node_type


def create_file_extractor(file: File) -> UsageExtractor:
    return UsageExtractor(file.analysis, file.fixed_names, _find_signatures(file.analysis))


def _find_signatures(analysis: Analysis) -> dict[str, list[str]]:
    """Return the parameter names of each function. A class has those of its `__init__`."""
    by_scope = defaultdict[Scope, list[str]](list)
    for o in analysis.occurrences:
        if o.role is Role.PARAMETER and o.scope.kind == "function" and o.name not in RECEIVERS:
            by_scope[o.scope].append(o.name)
    signatures = {}
    for scope, parameters in by_scope.items():
        name = get_scope_name(analysis, scope)
        if name == "__init__" and scope.parent:
            name = get_scope_name(analysis, scope.parent)
        signatures[name] = parameters
    return signatures


def _find_child_index(child: Node, parent: Node) -> int:
    return parent.named_children.index(child) if parent.named_child_count <= _MAX_CHILDREN else _MAX_CHILDREN

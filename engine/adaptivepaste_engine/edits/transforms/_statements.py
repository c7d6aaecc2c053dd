"""The statements that a snippet runs in sequence, and the values that they display."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from tree_sitter import Node

from ...analysis.data_usage import BUILTIN_TYPE_ATTRIBUTES
from ...analysis.scopes import Occurrence, Role
from ...analysis.snippet import Snippet
from ...analysis.syntax import Span
from ...paste import TextEdit
from ...text.lexing import mask_literals, split_logical_lines
from ..edit import Edit, Kind, Option, Patch
from ..statements import get_line_span

type Condition = Callable[[Mapping[str, str]], bool]

MAIN_GUARD = re.compile(r"""if[ (]+(?:__name__ *== *(['"])__main__\1|(['"])__main__\2 *== *__name__)[ )]*:""")
RECEIVER_PARAMETER = re.compile(r"\(\s*(?:self|cls)\s*[,):]")
_PRINT_FUNCTION = re.compile(r"print|display|(?:pprint\.|pp\.)?(?:pprint|pp)")
_LABEL = re.compile(r"[^\W\d]{2}.*[:=] ?$|\w \w+ |\b(?:is|are|of) $")
_FORMAT_FIELD = re.compile(r"%[-.\d]*[sdrfi]|\{[^{}]*\}")
_PREVIEW_METHODS = {"head", "tail", "describe", "info", "to_string", "to_markdown", "prettify"}
# A function whose name starts with one of these verbs is called for its effect.
_PROCEDURE = re.compile(
    r"(?:.*\.)?_*(?:add|append|assert\w+|check|clear|click|close|commit|configure|copyfile\w*|debug|delete"
    r"|destroy|discard|download|draw|dump|error|exception|exec\w*|exit|extend|finish|flush|heapify|heappush"
    r"|imshow|imwrite|info|init|insert|insort|kill|legend|log|main|mainloop|makedirs|mkdir|mount|pack|plot|print"
    r"|put|quit|raise|register|release|remove|rename|reset|reverse|rmdir|rmtree|run|save\w*|seed|seek|send\w*"
    r"|set[a-z]+|shuffle|show|sleep|sort|start|stop|system|terminate|to_(?:csv|excel|pickle|parquet|sql)|unlink"
    r"|update|upload|urlretrieve|wait|warn\w*|write\w*)(?:[_A-Z]\w*)?|.*\.set(?:[_A-Z]\w*)?|(?:plt|draw)\..*"
    r"|(?:config|parser)\.read|.*\.(?:grid|place|bind|thumbnail|paste)",
    re.DOTALL,
)
_PURE_EXCEPTION = re.compile(
    r"(?:np|numpy|math|torch)\.(?:add|append|delete|insert|log|sort|set\w+1d)"
    r"|.*\.(?:sort_values|sort_index|reset_index|set_index|add_prefix|add_suffix)|(?:.*\.)?check_output",
    re.DOTALL,
)
_CALLEE = re.compile(r"[\w.]+(?=\()")
_IO_FUNCTION = re.compile(r"open|input|(?:requests|httpx|subprocess|shutil)\..*|.*\.(?:post|patch|publish)")
_EFFECT_TYPES = ("assignment", "augmented_assignment", "named_expression", "yield", "ellipsis")
# The `repr` of a value: a literal, or a constructor such as `array([1, 2])`.
_LITERAL_TYPES = ("string", "integer", "float", "true", "false", "list", "tuple", "set", "dictionary")
_REPR_CALL = re.compile(r"(?:array|tensor|matrix)\([^()]*\)")


@dataclass(frozen=True)
class Statement:
    index: int
    node: Node
    occurrences: list[Occurrence]
    is_print: bool
    values: list[Node]
    """The values that it prints, without their labels. For an expression statement, the expression."""
    is_constant: bool
    """It is a bare literal, such as a docstring or output that was copied with the code."""
    is_removable: bool
    """It has its lines to itself, and its block has a statement that is no demonstration."""

    @property
    def drop_id(self) -> str:
        return f"drop:{self.index}"

    @property
    def sample_drop_id(self) -> str:
        return f"sample-drop:{self.index}"

    @property
    def assignment_id(self) -> str:
        return f"assignment:{self.index}"

    @property
    def is_demonstration(self) -> bool:
        return self.is_print or bool(self.values)

    def is_rewritten(self, applied: Mapping[str, str]) -> bool:
        """Return whether the `applied` edits drop it or turn it into an assignment."""
        return any(key in applied for key in (self.drop_id, self.sample_drop_id, self.assignment_id))


@lru_cache(maxsize=1)
def find_statements(snippet: Snippet) -> list[Statement]:
    """Return the top-level statements. A main guard or a final `with` is replaced by its body."""
    occurrences = sorted(snippet.analysis.occurrences, key=lambda o: o.start)
    starts = [o.start for o in occurrences]

    def get_occurrences(node: Node) -> list[Occurrence]:
        return occurrences[bisect_left(starts, node.start_byte) : bisect_left(starts, node.end_byte)]

    statements: list[Statement] = []
    for block in _iter_blocks(snippet.code, get_children(snippet.analysis.module.node)):
        read = [
            _read_statement(snippet, node, len(statements) + i, get_occurrences(node))
            for i, node in enumerate(block)
        ]
        is_top_level = not block[0].start_point.column
        has_other_code = is_top_level or not all(s.is_demonstration or s.is_constant for s in read)
        statements += (s if has_other_code else replace(s, is_removable=False) for s in read)
    return statements


def get_children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in ("comment", "line_continuation")]


def _has_own_lines(code: str, node: Node) -> bool:
    before = code[code.rfind("\n", 0, node.start_byte) + 1 : node.start_byte]
    after = code[node.end_byte : code.find("\n", node.end_byte)]
    return not before.strip() and after.lstrip(" ;")[:1] in ("", "#")


def is_main_guard(code: str, node: Node) -> bool:
    is_if = node.type == "if_statement" and not node.child_by_field_name("alternative")
    return is_if and MAIN_GUARD.match(code, node.start_byte) is not None


def get_displayed_variable(snippet: Snippet, value: Node) -> str | None:
    """Return the variable that `value` is, or is a preview of: `df` for `df.head()`."""
    if value.type == "call" and (function := value.children[0]).type == "attribute":
        is_preview = snippet.analysis.get_source(function.children[-1]) in _PREVIEW_METHODS
        value = function.children[0] if is_preview else value
    name = snippet.analysis.get_source(value)
    return name if name in snippet.variables else None


def is_adapted(snippet: Snippet, applied: Mapping[str, str]) -> bool:
    """Return whether the `applied` edits show that the snippet was not written for this file."""
    return any(
        key in snippet.replaceable or key.startswith(("assignment:", "move:", "unwrap:")) for key in applied
    )


def make_edit(identifier: str, kind: Kind, old: str, spans: list[Span], new: str, reason: str) -> Edit:
    """Return an edit that is ticked by default. Only the first line of `old` is displayed."""
    options = (Option(new, 1, reason),)
    return Edit(identifier, kind, old.partition("\n")[0], tuple(spans), options, default=True)


def make_drop_patch(
    snippet: Snippet, statement: Statement, identifier: str, reason: str, condition: Condition
) -> Patch:
    """Return the patch that deletes the lines of `statement`."""
    span = statement.node.byte_range
    edit = make_edit(identifier, Kind.DROP, snippet.code[slice(*span)], [span], "", reason)
    return Patch(edit, (TextEdit(*get_line_span(snippet.code, span), ""),), condition=condition)


def keep_only_value(
    snippet: Snippet, statement: Statement, value: Node, prefix: str = "", *, is_operand: bool = False
) -> tuple[TextEdit, ...]:
    """Return the edits that reduce `statement` to `prefix` and its part `value`, which may be an operand."""
    start, end = statement.node.byte_range
    # Outside the parentheses of the call, a line break or a walrus would be a syntax error.
    has_line_break = len(split_logical_lines(mask_literals(snippet.analysis.get_source(value)))) > 1
    needs_parentheses = value.type == "named_expression" or (statement.is_print and has_line_break)
    needs_parentheses |= is_operand and value.type.endswith(("_operator", "conditional_expression", "lambda"))
    opening, closing = "()" if needs_parentheses else ("", "")
    edits = TextEdit(start, value.start_byte, prefix + opening), TextEdit(value.end_byte, end, closing)
    return tuple(edit for edit in edits if edit.text or edit.start < edit.end)


def has_side_effects(snippet: Snippet) -> bool:
    """Return whether a function in the snippet may do more than print and change its own containers."""
    for o in (o for o in snippet.analysis.occurrences if o.scope.parent):
        callee = match[0] if (match := _CALLEE.match(snippet.code, o.start)) else ""
        is_own_container = o.is_inner and callee.partition(".")[2] in BUILTIN_TYPE_ATTRIBUTES
        is_procedure = _is_procedure(callee) and callee != "print" and not is_own_container
        if is_procedure or _IO_FUNCTION.fullmatch(callee) or o.role == Role.DECLARE:
            return True
    return False


def _is_procedure(function: str) -> bool:
    return bool(_PROCEDURE.fullmatch(function)) and not _PURE_EXCEPTION.fullmatch(function)


def _iter_blocks(code: str, nodes: list[Node]) -> Iterator[list[Node]]:
    """Yield runs of statements that are at one indentation."""
    start = 0
    for index, node in enumerate(nodes):
        if is_main_guard(code, node) or (node.type == "with_statement" and index == len(nodes) - 1):
            yield from filter(None, [nodes[start:index]])
            yield from _iter_blocks(code, get_children(get_children(node)[-1]))
            start = index + 1
    yield from filter(None, [nodes[start:]])


def _read_statement(snippet: Snippet, node: Node, index: int, occurrences: list[Occurrence]) -> Statement:
    is_print = is_constant = False
    values: list[Node] = []
    if node.type == "expression_statement" and len(children := get_children(node)) == 1:
        is_repr = _REPR_CALL.fullmatch(snippet.analysis.get_source(node)) and len(occurrences) == 1
        is_constant = bool(is_repr) or (children[0].type in _LITERAL_TYPES and not occurrences)
        if not is_constant:
            is_print, values = _find_displayed_values(snippet, children[0])
    return Statement(
        index, node, occurrences, is_print, values, is_constant, _has_own_lines(snippet.code, node)
    )


def _find_displayed_values(snippet: Snippet, expression: Node) -> tuple[bool, list[Node]]:
    """Return whether `expression` is a print to standard output, and the values that it displays."""
    get_source = snippet.analysis.get_source
    call = get_children(expression)[0] if expression.type == "await" else expression
    if call.type != "call":
        return False, [] if call.type in _EFFECT_TYPES else [expression]
    function, arguments = get_source(call.children[0]), call.children[-1]
    if not _PRINT_FUNCTION.fullmatch(function):
        return False, [expression] if _returns_value(snippet, function, get_source(arguments)) else []
    values = get_children(arguments) if arguments.type == "argument_list" else [arguments]
    if any(
        get_source(value).startswith(("file", "stream"))
        for value in values
        if value.type == "keyword_argument"
    ):
        return False, []
    positional = (value for value in values if value.type != "keyword_argument")
    return True, [value for argument in positional for value in _strip_labels(snippet, argument)]


def _returns_value(snippet: Snippet, function: str, arguments: str) -> bool:
    definitions = (o.link.parent for o in snippet.analysis.by_name.get(function, ()))
    if link := next((link for link in definitions if link and link.type == "function_definition"), None):
        body = snippet.analysis.get_source(link.node)
        return re.search(r"(?m)(?:^|:)\s*(?:return +(?!None$)[^\s#]|yield\b)", body) is not None
    if function.startswith("self.") and function.count(".") == 1:  # Not an answer's code.
        return False
    return not (
        _is_procedure(function)
        or (arguments == "()" and function.endswith(".join"))
        or "inplace=True" in arguments.replace(" ", "")
    )


def _is_constant_string(node: Node) -> bool:
    return node.type == "string" and all(child.type != "interpolation" for child in node.children)


def _strip_labels(snippet: Snippet, node: Node) -> list[Node]:
    """Return the values in an argument of `print`: `total` for `"Sum: " + str(total)`."""
    get_source = snippet.analysis.get_source
    if _is_constant_string(node):
        return []
    values: list[Node] = []
    template = node
    match node.type, get_children(node):
        case "string", parts:
            values = [part.children[1] for part in parts if part.type == "interpolation"]
        case "binary_operator", [left, right] if _is_constant_string(left):
            template, values = left, get_children(right) if right.type == "tuple" else [right]
            if right.type == "call" and get_source(right.children[0]) in ("str", "repr"):
                values = get_children(right.children[-1])
        case "call", [function, arguments] if get_source(function).endswith(".format"):
            template, values = function.children[0], get_children(arguments)
    label = _FORMAT_FIELD.split(get_source(template).strip("'\""))[0] if template.type == "string" else ""
    return values if _LABEL.search(label.removeprefix("f'").removeprefix('f"')) else [node]

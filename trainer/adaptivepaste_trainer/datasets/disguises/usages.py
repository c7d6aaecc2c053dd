"""Describe in one short string how an expression is used. Placeholders are sampled by that string."""

from tree_sitter import Node

from adaptivepaste_engine.analysis.syntax import Link

_SEQUENCE_TYPES = ("tuple", "list", "pattern_list", "tuple_pattern", "expression_list")
_MAX_DEPTH = 4


def describe_usage(text: str, link: Link, depth: int = 0) -> str:
    """Describe how the expression at `link` is used, such as `open(0`, `.split` or `for range`."""
    if not (parent := link.parent) or depth > _MAX_DEPTH:
        return ""
    node, kind = link.node, parent.type
    if kind == "parenthesized_expression":
        return describe_usage(text, parent, depth + 1)
    if not (siblings := parent.node.named_child_count):
        return kind
    first, last = parent.node.named_child(0), parent.node.named_child(siblings - 1)
    is_first = first == node
    match kind:
        case "attribute":
            return f".{_get_text(text, last)}"
        case "call":
            return "callee"
        case "argument_list" if parent.parent:
            return f"{_describe_value(text, parent.parent.node)}({_find_index(parent.node, node)}"
        case "keyword_argument":
            return f"{_get_text(text, first)}="
        case "for_statement" | "for_in_clause":
            return f"for {_describe_value(text, parent.node.named_child(1))}" if is_first else "iter"
        case "assignment" | "default_parameter" | "typed_parameter" | "typed_default_parameter":
            if not is_first:
                return "value"
            if annotation := parent.node.child_by_field_name("type"):
                return f": {_get_text(text, annotation).partition('[')[0].lower()}"
            return f"= {_describe_value(text, last)}"
        case "as_pattern_target" if parent.parent:
            return f"as {_describe_value(text, parent.parent.node.named_child(0))}"
        case "subscript":
            return f"[{_describe_value(text, last)}" if is_first else "index"
        case "comparison_operator" | "binary_operator" | "augmented_assignment":
            operator, other = (
                _get_text(text, parent.node.child(1)),
                _describe_value(text, last if is_first else first),
            )
            return f"_ {operator} {other}" if is_first else f"{other} {operator} _"
        case _ if kind in _SEQUENCE_TYPES:
            return f"{describe_usage(text, parent, depth + 1)},{_find_index(parent.node, node)}"
    return kind


def _describe_value(text: str, node: Node | None) -> str:
    """Return the name of the function that `node` calls, or else its node type."""
    if node and node.type == "await":
        node = node.named_child(0) if node.named_child_count else None
    if node and node.type == "call":
        callee = node.child(0)
        return _get_text(text, callee.children[-1] if callee and callee.type == "attribute" else callee)
    return node.type if node else ""


def _get_text(text: str, node: Node | None) -> str:
    return text[node.start_byte : min(node.end_byte, node.start_byte + 40)] if node else ""


def _find_index(parent: Node, child: Node) -> int:
    """Return the index of `child` in `parent`, capped at 3."""
    return next(
        (index for index in range(min(parent.named_child_count, 3)) if parent.named_child(index) == child), 3
    )

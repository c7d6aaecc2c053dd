"""Give a pasted function the name by which later code already calls it."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from ...analysis.samples import get_specific_words
from ...analysis.snippet import Snippet
from ..edit import Edit, Kind, Option, Patch
from ..preparation import PreparedPaste
from ._definitions import find_definitions
from ._result_names import find_result_names
from ._statements import get_children

_OPTIONAL_PARAMETER_TYPES = ("default_parameter", "typed_default_parameter")


def name_helper(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet = prepared.snippet
    if not snippet.expected_names or not snippet.expected_names.isdisjoint(snippet.analysis.module.bound):
        return
    # The answer's entry point is the function that no other code of the snippet uses.
    functions = [
        definition
        for definition in find_definitions(prepared)
        if definition.node.type == "function_definition"
        and not definition.is_method
        and (variable := snippet.variables.get(definition.name))
        and all(o.start in range(*definition.span) for o in variable.occurrences)
    ]
    if len(functions) != 1:
        return
    old_name, node = functions[0].name, functions[0].node
    names = [
        name for name in find_result_names(snippet, are_called=True) if _accepts_calls(snippet, node, name)
    ]
    related = [name for name in names if get_specific_words(name) & get_specific_words(old_name)]
    if len(candidates := related or names) == 1:
        (name,) = candidates
        option = Option(name, 1, f"Later code calls {name}, and nothing defines it", needs_confirmation=True)
        spans = tuple(sorted(snippet.variables[old_name].spans))
        # Without a shared word, the undefined name may as well be a missing import.
        default = name if related else False
        yield Patch(Edit(old_name, Kind.FUNCTION, old_name, spans, (option,), default=default, slot=old_name))


def _accepts_calls(snippet: Snippet, function: Node, name: str) -> bool:
    """Return whether each call of `name` in the file has a number of arguments that `function` accepts."""
    parameters = get_children(function.child_by_field_name("parameters") or function)
    texts = [*map(snippet.analysis.get_source, parameters)]
    named = [node for node, text in zip(parameters, texts, strict=True) if text[0] not in "*/"]
    min_count = sum(node.type not in _OPTIONAL_PARAMETER_TYPES for node in named)
    is_variadic = any(text[0] == "*" and text != "*" for text in texts)
    arguments = (
        o.link.parent.node.children[-1] for o in snippet.file.by_name[name] if o.is_called and o.link.parent
    )
    counts = (len(get_children(node)) if node.type == "argument_list" else 1 for node in arguments)
    return all(min_count <= count and (is_variadic or count <= len(named)) for count in counts)

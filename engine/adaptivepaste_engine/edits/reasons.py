"""The reason that is shown for wiring a slot to a candidate."""

from ..analysis.snippet import Snippet, Variable
from ..analysis.syntax import Link
from ..text.words import get_name_stems

_USES_BY_PARENT_TYPE = {
    "call": "in the call",
    "for_statement": "in the loop",
    "for_in_clause": "in the loop",
    "subscript": "in the subscript",
    "interpolation": "in the f-string",
    "return_statement": "as the return value",
    "if_statement": "as the condition",
    "comparison_operator": "in the comparison",
}


def explain_wiring(snippet: Snippet, variable: Variable, new_text: str) -> str:
    """Return a phrase such as "Similar name; fits as an argument of open()"."""
    use = next(filter(None, (_describe_use(snippet, o.link) for o in variable.occurrences)), "")
    if not {*get_name_stems(variable.name)}.isdisjoint(get_name_stems(new_text)):
        return f"Similar name; fits {use}" if use else "Similar name"
    return f"Fits {use}" if use else "In scope here"


def _describe_use(snippet: Snippet, link: Link) -> str:
    if not (parent := link.parent):
        return ""
    get_source = snippet.analysis.get_source
    if parent.type == "attribute":
        return f"with .{get_source(parent.node.children[-1])}"
    if parent.type == "keyword_argument":
        return f"as {get_source(parent.node.children[0])}="
    if parent.type == "argument_list" and parent.parent:
        function = get_source(parent.parent.node.children[0]).rpartition(".")[2]
        return f"as an argument of {function}()" if function.isidentifier() else ""
    return _USES_BY_PARENT_TYPE.get(parent.type, "")

"""Offer descriptive names for pasted functions that are called `foo`, `f` or `my_function`."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from tree_sitter import Node

from ..analysis.context import BUILTINS
from ..analysis.scopes import Role
from ..analysis.snippet import Snippet, Variable
from ..text.lexing import mask_literals
from ..text.words import get_name_words
from .edit import Edit, Kind, Option
from .fresh_names import make_casing_converter
from .safety import validate_rename

_MEANINGLESS_NAME = re.compile(
    r"(?:[fgh]|(?:my|some|your|example|sample)?(?:fn|fun|func|function|method|foo|bar|baz|foobar)"
    r"|do(?:something|stuff)|solution)\d*"
)
_RESERVED_NAME = re.compile(r"__|test|main$|setup$")  # These mean something to Python or to a test runner.
_REASON = "It may describe what the function does"
_MAX_SUGGESTIONS = 4
_MAX_FUNCTIONS = 16


def suggest_function_names(
    snippet: Snippet, predict_names: Callable[[str, Node], Mapping[str, float]]
) -> Iterator[Edit]:
    """Yield an unticked edit for each such function. `predict_names` takes the code and a `def` node."""
    definitions = ((v, node) for v in snippet.variables.values() if (node := _find_definition(snippet, v)))
    for variable, node in islice(definitions, _MAX_FUNCTIONS):
        apply_casing = make_casing_converter(snippet.file)
        options = (
            Option(name, probability, _REASON, is_fresh=True, needs_confirmation=True)
            for label, probability in predict_names(snippet.code, node).items()
            if _is_usable(snippet, variable, name := apply_casing(label))
        )
        if best := tuple(islice(options, _MAX_SUGGESTIONS)):
            name = variable.name
            yield Edit(name, Kind.FUNCTION, name, tuple(sorted(variable.spans)), best, slot=name)


def _is_meaningless(name: str) -> bool:
    return _MEANINGLESS_NAME.fullmatch("".join(get_name_words(name))) is not None


def _find_definition(snippet: Snippet, variable: Variable) -> Node | None:
    """Return the `def` of `variable`, if its name is meaningless and no other code refers to it."""
    name = variable.name
    if snippet.is_anonymized or variable.needs_value or not _is_meaningless(name):
        return None
    links = (o.link.parent for o in variable.occurrences if o.role == Role.DEFINE)
    node = next((link.node for link in links if link and link.type == "function_definition"), None)
    return (
        node
        if node and name not in snippet.expected_names and not _is_in_string(snippet.code, name)
        else None
    )


def _is_in_string(code: str, name: str) -> bool:
    """Return whether a string, such as a doctest, calls or imports `name`. F-string fields do not count."""
    masked = mask_literals(code)
    mentions = re.finditer(rf"(?<![\w.{{]){name}\(|import {name}\b", code)
    return any(masked[mention.start()] == '"' for mention in mentions)


def _is_usable(snippet: Snippet, variable: Variable, name: str) -> bool:
    file = snippet.file
    is_taken = name in BUILTINS or name in snippet.analysis.by_name or name in file.by_name
    is_unsuitable = len(name) < 3 or _is_meaningless(name) or _RESERVED_NAME.match(name)
    return not (
        is_taken or is_unsuitable or file.is_in_unread_text(name) or validate_rename(snippet, variable, name)
    )

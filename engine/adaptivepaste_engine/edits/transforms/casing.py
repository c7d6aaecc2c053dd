"""Spell the snippet's own variables and functions in the file's casing."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

from ...analysis.context import BUILTINS
from ...analysis.scopes import Analysis, Occurrence, Role
from ...analysis.snippet import Snippet
from ...analysis.syntax import iter_ancestors
from ...paste import TextEdit
from ...text.lexing import contains_name, find_strings_and_comments
from ...text.words import to_camel_case, to_snake_case
from ..edit import Edit, Kind, Option, Patch
from ..preparation import PreparedPaste
from ._definitions import has_pure_decorators
from ._statements import RECEIVER_PARAMETER, make_edit

_MAX_NAME_COUNT = 100  # Each name costs a search of the snippet and the file.
_MIN_NAME_LENGTH = 4  # Shorter names such as `dX` and `pH` are notation.
# For each convention: the conversion to it, the opposite one, and the number of names that establish it.
_CONVENTIONS = {
    "snake_case": (to_snake_case, to_camel_case, 1),
    "camelCase": (to_camel_case, to_snake_case, 3),
}
_HOOK_NAME = re.compile(r"setUp|tearDown|setup_|teardown_|test|pytest_|lambda_handler")


def convert_casing(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet = prepared.snippet
    names = [name for name in snippet.analysis.by_name if to_snake_case(name) != to_camel_case(name)]
    if (
        snippet.is_anonymized
        or not 0 < len(names) <= _MAX_NAME_COUNT
        or not (convention := _detect_convention(snippet.file))
    ):
        return
    label, convert = convention
    reason, taken = f"The file uses {label}", {*snippet.analysis.by_name, *BUILTINS}
    for name in names:
        new_name, occurrences = convert(name), snippet.analysis.by_name[name]
        if len(name) < _MIN_NAME_LENGTH or new_name in taken or not _is_own_name(snippet, name, occurrences):
            continue
        taken.add(new_name)
        variable = snippet.variables.get(name)
        is_free = new_name in snippet.expected_names or not snippet.context.find_symbol(new_name)
        if variable and not variable.needs_value and is_free:
            options = (Option(new_name, 1, reason, is_fresh=True, needs_confirmation=True),)
            own_spans = tuple(sorted(variable.spans))
            yield Patch(Edit(name, Kind.CONVERSION, name, own_spans, options, default=new_name, slot=name))
        if spans := [(o.start, o.end) for o in occurrences if o.is_inner]:
            edit = make_edit(f"casing:{name}", Kind.CONVERSION, name, sorted(spans), new_name, reason)
            edits = tuple(TextEdit(*span, new_name) for span in spans)
            yield Patch(edit, edits, precondition=partial(_captures_nothing, snippet, name, new_name))


def _detect_convention(file: Analysis) -> tuple[str, Callable[[str], str]] | None:
    """Return the convention that the file's variables and functions follow without exception, if any."""
    names = {
        o.name
        for o in file.occurrences
        if o.role in (Role.ASSIGN, Role.PARAMETER, Role.DEFINE) and o.scope.kind != "class"
    }
    for label, (convert, revert, min_count) in _CONVENTIONS.items():
        if all(convert(name) == name for name in names) and sum(revert(n) != n for n in names) >= min_count:
            return label, convert
    return None


def _is_own_name(snippet: Snippet, name: str, occurrences: list[Occurrence]) -> bool:
    """Return whether only the snippet's variables spell `name`: no keyword, string, class or other code."""
    code = snippet.code
    if (
        _HOOK_NAME.match(name)
        or contains_name(snippet.file.text, name)
        or snippet.context.file.is_exported(name)
    ):
        return False
    for o in occurrences:
        is_member = o.scope.kind == "class" or (o.role == Role.PARAMETER and _takes_receiver(code, o))
        if (
            o.role == Role.IMPORT
            or (o.role in (Role.DEFINE, Role.PARAMETER) and _is_read_by_framework(code, o))
            or (o.writes and is_member)
            or (o.role == Role.DEFINE and _takes_receiver(code, o))
        ):
            return False
    starts = {o.start for o in occurrences}
    comments = [range(start, end) for start, end in find_strings_and_comments(code) if code[start] == "#"]
    return all(
        (mention.start() in starts and not re.match(r"=[}!:]", code[mention.end() : mention.end() + 2]))
        or any(mention.start() in comment for comment in comments)
        for mention in re.finditer(rf"(?<![\w.]){name}\b", code)
    )


def _is_read_by_framework(code: str, occurrence: Occurrence) -> bool:
    """Return whether `occurrence` is in the signature of a test, or of a function that is registered."""
    for node, parent in pairwise(iter_ancestors(occurrence.link)):
        if node.type == "function_definition":
            is_test = code.startswith("def test", node.start_byte)
            return is_test or not has_pure_decorators(code, parent)
    return False


def _takes_receiver(code: str, occurrence: Occurrence) -> bool:
    """Return whether `occurrence` is in the signature of a method, which may override another."""
    function = next(
        n for n in iter_ancestors(occurrence.link) if n.type in ("function_definition", "lambda", "module")
    )
    parameters = function.child_by_field_name("parameters")
    return parameters is not None and RECEIVER_PARAMETER.match(code, parameters.start_byte) is not None


def _captures_nothing(snippet: Snippet, name: str, new_name: str, applied: Mapping[str, str]) -> bool:
    """Return whether no replacement puts the user's `new_name` into a scope that has the local `name`."""
    scopes = {o.owner for o in snippet.analysis.by_name[name] if o.is_inner}
    slots = (
        slot
        for slot, text in applied.items()
        if slot in snippet.replaceable and contains_name(text, new_name)
    )
    return all(
        scopes.isdisjoint(o.scope.iter_visible_scopes())
        for slot in slots
        for o in snippet.replaceable[slot].occurrences
    )

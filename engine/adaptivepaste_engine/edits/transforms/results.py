"""Give the value that an answer finally displays to the name that later code reads."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from tree_sitter import Node

from ...analysis.context import BUILTINS
from ...analysis.samples import get_specific_words
from ...analysis.scopes import Role
from ...analysis.snippet import Snippet
from ...text.words import get_name_stems, singularize, split_words
from ..edit import Edit, Kind, Option, Patch
from ..preparation import PreparedPaste
from ..safety import replaces_sample
from ..statements import find_statement_spans
from ._result_names import find_result_names
from ._statements import (
    Statement,
    find_statements,
    get_displayed_variable,
    has_side_effects,
    is_adapted,
    keep_only_value,
    make_drop_patch,
    make_edit,
)

_LIKELY_CONFIDENCE = 0.5
_MIN_REMAINDER = 0.05  # Smaller probabilities are too imprecise to divide by.
_MAX_OPEN_NAMES = 3  # A file with more undefined names gets them from a source that the analysis misses.
_REASON = "Later code reads {}, and nothing defines it"
_SIZE = re.compile(r"len\(\w+\)|\w+\.(?:shape|size|ndim|dtypes?|status_code)|type\(\w+\)")
_SIZE_WORDS = {"n", "num", "number", "count", "total", "len", "length", "size", "shape", "type", "dtype"}


def assign_results(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet, site = prepared.snippet, prepared.site
    if snippet.is_anonymized or snippet.scope.kind == "class" or site.inline or not snippet.expected_names:
        return
    statements = find_statements(snippet)
    code_statements = (s for s in reversed(statements) if not s.is_constant)
    trailing = [s for s in takewhile(lambda s: s.is_demonstration, code_statements) if s.values][::-1]
    wired = {row.slot: row.options[0].name for row in rows if row.slot and _is_likely(row)}
    if trailing:
        yield from _name_final_value(snippet, rows, wired, trailing)
    for statement in trailing:
        names = [_get_computed_variable(snippet, value, wired) for value in statement.values]
        if statement.is_removable and all(names):
            yield _drop_result_print(snippet, statement, [*filter(None, names)])


def _name_final_value(
    snippet: Snippet, rows: Sequence[Edit], wired: Mapping[str, str], trailing: list[Statement]
) -> Iterator[Patch]:
    examples = _find_example_calls(snippet, trailing)
    replaced = (o for slot in wired for o in snippet.replaceable[slot].occurrences if not o.is_called)
    wired_starts = sorted(o.start for o in replaced)

    def is_wired(node: Node) -> bool:
        return bisect_left(wired_starts, node.start_byte) < bisect_left(wired_starts, node.end_byte)

    # Of several example calls, the one that gets the user's values is the one to keep.
    ranked = [
        *(s for s in reversed(examples) if is_wired(s.node)),
        *(s for s in reversed(trailing) if not _is_incidental(snippet, s.values[0], wired)),
    ]
    statement = next(iter(ranked), trailing[-1])
    if len(statement.values) != 1:
        return
    value = statement.values[0]
    variable = _get_computed_variable(snippet, value, wired)
    if wired.get(variable or "", variable) in snippet.expected_names:
        return
    if not (variable or _is_computed(snippet, statement)):
        return
    holders = {name: slot for slot, name in wired.items()}
    printed = {_get_computed_variable(snippet, v, wired) for s in trailing for v in s.values}
    names = [
        name
        for name in find_result_names(snippet)
        if name not in holders
        or not (holders[name] in printed or _is_better_holder(snippet, holders[name], name, statement))
    ]
    if not 0 < len(names) <= _MAX_OPEN_NAMES:
        return
    words = _get_words(snippet.analysis.get_source(value))
    related = [name for name in names if _get_prefixes(name) & words]
    if not related and len(names) > 1 < len(trailing):
        return  # Which of several displayed values has which name would be a guess.
    name = min(related or names, key=lambda name: name in holders)
    yield from _withhold_name(rows, name, variable)
    if variable:
        yield _rename_variable(snippet, rows, variable, name)
        return
    yield _assign_value(snippet, statement, name)
    for other in examples:
        if other is not statement and other.is_removable:
            reason = "Another example call, whose result nothing reads"
            yield make_drop_patch(
                snippet, other, other.drop_id, reason, lambda applied: statement.assignment_id in applied
            )


def _is_likely(row: Edit) -> bool:
    return any(o.confidence >= _LIKELY_CONFIDENCE and not o.needs_confirmation for o in row.options[:1])


def _get_words(text: str) -> set[str]:
    return {*map(singularize, split_words(text))}


def _get_prefixes(name: str) -> set[str]:
    """Return the specific words of `name` and their abbreviations, such as `max` for `maximum`."""
    return {word[:end] for word in get_specific_words(name) for end in range(3, len(word) + 1)}


def _get_computed_variable(snippet: Snippet, value: Node, wired: Mapping[str, str]) -> str | None:
    """Return the variable that `value` displays, unless it is an input or sample data that is replaced."""
    variable = snippet.variables.get(get_displayed_variable(snippet, value) or "")
    if not variable or variable.needs_value:
        return None
    is_replaced = variable.name in wired and replaces_sample(snippet, variable, wired[variable.name])
    return None if is_replaced else variable.name


def _is_incidental(snippet: Snippet, value: Node, wired: Mapping[str, str]) -> bool:
    """Return whether `value` is an input, or a size or type, which answers show beside their result."""
    is_input = get_displayed_variable(snippet, value) and not _get_computed_variable(snippet, value, wired)
    return bool(is_input or _SIZE.fullmatch(snippet.analysis.get_source(value)))


def _is_computed(snippet: Snippet, statement: Statement) -> bool:
    """Return whether `statement` displays something other than a message about an unchanged input."""
    value = statement.values[0]
    if value.type in ("list_splat", "dictionary_splat", "keyword_argument"):
        return False
    name = snippet.analysis.get_source(value)
    if name not in snippet.variables:
        return value.type != "identifier"
    is_labelled = snippet.code[statement.node.start_byte : value.start_byte].strip()[-1:] not in ("", "(")
    others = (s for s in find_statements(snippet) if not s.is_demonstration)
    is_used = any(o.name == name and o.reads for s in others for o in s.occurrences)
    return is_used and not (is_labelled and snippet.variables[name].needs_value)


def _find_example_calls(snippet: Snippet, trailing: list[Statement]) -> list[Statement]:
    """Return the statements that call the same function as the last one, only to show its result."""

    def get_function(statement: Statement) -> str:
        value = statement.values[0]
        return snippet.analysis.get_source(value.children[0]) if value.type == "call" else ""

    function = get_function(trailing[-1])
    is_defined = any(o.role == Role.DEFINE for o in snippet.analysis.by_name.get(function, ()))
    if is_defined and has_side_effects(snippet):
        return []
    is_pure = is_defined or function in BUILTINS - {"next", "input", "eval"}
    calls = [s for s in trailing if len(s.values) == 1 and get_function(s) == function]
    return [s for s in calls if is_defined or (is_pure and not s.is_print)]


def _is_better_holder(snippet: Snippet, holder: str, name: str, statement: Statement) -> bool:
    """Return whether the variable `holder`, which the predictor chose, should take `name` after all."""
    variable, text = snippet.variables[holder], snippet.analysis.get_source(statement.values[0])
    if any(o.role == Role.DEFINE for o in variable.occurrences):
        return False
    words, holder_words = set(get_name_stems(name)), set(get_name_stems(holder))
    if not words.isdisjoint(_get_words(text) - holder_words):
        return False
    if not words.isdisjoint(holder_words):
        return not variable.sample
    if _SIZE.fullmatch(text):
        return words.isdisjoint(_SIZE_WORDS)
    # Later code that reads the same attribute as the demonstration expects the same object.
    attribute = re.match(rf"{holder}(\.\w+)", text)
    if attribute and re.search(rf"\b{name}{re.escape(attribute[1])}\b", snippet.file.text):
        return True
    is_bare_call = statement.values[0].type in ("call", "await") and not statement.is_print
    return is_bare_call and not variable.sample and all(o.name != holder for o in statement.occurrences)


def _withhold_name(rows: Sequence[Edit], name: str, owner: str | None) -> Iterator[Patch]:
    """Keep every variable except `owner` from taking `name`, and condition its other options on that."""
    reason = f"The value that the snippet displays takes the name {name}"
    for row in rows:
        if row.slot != owner and (option := next((o for o in row.options if o.name == name), None)):
            remainder = max(1 - option.confidence, _MIN_REMAINDER)
            others = (
                replace(o, confidence=min(o.confidence / remainder, 1))
                for o in row.options
                if o is not option
            )
            withheld = replace(option, confidence=0, reason=reason, needs_confirmation=True)
            yield Patch(replace(row, options=(*others, withheld)))


def _rename_variable(snippet: Snippet, rows: Sequence[Edit], variable: str, name: str) -> Patch:
    offered = tuple(o for row in rows if row.slot == variable for o in row.options if o.name == name)
    options = offered or (Option(name, 1, _REASON.format(name), needs_confirmation=True),)
    spans = tuple(sorted(snippet.variables[variable].spans))
    return Patch(Edit(variable, Kind.RESULT, variable, spans, options, default=name, slot=variable))


def _assign_value(snippet: Snippet, statement: Statement, name: str) -> Patch:
    old, reason = snippet.analysis.get_source(statement.node), _REASON.format(name)
    span = statement.node.byte_range
    edit = make_edit(statement.assignment_id, Kind.CONVERSION, old, [span], f"{name} = …", reason)
    index = sum(start <= span[0] for start, _ in find_statement_spans(snippet)) - 1
    return Patch(
        edit,
        keep_only_value(snippet, statement, statement.values[0], f"{name} = "),
        precondition=lambda applied: f"statement:{index}" in applied and name not in applied.values(),
    )


def _drop_result_print(snippet: Snippet, statement: Statement, variables: list[str]) -> Patch:
    def is_taken(applied: Mapping[str, str]) -> bool:
        names = {applied.get(variable, variable) for variable in variables}
        return names <= snippet.expected_names and is_adapted(snippet, applied)

    return make_drop_patch(
        snippet,
        statement,
        statement.drop_id,
        "It only shows a result that your code goes on to use",
        is_taken,
    )

"""An answer starts its own event loop. The user's program may already have one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ...analysis.snippet import Snippet
from ...paste import TextEdit
from ..edit import Edit, Kind, Patch
from ..preparation import PreparedPaste
from ._statements import find_statements, get_children, make_drop_patch, make_edit
from .sample_data import are_replaced

_RUN_CALL = re.compile(r"asyncio\.run\(|(?:\w+|asyncio\.get_event_loop\(\))\.run_until_complete\(")
_MAIN_LOOP_CALL = re.compile(r"(\w+)(\.(?:mainloop|run)\().*")


def reuse_event_loop(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet = prepared.snippet
    if snippet.file.text.startswith("async", snippet.scope.node.start_byte) and snippet.scope.parent:
        yield from _await_coroutines(snippet)
    for statement in find_statements(snippet):
        call = _MAIN_LOOP_CALL.fullmatch(snippet.analysis.get_source(statement.node))
        variable = snippet.variables.get(call[1]) if call else None
        if call and variable and variable.sample and statement.is_removable:
            reason = "Your code starts the main loop further down"
            condition = partial(_is_started_later, prepared, call[1], call[2])
            yield make_drop_patch(snippet, statement, f"main-loop:{statement.index}", reason, condition)


def _is_started_later(prepared: PreparedPaste, name: str, method: str, applied: Mapping[str, str]) -> bool:
    snippet, site = prepared.snippet, prepared.site
    is_reused = are_replaced(snippet, [snippet.variables[name]], applied)
    return is_reused and site.masked.find(applied[name] + method, site.offset) >= 0


def _await_coroutines(snippet: Snippet) -> Iterator[Patch]:
    """`asyncio.run` raises RuntimeError inside a coroutine."""
    for o in snippet.analysis.occurrences:
        if o.scope.parent or not (match := _RUN_CALL.match(snippet.code, o.start)):
            continue
        call = snippet.analysis.module.node.descendant_for_byte_range(o.start, match.end())
        arguments = get_children(call.children[-1]) if call and call.type == "call" else []
        if not call or len(arguments) != 1 or arguments[0].type not in ("call", "identifier"):
            continue
        opening, closing = ("(await ", ")") if snippet.code[call.end_byte] in ".[(" else ("await ", "")
        old, reason = snippet.analysis.get_source(call), "The cursor is in a coroutine"
        edit = make_edit(f"await:{o.start}", Kind.CONVERSION, old, [call.byte_range], "await …", reason)
        start, end = arguments[0].byte_range
        yield Patch(edit, (TextEdit(o.start, start, opening), TextEdit(end, call.end_byte, closing)))

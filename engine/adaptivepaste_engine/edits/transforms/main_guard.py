"""Remove the `if __name__ == "__main__":` around an answer's example call."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from ...analysis.snippet import Snippet
from ...paste import TextEdit
from ...text.lexing import mask_literals
from ..edit import Edit, Kind, Patch
from ..preparation import PreparedPaste
from ._result_names import find_result_names
from ._statements import MAIN_GUARD, get_children, is_main_guard, make_edit

_ENTRY_POINT_CALL = re.compile(r"\b(?:exit|quit|SystemExit|testmod|unittest\.main|freeze_support)\(")


def unwrap_main_guard(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet = prepared.snippet
    guards = [node for node in snippet.analysis.module.node.children if is_main_guard(snippet.code, node)]
    for index, guard in enumerate(guards):
        header = MAIN_GUARD.match(snippet.code, guard.start_byte)
        assert header
        reason = "The example call belongs at the cursor"
        edit = make_edit(f"unwrap:{index}", Kind.DROP, header[0], [header.span()], "", reason)
        is_default = _is_redundant(snippet, guard) and not _ENTRY_POINT_CALL.search(
            snippet.analysis.get_source(guard)
        )
        yield Patch(
            replace(edit, default=is_default), (*_iter_unwrap_edits(snippet.code, guard, header.end()),)
        )


def _is_redundant(snippet: Snippet, guard: Node) -> bool:
    """Return False where the guard keeps the code from running on import and nothing needs its results."""
    context = snippet.context
    if context.scope.kind == "function":
        return True
    if any(MAIN_GUARD.match(snippet.file.text, node.start_byte) for node in context.enclosing_statements):
        return True
    first_writes = (own[0] for name in snippet.expected_names if (own := snippet.analysis.by_name.get(name)))
    return bool(find_result_names(snippet)) or any(o.start > guard.start_byte for o in first_writes)


def _iter_unwrap_edits(code: str, guard: Node, header_end: int) -> Iterator[TextEdit]:
    first = get_children(get_children(guard)[-1])[0]
    if first.start_point.row == guard.start_point.row:
        yield TextEdit(guard.start_byte, first.start_byte, "")
        return
    body_start = code.index("\n", header_end) + 1
    yield TextEdit(guard.start_byte, body_start, "")
    # The mask hides the line breaks in strings, whose contents must not change.
    indentation = re.compile(rf"(?<=\n)[ \t]{{1,{first.start_point.column}}}")
    for match in indentation.finditer(mask_literals(code), body_start, guard.end_byte):
        yield TextEdit(*match.span(), "")

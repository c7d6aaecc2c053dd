"""Drop the bare names by which a transcript displays its variables. In a function they do nothing."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ..edit import Edit, Patch
from ..preparation import PreparedPaste
from ._statements import Statement, find_statements, is_adapted, make_drop_patch


def drop_echoes(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet = prepared.snippet
    if snippet.scope.kind != "function" or prepared.site.inline:
        return

    def is_unneeded(statement: Statement, applied: Mapping[str, str]) -> bool:
        return is_adapted(snippet, applied) and not statement.is_rewritten(applied)

    for statement in find_statements(snippet):
        variable = snippet.variables.get(snippet.analysis.get_source(statement.node))
        if variable and variable.is_bound and statement.is_removable:
            reason = "It only displays a variable in the interpreter"
            identifier = f"echo:{statement.index}"
            yield make_drop_patch(snippet, statement, identifier, reason, partial(is_unneeded, statement))

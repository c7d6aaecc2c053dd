"""Inside a statement, paste only the value that an answer ends with. Its other statements go above."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tree_sitter import Node

from ...analysis.scopes import Role
from ...analysis.snippet import Snippet
from ...paste import TextEdit
from ...placement.site import Site
from ...text.lexing import LogicalLine
from ..edit import Edit, Kind, Move, Patch
from ..preparation import PreparedPaste
from ._statements import Statement, find_statements, get_children, keep_only_value, make_edit
from .sample_data import are_replaced

_AWAITS_VALUE = re.compile(r"(?:[^=!<>]=|\breturn)\s*$")
_ASSIGNMENT_TARGET = re.compile(r"^\s*\w+ *=(?!=)")
# In a line with one of these, the cursor is not evaluated exactly once when the line starts to run.
_CONTROL_FLOW = re.compile(
    r"(?!^)\b(?:if|for)\b|\b(?:and|or|else|elif|while|lambda|except|try|finally|case|def|class)\b|;|^@|^assert.*,"
    r"|^(?:if|for|with)\b.*:\s*\S",
    re.DOTALL,
)
_OPENS_VALUE = re.compile(r"(?:[^=!<>]=|[(\[{,:]|^(?:return|if|yield|assert)|^for .* in)$")
_CLOSES_VALUE = re.compile(r"[ \t]*(?:[)\]},:#\r\n]|$)")
_BLOCK_TYPES = ("for_statement", "while_statement", "if_statement", "try_statement")
_SPLAT_TYPES = ("list_splat", "dictionary_splat")


def extract_inline_value(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet, site = prepared.snippet, prepared.site
    line = site.outline.get_line(site.offset) if site.inline else None
    if not line or snippet.is_anonymized or snippet.scope.kind == "class":
        return
    before, statements = site.masked[line.code_start : site.offset].rstrip(), find_statements(snippet)
    is_statement_position = not before or (before.endswith((":", ";")) and not site.is_in_brackets)
    if is_statement_position or "lambda" in before or not statements:
        return
    # If the first statement is a value, it may be the rest of the line, followed by further lines.
    is_continuation = statements[0].values and not site.enclosed and not before.endswith("return")
    can_hoist = not is_continuation and _can_hoist(snippet, line, statements)
    *leading, final = statements
    if final.node.start_point.column or final.node.type in _BLOCK_TYPES:
        if can_hoist and (result := _find_last_result(snippet)):
            yield _hoist_whole_snippet(snippet, site, line, result)
        return
    if leading and not can_hoist:
        return
    if leading and _is_only_displayed(snippet, leading[-1], final):
        final = leading.pop()
    is_keyword_argument = len(statements) == 1 and (site.is_in_brackets or not _AWAITS_VALUE.search(before))
    if not (value := _find_value(snippet, final, is_keyword_argument)):
        return
    if final.is_print or not final.values:
        is_operand = not (_OPENS_VALUE.search(before) and _CLOSES_VALUE.match(site.masked, site.offset))
        yield _keep_value(snippet, final, value, is_operand)
    if leading:
        yield _hoist_statements(snippet, site, line, leading, final.node.start_byte)


def _can_hoist(snippet: Snippet, line: LogicalLine, statements: list[Statement]) -> bool:
    """Lines that start with an operator or end with a comma are parts of one expression."""
    sources = [snippet.analysis.get_source(statement.node) for statement in statements]
    return not _CONTROL_FLOW.search(line.code) and all(
        s.is_removable and source[0] not in "+-" and source[-1] != ","
        for s, source in zip(statements, sources, strict=True)
    )


def _is_only_displayed(snippet: Snippet, assignment: Statement, display: Statement) -> bool:
    """Return whether these are `result = ...` and `print(result)`."""
    names = [*map(snippet.analysis.get_source, display.values)]
    variable = snippet.variables.get(names[0]) if len(names) == 1 else None
    if not variable or not _get_assigned_value(snippet, assignment):
        return False
    return any(o.writes and o.start == assignment.node.start_byte for o in variable.occurrences)


def _find_value(snippet: Snippet, statement: Statement, is_keyword_argument: bool) -> Node | None:
    if statement.node.type == "return_statement":
        return next(iter(get_children(statement.node)), None)
    if len(statement.values) == 1:
        return None if statement.values[0].type in _SPLAT_TYPES else statement.values[0]
    return None if is_keyword_argument else _get_assigned_value(snippet, statement)


def _get_assigned_value(snippet: Snippet, statement: Statement) -> Node | None:
    """Return the value of `name = value`, unless it is sample data or the user's code reads `name`."""
    assignment = statement.node.children[0]
    if assignment.type != "assignment" or not (value := assignment.child_by_field_name("right")):
        return None
    variable = snippet.variables.get(snippet.analysis.get_source(assignment.children[0]))
    if not variable or variable.sample == statement.node or variable.name in snippet.expected_names:
        return None
    is_read_by_function = any(o.scope.is_function for o in variable.occurrences)
    return None if is_read_by_function or value.type == "assignment" else value


def _keep_value(snippet: Snippet, statement: Statement, value: Node, is_operand: bool) -> Patch:
    old, new = map(snippet.analysis.get_source, (statement.node, value))
    reason = "The cursor needs a value" + ", and print returns None" * statement.is_print
    edit = make_edit(statement.assignment_id, Kind.CONVERSION, old, [statement.node.byte_range], new, reason)
    text_edits = keep_only_value(snippet, statement, value, is_operand=is_operand)
    if (last := find_statements(snippet)[-1]) is not statement:  # It only displays this value.
        text_edits += (TextEdit(statement.node.end_byte, last.node.end_byte, ""),)
    return Patch(edit, text_edits)


def _find_last_result(snippet: Snippet) -> str | None:
    """Return the variable that a snippet which ends in a block assigns last."""
    writes = (
        o for o in reversed(snippet.analysis.occurrences) if not o.scope.parent and o.role >= Role.UPDATE
    )
    assigned = (o.name for o in writes if o.link.parent and o.link.parent.type.endswith("assignment"))
    name = next(assigned, None)
    return name if name in snippet.variables else None


def _hoist_whole_snippet(snippet: Snippet, site: Site, line: LogicalLine, result: str) -> Patch:
    end = len(snippet.code)
    hoist = _hoist_statements(snippet, site, line, find_statements(snippet), end)
    return replace(hoist, when_ticked=(TextEdit(end, end, f"{result}\n"),))


def _hoist_statements(
    snippet: Snippet, site: Site, line: LogicalLine, statements: list[Statement], end: int
) -> Patch:
    span, nodes = (0, end), [statement.node for statement in statements]
    samples = [variable for variable in snippet.variables.values() if variable.sample in nodes]
    bound_names = {o.name for s in statements for o in s.occurrences if o.writes and not o.is_inner}
    operands = _ASSIGNMENT_TARGET.sub("", site.source[line.code_start : site.offset])
    operand_names = {*re.findall(r"\w+", operands)}

    def is_needed(applied: Mapping[str, str]) -> bool:
        return len(samples) < len(statements) or not are_replaced(snippet, samples, applied)

    def leaves_operands_unchanged(applied: Mapping[str, str]) -> bool:
        replaced = {sample.name for sample in samples if len(sample.occurrences) == 2} & applied.keys()
        return operand_names.isdisjoint(applied.get(name, name) for name in bound_names - replaced)

    reason = "Statements cannot go inside another"
    edit = make_edit(
        "hoist", Kind.MOVE, snippet.analysis.get_source(nodes[-1]), [span], "above this line", reason
    )
    move = Move(span, max(line.start, int(site.source.startswith("\ufeff"))), line.indent)
    return Patch(edit, move=move, condition=is_needed, precondition=leaves_operands_unchanged)

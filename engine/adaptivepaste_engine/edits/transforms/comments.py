"""Drop the comments that show an example's output, or that introduce example code which is gone."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from ...analysis.snippet import Snippet
from ...analysis.syntax import Span
from ...paste import TextEdit
from ..edit import Edit, Kind, Patch
from ..preparation import PreparedPaste
from ..statements import get_line_span
from ._statements import Condition, Statement, find_statements, is_adapted, make_edit
from .sample_data import are_replaced

_OUTPUT_REASON = "It shows the output of the example"
_COMMENT_BLOCK = re.compile(r"\A[ \t;]*?[ \t]*(#.*)|(?<=\n)(?:[ \t]*#.*\n)+")
_OUTPUT_LABEL = re.compile(
    r"(?:(?:expected|sample|example) )?(?:outputs?|results?|out|prints?|returns?|gives|yields)"
    r"(?: ?(?:\[\d+\])?(?::|$|[-=]+>)|(?: is| will be)? +[-\d'\"(\[{])|[-=]*>|→|=(?!=)",
    re.IGNORECASE,
)
_VALUE = re.compile(
    r"""b?(['"]).*\1$|[(\[{<].*[)\]}>,]$|-?\d[-\d.,:eT+ L]*$|True$|False$|None$"""
    r"|(?:array|tensor|matrix|deque|defaultdict|dict_\w+|set|datetime\.\w+|Counter|OrderedDict|Decimal)\("
)
_PROSE_OR_CODE = re.compile(
    r"(?:[^\W\d]+,? ){3}[^\W\d]| = |print\b|\b(?:TODO|FIXME|NOTE|noqa|pragma|pylint|fmt|[Pp]ython)\b|type:"
)
_USAGE_HEADING = re.compile(
    r"(?:(?:example|sample|test|demo|usage|use|driver|code|program|cases?|calls?|it|of|the|function)\W*){1,4}",
    re.IGNORECASE,
)
_SAMPLE_HEADING = re.compile(
    r"\b(?:sample|example|test|dummy|toy|input|your|original|data|creat|initiali[sz]|defin|declar|generat)",
    re.IGNORECASE,
)
_PRINT_HEADING = re.compile(r"\b(?:print|show|display|output|view|check)", re.IGNORECASE)


def drop_example_comments(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet, code = prepared.snippet, prepared.snippet.code
    statements = find_statements(snippet)
    if not statements or snippet.is_anonymized:
        return
    was_adapted, count = partial(is_adapted, snippet), 0

    def make_patch(span: Span, reason: str, condition: Condition) -> Patch:
        nonlocal count
        count += 1
        edit = make_edit(f"comment:{count}", Kind.DROP, code[slice(*span)].strip(), [span], "", reason)
        return Patch(edit, (TextEdit(*span, ""),), condition=condition)

    for previous, following in pairwise([None, *statements, None]):
        start = previous.node.end_byte if previous else -1
        gap = code[max(start, 0) : following.node.start_byte if following else None]
        gap = gap if previous else "\n" + gap
        for block in _COMMENT_BLOCK.finditer(gap):
            span = start + block.start(), start + block.end()
            lines = [line.strip(" \t;#") for line in block[0].splitlines()]
            is_adjacent = gap.count("\n", 0, block.start()) <= 1
            heads = following if not (block[1] or gap[block.end() :].strip(" \t")) else None
            if previous and _is_output(lines, previous, is_adjacent, is_heading=heads is not None):
                yield make_patch(span, _OUTPUT_REASON, was_adapted)
            elif not block[1] and len(lines) == 1 and _USAGE_HEADING.fullmatch(lines[0]):
                yield make_patch(span, "It introduces the example", was_adapted)
            elif (
                heads and len(lines) == 1 and (condition := _get_heading_condition(snippet, lines[0], heads))
            ):
                yield make_patch(span, "It describes example code that is gone", condition)
        if (
            previous
            and following
            and previous.is_demonstration
            and following.is_constant
            and following.is_removable
        ):
            yield make_patch(get_line_span(code, following.node.byte_range), _OUTPUT_REASON, was_adapted)


def _is_output(lines: list[str], previous: Statement, is_adjacent: bool, is_heading: bool) -> bool:
    """Return whether the comment `lines` show what `previous` evaluates to or prints."""
    if is_heading and not is_adjacent:
        return False
    if _OUTPUT_LABEL.match(lines[0]) and lines[0].strip("=-> "):
        return not is_heading or previous.is_demonstration
    reads_variable = any(o.reads for o in previous.occurrences)
    if _VALUE.match(lines[0]):
        return reads_variable and (is_adjacent or previous.is_demonstration)
    is_name = any(o.name == lines[0] for o in previous.occurrences)
    if not previous.is_demonstration or is_name or _PROSE_OR_CODE.search(lines[0]):
        return lines[0].lower().startswith(("prints ", "outputs ")) and previous.is_print and not is_heading
    if is_heading or not is_adjacent:  # A table has digits below its header.
        return any(map(str.isdigit, "".join(lines[1:])))
    return previous.is_print or any(map(str.isdigit, "".join(lines)))


def _get_heading_condition(snippet: Snippet, text: str, statement: Statement) -> Condition | None:
    """Return the condition under which the comment `text` above `statement` no longer describes any code."""
    variable = snippet.variables.get(statement.occurrences[0].name) if statement.occurrences else None
    if variable and variable.sample == statement.node and _SAMPLE_HEADING.search(text):
        return lambda applied: statement.is_rewritten(applied) or are_replaced(snippet, [variable], applied)
    return statement.is_rewritten if statement.values and _PRINT_HEADING.search(text) else None

"""The top-level statements of a snippet, each of which the user can leave out."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ..analysis.snippet import Snippet
from ..analysis.syntax import Span
from ..paste import TextEdit
from .edit import Edit, Kind, Option, Patch

_REST_OF_LINE = re.compile(r".*\n?(?:[ \t]*\n)*")


def get_line_span(code: str, span: Span) -> Span:
    """Extend `span` to whole lines, with the blank lines after them."""
    rest = _REST_OF_LINE.match(code, span[1])
    assert rest
    return code.rfind("\n", 0, span[0]) + 1, rest.end()


def find_statement_spans(snippet: Snippet) -> list[Span]:
    """Return the span of each top-level statement. Statements that share a line count as one."""
    spans: list[Span] = []
    for node in snippet.analysis.module.node.named_children:
        if node.type != "comment":
            start, end = node.byte_range
            if spans and "\n" not in snippet.code[spans[-1][1] : start]:
                start = spans.pop()[0]
            spans.append((start, end))
    return spans


def build_statement_patches(snippet: Snippet) -> Iterator[Patch]:
    code, previous_end = snippet.code, 0
    for index, span in enumerate(find_statement_spans(snippet)):
        start, end = get_line_span(code, span)
        lines_above = reversed(code[previous_end:start].split("\n")[:-1])
        comments = takewhile(lambda line: line.startswith("#"), lines_above)
        start -= sum(len(comment) + 1 for comment in comments)  # They are left out with it.
        previous_end = end
        first_line = code[span[0] : span[1]].partition("\n")[0]
        option = Option(first_line, 1, "Part of the copied code")
        edit = Edit(f"statement:{index}", Kind.STATEMENT, first_line, (span,), (option,), default=True)
        yield Patch(edit, when_unticked=(TextEdit(start, end, ""),))

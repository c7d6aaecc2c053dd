"""Delimit the snippet's strings with the quote that the file uses."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tree_sitter import Node

from ...analysis.scopes import Analysis
from ...analysis.syntax import iter_ancestors
from ...paste import TextEdit
from ..edit import Edit, Kind, Patch
from ..preparation import PreparedPaste
from ._statements import make_edit

_MIN_STRING_COUNT = 3


def convert_quotes(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet, code = prepared.snippet, prepared.snippet.code
    strings = [*_iter_convertible_strings(snippet.analysis)]
    if not strings or prepared.site.quote or snippet.is_anonymized:
        return
    counts = Counter(snippet.file.text[node.end_byte - 1] for node in _iter_convertible_strings(snippet.file))
    if len(counts) != 1 or counts.total() < _MIN_STRING_COUNT:
        return
    (quote,) = counts
    if not (strings := [node for node in strings if code[node.end_byte - 1] != quote]):
        return
    offsets = [offset for node in strings for offset in (node.children[0].end_byte, node.end_byte)]
    formatted = [range(*node.byte_range) for node in strings if code.find("{", *node.byte_range) >= 0]

    def nests_no_quote(applied: Mapping[str, str]) -> bool:
        """Before Python 3.12, an f-string cannot contain its own delimiter."""
        slots = (slot for slot, text in applied.items() if slot in snippet.replaceable and {*text} & {*"'\""})
        starts = (o.start for slot in slots for o in snippet.replaceable[slot].occurrences)
        return not any(start in span[1:] for start in starts for span in formatted)

    old, spans = snippet.analysis.get_source(strings[0]), sorted(node.byte_range for node in strings)
    new = old.replace(old[-1], quote)
    reason = f"The file uses {'double' if quote == '"' else 'single'} quotes"
    edit = make_edit("quotes:", Kind.CONVERSION, old, spans, new, reason)
    yield Patch(
        edit, tuple(TextEdit(offset - 1, offset, quote) for offset in offsets), precondition=nests_no_quote
    )


def _iter_convertible_strings(analysis: Analysis) -> Iterator[Node]:
    """Yield the strings for which either quote would do: not docstrings, nested or containing a quote."""
    for link, _ in analysis.constants:
        if link.type == "string":
            text = analysis.get_source(link.node)
            is_nested = any(node.type == "string" for node in iter_ancestors(link.parent))
            is_docstring = link.parent is not None and link.parent.type == "expression_statement"
            if text.count("'") + text.count('"') == 2 and not (is_nested or is_docstring):
                yield link.node

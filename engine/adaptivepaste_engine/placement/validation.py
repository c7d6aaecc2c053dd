"""Check that a paste keeps the surrounding code valid."""

from collections.abc import Iterator

from ..errors import BadCursorError
from ..text.lexing import LogicalLine, measure_indentation
from ..text.validity import describe_syntax_error, find_syntax_error
from .site import Site

_FUTURE_IMPORT = "from __future__"


def validate_insertion(site: Site, after: str) -> None:
    """Raise BadCursorError if `after` breaks the code around `site`. Invalid code accepts any paste."""
    before = site.source
    header, start, end = _find_compilation_unit(site)
    if after.count(_FUTURE_IMPORT) > before.count(_FUTURE_IMPORT, 0, site.offset):
        header, start, end = "", 0, len(before)
    # Imports and definitions may have been inserted above the unit, or inside it.
    new_start = after.find(before[start : site.boundary], start)
    if new_start < 0 or (start >= site.boundary and not after.startswith(before[:start])):
        header, start, new_start = "", 0, 0
    error = find_syntax_error(header + after[new_start : len(after) - (len(before) - end)], is_module=True)
    if error is None:
        return
    placeholder = site.make_edit("_\n")
    completed = before[start : placeholder.start] + placeholder.text + before[placeholder.end : end]
    if any(
        find_syntax_error(header + code, is_module=True) is None for code in (before[start:end], completed)
    ):
        raise BadCursorError(f"The code does not fit at the cursor: {describe_syntax_error(error)}.")


def _find_compilation_unit(site: Site) -> tuple[str, int, int]:
    """Return the span of the top-level statement or method around `site`, and a header that it needs."""
    outline, max_width = site.outline, 0
    match outline.find_open_lines(site.offset):
        case [*_, member, top_level] if top_level.keyword == "class":
            max_width = min(measure_indentation(site.indent), member.indent_width)

    def filter_statements(lines: Iterator[LogicalLine]) -> Iterator[LogicalLine]:
        return (line for line in lines if line.indent_width <= max_width and not line.is_clause)

    first = next(filter_statements(outline.iter_lines_before(site.offset)), None)
    following = filter_statements(outline.iter_lines_after(site.offset + 1))
    last = next((line for line in following if not outline.is_decorated(line)), None)
    return (
        "class _:\n" if first and first.indent and max_width else "",
        outline.find_statement_start(first) if first else 0,
        last.start if last else len(site.source),
    )

"""Position the imports that cannot go to the top of the file next to the code that needs them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from ..analysis.scopes import Analysis
from ..analysis.syntax import iter_ancestors
from ..paste import TextEdit
from ..placement.site import Site
from ..text.lexing import get_indentation, measure_indentation, starts_with_clause
from .references import Reference


def find_snippet_positions(
    snippet: Analysis, site: Site, references: Sequence[Reference]
) -> list[int] | None:
    """Return the line starts in the snippet where an import serves `references`, or None if there are none.

    There is one for each of the snippet's functions, and one for the references outside them.
    """
    groups = defaultdict[Node | None, list[list[Node]]](list)
    for reference in references:
        ancestors = [*iter_ancestors(reference.occurrence.link)][::-1]
        functions = (node for node in ancestors if node.type == "function_definition")
        function = next((node for node in functions if node.children[-1] in ancestors), None)
        groups[function].append(ancestors)
    positions = [_find_position(snippet, group) for group in groups.values()]
    if not site.inline and not (
        starts_with_clause(snippet.text) and min(positions) <= _get_code_start(snippet)
    ):
        return sorted({*positions})
    return None


def insert_in_snippet(snippet: Analysis, offset: int, statement: str) -> TextEdit:
    return TextEdit(offset, offset, f"{get_indentation(snippet.text, offset)}{statement}\n")


def insert_above_cursor(site: Site, code: str, statements: Sequence[str]) -> Iterator[TextEdit]:
    """Insert `statements` above the file's statement that the pasted `code` becomes part of."""
    outline = site.outline
    current = outline.get_line(site.offset) if site.inline else None
    width = measure_indentation(current.indent if current else site.align_clause(code).indent)
    lines = outline.iter_lines_before(site.offset + 1 if site.inline else site.boundary)
    line = next(n for n in lines if n.indent_width <= width and not n.is_clause and n.keyword != "case")
    offset = max(outline.find_statement_start(line), int(site.source.startswith("\ufeff")))
    return (TextEdit(offset, offset, line.indent + statement + site.newline) for statement in statements)


def _get_code_start(snippet: Analysis) -> int:
    return next(node.start_byte for node in snippet.module.node.children if node.type != "comment")


def _find_position(snippet: Analysis, paths: list[list[Node]]) -> int:
    """Return the start of the first statement on `paths`, in the innermost block that all of them are in."""
    position = 0
    for depth, nodes in enumerate(zip(*paths, strict=False)):
        if len({*nodes}) > 1:
            break
        parent_type = paths[0][depth - 1].type if depth else ""
        if nodes[0].type in ("module", "block") and parent_type not in (
            "class_definition",
            "match_statement",
        ):
            start = min(path[depth + 1].start_byte for path in paths)
            line_start = snippet.text.rfind("\n", 0, start) + 1
            if not depth or not snippet.text[line_start:start].strip():
                position = line_start
    return position

"""Make a pasted function that takes `self` a method of the class around or directly above the cursor."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ...analysis.snippet import Snippet
from ...analysis.syntax import iter_ancestors
from ...paste import TextEdit
from ..edit import Edit, Move, Patch
from ..preparation import PreparedPaste
from ._definitions import (
    Definition,
    find_definitions,
    find_offset_above,
    follows_blank_line,
    is_local,
    iter_outer_names,
    make_move_edit,
)
from ._statements import find_statements

_RECEIVER_ARGUMENT = re.compile(r"\((self\b\s*(?:,\s*|(?=\))))")


def move_methods(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet, site = prepared.snippet, prepared.site
    if not (methods := [definition for definition in find_definitions(prepared) if definition.is_method]):
        return
    open_lines = site.outline.find_open_lines(site.boundary)
    if not (class_index := next((i for i, line in enumerate(open_lines) if line.keyword == "class"), 0)):
        return
    owner, member = open_lines[class_index], open_lines[class_index - 1]
    is_inside_member = member in site.outline.find_enclosing_headers(site.boundary, site.indent)
    # Code that stays in a method would become part of a method that is inserted before it.
    fits_at_cursor = not is_inside_member or len(methods) == len(find_statements(snippet))
    if fits_at_cursor and any(depth.indent == member.indent for depth in site.depths):
        offset, suffix = site.boundary, ""
    elif is_inside_member:
        offset, suffix = find_offset_above(site, member), "\n"
    else:
        return
    is_at_line_end = offset == site.offset and site.lead.startswith("\n")
    prefix = "\n\n" if is_at_line_end else "" if follows_blank_line(site, offset) else "\n"
    class_code = site.masked[owner.end : site.outline.find_block_end(owner)]
    for method in methods:
        calls = _convert_calls(snippet, method)
        is_member = re.search(rf"\n{member.indent}(?:(?:async )?def )?{method.name}\b", class_code)
        if calls is None or is_member or snippet.context.find_symbol(method.name):
            continue
        header = site.source[owner.code_start : owner.code_end].removesuffix(":")
        edit = make_move_edit(snippet, method, header, "Its first parameter is the receiver")
        move = Move(method.span, offset, member.indent, prefix, suffix)
        yield Patch(edit, calls, move=move, precondition=partial(_is_independent, snippet, method))
        prefix = "" if suffix else "\n"


def _is_independent(snippet: Snippet, method: Definition, applied: Mapping[str, str]) -> bool:
    """Return whether `method` reads no local variable of a function around the cursor."""
    names = {name for _, name in iter_outer_names(snippet, method, applied)} - {method.name}
    return snippet.context.scope.kind == "module" or not any(is_local(snippet, name) for name in names)


def _convert_calls(snippet: Snippet, method: Definition) -> tuple[TextEdit, ...] | None:
    """Return the edits that turn each `name(self, x)` into `self.name(x)`, or None if it has other uses."""
    edits: list[TextEdit] = []
    for o in snippet.analysis.by_name[method.name]:
        is_decorator = any(node.type == "decorator" for node in iter_ancestors(o.link))
        if o.reads and not o.is_inner and not is_decorator:
            if not (receiver := _RECEIVER_ARGUMENT.match(snippet.code, o.end)):
                return None
            edits += TextEdit(o.start, o.start, "self."), TextEdit(*receiver.span(1), "")
    return tuple(edits)

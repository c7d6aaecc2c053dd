"""Move a helper that is pasted inside a function to module level."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from ...analysis.context import BUILTINS, Origin
from ...analysis.scopes import Occurrence
from ...analysis.snippet import Snippet
from ..edit import Edit, Move, Patch
from ..preparation import PreparedPaste
from ._definitions import (
    Definition,
    find_definitions,
    find_offset_above,
    follows_blank_line,
    has_pure_decorators,
    is_local,
    iter_outer_names,
    make_move_edit,
)


def move_helpers(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet, site = prepared.snippet, prepared.site
    if snippet.context.scope.kind != "function":
        return
    helpers = [
        d
        for d in find_definitions(prepared)
        if not d.is_method and has_pure_decorators(snippet.code, d.statement.node)
    ]
    if not helpers or not (headers := site.outline.find_enclosing_headers(site.boundary, site.indent)):
        return
    offset = find_offset_above(site, headers[-1])

    @lru_cache(maxsize=1)
    def select_movable(replacements: frozenset[tuple[str, str]]) -> dict[str, Definition]:
        return _select_movable(snippet, helpers, offset, dict(replacements))

    def is_movable(helper: Definition, applied: Mapping[str, str]) -> bool:
        movable = select_movable(
            frozenset(item for item in applied.items() if item[0] in snippet.replaceable)
        )
        dependencies = (movable.get(o.name) for o in helper.statement.occurrences if not o.is_inner)
        earlier = (other for other in dependencies if other and other.span < helper.span)
        return helper.name in movable and all(other.move_id in applied for other in earlier)

    # A fresh name resolves a collision.
    fresh_names = {row.id: o.name for row in rows for o in row.options[:1] if o.is_fresh}
    offered = _select_movable(snippet, helpers, offset, fresh_names)
    # The user's own nested function, cut and pasted back, has the cursor's indentation.
    was_nested = any(
        re.search(rf"(?m)^{site.indent}(?:async )?(?:def|class) {name}\b", prepared.paste.snippet)
        for name in offered.keys() & snippet.expected_names
    )
    for index, helper in enumerate(offered.values()):
        edit = make_move_edit(snippet, helper, "module level", "It uses no local variable")
        prefix = "" if index or follows_blank_line(site, offset) else "\n\n"
        move = Move(helper.span, offset, prefix=prefix, suffix="\n\n")
        yield Patch(
            replace(edit, default=not was_nested), move=move, precondition=partial(is_movable, helper)
        )


def _select_movable(
    snippet: Snippet, helpers: list[Definition], offset: int, replacements: Mapping[str, str]
) -> dict[str, Definition]:
    """Return the `helpers` that need no local name and collide with nothing, given the `replacements`."""
    movable = {h.name: h for h in helpers if _is_free_name(snippet, replacements.get(h.name, h.name))}
    local_names = {
        helper.name: {
            name
            for o, name in iter_outer_names(snippet, helper, replacements)
            if name != helper.name and not _is_global(snippet, o, name, offset)
        }
        for helper in helpers
    }

    def must_stay(helper: Definition) -> bool:
        is_needed = helper.node.type != "assignment" or any(helper.name in local_names[n] for n in movable)
        return not (is_needed and local_names[helper.name] <= movable.keys())

    while remaining := [name for name, helper in movable.items() if must_stay(helper)]:
        movable = {name: helper for name, helper in movable.items() if name not in remaining}
    return movable


def _is_free_name(snippet: Snippet, name: str) -> bool:
    """Return whether a module-level `name` would hide nothing, and be hidden by nothing at the cursor."""
    symbol, external = snippet.context.find_symbol(name), snippet.context.file.external
    is_bound = symbol is not None and symbol.origin != Origin.EXPECTED
    is_taken = name in BUILTINS or name in snippet.file.module.bound or name in external.star_names
    return name.isidentifier() and not (is_bound or is_taken or name in snippet.imported)


def _is_global(snippet: Snippet, occurrence: Occurrence, name: str, offset: int) -> bool:
    """Return whether `name` has the same value at `occurrence` once that has moved to `offset`."""
    if occurrence.scope.declared.get(name) == "nonlocal" or is_local(snippet, name):
        return False
    if any(scope.is_function for scope in occurrence.scope.iter_visible_scopes()):
        return True
    # A default value, a base class or an annotation is evaluated on import.
    bindings = [o for o in snippet.file.by_name.get(name, ()) if o.writes and o.scope is snippet.file.module]
    return any(o.start < offset for o in bindings) or name in BUILTINS or name in snippet.imported

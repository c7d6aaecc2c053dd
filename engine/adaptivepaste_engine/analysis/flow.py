"""Control flow around the cursor: which variables have a value there, and which values are read later."""

import re
from functools import cached_property
from itertools import islice

from tree_sitter import Node

from .context import Context, Origin, Symbol, get_scope_name
from .scopes import Occurrence, Role
from .syntax import iter_ancestors

LOOP_TYPES = ("for_statement", "while_statement")
_BRANCHING_TYPES = ("if_statement", "match_statement")


class Flow:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._has_value_cache: dict[Symbol, bool] = {}

    def has_value(self, symbol: Symbol) -> bool:
        """Return whether some path assigns `symbol` before the cursor."""
        if symbol not in self._has_value_cache:
            self._has_value_cache[symbol] = self._compute_has_value(symbol)
        return self._has_value_cache[symbol]

    def find_available_names(self) -> list[str]:
        """Return the variables and attribute chains that have a value at the cursor, nearest first."""
        context = self._context
        variables = [symbol for symbol in context.visible_symbols if symbol.is_variable]
        chain_names = {
            name for v in variables if v.binding for name in context.file.chains.find_by_root(v.binding)
        }
        distances = {
            symbol.name: min(abs(o.order - context.hole.first) for o in symbol.occurrences)
            for symbol in (*variables, *filter(None, map(context.find_symbol, chain_names)))
            if self.has_value(symbol)
        }
        return sorted(distances, key=lambda name: (distances[name], name))

    def is_expected(self, symbol: Symbol) -> bool:
        """Return whether later code reads `symbol` although nothing has assigned it."""
        if symbol.origin not in (Origin.LOCAL, Origin.EXPECTED) or self.has_value(symbol):
            return False
        is_already_read = any(o.reads and not self.is_deferred(o) for o in symbol.before)
        return not is_already_read and self.find_next_read(symbol) is not None

    def would_overwrite(self, symbol: Symbol) -> bool:
        """Return whether assigning to `symbol` at the cursor would change what other code reads."""
        if not self.has_value(symbol):
            return False
        if self.find_next_read(symbol) or self.would_unbind(symbol):
            return True
        if self._context.scope.kind == "module":
            return self._context.file.analysis.is_in_unread_text(symbol.name) or self.is_exported(symbol)
        return symbol.name in self._context.scope.declared

    def is_exported(self, symbol: Symbol) -> bool:
        """Return whether the cursor is at module level and other modules may read `symbol`."""
        return self._context.scope.kind == "module" and self._context.file.is_exported(symbol.name)

    def would_shadow(self, symbol: Symbol) -> bool:
        """Return whether assigning to `symbol` would create a local that hides it in the whole function."""
        scope = self._context.scope
        is_outer = symbol.origin in (Origin.ENCLOSING, Origin.MODULE, Origin.BUILTIN)
        return is_outer and scope.kind == "function" and symbol.name not in scope.declared

    def would_unbind(self, symbol: Symbol) -> bool:
        """Return whether assigning to `symbol` would make code above the cursor raise UnboundLocalError."""
        return self.would_shadow(symbol) and bool(symbol.before)

    def is_declared_later(self, symbol: Symbol) -> bool:
        """Return whether the `global` or `nonlocal` statement for `symbol` is below the cursor."""
        return any(o.role == Role.DECLARE and o.scope is self._context.scope for o in symbol.after)

    def find_next_read(self, symbol: Symbol) -> Occurrence | None:
        """Return a read that would see a value which the paste assigned to `symbol`."""
        following = [o for o in symbol.after if not self.is_in_other_branch(o)]
        if read := self._find_first_read(following):
            return read
        if loop := self.outermost_loop:
            repeated = loop.child_by_field_name("body" if loop.type == "for_statement" else "condition")
            restart = repeated.start_byte if repeated else loop.start_byte
            rest_of_iteration = [o for o in following if o.start < loop.end_byte]
            targets = [o for o in symbol.before if loop.start_byte <= o.start < restart and o.writes]
            next_iteration = [o for o in symbol.before if o.start >= restart]
            if read := self._find_first_read([*rest_of_iteration, *targets, *next_iteration]):
                return read
        return next((o for o in symbol.before if o.reads and self.is_deferred(o)), None)

    def dominates(self, occurrence: Occurrence) -> bool:
        """Return whether `occurrence` is directly in a block that also contains the cursor."""
        return self.get_block_depth(occurrence) is not None

    def get_block_depth(self, occurrence: Occurrence) -> int | None:
        """Return how many blocks deeper than `occurrence` the cursor is, or None if outside its block."""
        block_ids, block_id = self._context.enclosing_block_ids, _find_block(occurrence).id
        return block_ids.index(block_id) if block_id in block_ids else None

    def get_header_depth(self, occurrence: Occurrence) -> int | None:
        """Return the index, innermost first, of the enclosing statement whose header has `occurrence`."""
        return next(
            (depth for depth, span in enumerate(self._header_spans) if occurrence.start in span), None
        )

    def is_in_other_branch(self, occurrence: Occurrence) -> bool:
        """Return whether `occurrence` and the cursor are in different branches of an `if` or `match`."""
        return any(occurrence.start in span for span in self._other_branch_spans)

    def is_deferred(self, occurrence: Occurrence) -> bool:
        """Return whether `occurrence` is in a nested function, which may run at any time."""
        for scope in occurrence.scope.iter_visible_scopes():
            if scope is self._context.scope or scope.is_function:
                return scope is not self._context.scope and scope is not self._context.hole.scope
        return False

    @cached_property
    def outermost_loop(self) -> Node | None:
        statements = reversed(self._context.enclosing_statements)
        return next((node for node in statements if node.type in LOOP_TYPES), None)

    def _compute_has_value(self, symbol: Symbol) -> bool:
        if symbol.origin == Origin.CHAIN:
            root = self._context.find_symbol(symbol.name.partition(".")[0])
            is_assigned_later = symbol.after and symbol.after[0].writes and not symbol.before
            return bool(root and self.has_value(root) and (symbol.outside or not is_assigned_later))
        if symbol.origin == Origin.MODULE and self._is_result_of_enclosing_function(symbol):
            return False
        if symbol.origin != Origin.LOCAL:
            return symbol.origin != Origin.EXPECTED
        loop = self.outermost_loop
        for o in reversed(symbol.before):
            if o.role == Role.DELETE and self.dominates(o):
                return False
            if (
                o.role >= Role.UPDATE
                and (loop or not self.is_in_other_branch(o))
                and not self._has_expired(o)
            ):
                return True
        return any(
            o.writes and (self.is_deferred(o) or (loop is not None and o.start < loop.end_byte))
            for o in symbol.after
        )

    def _is_result_of_enclosing_function(self, symbol: Symbol) -> bool:
        """Return whether `symbol` is only assigned by `name = f(...)`, where the cursor is in `f`."""
        file, scope = self._context.file.analysis, self._context.scope
        call = re.compile(rf"(?<![\w.]){get_scope_name(file, scope)}\(")
        statements = [o.link.parent for o in symbol.occurrences if o.role >= Role.UPDATE]
        return bool(scope.kind == "function" and statements) and all(
            link and link.type == "assignment" and call.search(file.text, *link.node.byte_range)
            for link in statements
        )

    def _find_first_read(self, occurrences: list[Occurrence]) -> Occurrence | None:
        reassigned = range(0)  # Reads at these offsets see a later write.
        for o in occurrences:
            if o.reads and o.start not in reassigned:
                return o
            if o.writes and o.start not in reassigned and not self.is_deferred(o):
                if self.dominates(o):
                    return None
                reassigned = range(*_find_block(o).byte_range)
        return None

    def _has_expired(self, occurrence: Occurrence) -> bool:
        """Return whether `occurrence` is the name in an `except ... as name` clause that has ended."""
        *_, ancestor = islice(iter_ancestors(occurrence.link), 4)
        return ancestor.type == "except_clause" and self.get_header_depth(occurrence) is None

    @cached_property
    def _header_spans(self) -> list[range]:
        return [
            range(node.start_byte, body.start_byte if (body := _find_body(node)) else node.end_byte)
            for node in self._context.enclosing_statements
        ]

    @cached_property
    def _other_branch_spans(self) -> list[range]:
        cursor_offset = self._context.hole.link.node.start_byte
        spans = (
            range(*branch.byte_range)
            for node in self._context.enclosing_statements
            if node.type in _BRANCHING_TYPES
            for branch in (node.children[-1] if node.type == "match_statement" else node).children
            if branch.type == "block" or branch.type.endswith("_clause")
        )
        return [span for span in spans if cursor_offset not in span]


def _find_body(statement: Node) -> Node | None:
    return next((child for child in statement.children if child.type == "block"), None)


def _find_block(occurrence: Occurrence) -> Node:
    """Return the code that runs whenever `occurrence` does: its block, or the body that it is a target of."""
    if occurrence.role == Role.PARAMETER:
        return occurrence.scope.node.children[-1]
    for node in iter_ancestors(occurrence.link):
        if (node_type := node.type) in ("block", "module"):
            break
        if node_type in ("for_statement", "except_clause") and occurrence.writes:
            return _find_body(node) or node
    return node

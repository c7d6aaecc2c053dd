"""The user's names as seen from the cursor."""

import builtins
import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from tree_sitter import Node

from .chains import RECEIVERS, Chains
from .scopes import Analysis, Occurrence, Role, Scope, get_import_statement
from .strings import find_namespace_reads, find_string_references
from .syntax import Link, iter_ancestors

# Those of `site` and IPython are listed because this process may lack what the user's has.
BUILTINS = frozenset(
    [*vars(builtins), "exit", "quit", "help", "display", "get_ipython", "WindowsError", "__file__"]
) - {"_"}
# Programs often use these builtins as variables, so a read may mean that an assignment is expected.
_OFTEN_SHADOWED = {"id", "input", "dir", "filter", "format", "hash", "max", "min", "sum", "next", "range"}
_MAX_VISIBLE_NAMES = 2000


class Origin(IntEnum):
    LOCAL = 0
    ENCLOSING = 1
    MODULE = 2
    EXPECTED = 3  # The file reads it and nothing defines it.
    CHAIN = 4
    BUILTIN = 5


@dataclass(eq=False, slots=True)
class Symbol:
    """A name or chain that is visible at the cursor, with its occurrences in the file."""

    name: str
    origin: Origin
    before: list[Occurrence]
    """In the cursor's scope, before the cursor."""
    after: list[Occurrence]
    outside: list[Occurrence]
    """Outside the cursor's scope."""
    binding: Occurrence | None
    """The last write before the cursor, or else any write."""

    @property
    def occurrences(self) -> list[Occurrence]:
        return self.before + self.after + self.outside

    @property
    def is_variable(self) -> bool:
        return not self.binding or self.binding.role < Role.DEFINE

    @property
    def is_imported(self) -> bool:
        return self.binding is not None and self.binding.role == Role.IMPORT

    @property
    def is_module(self) -> bool:
        """Whether a plain `import` statement binds it."""
        if not (self.binding and self.is_imported):
            return False
        return get_import_statement(self.binding).type == "import_statement"


@dataclass(frozen=True)
class Hole:
    """Where the paste goes. Occurrences `first` to `last` are hidden: a placeholder or a training cut."""

    scope: Scope
    link: Link
    first: int
    last: int
    rows: range
    offsets: range

    @staticmethod
    def from_cursor(cursor: Occurrence) -> Hole:
        row = cursor.link.node.start_point.row
        rows, offsets = range(row, row + 1), range(cursor.start, cursor.end)
        return Hole(cursor.scope, cursor.link, cursor.order, cursor.order, rows, offsets)

    def count_occurrences_to(self, occurrence: Occurrence) -> int:
        order = occurrence.order
        return order - self.last if order > self.last else self.first - order

    def count_lines_to(self, occurrence: Occurrence) -> int:
        row = occurrence.link.node.start_point.row
        return max(self.rows.start - row, row - self.rows.stop + 1, 0)


@dataclass(frozen=True)
class ExternalNames:
    """What other modules define for the file, and use from it."""

    star_names: Container[str] = frozenset()
    has_opaque_star: bool = False
    """Some star import names a module whose contents are unknown."""
    exported: Container[str] = frozenset()


class File:
    """The facts about a file that do not depend on the cursor."""

    def __init__(self, analysis: Analysis, external: ExternalNames | None = None) -> None:
        self.analysis = analysis
        self.external = external or ExternalNames()
        self.chains = Chains(analysis)
        definitions = (o for o in analysis.occurrences if o.role >= Role.DEFINE and o.scope.kind != "class")
        self.fixed_names = {*BUILTINS, *RECEIVERS, *(o.name for o in definitions)}
        """Builtins, receivers, and the names of imports, functions and classes."""
        self._namespace_reads = find_namespace_reads(analysis)
        self._string_reads = defaultdict[str, list[Occurrence]](list)
        for reference in find_string_references(analysis):
            self._string_reads[reference.read.name].append(reference.read)

    def get_occurrences(self, name: str) -> list[Occurrence]:
        """Return the occurrences of `name` in evaluation order, with reads through strings and `locals()`."""
        occurrences = self.analysis.by_name.get(name, [])
        calls = (o for o in self._namespace_reads if o.name != "globals" and name in o.scope.bound)
        indirect = [*self._string_reads.get(name, ()), *(replace(o, name=name, owner=o.scope) for o in calls)]
        return sorted(occurrences + indirect, key=lambda o: o.order) if indirect else occurrences

    def find_undefined_names(self, scope: Scope) -> set[str]:
        """Return the names that `scope` and the scopes inside it read, and that nothing defines."""
        span = range(*scope.node.byte_range)
        return {o.name for o in self.analysis.occurrences if o.owner is None and o.start in span}

    def is_exported(self, name: str) -> bool:
        """Return whether `__all__` lists the module-level `name`, or another module uses it."""
        statements = (o.link.parent for o in self.analysis.by_name.get("__all__", ()))
        listed = " ".join(self.analysis.get_source(link.node) for link in statements if link)
        return name in re.findall(r"\w+", listed) or name in self.external.exported


class Context:
    """A file as seen from a hole in it."""

    def __init__(self, file: File, hole: Hole) -> None:
        self.file = file
        self.hole = hole
        self._scopes = list(hole.scope.iter_visible_scopes())
        self.scope = next(s for s in self._scopes if s.kind in ("function", "class", "module"))
        """The cursor's scope. A comprehension or lambda around the cursor counts as part of it."""
        self._span = range(*self.scope.node.byte_range)
        self._origins = {s: Origin.ENCLOSING if s.parent else Origin.MODULE for s in self._scopes}
        self._origins |= dict.fromkeys(self._scopes[: self._scopes.index(self.scope) + 1], Origin.LOCAL)
        self._symbols: dict[str, Symbol | None] = {}

    def find_symbol(self, name: str) -> Symbol | None:
        """Return what a name or chain means at the cursor, or None if the file does not have it there."""
        if name not in self._symbols:
            self._symbols[name] = self._find_chain(name) if "." in name else self._find_name(name)
        return self._symbols[name]

    @cached_property
    def enclosing_statements(self) -> list[Node]:
        """The statements and clauses that contain the cursor within its scope, innermost first."""
        nodes = (node for node in iter_ancestors(self.hole.link.parent) if self._is_within_scope(node))
        return [
            n
            for n in nodes
            if n.type.endswith(("_statement", "_clause")) and n.type != "expression_statement"
        ]

    @cached_property
    def enclosing_block_ids(self) -> list[int]:
        """The node identifiers of the blocks that contain the cursor within its scope, innermost first."""
        nodes = (node for node in iter_ancestors(self.hole.link) if self._is_within_scope(node))
        return [node.id for node in nodes if node.type in ("block", "module")]

    @cached_property
    def visible_symbols(self) -> list[Symbol]:
        """Everything that has an identifier at the cursor, except builtins.

        Among more than _MAX_VISIBLE_NAMES, as in a generated table, only the nearest count.
        """
        names = self.file.find_undefined_names(self.scope).union(*(scope.bound for scope in self._scopes))
        if len(names) > _MAX_VISIBLE_NAMES:
            start, stop = max(self.hole.first - _MAX_VISIBLE_NAMES, 0), self.hole.last + _MAX_VISIBLE_NAMES
            parameters = (o for o in self.file.analysis.occurrences if o.role is Role.PARAMETER)
            own_parameters = [o for o in parameters if o.scope is self.scope]
            names &= {o.name for o in self.file.analysis.occurrences[start:stop] + own_parameters}
        return [
            symbol for name in names if (symbol := self.find_symbol(name)) and symbol.origin != Origin.BUILTIN
        ]

    def _is_within_scope(self, node: Node) -> bool:
        return self.scope.kind == "module" or node.start_byte > self._span.start

    def _exclude_hidden(self, occurrences: list[Occurrence]) -> list[Occurrence]:
        first, last = self.hole.first, self.hole.last
        return [o for o in occurrences if not first <= o.order <= last]

    def _find_name(self, name: str) -> Symbol | None:
        visible = self._exclude_hidden(self.file.get_occurrences(name))
        owner = self._find_owner(name, visible)
        start, end = (owner or self.scope).node.byte_range
        own = [o for o in visible if start <= o.start < end and (o.owner is None or o.owner in self._scopes)]
        if not own:
            return None
        if owner:
            origin = self._origins[owner]
        elif name in self.file.external.star_names:
            origin = Origin.MODULE
        else:
            is_variable = name in _OFTEN_SHADOWED and not any(o.is_called for o in own)
            origin = Origin.BUILTIN if name in BUILTINS and not is_variable else Origin.EXPECTED
        return self._make_symbol(name, origin, own)

    def _find_owner(self, name: str, visible: list[Occurrence]) -> Scope | None:
        """Return the scope that binds `name`. Unlike `Scope.find_owner`, ignore the hidden code."""
        for scope in self._scopes[-1:] if self.scope.declared.get(name) == "global" else self._scopes:
            is_own = name in scope.bound and (name not in scope.declared or not scope.parent)
            if is_own and any(o.owner is scope and o.role >= Role.DELETE for o in visible):
                return scope
        return None

    def _find_chain(self, name: str) -> Symbol | None:
        root = self.find_symbol(name.partition(".")[0])
        chains = self.file.chains.find_by_root(root.binding) if root and root.binding else {}
        own = self._exclude_hidden(chains.get(name, []))
        return self._make_symbol(name, Origin.CHAIN, own) if own else None

    def _make_symbol(self, name: str, origin: Origin, occurrences: list[Occurrence]) -> Symbol:
        before, after, outside = [], [], []
        for o in occurrences:
            if o.start not in self._span:
                outside.append(o)
            elif o.order < self.hole.first:
                before.append(o)
            else:
                after.append(o)
        binding = next((o for o in before[::-1] + outside + after if o.writes), None)
        return Symbol(name, origin, before, after, outside, binding)


def get_scope_name(analysis: Analysis, scope: Scope) -> str:
    name = scope.node.child_by_field_name("name")
    return analysis.get_source(name) if name else ""

"""Select the names, chains, expressions and keys of the file that the network scores."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from ...analysis.chains import RECEIVERS, get_enclosing_class, is_settings
from ...analysis.context import BUILTINS, Context, Origin, Symbol, get_scope_name
from ...analysis.data_usage import is_unrelated_definition
from ...analysis.mentions import Mention, MentionIndex, slice_around
from ...analysis.scopes import Occurrence, Role
from ...analysis.slots import Slot, SlotKind
from ...analysis.syntax import iter_ancestors
from ...text.words import get_name_stems, is_mask

_MAX_VARIABLES = 32
_MAX_CHAINS = 24
_MAX_DEFINITIONS = 5
_MAX_INHERITED_ATTRIBUTES = 8
_MAX_EXPRESSIONS = 12
_MAX_KEYS = 14
_MAX_ANNOTATION_DEPTH = 4
_MAX_EXPRESSION_ROOTS = 12
_VARIABLE_WINDOW, _FIXED_NAME_WINDOW = 10, 60  # Occurrences searched on each side of the cursor.


class CandidateFinder:
    def __init__(
        self, context: Context, mentions: MentionIndex, inherited_attributes: Sequence[str] = ()
    ) -> None:
        self._context, self._mentions, self._inherited_attributes = context, mentions, inherited_attributes
        self._offset = context.hole.link.node.start_byte

    def find_candidates(self, code: str, slots: Sequence[Slot], snippet_stems: set[str]) -> list[Symbol]:
        """Return only variables for masks, and every kind of candidate for named `slots` of `code`."""
        if is_mask(slots[0].text):
            return _sort_by_definition(self._select(self._variables, snippet_stems, _MAX_VARIABLES))
        candidates = self.find_symbols(snippet_stems.union(*(get_name_stems(slot.text) for slot in slots)))
        for slot in slots:
            namesake = None if slot.is_literal else self._context.find_symbol(slot.text)
            if namesake and namesake.origin != Origin.BUILTIN and namesake not in candidates:
                candidates.append(namesake)
        links = {slot.text: slot.links for slot in slots if slot.kind is SlotKind.INPUT}
        candidates = [c for c in candidates if not is_unrelated_definition(c, code, links.get(c.name, ()))]
        has_key = any(slot.kind is SlotKind.KEY for slot in slots)
        return candidates + self.expressions + (self.keys if has_key else [])

    def find_symbols(self, stems: Collection[str] = ()) -> list[Symbol]:
        """Return variables, chains, functions and classes, preferring near ones that contain `stems`."""
        variables = self._select(self._variables, stems, _MAX_VARIABLES)
        return _sort_by_definition(
            variables
            + self._select(self._iter_chains(variables), stems, _MAX_CHAINS)
            + self._select(filter(_is_used_definition, self._symbols), stems, _MAX_DEFINITIONS)
            + self._select(self._inherited, stems, _MAX_INHERITED_ATTRIBUTES)
        )

    @cached_property
    def keys(self) -> list[Symbol]:
        return self._group_mentions(slice_around(self._mentions.keys, self._offset, 3 * _MAX_KEYS), _MAX_KEYS)

    @cached_property
    def expressions(self) -> list[Symbol]:
        """The nearest expressions, in any function, whose names are all defined at the cursor."""
        context, own_class = self._context, get_enclosing_class(self._context.scope)
        variables = sorted(
            (s for s in context.visible_symbols if s.binding and s.is_variable),
            key=lambda s: (s.origin != Origin.LOCAL, self._measure_gap(s.occurrences), s.name),
        )
        roots = [
            o
            for variable in variables[:_MAX_EXPRESSION_ROOTS]
            for o in slice_around(
                context.file.analysis.by_name[variable.name], self._offset, _VARIABLE_WINDOW
            )
            if o.name not in RECEIVERS or get_enclosing_class(o.scope) is own_class
        ]
        nearby = slice_around(self._mentions.names, self._offset, _FIXED_NAME_WINDOW)
        roots += [o for o in nearby if o.name in context.file.fixed_names and o.name not in RECEIVERS]
        mentions = [m for root in roots for m in self._mentions.find_mentions(root) if self._is_usable(m)]
        return self._group_mentions(mentions, _MAX_EXPRESSIONS)

    @cached_property
    def _symbols(self) -> list[Symbol]:
        symbols = self._context.visible_symbols
        return [s for s in symbols if s.name not in (*RECEIVERS, "_") and not s.name.startswith("__")]

    @cached_property
    def _variables(self) -> list[Symbol]:
        return [symbol for symbol in self._symbols if symbol.is_variable]

    @cached_property
    def _inherited(self) -> list[Symbol]:
        """Attributes from other files, each presented as a property that is declared at the class's name."""
        context, own_class = self._context, get_enclosing_class(self._context.scope)
        receiver = next((s.name for s in map(context.find_symbol, RECEIVERS) if s and s.binding), None)
        if not (self._inherited_attributes and own_class and receiver):
            return []
        namesakes = context.file.analysis.by_name.get(get_scope_name(context.file.analysis, own_class), [])
        names = [f"{receiver}.{attribute}" for attribute in self._inherited_attributes]
        return [
            Symbol(name, Origin.CHAIN, [], [], [binding := replace(o, name=name, role=Role.ASSIGN)], binding)
            for o in namesakes
            if o.link.parent and o.link.parent.node == own_class.node
            for name in names
            if not context.find_symbol(name)
        ]

    def _select(self, symbols: Iterable[Symbol], stems: Collection[str], count: int) -> list[Symbol]:
        def compute_rank(symbol: Symbol) -> tuple[float, int, str]:
            own_stems = get_name_stems(symbol.name)
            overlap = sum(map(stems.__contains__, own_stems)) / (len(own_stems) or 1)
            is_local = symbol.origin in (Origin.LOCAL, Origin.EXPECTED)
            is_field = symbol.name.count(".") == 1 and symbol.binding is not None
            gap = self._measure_gap(symbol.before[-1:] + symbol.after[:1] or symbol.outside)
            return -(is_local + overlap + is_field / 2), gap, symbol.name

        selected = [*symbols]
        return selected if len(selected) <= count else sorted(selected, key=compute_rank)[:count]

    def _measure_gap(self, occurrences: list[Occurrence]) -> int:
        return min(map(self._context.hole.count_occurrences_to, occurrences))

    def _iter_chains(self, variables: list[Symbol]) -> Iterator[Symbol]:
        context = self._context
        holders = [s for s in context.visible_symbols if s.name in RECEIVERS or is_settings(s.name)]
        attributes: set[str] = set()
        for root in sorted({*variables, *holders}, key=lambda symbol: not symbol.is_variable):
            names = context.file.chains.find_by_root(root.binding) if root.binding else {}
            for chain in filter(None, map(context.find_symbol, names)):
                attribute = chain.name.partition(".")[2]
                if root.is_variable:
                    attributes.add(attribute)
                if root.is_variable or attribute not in attributes:  # `config.x` makes `Config.x` redundant.
                    yield chain

    def _is_usable(self, mention: Mention) -> bool:
        """Return whether `mention` reads data that is defined at the cursor, and is not a chain already."""
        context, node_type = self._context, mention.link.type
        if node_type == "attribute" and context.find_symbol(mention.text):
            return False
        if any(node.type == "type" for node in islice(iter_ancestors(mention.link), _MAX_ANNOTATION_DEPTH)):
            return False
        symbols = [context.find_symbol(o.name) for o in mention.names if o.name not in BUILTINS]
        is_data = node_type == "subscript" or any(s and s.is_variable for s in symbols)
        return is_data and all(s and s.binding for s in symbols)

    def _group_mentions(self, mentions: list[Mention], count: int) -> list[Symbol]:
        """Return a symbol for each of the `count` distinct texts that are nearest to the cursor."""
        groups = defaultdict[str, list[Mention]](list)
        cursor = self._normalize_offset(self._offset)
        for mention in sorted(mentions, key=lambda m: abs(self._normalize_offset(m.start) - cursor)):
            is_selected = mention.text in groups or len(groups) < count
            if is_selected and mention.start not in self._context.hole.offsets:
                groups[mention.text].append(mention)
        symbols, scope_offsets = [], range(*self._context.scope.node.byte_range)
        for text, group in groups.items():
            symbols.append(symbol := Symbol(text, Origin.CHAIN, [], [], [], None))
            for mention in sorted(group, key=lambda m: m.start):
                side = symbol.before if mention.start < self._offset else symbol.after
                (side if mention.start in scope_offsets else symbol.outside).append(self._convert(mention))
        return symbols

    def _convert(self, mention: Mention) -> Occurrence:
        """A key reads no name, so it takes the evaluation order of the name before it."""
        names = mention.names or slice_around(self._mentions.names, mention.start, 1)
        start, end, text, _, scope, _, link = mention
        return Occurrence(text, start, end, Role.READ, scope, link, names[0].order)

    def _normalize_offset(self, offset: int) -> int:
        """Return what `offset` would be if the file had LF line endings and four spaces for a tab."""
        carriage_returns, tabs = self._whitespace_offsets
        return offset - bisect_left(carriage_returns, offset) + 3 * bisect_left(tabs, offset)

    @cached_property
    def _whitespace_offsets(self) -> list[list[int]]:
        text = self._context.file.analysis.text
        return [[match.start() for match in re.finditer(character, text)] for character in "\r\t"]


def _sort_by_definition(symbols: list[Symbol]) -> list[Symbol]:
    return sorted(symbols, key=lambda s: ((s.before or s.outside or s.after)[0].order, s.name))


def is_definition(symbol: Symbol) -> bool:
    """Return whether `symbol` is a function or class, or is imported from a module as those are."""
    return not (symbol.is_variable or symbol.is_module)


def _is_used_definition(symbol: Symbol) -> bool:
    is_unused_import = symbol.is_imported and len(symbol.occurrences) == 1 and not symbol.name.isupper()
    return not is_unused_import and is_definition(symbol)

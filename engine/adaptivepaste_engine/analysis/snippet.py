"""The variables and literals of a snippet, and how they relate to the names at the cursor."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tree_sitter import Node

from ..text.words import is_mask
from .chains import RECEIVERS, get_enclosing_class, is_settings, iter_attribute_chains
from .context import BUILTINS, Context, Origin, Symbol
from .data_usage import is_unrelated_definition, is_used_as_collection
from .flow import Flow
from .placeholders import is_placeholder
from .samples import find_sample_statement, parse_word_set
from .scopes import Analysis, Occurrence, Role
from .slots import Slot, find_literal_slots, make_variable_slot
from .strings import StringReference, find_annotation_references, find_string_references
from .syntax import Span

# If the file reads one of these without defining it, an import is missing.
_COMMON_MODULES = parse_word_set("np pd plt sns tf nn cv2 torch numpy pandas requests os sys re json math")
_RARELY_PASSED_BUILTINS = {"input", "dir"}


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    """An identifier, a chain such as `self.config.lr`, or the text of a literal."""
    occurrences: list[Occurrence]
    """In evaluation order."""
    sample: Node | None = None
    """The statement that sets it to constants, which may be sample data."""
    is_literal: bool = False
    string_spans: Sequence[Span] = ()
    """Where strings refer to it, as in `eval("x")`."""

    @property
    def spans(self) -> list[Span]:
        return [(o.start, o.end) for o in self.occurrences]

    @cached_property
    def outer_occurrences(self) -> list[Occurrence]:
        """The occurrences that are not local to a comprehension, lambda or definition in the snippet."""
        return [o for o in self.occurrences if not o.is_inner]

    @property
    def is_inner(self) -> bool:
        return bool(self.occurrences) and not self.outer_occurrences

    @cached_property
    def needs_value(self) -> bool:
        """Whether it is read before the snippet assigns it."""
        uses = [o for o in self.outer_occurrences if o.role not in (Role.ANNOTATE, Role.DECLARE)]
        # A function's reads happen at some later time.
        ordered = [
            o
            for o in uses
            if o.writes or not any(scope.is_function for scope in o.scope.iter_visible_scopes())
        ]
        return not ordered[0].writes if ordered else bool(uses) or not self.occurrences

    @cached_property
    def is_called(self) -> bool:
        return any(o.is_called for o in self.occurrences)

    @cached_property
    def is_bound(self) -> bool:
        """Whether the snippet assigns, updates or deletes it."""
        return any(o.role >= Role.DELETE for o in self.outer_occurrences)

    @cached_property
    def is_global(self) -> bool:
        return any(o.role == Role.DECLARE for o in self.outer_occurrences)


class Snippet:
    """Clean code as it would stand at the cursor.

    `imported` are the names that added imports provide. `is_enclosed` code goes inside another statement.
    """

    def __init__(
        self,
        analysis: Analysis,
        context: Context,
        imported: Collection[str],
        is_enclosed: bool,
        inherited_attributes: Sequence[str] = (),
    ) -> None:
        self.analysis = analysis
        self.code = analysis.text
        self.context = context
        self.file = context.file.analysis
        self.external = context.file.external
        self.scope = context.scope
        self.flow = Flow(context)
        self.imported = imported
        self.inherited_attributes = inherited_attributes
        # Names assigned there are attributes or keywords, which other code refers to.
        self._keeps_assigned_names = is_enclosed or context.scope.kind == "class"
        masks = [Variable(name, own) for name, own in analysis.by_name.items() if is_mask(name)]
        self.is_anonymized = bool(masks)
        """Its variables are masks such as `__v7`. Each needs a name, and nothing else is replaced."""
        variables = masks or sorted(self._find_variables(), key=lambda v: v.occurrences[0].order)
        self.variables = {variable.name: variable for variable in variables}

    @cached_property
    def slots(self) -> list[Slot]:
        """One slot for each variable, then one for each literal."""
        slots = [make_variable_slot(name, v.occurrences) for name, v in self.variables.items()]
        return slots if self.is_anonymized else slots + find_literal_slots(self.analysis)

    @cached_property
    def replaceable(self) -> dict[str, Variable]:
        """By their text: the variable or literal of each slot, and the names that only strings read."""
        found = dict(self.variables)
        constants = sorted(self.analysis.constants, key=lambda constant: constant[0].node.start_byte)
        starts = [link.node.start_byte for link, _ in constants]
        for slot in self.slots[len(self.variables) :]:
            occurrences = []
            for link, (start, end) in zip(slot.links, slot.spans, strict=True):
                _, scope = constants[bisect_left(starts, start)]
                occurrences.append(Occurrence(slot.text, start, end, Role.READ, scope, link, order=0))
            found[slot.text] = Variable(slot.text, occurrences, is_literal=True)
        for name, references in self._string_references.items():
            spans = [reference.span for reference in references if reference.is_certain]
            if spans and name not in self.analysis.by_name and not self._is_supplied(name):
                found[name] = Variable(name, [], string_spans=spans)
        return found

    @cached_property
    def sample_by_part(self) -> dict[str, Variable]:
        """For each slot that is first read in a statement of sample data, the variable that it assigns."""
        samples = [(v.sample, v) for v in self.variables.values() if v.sample]
        starts = [statement.start_byte for statement, _ in samples]
        found = {}
        for text, variable in self.replaceable.items():
            start = next((o.start for o in variable.occurrences if o.reads), -1)
            if (count := bisect_right(starts, start)) and start < samples[count - 1][0].end_byte:
                found[text] = samples[count - 1][1]
        return found

    @cached_property
    def literals_by_sample(self) -> dict[Variable, list[Slot]]:
        """The inverse of `sample_by_part`, for literals."""
        found = defaultdict(list)
        for slot in self.slots:
            if slot.is_literal and (sample := self.sample_by_part.get(slot.text)):
                found[sample].append(slot)
        return dict(found)

    @cached_property
    def expected_names(self) -> set[str]:
        """The names that later code reads and nothing has defined."""
        names = {symbol.name for symbol in self.context.visible_symbols if self.flow.is_expected(symbol)}
        return names - self.fixed_names - (frozenset() if self.is_anonymized else BUILTINS | _COMMON_MODULES)

    def is_expected(self, text: str) -> bool:
        """Return whether `text` is in `expected_names`, or is an attribute that is read and never set."""
        receiver, _, attribute = text.partition(".")
        if receiver not in RECEIVERS or not attribute.isidentifier():
            return text in self.expected_names
        symbol = self.context.find_symbol(text)
        if not symbol or symbol.binding or symbol.before or attribute in self.inherited_attributes:
            return False
        # A base class, `setattr` or code that was not parsed may assign it.
        is_defined_elsewhere = self.has_external_base or re.search(
            rf"setattr\(self|__dict__|__getattr__|def {attribute}\b|\.{attribute} *[:=][^=]", self.file.text
        )
        return not is_defined_elsewhere

    @cached_property
    def fixed_names(self) -> set[str]:
        """The top-level names and chains of the snippet that no replacement changes."""
        starts = {o.start for variable in self.variables.values() for o in variable.occurrences}
        outer = [o for o in self.analysis.occurrences if o.start not in starts and not o.is_inner]
        chains = (chain.name for o in outer for chain in iter_attribute_chains(self.analysis, o))
        roots = (name.partition(".")[0] for name in self.variables if "." in name)
        return {*self.imported, *(o.name for o in outer), *chains, *roots}

    @cached_property
    def has_external_base(self) -> bool:
        """Whether the cursor is in a class that inherits from outside this file."""
        return self.context.file.chains.find_class_hierarchy(get_enclosing_class(self.context.scope))[1]

    def is_undefined(self, variable: Variable) -> bool:
        """Return whether `variable` would have no value under its own name."""
        if not variable.needs_value:
            return False
        symbol = self.context.find_symbol(variable.name)
        if symbol and symbol.origin == Origin.EXPECTED:  # If code above reads it too, something defines it.
            return not symbol.before
        if not symbol or is_unrelated_definition(symbol, self.code, (o.link for o in variable.occurrences)):
            return True
        return symbol.origin == Origin.BUILTIN or not self.flow.has_value(symbol)

    def is_unresolved(self, variable: Variable) -> bool:
        """Return whether `variable` is undefined. An unknown attribute of a known object may be inherited."""
        root, _, attribute = variable.name.partition(".")
        return self.is_undefined(variable) and not (attribute and self.context.find_symbol(root))

    def is_placeholder(self, slot: Slot) -> bool:
        return is_placeholder(slot, self.code, self.file.text)

    def find_overwritten(self, variable: Variable) -> Symbol | None:
        """Return the file's variable of the same name, if the snippet would replace a value still in use."""
        symbol = None if variable.needs_value else self.context.find_symbol(variable.name)
        if symbol and variable.is_global and symbol.origin == Origin.MODULE:
            return symbol
        return symbol if symbol and self.flow.would_overwrite(symbol) else None

    @cached_property
    def _string_references(self) -> dict[str, list[StringReference]]:
        by_name = defaultdict(list)
        for reference in (*find_string_references(self.analysis), *find_annotation_references(self.analysis)):
            if not reference.read.is_inner:
                by_name[reference.read.name].append(reference)
        return dict(by_name)

    def _find_variables(self) -> Iterator[Variable]:
        library_names = self.context.file.fixed_names.union(self.imported)
        inputs: set[str] = set()  # The sample data so far that is read only once.
        for name, occurrences in self.analysis.by_name.items():
            variable = Variable(
                name,
                [o for o in occurrences if not o.is_inner],
                string_spans=sorted({reference.span for reference in self._string_references.get(name, ())}),
            )
            if self._is_fixed(variable):
                continue
            if not variable.needs_value:
                sample = find_sample_statement(self.analysis, variable.occurrences, library_names, inputs)
                if sample and len(variable.occurrences) == 2:
                    inputs.add(name)
                yield replace(variable, sample=sample)
            elif name in BUILTINS and self.is_undefined(variable):
                # Answers often call their data `list` or `dict`. The builtin itself is never iterated over.
                is_collection = any(is_used_as_collection(self.code, o.link) for o in occurrences)
                if (is_collection or name in _RARELY_PASSED_BUILTINS) and not any(
                    o.is_called for o in occurrences
                ):
                    yield variable
            elif not variable.is_bound and (name in RECEIVERS or is_settings(name)):
                yield from self._find_foreign_chains(variable)
            elif name != "_" or self.is_undefined(variable):
                yield variable

    def _is_fixed(self, variable: Variable) -> bool:
        name = variable.name
        if not variable.occurrences or name in self.imported or name.startswith("__"):
            return True
        if variable.needs_value and (variable.is_global or self._is_supplied(name)):
            return True
        return (variable.is_bound and self._keeps_assigned_names) or any(
            o.role == Role.IMPORT or o.scope.declared.get(name) == "nonlocal" for o in variable.occurrences
        )

    def _is_supplied(self, name: str) -> bool:
        """Return whether `name` comes from a star import, and not from a definition in the file."""
        symbol = self.context.find_symbol(name)
        return name in self.external.star_names and not (symbol and symbol.binding)

    def _find_foreign_chains(self, root: Variable) -> Iterator[Variable]:
        """Yield the attributes of `self` or of a settings object that the file does not mention."""
        chains = defaultdict[str, list[Occurrence]](list)
        is_receiver, is_undefined = root.name in RECEIVERS, self.is_undefined(root)
        for o in root.occurrences:
            longer = [*iter_attribute_chains(self.analysis, o)]
            if longer[1:] and is_receiver and is_settings(longer[0].name) and not longer[1].is_called:
                del longer[0]
            if not is_receiver and (not longer or longer[0].is_called or longer[0].writes):
                yield root  # The object is used as a whole.
                return
            if longer:
                chains[longer[0].name].append(longer[0])
        for name, occurrences in chains.items():
            variable = Variable(name, occurrences)
            is_method = self.has_external_base and occurrences[0].is_called
            is_inherited = is_receiver and (is_method or name.split(".")[1] in self.inherited_attributes)
            is_mentioned = re.search(rf"{re.escape(name)}\b|def {name.rpartition('.')[2]}\b", self.file.text)
            if variable.needs_value and (is_undefined or not (is_inherited or is_mentioned)):
                yield variable

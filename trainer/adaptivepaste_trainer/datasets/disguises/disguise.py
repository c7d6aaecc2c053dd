"""Replace the names, expressions and keys of a cut with the placeholders that an answer would have."""

import keyword
import re
from collections import defaultdict
from collections.abc import Collection, Set
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from adaptivepaste_engine.analysis.chains import RECEIVERS
from adaptivepaste_engine.analysis.context import BUILTINS
from adaptivepaste_engine.analysis.mentions import Mention, MentionIndex, MentionKind
from adaptivepaste_engine.analysis.scopes import Occurrence, Role, analyze_scopes
from adaptivepaste_engine.analysis.slots import find_literal_slots
from adaptivepaste_engine.paste import TextEdit, apply_edits
from adaptivepaste_engine.prediction.wiring.cursor import CursorEncoder
from adaptivepaste_engine.text.words import format_mask

from .placeholders import PlaceholderSampler
from .usages import describe_usage

_RESERVED_NAMES = {*BUILTINS, *keyword.kwlist, *RECEIVERS, "_"} - {"list"}
_FOREIGN_ROOTS = ("self", "self", "self", "args", "config", "self.config")
_UNMATCHED_EXPRESSION_FACTOR = 0.12
"""An expression that the file lacks is disguised too, so that its root is not taken for a counterpart."""
_COMMENT = re.compile(r"  #[^'\"\n]*$", re.MULTILINE)

type _Reference = Occurrence | Mention


class Mode(Enum):
    ANSWER = auto()  # Foreign names, placeholder literals and sample data.
    MASKED = auto()  # The AdaptivePaste paper's protocol.
    ORIGINAL = auto()  # Unchanged, so it already fits.
    UNRELATED = auto()  # From another file, so nothing has a counterpart.
    WRITTEN = auto()  # A model-written paste.


class ParsedCut:
    def __init__(self, code: str, fixed_names: Set[str]) -> None:
        """`fixed_names` are the imports, functions and classes of the file that `code` comes from."""
        self.code, self.fixed_names, self.analysis = code, fixed_names, analyze_scopes(code)
        self.literals = find_literal_slots(self.analysis)
        self.assigned_names = {o.name for o in self.analysis.occurrences if o.role >= Role.UPDATE}
        index, references = MentionIndex(self.analysis), defaultdict[str, list[_Reference]](list)
        for name in index.names:
            references[name.name].append(name)
            for mention in index.find_mentions(name):
                references[mention.text].append(mention)
        containers = [span for slot in self.literals if slot.links[0].type != "string" for span in slot.spans]
        for key in index.keys:
            if not any(start <= key.start < end for start, end in containers):
                references[key.text].append(key)
        self.references = dict(sorted(references.items(), key=lambda item: -len(item[0])))
        """By text, longest first, so that an expression is replaced before its parts."""


class Destination:
    """What the file has at the cursor."""

    def __init__(self, cursor: CursorEncoder) -> None:
        self.cursor, finder = cursor, cursor.finder
        self.candidates = [symbol.name for symbol in finder.find_symbols() + finder.expressions + finder.keys]
        self.symbols = {symbol.name: symbol for symbol in cursor.context.visible_symbols}


class Disguise(NamedTuple):
    code: str
    originals: dict[str, str]
    """The author's text for each placeholder."""


class Disguiser:
    def __init__(self, sampler: PlaceholderSampler, common_attributes: Collection[str], rng: Random) -> None:
        self._sampler, self._common_attributes, self._rng = sampler, common_attributes, rng

    def disguise_cut(
        self, cut: ParsedCut, destination: Destination, mode: Mode, needs_literal: bool
    ) -> Disguise | None:
        """Return None if no unused name is found, or if `needs_literal` is set and no literal fits."""
        if mode is Mode.ORIGINAL:
            return Disguise(cut.code, {})
        rng, is_masked = self._rng, mode is Mode.MASKED
        draw = 1 if is_masked else rng.random() * (0.3 if needs_literal else 1)
        has_inline_literals, has_sample_data = draw < 0.21, 0.21 <= draw < 0.3
        has_foreign_keys = not is_masked and rng.random() < 0.55
        taken = {*_RESERVED_NAMES, *cut.fixed_names, *(slot.text for slot in cut.literals)}
        taken |= BUILTINS & cut.references.keys()
        edits: list[TextEdit] = []
        originals: dict[str, str] = {}
        sample_data, has_literal = "", False
        for old, all_references in cut.references.items():
            references = [r for r in all_references if not _overlaps(edits, r.start, r.end)]
            is_key, is_input = old.startswith("'"), old not in cut.assigned_names
            if not references or (is_key and not has_foreign_keys):
                continue
            if rng.random() >= self._get_replacement_rate(cut, references[0], destination, mode):
                continue
            usages, literal = [describe_usage(cut.code, reference.link) for reference in references], None
            if is_key:
                if rng.random() < 0.88 or old not in destination.candidates:
                    literal = self._sampler.sample_key(old, usages[0])
                if literal in taken:
                    continue
            elif is_input and not any(map(_is_target, references)) and rng.random() < 0.85:
                if has_sample_data:
                    literal = self._sampler.sample_data(old, usages)
                elif has_inline_literals and len(usages) <= 2 and not any(u.startswith("[") for u in usages):
                    literal = self._sampler.sample_literal(old, usages)
            if literal in taken or any(map(_is_in_string, references)):
                literal = None
            if literal and (is_key or has_inline_literals):
                new = literal
            elif not (new := self._sample_unused_name(old, usages, destination, mode, taken)):
                return None
            elif literal:
                sample_data += f"{new} = {literal}\n"
            elif not is_masked and is_input and rng.random() < 0.03:
                new = f"{rng.choice(_FOREIGN_ROOTS)}.{new}"
            has_literal |= literal is not None
            originals |= dict.fromkeys(filter(None, (new, literal)), old)
            taken.update(originals)
            edits += [TextEdit(reference.start, reference.end, new) for reference in references]
        if needs_literal and not has_literal:
            return None
        if is_masked:
            return Disguise(apply_edits(cut.code, edits), originals)
        if rng.random() < 0.6:
            edits += self._swap_real_literals(cut, edits, taken)
        code = sample_data + _COMMENT.sub("", apply_edits(cut.code, edits))
        outputs = [new for new, old in originals.items() if old in cut.assigned_names]
        if outputs and rng.random() < 0.12:
            code += f"print({rng.choice(outputs)})\n"
        return Disguise(code, originals)

    def _get_replacement_rate(
        self, cut: ParsedCut, reference: _Reference, destination: Destination, mode: Mode
    ) -> float:
        if isinstance(reference, Occurrence):
            return _get_name_replacement_rate(cut, reference, destination, mode)
        if reference.kind is MentionKind.KEY:
            return 0.9 if reference.text in destination.candidates else 0.4
        names = {name.name for name in reference.names}
        if mode is Mode.MASKED or not cut.assigned_names.isdisjoint(names):
            return 0
        is_member = reference.kind is MentionKind.CHAIN and reference.names[0].name in RECEIVERS
        if mode is Mode.UNRELATED:
            return 0.85 * is_member
        if reference.text == cut.code.strip():
            return 0
        is_library = names <= cut.fixed_names | BUILTINS
        is_common = reference.text.rpartition(".")[2] in self._common_attributes
        rate = 0.85 if is_member else 0.7 if not is_common else 0.1 if is_library else 0.5
        if reference.text in destination.candidates:
            return rate
        return 0 if is_library or mode is not Mode.ANSWER else rate * _UNMATCHED_EXPRESSION_FACTOR

    def _sample_unused_name(
        self, old: str, usages: list[str], destination: Destination, mode: Mode, taken: Set[str]
    ) -> str:
        for _ in range(6):
            if mode is Mode.MASKED:
                name = format_mask(self._rng.randrange(100))
            else:
                name = self._sampler.sample_name(old, usages, destination.candidates)
            if name.isidentifier() and name not in taken:
                return name
        return ""

    def _swap_real_literals(self, cut: ParsedCut, edits: list[TextEdit], taken: Set[str]) -> list[TextEdit]:
        """Give literals that must stay foreign values, so that looking foreign is no evidence."""
        swaps = []
        for slot in cut.literals:
            for link in slot.links if slot.text not in cut.references else ():
                if self._rng.random() < 0.6 and not _overlaps(edits, *link.node.byte_range):
                    new = self._sampler.sample_equivalent(slot.text, describe_usage(cut.code, link))
                    if new and new not in taken:
                        swaps.append(TextEdit(*link.node.byte_range, new))
        return swaps


def _get_name_replacement_rate(
    cut: ParsedCut, occurrence: Occurrence, destination: Destination, mode: Mode
) -> float:
    name = occurrence.name
    symbol, is_assigned = destination.symbols.get(name), name in cut.assigned_names
    if name not in cut.fixed_names:
        return name not in (*RECEIVERS, "_") and (name not in BUILTINS or is_assigned or symbol is not None)
    if mode is not Mode.ANSWER or not symbol or symbol.is_variable or symbol.is_imported:
        return 0
    return 1 if is_assigned else 0.02 if occurrence.is_called else 0.3


def _overlaps(edits: list[TextEdit], start: int, end: int) -> bool:
    return any(edit.start < end and start < edit.end for edit in edits)


def _is_target(reference: _Reference) -> bool:
    """Return whether `reference` is, or is the container in, the target of an assignment."""
    link = reference.link
    while link.parent and link.parent.node.start_byte == reference.start:
        link = link.parent
        if link.type in ("assignment", "augmented_assignment"):
            return True
    return False


def _is_in_string(reference: _Reference) -> bool:
    return reference.link.parent is not None and reference.link.parent.type == "interpolation"

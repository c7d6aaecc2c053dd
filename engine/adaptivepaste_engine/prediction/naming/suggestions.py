"""Suggest names for a variable, given the other variables under their most probable wired names."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ...analysis.context import Context
from ...analysis.scopes import Analysis, analyze_scopes
from ...analysis.slots import Slot, SlotKind
from ...paste import TextEdit, apply_edits
from ...text.words import is_mask
from ..bags import BagModel, EncodedSample
from ..predictor import CandidateDistribution
from ..templates import decode_names
from ..usage.extraction import UsageExtractor
from .features import NamingEncoder, format_naming_mask

_MIN_UNNAMED_PROBABILITY = 0.15


class NamingModel(BagModel):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._templates: list[str] = self.tables["templates"].tolist()

    def predict_names(self, sample: EncodedSample, fillers: Sequence[str]) -> dict[str, float]:
        template_scores, filler_scores = self.run(sample)
        return decode_names(self._templates, template_scores, fillers, filler_scores)


class NameSuggester:
    def __init__(
        self,
        snippet: Analysis,
        distributions: Sequence[CandidateDistribution],
        context: Context,
        file_extractor: UsageExtractor,
    ) -> None:
        self._snippet, self._context, self._file_extractor = snippet, context, file_extractor
        self._distributions = [d for d in distributions if not d.slot.is_literal]
        self._encoders: dict[tuple[Slot, ...], NamingEncoder] = {}

    def suggest_names(self, slot: Slot, model: NamingModel) -> dict[str, float]:
        """Return names in snake case with their probabilities, in descending order."""
        masked_slots = tuple(dict.fromkeys([*self._unnamed_slots, slot]))
        if masked_slots not in self._encoders:
            self._encoders[masked_slots] = self._create_encoder(masked_slots)
        encoded = self._encoders[masked_slots].encode_variable(masked_slots.index(slot))
        return model.predict_names(*encoded) if encoded else {}

    @cached_property
    def _unnamed_slots(self) -> list[Slot]:
        """The masks, and the outputs that clash with a name in the file, which may need a new name."""
        return [
            d.slot
            for d in self._distributions
            if is_mask(d.slot.text) or (d.slot.kind is SlotKind.OUTPUT and d.slot.text in d.probabilities)
            if d.no_counterpart >= _MIN_UNNAMED_PROBABILITY
        ]

    def _create_encoder(self, masked_slots: Sequence[Slot]) -> NamingEncoder:
        names = {d.slot: _find_wired_name(d) for d in self._distributions}
        names |= {slot: format_naming_mask(index) for index, slot in enumerate(masked_slots)}
        edits = [TextEdit(*span, name) for slot, name in names.items() for span in slot.spans]
        snippet = analyze_scopes(apply_edits(self._snippet.text, edits))
        # Any other name that neither the snippet nor the file defines is about to be imported.
        unbound = {o.name for o in self._snippet.occurrences if o.owner is None}
        unbound -= {slot.text.partition(".")[0] for slot in names}
        fixed_names = self._context.file.fixed_names | {
            n for n in unbound if not self._context.find_symbol(n)
        }
        return NamingEncoder(snippet, fixed_names, self._context, self._file_extractor)


def _find_wired_name(distribution: CandidateDistribution) -> str:
    """Return the most probable name, or chain for a slot that is only read. It may be the slot's own."""
    slot, is_input = distribution.slot, distribution.slot.kind in (SlotKind.INPUT, SlotKind.CHAIN)
    options = [(distribution.no_counterpart, slot.text)]
    for text, probability in distribution.probabilities.items():
        if (text.replace(".", "") if is_input else text).isidentifier():
            options.append((probability, text))
    return max(options)[1]

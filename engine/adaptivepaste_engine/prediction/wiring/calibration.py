"""Turn the wiring network's logits into probabilities for real pastes.

Training cuts differ from real pastes in how often a snippet already fits, overwrites a variable or has no
counterpart. These offsets correct the priors. They were chosen on the validation split.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...analysis.data_usage import BUILTIN_TYPE_ATTRIBUTES
from ...analysis.placeholders import is_placeholder
from ...analysis.samples import get_specific_words
from ...analysis.slots import Slot, SlotKind
from ...text.words import is_mask
from ..bags import Floats
from ..predictor import CandidateDistribution, Query

_MASK_TEMPERATURE = 1.3
_TEMPERATURE = 1.15
# Added to the logit of "no counterpart".
_INPUT_OFFSET = 0.5
_PLACEHOLDER_OFFSET = -4.0  # A literal such as 'your_file.txt' is rarely right as it is.
_UNMATCHED_INPUT_WEIGHT = 3.0
_UNKNOWN_ATTRIBUTE_OFFSET = 2.5
_FITTING_LITERAL_OFFSET = 3.0
# Added to the logit of the candidate that has the slot's own text.
_FOREIGN_OVERWRITE_OFFSET, _FITTING_OVERWRITE_OFFSET = -2.0, 2.0
_GENERIC_NAMESAKE_OFFSET, _SPECIFIC_NAMESAKE_OFFSET = 0.5, 2.5
_FITTING_FACTOR = 3
"""Multiplies the namesake offsets if the snippet has no undefined input."""


class SlotScores(NamedTuple):
    slot: Slot
    logits: Floats
    """For "no counterpart", then for each of `texts`."""
    texts: list[str]


def calibrate(query: Query, scores: Sequence[SlotScores]) -> list[CandidateDistribution]:
    inputs = [s for s in scores if s.slot.kind in (SlotKind.INPUT, SlotKind.CHAIN)]
    is_foreign = any(s.slot.text not in s.texts for s in inputs)
    is_fitting = bool(inputs) and not is_foreign
    distributions: dict[Slot, CandidateDistribution] = {}
    for slot, logits, texts in sorted(scores, key=lambda s: s.slot.is_literal):
        scaled = logits.astype(np.float64) / (_MASK_TEMPERATURE if is_mask(slot.text) else _TEMPERATURE)
        if slot.text in texts:
            scaled[1 + texts.index(slot.text)] += _get_namesake_offset(slot, is_foreign, is_fitting)
        elif slot.is_literal and is_fitting:
            scaled[0] += _FITTING_LITERAL_OFFSET
        elif slot.is_literal:  # If an input has no counterpart, its keys and arguments rarely have one.
            unmatched = max((distributions[s.slot].no_counterpart for s in inputs), default=0)
            scaled[0] += _UNMATCHED_INPUT_WEIGHT * unmatched
        elif slot.kind is SlotKind.INPUT and not is_mask(slot.text):
            scaled[0] += _UNKNOWN_ATTRIBUTE_OFFSET if _has_unknown_attribute(query, slot) else _INPUT_OFFSET
        if is_placeholder(slot, query.snippet.text, query.file.text):
            scaled[0] += _PLACEHOLDER_OFFSET
        no_counterpart, *probabilities = np.exp(scaled - np.logaddexp.reduce(scaled)).tolist()
        by_text = dict(zip(texts, probabilities, strict=True))
        distributions[slot] = CandidateDistribution(slot, by_text, no_counterpart)
    return [*distributions.values()]


def _get_namesake_offset(slot: Slot, is_foreign: bool, is_fitting: bool) -> float:
    """A foreign snippet has an undefined input, so equal names may be coincidences. A fitting one has not."""
    if slot.kind is SlotKind.OUTPUT:
        return _FOREIGN_OVERWRITE_OFFSET * is_foreign + _FITTING_OVERWRITE_OFFSET * is_fitting
    offset = _SPECIFIC_NAMESAKE_OFFSET if get_specific_words(slot.text) else _GENERIC_NAMESAKE_OFFSET
    return offset if is_foreign else offset * _FITTING_FACTOR


def _has_unknown_attribute(query: Query, slot: Slot) -> bool:
    """Return whether the snippet reads an attribute of `slot` that no builtin type and no file line has."""
    parents = (link.parent for link in slot.links if link.parent and link.parent.type == "attribute")
    attributes = {query.snippet.get_source(parent.node.children[-1]) for parent in parents}
    return any(attribute not in query.file.text for attribute in attributes - BUILTIN_TYPE_ATTRIBUTES)

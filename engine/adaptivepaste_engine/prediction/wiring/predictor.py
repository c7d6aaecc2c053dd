"""The default predictor: the wiring network scores candidates, and the naming network suggests new names."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import batched
from pathlib import Path

from ...analysis.context import Context, File, Hole
from ...analysis.data_usage import is_unrelated_definition
from ...analysis.mentions import MentionIndex
from ...analysis.scopes import Analysis, Occurrence
from ...analysis.slots import Slot, SlotKind
from ..bags import BagModel
from ..naming.suggestions import NameSuggester, NamingModel
from ..predictor import CandidateDistribution, Prediction, Query
from ..usage.extraction import create_file_extractor
from .calibration import SlotScores, calibrate
from .cursor import CursorEncoder
from .features import encode_slots
from .snippet import MAX_SLOTS_PER_SAMPLE, describe_snippet, is_open

MAX_SCORED_SLOTS = 8 * MAX_SLOTS_PER_SAMPLE


class WiringPredictor:
    """Thread-safe. The features of the most recent cursor are cached."""

    def __init__(self, models_directory: Path) -> None:
        self._models_directory = models_directory
        self._model = BagModel(models_directory / "wiring.onnx")
        self._encode_cursor = lru_cache(maxsize=1)(_encode_cursor)

    def warm(self, file: Analysis, cursor: Occurrence, inherited_attributes: Sequence[str] = ()) -> None:
        encoder = self._encode_cursor(file, cursor, tuple(inherited_attributes))
        for symbol in encoder.finder.find_symbols() + encoder.finder.expressions:
            encoder.encode_candidate(symbol)
        _ = self._naming_model

    def predict(self, query: Query) -> Prediction:
        cursor = self._encode_cursor(query.file, query.cursor, tuple(query.inherited_attributes))
        scored = {d.slot: d for d in calibrate(query, [*self._score_slots(query, cursor)])}
        distributions = [scored.get(slot) or CandidateDistribution(slot, {}, 1.0) for slot in query.slots]
        suggester = NameSuggester(query.snippet, distributions, cursor.context, cursor.extractor)
        return Prediction(distributions, lambda slot: suggester.suggest_names(slot, self._naming_model))

    @cached_property
    def _naming_model(self) -> NamingModel:
        """Most pastes need no new name, so this is loaded on first use."""
        return NamingModel(self._models_directory / "naming.onnx")

    def _score_slots(self, query: Query, cursor: CursorEncoder) -> Iterator[SlotScores]:
        slots = _select_slots(query, cursor.context)
        snippet = describe_snippet(query.snippet, slots, cursor.context.file, cursor.extractor.signatures)
        for group in batched(slots, MAX_SLOTS_PER_SAMPLE, strict=False):
            sample, texts = encode_slots(snippet, group, cursor)
            (logits,) = self._model.run(sample)
            for slot, slot_logits in zip(group, logits, strict=True):
                yield SlotScores(slot, slot_logits, texts)


def _encode_cursor(file: Analysis, cursor: Occurrence, inherited_attributes: Sequence[str]) -> CursorEncoder:
    context = Context(File(file), Hole.from_cursor(cursor))
    return CursorEncoder(
        context, create_file_extractor(context.file), MentionIndex(file), inherited_attributes
    )


def _select_slots(query: Query, context: Context) -> list[Slot]:
    """Return the slots to score in the order of training samples: chains, names, then literals.

    Beyond MAX_SCORED_SLOTS, literals are dropped first and variables that need a value last.
    """
    slots = [slot for slot in query.slots if is_open(slot) and not _reads_definition(query, slot, context)]
    by_priority = sorted(slots, key=lambda s: (s.is_literal, s.kind not in (SlotKind.INPUT, SlotKind.CHAIN)))
    indices = {name: index for index, name in enumerate(query.snippet.by_name)}
    return sorted(by_priority[:MAX_SCORED_SLOTS], key=lambda s: (s.is_literal, indices.get(s.text, -1)))


def _reads_definition(query: Query, slot: Slot, context: Context) -> bool:
    """Return whether `slot` reads one of the file's imports, functions or classes by its own name."""
    symbol = context.find_symbol(slot.text) if slot.kind is SlotKind.INPUT else None
    if not symbol or symbol.is_variable:
        return False
    return not is_unrelated_definition(symbol, query.snippet.text, slot.links)

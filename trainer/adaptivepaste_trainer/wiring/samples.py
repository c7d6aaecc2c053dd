"""Turn masked and disguised cuts into training samples, with the engine's own feature code."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache, partial
from random import Random

import numpy as np

from adaptivepaste_engine.analysis.mentions import MentionIndex
from adaptivepaste_engine.analysis.scopes import Analysis, analyze_scopes
from adaptivepaste_engine.analysis.slots import Slot, SlotKind, make_variable_slot
from adaptivepaste_engine.prediction.bags import EncodedSample
from adaptivepaste_engine.prediction.usage.extraction import create_file_extractor
from adaptivepaste_engine.prediction.wiring.cursor import CursorEncoder
from adaptivepaste_engine.prediction.wiring.features import encode_slots
from adaptivepaste_engine.prediction.wiring.snippet import MAX_SLOTS_PER_SAMPLE, describe_snippet, is_open

from ..bags.samples import NO_LABEL, Sample, collate_labelled_samples
from ..datasets.cuts import iter_training_cuts
from ..datasets.disguises.disguise import Mode
from ..datasets.disguises.generator import Example, ExampleGenerator
from ..datasets.disguises.tables import Tables
from ..datasets.disguises.written import FRESH_NAME, read_written_pastes
from ..datasets.shards import BatchSpec

_NO_COUNTERPART = 0
_DISGUISED_BATCH_SIZE = 48
_SLOT_COUNT_BUCKETS = (1, 2, 3, 4, 5, 7)


def create_masked_spec(cut_density: float) -> BatchSpec[Sample]:
    make_samples = partial(_make_masked_samples, cut_density)
    return BatchSpec(make_samples, _get_size_key, collate_labelled_samples)


def create_disguised_spec(tables: Tables, split: str, sample_limit: int) -> BatchSpec[Sample]:
    make_samples = partial(_make_disguised_samples, ExampleGenerator(tables, [*read_written_pastes(split)]))
    return BatchSpec(
        make_samples,
        _get_size_key,
        collate_labelled_samples,
        _DISGUISED_BATCH_SIZE,
        sample_limit=sample_limit,
    )


def _make_masked_samples(density: float, text: str, rng: Random) -> Iterator[Sample]:
    get_extractor = cache(create_file_extractor)
    for cut in iter_training_cuts(text, rng, density):
        if not 0 < len(masks := cut.choose_masks(rng)) <= MAX_SLOTS_PER_SAMPLE:
            continue
        snippet, file = analyze_scopes(cut.split_file(masks)[1]), cut.context.file
        originals = {mask: name for name, mask in masks.items()}
        if slots := [
            make_variable_slot(name, own) for name, own in snippet.by_name.items() if name in originals
        ]:
            cursor = CursorEncoder(cut.context, get_extractor(file), MentionIndex(file.analysis))
            encoded, columns = _encode(snippet, slots, cursor)
            names = [originals[slot.text] for slot in slots]
            labels = [
                columns.get(n, _NO_COUNTERPART) if cut.is_bound(n, n) else _NO_COUNTERPART for n in names
            ]
            yield _make_sample(encoded, slots, labels)


def _make_disguised_samples(generator: ExampleGenerator, text: str, rng: Random) -> Iterator[Sample]:
    for example in generator.generate_examples(text, rng.getrandbits(64)):
        if 0 < len(slots := [*filter(is_open, example.slots)]) <= MAX_SLOTS_PER_SAMPLE:
            encoded, columns = _encode(example.snippet, slots, example.cursor)
            yield _make_sample(encoded, slots, [find_label(example, slot, columns, rng) for slot in slots])


def find_label(example: Example, slot: Slot, columns: Mapping[str, int], rng: Random) -> int:
    """Return the column of the author's code in `columns`, 0 if it is not there, or NO_LABEL."""
    parent_types = {link.parent.type for link in slot.links if link.parent}
    if (
        slot.kind is SlotKind.OUTPUT and "function_definition" in parent_types
    ) or slot.kind is SlotKind.INNER:
        return _NO_COUNTERPART
    if example.mode is Mode.UNRELATED:
        # A variable with no attribute access would fit most files, so "no counterpart" is often false for it.
        is_generic = slot.kind is SlotKind.INPUT and "attribute" not in parent_types and rng.random() < 0.6
        return NO_LABEL if is_generic or slot.text in columns else _NO_COUNTERPART
    original = example.originals.get(slot.text, slot.text)
    if example.mode is Mode.WRITTEN and original not in columns:
        is_key_unlabelled = slot.kind is SlotKind.KEY and not example.has_key_labels
        if is_key_unlabelled or original not in (slot.text, FRESH_NAME):
            return NO_LABEL
    return columns.get(original, _NO_COUNTERPART)


def _encode(
    snippet: Analysis, slots: list[Slot], cursor: CursorEncoder
) -> tuple[EncodedSample, dict[str, int]]:
    encoded, texts = encode_slots(
        describe_snippet(snippet, slots, cursor.context.file, cursor.extractor.signatures), slots, cursor
    )
    return encoded, {text: column for column, text in enumerate(texts, 1)}


def _make_sample(encoded: EncodedSample, slots: list[Slot], labels: list[int]) -> Sample:
    is_literal = [slot.is_literal for slot in slots]
    return Sample(encoded, {"labels": np.array(labels, np.int8), "is_literal": np.array(is_literal, np.int8)})


def _get_size_key(sample: Sample) -> tuple[int, int]:
    """Candidate counts ascend and descend in turn, so that a batch across two buckets has little padding."""
    slot_count, candidate_count = sample.encoded.size
    bucket = bisect_left(_SLOT_COUNT_BUCKETS, slot_count)
    return bucket, -candidate_count if bucket % 2 else candidate_count

"""Turn functions into training samples, with the engine's own feature code."""

from collections.abc import Iterator
from operator import attrgetter
from random import Random

from adaptivepaste_engine.prediction.code2vec.features import encode_function
from adaptivepaste_engine.prediction.code2vec.paths import iter_functions
from adaptivepaste_engine.text.words import get_function_label

from ..bags.samples import Sample, collate_labelled_samples, label_name
from ..datasets.shards import BatchSpec

_MAX_NAME_LENGTH = 48


def _make_samples(text: str, rng: Random) -> Iterator[Sample]:
    for function in iter_functions(text):
        name = get_function_label(function.name)
        if 1 < len(name) <= _MAX_NAME_LENGTH and name.isascii():
            encoded = encode_function(function)
            if encoded.contexts:
                yield label_name(encoded.sample, encoded.fillers, name)


BATCH_SPEC = BatchSpec(
    _make_samples, attrgetter("encoded.size"), collate_labelled_samples, groups_by_repository=True
)

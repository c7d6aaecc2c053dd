"""Choose the features and name templates that a network has weights for."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from adaptivepaste_engine.prediction.bags import hash_word
from adaptivepaste_engine.text.words import singularize

from ..datasets.shards import list_shards, read_shard
from ..errors import TrainerError
from .samples import NO_LABEL

type Vocabulary = NDArray[np.uint32]
"""Sorted feature hashes. The one at index i has row i + 1 of the embedding table."""

_MAX_COUNTED_SHARDS = 24
_MIN_SHARDS_PER_FEATURE = 3


def build_vocabulary(directory: Path, words: Mapping[str, Tensor], max_features: int) -> Vocabulary:
    """Return the hashes of `words`, and of the features that occur in the most shards of `directory`."""
    word_hashes = np.array([*_hash_words(words)], np.uint32)
    return np.union1d(_rank_features(directory)[:max_features], word_hashes)


def extend_vocabulary(vocabulary: Vocabulary, directory: Path, max_features: int) -> Vocabulary:
    ranked = _rank_features(directory)
    return np.union1d(vocabulary, ranked[~np.isin(ranked, vocabulary)][:max_features])


def embed_vocabulary(vocabulary: Vocabulary, words: Mapping[str, Tensor]) -> Tensor:
    """Return each row's word vector, or zeros for a feature that is not a word."""
    by_hash = _hash_words(words)
    known_vectors = torch.stack([*by_hash.values()])
    vectors = known_vectors.new_zeros(len(vocabulary) + 1, known_vectors.shape[1])
    vectors[torch.from_numpy(np.searchsorted(vocabulary, [*by_hash]) + 1)] = known_vectors
    return vectors


def select_templates(directory: Path, max_templates: int, max_count_per_shard: int) -> list[str]:
    """Return the empty template, then the most frequent ones."""
    counts: Counter[bytes] = Counter()
    for path in list_shards(directory):
        own = Counter(t for batch in read_shard(path, "templates") for t in batch["templates"].flat)
        counts.update({template: min(count, max_count_per_shard) for template, count in own.items()})
    del counts[str(NO_LABEL).encode()]
    return ["", *(template.decode() for template, _ in counts.most_common(max_templates))]


def _hash_words(words: Mapping[str, Tensor]) -> dict[int, Tensor]:
    """A singular and its plural have one hash, which takes the vector of the more frequent."""
    return {hash_word(singularize(word)): vector for word, vector in reversed([*words.items()])}


def _rank_features(directory: Path) -> NDArray[np.uint32]:
    """No file is in two shards, so counting shards excludes the features of a single file."""
    shards = filter(
        None, (read_shard(path, "features") for path in list_shards(directory)[:_MAX_COUNTED_SHARDS])
    )
    by_shard = [np.unique(np.concatenate([batch["features"] for batch in batches])) for batches in shards]
    if not by_shard:
        raise TrainerError(f"{directory} holds no samples: the corpus is too small")
    features, counts = np.unique(np.concatenate(by_shard), return_counts=True)
    frequent_count = int((counts >= min(_MIN_SHARDS_PER_FEATURE, len(by_shard))).sum())
    ranked: NDArray[np.uint32] = features[np.argsort(-counts, kind="stable")[:frequent_count]]
    return ranked

"""Train code2vec from its shards, and export it for the engine."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import normalize

from adaptivepaste_engine.text.words import singularize, split_words

from ..bags.export import export_bag_model
from ..bags.training import EMBEDDING_LEARNING_RATE, ShardedDataset
from ..bags.vocabulary import build_vocabulary, embed_vocabulary, select_templates
from ..bags.word_vectors import load_word_vectors
from ..training.schedule import Schedule
from .network import OUTPUT_NAMES, Code2VecNetwork

_MAX_FEATURES = 32_000
_MAX_TEMPLATES = 6000


def train_code2vec(directory: Path, words_path: Path, models_directory: Path, steps: int) -> dict[str, float]:
    """`directory` holds the `train` and `validation` shards, and receives the checkpoint."""
    torch.manual_seed(0)
    words = load_word_vectors(words_path)
    vocabulary = build_vocabulary(directory / "train", words, _MAX_FEATURES)
    templates = select_templates(directory / "train", _MAX_TEMPLATES, max_count_per_shard=1)
    dataset = ShardedDataset(directory, vocabulary, templates)
    network = Code2VecNetwork(
        embed_vocabulary(vocabulary, words), templates, _embed_templates(templates, words)
    )
    schedule = Schedule(steps, embedding_learning_rate=EMBEDDING_LEARNING_RATE)
    metrics = dataset.train_network(network, network.compute_loss, schedule)
    network.quantize_templates()
    tables = {
        "vocabulary": vocabulary,
        "templates": templates,
        "vectors": _whiten_vectors(network.embed_templates()),
    }
    export_bag_model(network, dataset.validation, OUTPUT_NAMES, models_directory / "code2vec.onnx", tables)
    return metrics


def _embed_templates(templates: list[str], words: Mapping[str, Tensor]) -> Tensor:
    """Return the normalized sum of each template's word vectors."""
    zero = torch.zeros_like(next(iter(words.values())))
    sums = [
        sum((words.get(w, words.get(singularize(w), zero)) for w in split_words(t)), zero) for t in templates
    ]
    return normalize(torch.stack(sums))


def _whiten_vectors(vectors: Tensor) -> NDArray[np.int8]:
    """Half-whiten for similarity queries: the largest components encode frequency rather than meaning."""
    units = normalize(vectors)
    left, singular_values, _ = torch.linalg.svd(units - units.mean(0), full_matrices=False)
    return (127 * normalize(left * singular_values.sqrt(), p=torch.inf)).round().to(torch.int8).numpy()

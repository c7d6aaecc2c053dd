"""Train the naming network from its shards, and export it for the engine."""

from pathlib import Path

import torch

from ..bags.export import export_bag_model
from ..bags.training import EMBEDDING_LEARNING_RATE, ShardedDataset
from ..bags.vocabulary import build_vocabulary, embed_vocabulary, select_templates
from ..bags.word_vectors import load_word_vectors
from ..training.schedule import Schedule
from .network import OUTPUT_NAMES, NamingNetwork

_MAX_FEATURES = 40_000
_MAX_TEMPLATES = 4000


def train_naming(directory: Path, words_path: Path, models_directory: Path, steps: int) -> dict[str, float]:
    """`directory` holds the `train` and `validation` shards, and receives the checkpoint."""
    torch.manual_seed(0)
    words = load_word_vectors(words_path)
    vocabulary = build_vocabulary(directory / "train", words, _MAX_FEATURES)
    templates = select_templates(directory / "train", _MAX_TEMPLATES, max_count_per_shard=4)
    dataset = ShardedDataset(directory, vocabulary, templates)
    network = NamingNetwork(embed_vocabulary(vocabulary, words), templates)
    schedule = Schedule(steps, embedding_learning_rate=EMBEDDING_LEARNING_RATE)
    metrics = dataset.train_network(network, network.compute_loss, schedule)
    tables = {"vocabulary": vocabulary, "templates": templates}
    export_bag_model(network, dataset.validation, OUTPUT_NAMES, models_directory / "naming.onnx", tables)
    return metrics

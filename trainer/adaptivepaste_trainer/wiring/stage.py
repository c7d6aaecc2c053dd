"""Train the wiring network on masked cuts and then on disguised cuts, and export it for the engine."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch

from ..bags.export import export_bag_model
from ..bags.training import EMBEDDING_LEARNING_RATE, ShardedDataset
from ..bags.vocabulary import build_vocabulary, embed_vocabulary, extend_vocabulary
from ..bags.word_vectors import load_word_vectors
from ..training.schedule import Schedule
from .loss import compute_loss
from .network import WiringNetwork

_MAX_MASKED_FEATURES, _MAX_DISGUISED_FEATURES = 70_000, 12_000
_CONTRASTIVE_WEIGHT = 0.2


def train_wiring(
    directory: Path, words_path: Path, models_directory: Path, masked_steps: int, disguised_steps: int
) -> Iterator[dict[str, float | str]]:
    """Yield each phase's metrics. `directory` has the shards and checkpoints in `masked` and `disguised`."""
    torch.manual_seed(0)
    words = load_word_vectors(words_path)
    vocabulary = build_vocabulary(directory / "masked" / "train", words, _MAX_MASKED_FEATURES)
    vocabulary = extend_vocabulary(vocabulary, directory / "disguised" / "train", _MAX_DISGUISED_FEATURES)
    network = WiringNetwork(embed_vocabulary(vocabulary, words))
    phases = {
        "masked": (
            Schedule(masked_steps, embedding_learning_rate=EMBEDDING_LEARNING_RATE),
            _CONTRASTIVE_WEIGHT,
        ),
        "disguised": (
            Schedule(disguised_steps, 1e-3, 0.01, batches_per_step=2, warmup_steps=100, decay_fraction=0.75),
            0,
        ),
    }
    for phase, (schedule, contrastive_weight) in phases.items():
        dataset = ShardedDataset(directory / phase, vocabulary)
        metrics = dataset.train_network(network, partial(compute_loss, network, contrastive_weight), schedule)
        yield {"phase": phase, **metrics}
    export_bag_model(
        network, dataset.validation, ["logits"], models_directory / "wiring.onnx", {"vocabulary": vocabulary}
    )

"""Feed shards of labelled samples to the training loop."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from adaptivepaste_engine.prediction.bags import Arrays, make_network_inputs

from ..datasets.shards import list_shards, read_shard, stream_batches
from ..errors import TrainerError
from ..training.loop import LossFunction, Tensors, train
from ..training.schedule import Schedule
from .samples import LABEL_NAMES
from .vocabulary import Vocabulary

EMBEDDING_LEARNING_RATE = 0.025


class ShardedDataset:
    def __init__(self, directory: Path, vocabulary: Vocabulary, templates: Sequence[str] = ()) -> None:
        """`directory` holds the `train` and `validation` shards, and receives the checkpoint."""
        self._directory, self._vocabulary = directory, vocabulary
        self._template_ids = {template.encode(): index for index, template in enumerate(templates)}
        paths = list_shards(directory / "validation")
        self.validation = [self._convert_batch(batch) for path in paths for batch in read_shard(path)]
        if not self.validation:
            raise TrainerError(f"{directory / 'validation'} holds no samples: the corpus is too small")

    def train_network(
        self, network: nn.Module, compute_loss: LossFunction, schedule: Schedule
    ) -> dict[str, float]:
        return train(
            network,
            compute_loss,
            lambda skip_count: map(
                self._convert_batch, stream_batches(self._directory / "train", skip_count)
            ),
            schedule,
            self._directory / "checkpoint",
            validation=self.validation,
        )

    def _convert_batch(self, batch: Arrays) -> Tensors:
        labels = {name: batch[name] for name in LABEL_NAMES if name in batch}
        if "templates" in labels:
            labels["templates"] = np.array(
                [[self._template_ids.get(t, 0) for t in row] for row in batch["templates"]]
            )
        labels = {name: array.astype(np.int64) for name, array in labels.items()}
        return {
            name: torch.from_numpy(a)
            for name, a in (make_network_inputs(batch, self._vocabulary) | labels).items()
        }

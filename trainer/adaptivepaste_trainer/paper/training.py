"""Prepare and train the four models, reusing whatever the output directory already holds."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer

from adaptivepaste_engine.prediction.bags import Arrays
from adaptivepaste_engine.prediction.paper.seq2seq import InputEncoder
from adaptivepaste_engine.text.atomic import replace_atomically

from .. import corpus
from ..datasets.shards import stream_batches, write_shards
from ..errors import TrainerError
from ..training.loop import Tensors, train
from .networks import MaskedLanguageModel, Seq2SeqNetwork
from .objectives import OBJECTIVE_BY_MODEL, make_batch_spec
from .presets import Preset
from .tokenizer import train_tokenizer

RUN_FILE = "run.json"
_VALIDATION_BATCH_COUNT = 40

type Network = Seq2SeqNetwork | MaskedLanguageModel


def claim_directory(directory: Path, settings: Mapping[str, object]) -> None:
    """Record `settings` in a new or empty `directory`. Refuse one that holds anything but such a run."""
    path = directory / RUN_FILE
    directory.mkdir(parents=True, exist_ok=True)
    if not any(directory.iterdir()):
        path.write_text(json.dumps(settings), encoding="utf-8")
    if not path.exists() or json.loads(path.read_bytes()) != settings:
        raise TrainerError(f"{directory} holds files other than a run with these settings and this data")
    (directory / "checkpoints").mkdir(exist_ok=True)


def convert_batch(batch: Arrays) -> Tensors:
    return {name: torch.from_numpy(array).long() for name, array in batch.items()}


@dataclass(frozen=True)
class Reproduction:
    preset: Preset
    corpus_directory: Path
    output_directory: Path

    @cached_property
    def input_encoder(self) -> InputEncoder:
        path = self.output_directory / "tokenizer.json"
        if not path.exists():
            rng, repositories = Random(0), self._list_repositories("train")
            files = (file for repository in repositories for file in corpus.read_files(repository))
            texts = (file.text for file in files if rng.random() < self.preset.file_fraction)
            with replace_atomically(path) as staged:
                train_tokenizer(texts, self.preset.vocabulary_size).save(str(staged))
        return InputEncoder(Tokenizer.from_file(str(path)), self.preset.context_tokens)

    def write_shards(self, model: str) -> None:
        spec = make_batch_spec(model, self.input_encoder, self.preset)
        for split, count in (("validation", 1), ("train", self.preset.shard_count)):
            write_shards(self._list_repositories(split), self._get_shard_directory(model, split), spec, count)

    def train_model(self, model: str, precision: str | None) -> tuple[Network, dict[str, float]]:
        """Return the trained network, and the metrics of its training."""
        torch.manual_seed(0)
        spec, dropout = self.preset.get_spec(model), self.preset.dropout
        network: Network = (
            MaskedLanguageModel(self.input_encoder, spec.shape, dropout)
            if model == "mlm"
            else Seq2SeqNetwork(self.input_encoder, spec.shape, dropout, model == "multi-decoder")
        )
        validation = stream_batches(self._get_shard_directory(model, "validation"))
        metrics = train(
            network,
            network.compute_loss,
            lambda skip: map(convert_batch, stream_batches(self._get_shard_directory(model, "train"), skip)),
            spec.schedule,
            self.output_directory / "checkpoints" / model,
            validation=[*map(convert_batch, islice(validation, _VALIDATION_BATCH_COUNT))],
            precision=precision,
        )
        metrics["parameters"] = sum(parameter.numel() for parameter in network.parameters())
        metrics["samples"] = metrics["steps"] * spec.schedule.batches_per_step * self.preset.batch_size
        return network, metrics

    def _list_repositories(self, split: str) -> list[Path]:
        return corpus.list_repositories(self.corpus_directory, split)[: self.preset.max_repositories]

    def _get_shard_directory(self, model: str, split: str) -> Path:
        return self.output_directory / "shards" / OBJECTIVE_BY_MODEL[model] / split

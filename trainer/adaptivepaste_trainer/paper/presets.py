"""The model sizes and hyperparameters of a reproduction."""

from dataclasses import dataclass, replace

from ..training.schedule import Schedule


@dataclass(frozen=True)
class Shape:
    layers: int
    heads: int
    width: int
    decoder_layers: int = 0


@dataclass(frozen=True)
class ModelSpec:
    shape: Shape
    schedule: Schedule


@dataclass(frozen=True)
class Preset:
    adaptivepaste: ModelSpec
    """For both the uni-decoder and the multi-decoder."""
    dobf: ModelSpec
    mlm: ModelSpec
    fine_tuning: Schedule
    """For both transfer tasks, in batches of 32."""
    vocabulary_size: int
    context_tokens: int
    dropout: float
    batch_size: int
    shard_count: int
    cut_density: float
    """The `density` of `iter_cuts`."""
    file_fraction: float
    """The fraction of files that the tokenizer and the baselines read."""
    max_repositories: int | None = None
    """For each of the train and validation splits."""
    cuts_per_test_repository: int = 100

    def get_spec(self, model: str) -> ModelSpec:
        return {"dobf": self.dobf, "mlm": self.mlm}.get(model, self.adaptivepaste)


# 48 batches of 6 make the published 288, one for each of its GPUs. The steps are one epoch of its samples.
_PUBLISHED = Schedule(101_000, learning_rate=5e-5, batches_per_step=48, adam_only=True)
_SMALL = Schedule(7400, embedding_learning_rate=0.025, batches_per_step=2)
_SMALL_SHAPE = Shape(layers=3, heads=4, width=128, decoder_layers=2)
_MINI_SHAPE = Shape(layers=2, heads=2, width=64, decoder_layers=1)
_TINY = ModelSpec(Shape(layers=1, heads=2, width=64, decoder_layers=1), replace(_SMALL, steps=30))

PRESETS = {
    "paper": Preset(
        adaptivepaste=ModelSpec(Shape(layers=8, heads=8, width=512, decoder_layers=8), _PUBLISHED),
        dobf=ModelSpec(Shape(layers=6, heads=8, width=512, decoder_layers=6), _PUBLISHED),
        mlm=ModelSpec(Shape(layers=12, heads=12, width=768), _PUBLISHED),
        fine_tuning=Schedule(40_000, learning_rate=5e-5, adam_only=True),
        vocabulary_size=50_000,
        context_tokens=1024,
        dropout=0.1,
        batch_size=6,
        shard_count=256,
        cut_density=4,
        file_fraction=1,
    ),
    "small": Preset(
        adaptivepaste=ModelSpec(_SMALL_SHAPE, _SMALL),
        dobf=ModelSpec(_SMALL_SHAPE, replace(_SMALL, steps=2400)),
        mlm=ModelSpec(Shape(4, 4, 128), replace(_SMALL, steps=1200, embedding_learning_rate=2e-3)),
        fine_tuning=replace(_SMALL, steps=3000, batches_per_step=1),
        vocabulary_size=16_000,
        context_tokens=192,
        dropout=0,
        batch_size=16,
        shard_count=8,
        cut_density=0.35,
        file_fraction=0.2,
    ),
    "mini": Preset(
        adaptivepaste=ModelSpec(_MINI_SHAPE, replace(_SMALL, steps=1600)),
        dobf=ModelSpec(_MINI_SHAPE, replace(_SMALL, steps=1000)),
        mlm=ModelSpec(Shape(3, 2, 64), replace(_SMALL, steps=500, embedding_learning_rate=2e-3)),
        fine_tuning=replace(_SMALL, steps=500, batches_per_step=1),
        vocabulary_size=8000,
        context_tokens=128,
        dropout=0,
        batch_size=16,
        shard_count=2,
        cut_density=0.3,
        file_fraction=0.2,
        max_repositories=40,
    ),
    "tiny": Preset(
        adaptivepaste=_TINY,
        dobf=_TINY,
        mlm=_TINY,
        fine_tuning=replace(_SMALL, steps=10, batches_per_step=1),
        vocabulary_size=1500,
        context_tokens=96,
        dropout=0.1,
        batch_size=8,
        shard_count=2,
        cut_density=0.3,
        file_fraction=1,
        max_repositories=6,
        cuts_per_test_repository=5,
    ),
}

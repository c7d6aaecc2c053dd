"""The length and the hyperparameters of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    steps: int
    learning_rate: float = 2e-3
    embedding_learning_rate: float | None = None
    """If set, embedding tables use this rate, without weight decay."""
    batches_per_step: int = 1
    """Gradients accumulate over this many batches, which are divided among the processes."""
    warmup_steps: int = 200
    """Limited to a tenth of `steps`."""
    decay_fraction: float = 0.55
    """The final fraction of the run, over which the learning rate falls linearly to zero."""
    weight_decay: float = 0.05
    """AdamW's. Muon always uses 0.05."""
    adam_only: bool = False
    """Use Adam with its default settings and `learning_rate` for every parameter."""

    def get_progress(self, step: int) -> float:
        """Return the completed fraction of the run."""
        return step / self.steps

    def get_rate_factor(self, step: int) -> float:
        """Return the learning rate's multiplier: linear warm-up, a plateau at 1, and linear decay."""
        warmup = (step + 1) / min(self.warmup_steps, self.steps / 10)
        return min(warmup, 1, (1 - self.get_progress(step)) / self.decay_fraction)

"""The interface that every predictor implements."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..analysis.scopes import Analysis, Occurrence
from ..analysis.slots import Slot


@dataclass(frozen=True)
class Query:
    file: Analysis
    """The user's file, with a placeholder identifier at the cursor."""
    cursor: Occurrence
    """The occurrence of that placeholder."""
    snippet: Analysis
    slots: Sequence[Slot]
    inherited_attributes: Sequence[str] = ()
    """Attributes that the cursor's class has from base classes in other files."""


@dataclass(frozen=True)
class CandidateDistribution:
    """Which part of the user's code a slot stands for. The probabilities sum to 1 with `no_counterpart`."""

    slot: Slot
    probabilities: Mapping[str, float]
    """By the source text of the candidate: `path`, `self.rows`, `args[0]` or, for a key, `'price'`."""
    no_counterpart: float


@dataclass(frozen=True)
class Prediction:
    distributions: Sequence[CandidateDistribution]
    """One for each slot of the query, in the same order. No safety rule has been applied to them."""
    suggest_names: Callable[[Slot], Mapping[str, float]]
    """Return new names for a variable with their probabilities, best first. They may already be in use."""


class Predictor(Protocol):
    def predict(self, query: Query) -> Prediction:
        """Score every slot of `query`. The engine calls this once for each paste."""

    def warm(self, file: Analysis, cursor: Occurrence, inherited_attributes: Sequence[str] = ()) -> None:
        """Precompute and cache whatever does not depend on the snippet."""

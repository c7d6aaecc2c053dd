"""Turn each slot's independent probabilities into marginals of a one-to-one assignment."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

_CONFIDENCE_SLOT_COUNT = 4
_MAX_COMPETITORS = 4
_MAX_COMPETING_NAMES = 4
_EPSILON = 1e-6

NO_NAME = ""
"""Stands for every outcome that no other slot can compete for, such as a fresh name."""


def assign_one_to_one(distributions: Sequence[Mapping[str, float]]) -> list[dict[str, float]]:
    """Return each slot's probability for each name, given that no two slots take the same name.

    The sum runs over the joint assignments of a slot and its closest competitors, so the cost is linear.
    """
    truncated = [_truncate_distribution(distribution) for distribution in distributions]
    claims = defaultdict(list)
    for index, likeliest in enumerate(truncated):
        for name, probability in likeliest.items():
            if name != NO_NAME:
                claims[name].append((probability, index))
    strongest = {name: sorted(found, reverse=True)[: _MAX_COMPETITORS + 1] for name, found in claims.items()}

    marginals = []
    for index, distribution in enumerate(distributions):
        overlap = defaultdict[int, float](float)
        for name, probability in truncated[index].items():
            for other_probability, other in strongest.get(name, ()):
                if other != index:
                    overlap[other] += probability * other_probability
        competitors = sorted(overlap, key=overlap.__getitem__, reverse=True)[:_MAX_COMPETITORS]
        assignments = _enumerate_assignments([truncated[other] for other in competitors])
        total, taken = sum(assignments.values()), defaultdict[str, float](float)
        for names, weight in assignments.items():
            for name in names:
                taken[name] += weight
        weights = {name: p * max(1 - taken[name] / total, _EPSILON) for name, p in distribution.items()}
        total = sum(weights.values())
        marginals.append({name: weight / total for name, weight in weights.items()})
    return marginals


def compute_joint_confidence(marginals: Sequence[Mapping[str, float]]) -> float:
    """Return the probability that every best choice is right, estimated from the least certain slots."""
    return math.prod(sorted(max(marginal.values()) for marginal in marginals)[:_CONFIDENCE_SLOT_COUNT])


def _truncate_distribution(distribution: Mapping[str, float]) -> dict[str, float]:
    """Keep the likeliest names, and merge the others into `NO_NAME`."""
    truncated = defaultdict(float, {NO_NAME: _EPSILON})
    for rank, name in enumerate(sorted(distribution, key=distribution.__getitem__, reverse=True)):
        truncated[name if rank < _MAX_COMPETING_NAMES else NO_NAME] += distribution[name]
    return truncated


def _enumerate_assignments(distributions: list[dict[str, float]]) -> dict[frozenset[str], float]:
    """Return the weight of each set of names that these slots can take between them."""
    assignments = {frozenset[str](): 1.0}
    for distribution in distributions:
        extended = defaultdict[frozenset[str], float](float)
        for names, weight in assignments.items():
            for name, probability in distribution.items():
                if name not in names:
                    extended[names if name == NO_NAME else names | {name}] += weight * probability
        assignments = extended
    return assignments

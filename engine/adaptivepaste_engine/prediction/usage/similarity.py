"""Measure how similarly the snippet's variables and the file's names are used."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from ..bags import Floats
from .extraction import CONTEXT_KINDS, Usage
from .variables import VariableUsages

SIMILARITY_COUNT = 2 * len(CONTEXT_KINDS) + 6
_ONE_HOT_KINDS = np.eye(len(CONTEXT_KINDS), dtype=np.float32)


class UsageGroups(NamedTuple):
    """The usages of one of the file's names, in two groups that are scored separately."""

    near: list[Usage]
    far: list[Usage]
    cursor_index: int = 0
    """The number of `near` usages before the cursor. The one on each side of it is also scored alone."""


def measure_similarity(variables: Sequence[VariableUsages], names: Sequence[UsageGroups]) -> Floats:
    """Return (variables, names, SIMILARITY_COUNT). A context that fewer names share has more weight."""
    own_contexts = [variable.contexts for variable in variables]
    columns = {context: index for index, context in enumerate(dict.fromkeys(chain(*own_contexts)))}
    kinds = _ONE_HOT_KINDS[[CONTEXT_KINDS.index(context[0]) for context in columns]]
    by_variable = np.zeros((len(variables), len(columns)), np.float32)
    for row, contexts in zip(by_variable, own_contexts, strict=True):
        row[[columns[context] for context in contexts]] = 1

    # Each group starts with a row of zeros, since `reduceat` cannot reduce an empty group.
    groups = [name.near for name in names] + [name.far for name in names]
    *starts, row_count = accumulate((len(group) + 1 for group in groups), initial=0)
    width, find_shared = len(columns), set(columns).intersection
    by_usage = np.zeros((row_count + 1, width), np.float32)
    cells = [
        row * width + columns[context]
        for start, group in zip(starts, groups, strict=True)
        for row, usage in enumerate(group, start + 1)
        for context in find_shared(usage.contexts)
    ]
    by_usage.reshape(-1)[cells] = 1

    by_group = np.maximum.reduceat(by_usage, starts)  # (2 * names, contexts)
    name_counts = np.maximum(by_group[: len(names)], by_group[len(names) :]).sum(0)
    weights = by_variable * (1 / np.sqrt(np.maximum(name_counts, 1)))  # (variables, contexts)
    kind_scores = (weights[:, None] * by_group) @ kinds / np.maximum(by_variable @ kinds, 1)[:, None]
    usage_scores = np.sqrt(weights @ by_usage.T) / 3
    best_scores = np.maximum.reduceat(usage_scores, starts, axis=1)
    group_scores = np.sqrt(weights @ by_group.T) / 3
    previous = np.array([start + name.cursor_index for start, name in zip(starts, names, strict=False)])
    near, far = slice(len(names)), slice(len(names), None)
    totals = [scores[:, part] for scores in (best_scores, group_scores) for part in (near, far)]
    totals += [usage_scores[:, previous], usage_scores[:, previous + 1]]
    return np.concatenate([kind_scores[:, near], kind_scores[:, far], np.stack(totals, axis=2)], axis=2)

"""Decode names from a template such as `new_{}` and a filler that is copied from the input."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from .bags import Floats

_TOP_TEMPLATE_COUNT = 40
_TOP_FILLER_COUNT = 8


def decode_names(
    templates: Sequence[str], template_scores: Floats, fillers: Sequence[str], filler_scores: Floats
) -> dict[str, float]:
    """Return each name's probability, summed over its derivations, in descending order.

    Scores are log-probabilities. Template 0 and filler 0 are empty, and produce no name.
    """
    best_fillers = [
        (fillers[i], filler_scores[i]) for i in np.argsort(-filler_scores)[:_TOP_FILLER_COUNT] if i
    ]
    names = defaultdict[str, float](float)
    for index in filter(None, np.argsort(-template_scores)[:_TOP_TEMPLATE_COUNT]):
        template = templates[index]
        for filler, score in best_fillers if "{}" in template else [("", 0)]:
            names[template.replace("{}", filler)] += math.exp(template_scores[index] + score)
    return sort_descending(names)


def sort_descending[Key](scores: Mapping[Key, float]) -> dict[Key, float]:
    return dict(sorted(scores.items(), key=lambda item: -item[1]))

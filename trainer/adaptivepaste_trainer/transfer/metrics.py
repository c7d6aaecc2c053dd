"""CodeXGLUE's metrics for code summarization and code search."""

import math
import re
from collections import Counter

import torch
from torch import Tensor

_BLEU_TOKEN = re.compile(r"[^\W_]+|\S")
_MAX_ORDER = 4


def compute_smoothed_bleu(prediction: str, reference: str) -> float:
    """Return case-insensitive sentence BLEU-4 from 0 to 1.

    As in CodeXGLUE, 1 is added to the n-gram counts for n > 1, and to both lengths in the brevity penalty.
    """
    predicted, expected = (_BLEU_TOKEN.findall(text.lower()) for text in (prediction, reference))
    product = 1.0
    for order in range(1, _MAX_ORDER + 1):
        ngrams, smoothing = _count_ngrams(predicted, order), order > 1
        matches = ngrams & _count_ngrams(expected, order)
        product *= (matches.total() + smoothing) / max(ngrams.total() + smoothing, 1)
    brevity_penalty = math.exp(min(0, 1 - (len(expected) + 1) / (len(predicted) + 1)))
    return math.pow(product, 1 / _MAX_ORDER) * brevity_penalty


def _count_ngrams(tokens: list[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[start : start + order]) for start in range(len(tokens) - order + 1))


def compute_reciprocal_ranks(queries: Tensor, documents: Tensor) -> list[float]:
    """Rank all `documents` for each of `queries` by dot product. Equal indices match; ties rank last."""
    ranks = []
    for indices in torch.split(torch.arange(len(queries)), 1024):
        scores = queries[indices] @ documents.T
        ranks += (scores >= scores.gather(1, indices[:, None])).sum(1).tolist()
    return [1 / rank for rank in ranks]

"""The wiring network's loss."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..bags.layers import IMPOSSIBLE, find_padding
from ..bags.samples import NO_LABEL
from ..training.loop import Tensors, count_correct
from .network import Scores, WiringNetwork


def compute_loss(network: WiringNetwork, contrastive_weight: float, batch: Tensors) -> tuple[Tensor, Tensors]:
    """Return the cross-entropy over each slot's candidates, plus the weighted contrastive loss."""
    scores, labels = network.compute_scores(batch), batch["labels"]
    logits = scores.logits.float().flatten(0, 1)
    loss = cross_entropy(logits, labels.flatten(), ignore_index=NO_LABEL, reduction="sum")
    if contrastive_weight:
        loss = loss + contrastive_weight * _compute_contrastive_loss(scores, batch)
    is_correct, is_literal = scores.logits.argmax(-1) == labels, batch["is_literal"] == 1
    masks = {
        "variables": (labels > 0) & ~is_literal,
        "literals": (labels > 0) & is_literal,
        "no_counterpart": labels == 0,
    }
    return loss / (2 * len(labels)), {name: count_correct(is_correct, mask) for name, mask in masks.items()}


def _compute_contrastive_loss(scores: Scores, batch: Tensors) -> Tensor:
    """Match queries to keys, against the sample's other candidates and the other samples' labels."""
    samples, slots = (batch["labels"] > 0).nonzero(as_tuple=True)
    columns, queries = batch["labels"][samples, slots], scores.queries[samples, slots]
    padding = find_padding(batch["sizes"][:, 1], scores.usage_keys)[samples]
    losses = []
    for keys in (scores.usage_keys, scores.name_keys):
        own = (scores.queries @ keys.mT)[samples, slots].masked_fill(padding, IMPOSSIBLE)
        others = (queries @ keys[samples, columns].T).masked_fill(samples[:, None] == samples, IMPOSSIBLE)
        losses.append(cross_entropy(torch.cat([own, others], 1).float(), columns, reduction="sum"))
    return torch.stack(losses).sum()

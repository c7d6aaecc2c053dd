"""The naming network, which names a new variable from its usages and the words around it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from adaptivepaste_engine.prediction.naming import features
from adaptivepaste_engine.prediction.usage.similarity import SIMILARITY_COUNT

from ..bags.layers import BagPooling, CountEmbedding, make_mlp
from ..bags.names import CopyHead, compute_name_loss
from ..training.loop import Tensors

OUTPUT_NAMES = ("templates", "fillers")

_BAG_WIDTH, _TEMPLATE_WIDTH, _STATE_WIDTH = 64, 96, 256


class NamingNetwork(nn.Module):
    def __init__(self, feature_vectors: Tensor, templates: Sequence[str]) -> None:
        super().__init__()
        self.bags = BagPooling(feature_vectors, _BAG_WIDTH)
        self.usage = nn.Linear(features.BAGS_PER_VARIABLE * _BAG_WIDTH, _STATE_WIDTH)
        self.counts = CountEmbedding(features.COUNTS_PER_NEW_VARIABLE, _STATE_WIDTH)
        self.residual = make_mlp(_STATE_WIDTH, _STATE_WIDTH, _STATE_WIDTH)
        self.copy_head = CopyHead(
            _STATE_WIDTH, _BAG_WIDTH, SIMILARITY_COUNT, features.COUNTS_PER_FILLER, _TEMPLATE_WIDTH
        )
        self.templates = nn.Linear(_TEMPLATE_WIDTH, len(templates))
        self.has_filler = nn.Buffer(torch.tensor(["{}" in t for t in templates]), persistent=False)

    def forward(self, batch: Tensors) -> tuple[Tensor, Tensor]:
        """Return log-probabilities of templates (B, T) and fillers (B, F)."""
        size, filler_count = batch["candidates"].shape[:2]
        pooled = self.bags(batch["rows"], batch["members"], batch["bag_sizes"], batch["bags"])
        split = size * features.BAGS_PER_VARIABLE
        state = self.usage(pooled[:split].reshape(size, -1)) + self.counts(batch["variables"][:, 0])
        names = pooled[split:].reshape(size, filler_count, _BAG_WIDTH)
        similarity = (batch["pairs"][:, 0].float() / 50).sqrt()
        query, fillers = self.copy_head(state + self.residual(state), names, similarity, batch)
        return self.templates(query).float().log_softmax(-1), fillers

    def compute_loss(self, batch: Tensors) -> tuple[Tensor, Tensors]:
        templates, fillers = self(batch)
        return compute_name_loss(templates, fillers, self.has_filler, batch)

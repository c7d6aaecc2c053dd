"""The layers that the code2vec, wiring and naming networks share."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..export import Int8Embedding

IMPOSSIBLE = -1e4
"""The logit of a padded or excluded position."""
_FEATURE_DROPOUT = 0.2


class BagPooling(nn.Module):
    """Pools bags of features by attention. A feature's weight depends on that feature alone."""

    def __init__(self, word_vectors: Tensor, width: int) -> None:
        super().__init__()
        self.row_count = len(word_vectors)
        self.table: nn.Module = _FeatureEmbedding(word_vectors, width)
        self.attention = nn.Linear(width, 1, bias=False)

    def forward(self, rows: Tensor, members: Tensor, bag_sizes: Tensor, bags: Tensor) -> Tensor:
        """Return one vector for each bag: (bags, width)."""
        vectors = self.table(rows)
        weights = (3 * self.attention(vectors).float().tanh()).exp() * (rows > 0)[:, None]
        weighted = torch.cat([vectors * weights, weights], dim=1)
        if self.training:  # The same sum, without a copy of each member.
            kept = functional.dropout(weighted.new_ones(members.shape), _FEATURE_DROPOUT)
            starts = bag_sizes.cumsum(0) - bag_sizes
            sums = functional.embedding_bag(members, weighted, starts, mode="sum", per_sample_weights=kept)
        else:
            zeros = weighted.new_zeros(bag_sizes.shape[0], weighted.shape[1])
            sums = _AddRows.apply(zeros, bags[:, None], weighted[members])
        return sums[:, :-1] / (sums[:, -1:] + 1).sqrt()

    def quantize(self) -> None:
        """Fold the word vectors into an int8 table, so that they are not needed after training."""
        self.table = Int8Embedding(self.table(torch.arange(self.row_count)))


class _AddRows(torch.autograd.Function):
    """`index_add`, exported as a sum of whole rows. The default export is element-wise, and slow."""

    @staticmethod
    def forward(_: object, sums: Tensor, indices: Tensor, rows: Tensor) -> Tensor:
        return sums.index_add(0, indices[:, 0], rows)

    @staticmethod
    def symbolic(graph: Any, *inputs: torch.Value) -> Any:
        return graph.op("ScatterND", *inputs, reduction_s="add")


class _FeatureEmbedding(nn.Module):
    """Adds a projection of each word's pretrained vector, which covers words that are rare in code."""

    def __init__(self, word_vectors: Tensor, width: int) -> None:
        super().__init__()
        self.word_vectors = nn.Buffer(word_vectors, persistent=False)
        self.projection = nn.Linear(word_vectors.shape[1], width, bias=False)
        self.embedding = nn.Embedding(len(word_vectors), width, sparse=True)
        nn.init.normal_(self.embedding.weight, std=0.03)

    def forward(self, rows: Tensor) -> Tensor:
        vectors: Tensor = self.embedding(rows) + self.projection(self.word_vectors[rows])
        return vectors


class CountEmbedding(nn.Module):
    """Embeds non-negative counts, with the most resolution near zero."""

    def __init__(self, feature_count: int, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(3 * feature_count, width)

    def forward(self, counts: Tensor) -> Tensor:
        x = counts.float()
        embedded: Tensor = self.linear(torch.cat([x.clamp(max=1), (x - 1).clamp(0, 1), x.log1p() / 2], -1))
        return embedded


def make_mlp(input_width: int, hidden_width: int, output_width: int) -> nn.Sequential:
    layers = nn.Linear(input_width, hidden_width), nn.ReLU(), nn.Linear(hidden_width, output_width)
    return nn.Sequential(nn.LayerNorm(input_width), *layers)


def find_padding(lengths: Tensor, padded: Tensor) -> Tensor:
    """Return which positions along axis 1 of `padded` are padding."""
    return torch.arange(padded.shape[1], device=padded.device)[None] >= lengths[:, None]

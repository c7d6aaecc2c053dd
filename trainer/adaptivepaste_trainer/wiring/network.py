"""The wiring network, which scores every pair of a slot and a candidate.

Shapes: B samples, S slots, C candidates.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from adaptivepaste_engine.prediction.wiring import features
from adaptivepaste_engine.prediction.wiring.spelling import SPELLING_SCORE_COUNT

from ..bags.layers import IMPOSSIBLE, BagPooling, CountEmbedding, find_padding, make_mlp
from ..training.loop import Tensors

_BAG_WIDTH, _NODE_WIDTH, _PAIR_WIDTH, _KEY_WIDTH = 64, 128, 64, 64
_HEAD_COUNT, _NODE_LAYER_COUNT, _PAIR_LAYER_COUNT = 4, 2, 3


class Scores(NamedTuple):
    logits: Tensor
    """(B, S, C)"""
    queries: Tensor
    """(B, S, width), from each slot's usages alone."""
    usage_keys: Tensor
    """(B, C, width), from each candidate's name and usages, without its position."""
    name_keys: Tensor
    """(B, C, width), from each candidate's name alone."""


class WiringNetwork(nn.Module):
    def __init__(self, feature_vectors: Tensor) -> None:
        """`feature_vectors` holds a pretrained word vector, or zeros, for each row of the vocabulary."""
        super().__init__()
        self.bags = BagPooling(feature_vectors, _BAG_WIDTH)
        self.slot_name = nn.Linear(_BAG_WIDTH, _NODE_WIDTH, bias=False)
        self.slot_usage = nn.Linear(3 * _BAG_WIDTH, _NODE_WIDTH)
        self.slot_counts = CountEmbedding(features.COUNTS_PER_SLOT, _NODE_WIDTH)
        self.candidate_name = nn.Linear(_BAG_WIDTH, _NODE_WIDTH)
        self.candidate_usage = nn.Linear(3 * _BAG_WIDTH, _NODE_WIDTH)
        self.candidate_counts = CountEmbedding(features.COUNTS_PER_CANDIDATE, _NODE_WIDTH)
        self.query = make_mlp(_NODE_WIDTH, _NODE_WIDTH, _KEY_WIDTH)
        self.usage_key = make_mlp(_NODE_WIDTH, _NODE_WIDTH, _KEY_WIDTH)
        self.name_key = make_mlp(_NODE_WIDTH, _NODE_WIDTH, _KEY_WIDTH)
        self.node_layers = nn.ModuleList(_NodeLayer() for _ in range(_NODE_LAYER_COUNT))
        self.norm = nn.LayerNorm(_NODE_WIDTH)
        self.row = nn.Linear(_NODE_WIDTH, 2 * _PAIR_WIDTH)
        self.column = nn.Linear(_NODE_WIDTH, 2 * _PAIR_WIDTH)
        self.pair_scores = nn.Linear(features.SCORES_PER_PAIR + 4, _PAIR_WIDTH)
        self.product = nn.Linear(_PAIR_WIDTH + _KEY_WIDTH, _PAIR_WIDTH)
        self.pair_layers = nn.ModuleList(_PairLayer() for _ in range(_PAIR_LAYER_COUNT))
        self.score = nn.Sequential(nn.LayerNorm(_PAIR_WIDTH), nn.Linear(_PAIR_WIDTH, 1))

    def forward(self, batch: Tensors) -> tuple[Tensor]:
        return (self.compute_scores(batch).logits,)

    def compute_scores(self, batch: Tensors) -> Scores:
        size, slot_count, candidate_count = batch["pairs"].shape[:3]
        pooled = self.bags(batch["rows"], batch["members"], batch["bag_sizes"], batch["bags"])
        split, width = size * slot_count * features.BAGS_PER_NODE, features.BAGS_PER_NODE * _BAG_WIDTH
        slot_bags = pooled[:split].reshape(size, slot_count, width)
        candidate_bags = pooled[split:].reshape(size, candidate_count, width)
        slot_names, candidate_names = slot_bags[..., :_BAG_WIDTH], candidate_bags[..., :_BAG_WIDTH]

        slots, names = self.slot_usage(slot_bags[..., _BAG_WIDTH:]), self.candidate_name(candidate_names)
        candidates = names + self.candidate_usage(candidate_bags[..., _BAG_WIDTH:])
        queries, usage_keys, name_keys = self.query(slots), self.usage_key(candidates), self.name_key(names)
        slots = slots + self.slot_name(slot_names) + self.slot_counts(batch["variables"])
        candidates = candidates + self.candidate_counts(batch["candidates"])

        slot_padding = find_padding(batch["sizes"][:, 0], slots)
        candidate_padding = find_padding(batch["sizes"][:, 1], candidates)
        nodes = torch.cat([slots, candidates], 1)
        for layer in self.node_layers:
            nodes = layer(nodes, torch.cat([slot_padding, candidate_padding], 1))
        nodes = self.norm(nodes)
        rows, row_factors = self.row(nodes[:, :slot_count])[:, :, None].chunk(2, -1)
        columns, column_factors = self.column(nodes[:, slot_count:])[:, None].chunk(2, -1)

        affinity = (queries @ usage_keys.transpose(-1, -2)).float() / 4
        derived_scores = [
            (torch.arange(candidate_count, device=nodes.device) == 0).float().expand_as(affinity),
            affinity,
            2 * _compute_cosines(slot_names, candidate_names),
            2 * _compute_cosines(self.name_key(self.candidate_name(slot_names)), name_keys),
        ]
        sizes = [features.USAGE_SCORES_PER_PAIR, SPELLING_SCORE_COUNT, 1]
        usage, spelling, is_equal = batch["pairs"].float().split_with_sizes(sizes, -1)
        scores = [(usage / 50).sqrt(), spelling / 50, 4 * is_equal, torch.stack(derived_scores, -1)]
        products = [row_factors * column_factors, queries[:, :, None] * usage_keys[:, None]]
        pairs = (
            rows + columns + self.product(torch.cat(products, -1)) + self.pair_scores(torch.cat(scores, -1))
        )

        padding = slot_padding[:, :, None] | candidate_padding[:, None]
        slot_relations = _unpack_bits(batch["variable_links"], features.SLOT_RELATION_COUNT)
        candidate_relations = _unpack_bits(batch["candidate_links"], features.CANDIDATE_RELATION_COUNT)
        for layer in self.pair_layers:
            pairs = layer(pairs, padding, slot_relations, candidate_relations)
        logits = self.score(pairs)[..., 0].masked_fill(padding, IMPOSSIBLE)
        return Scores(logits, queries, usage_keys, name_keys)


def _compute_cosines(rows: Tensor, columns: Tensor) -> Tensor:
    return functional.normalize(rows, dim=-1) @ functional.normalize(columns, dim=-1).transpose(-1, -2)


def _unpack_bits(links: Tensor, bit_count: int) -> Tensor:
    """Convert (B, N, N) to (B, bit_count, N, N)."""
    return torch.stack([links // (1 << bit) % 2 for bit in range(bit_count)], 1).float()


class _NodeLayer(nn.Module):
    """A transformer layer over the slots and candidates together."""

    def __init__(self) -> None:
        super().__init__()
        self.projection = nn.Sequential(nn.LayerNorm(_NODE_WIDTH), nn.Linear(_NODE_WIDTH, 3 * _PAIR_WIDTH))
        self.output = nn.Linear(_PAIR_WIDTH, _NODE_WIDTH)
        self.mlp = make_mlp(_NODE_WIDTH, 2 * _NODE_WIDTH, _NODE_WIDTH)

    def forward(self, nodes: Tensor, padding: Tensor) -> Tensor:
        (size, count), head_width = nodes.shape[:2], _PAIR_WIDTH // _HEAD_COUNT
        heads = self.projection(nodes).reshape(size, count, 3, _HEAD_COUNT, head_width)
        query, key, value = heads.permute(2, 0, 3, 1, 4)
        scores = (query @ key.transpose(-1, -2) / head_width**0.5).masked_fill(
            padding[:, None, None], IMPOSSIBLE
        )
        nodes = nodes + self.output(
            (scores.softmax(-1) @ value).transpose(1, 2).reshape(size, count, _PAIR_WIDTH)
        )
        updated: Tensor = nodes + self.mlp(nodes)
        return updated


class _PairLayer(nn.Module):
    """Updates each pair from a soft assignment: of its row, its column, and related slots and candidates."""

    def __init__(self) -> None:
        super().__init__()
        relation_count = features.SLOT_RELATION_COUNT * features.CANDIDATE_RELATION_COUNT
        self.norm = nn.LayerNorm(_PAIR_WIDTH)
        self.score = nn.Linear(_PAIR_WIDTH, 1)
        self.row = nn.Linear(_PAIR_WIDTH, 2 * _PAIR_WIDTH)
        self.column = nn.Linear(_PAIR_WIDTH, 2 * _PAIR_WIDTH)
        self.hidden = nn.Linear(_PAIR_WIDTH + 2 + relation_count, 2 * _PAIR_WIDTH)
        self.output = nn.Linear(2 * _PAIR_WIDTH, _PAIR_WIDTH)

    def forward(
        self, pairs: Tensor, padding: Tensor, slot_relations: Tensor, candidate_relations: Tensor
    ) -> Tensor:
        state = self.norm(pairs)
        assignment = self.score(state)[..., 0].masked_fill(padding, IMPOSSIBLE).softmax(-1) * ~padding
        by_other_slots = assignment.sum(1, keepdim=True) - assignment
        by_relation = (slot_relations @ assignment[:, None])[:, :, None] @ candidate_relations[:, None]
        messages = torch.cat([assignment[:, None], by_other_slots[:, None], by_relation.flatten(1, 2)], 1)
        hidden = self.hidden(torch.cat([state, 2 * messages.permute(0, 2, 3, 1)], -1))
        rows = self.row(assignment[:, :, None] @ state)  # (B, S, 1, width)
        columns = self.column((assignment[..., None] * state).sum(1, keepdim=True))  # (B, 1, C, width)
        updated: Tensor = pairs + self.output((hidden + rows + columns).relu())
        return updated

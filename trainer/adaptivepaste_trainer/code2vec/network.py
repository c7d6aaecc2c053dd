"""code2vec (Alon et al., 2019): attention over path-contexts, scored against name vectors.

Here a name is a template such as `get_{}`, and a filler that is copied from the function.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from adaptivepaste_engine.prediction.code2vec.features import BAGS_PER_FILLER, COUNTS_PER_FILLER
from adaptivepaste_engine.text.words import split_words

from ..bags.layers import IMPOSSIBLE, BagPooling, CountEmbedding, find_padding, make_mlp
from ..bags.names import CopyHead, compute_name_loss
from ..export import Int8Embedding
from ..training.loop import Tensors

OUTPUT_NAMES = ("templates", "fillers", "attention")

_BAG_WIDTH, _NAME_WIDTH, _CODE_WIDTH = 64, 128, 256
_TEMPLATE_VECTOR_SCALE = 0.25


class Code2VecNetwork(nn.Module):
    def __init__(self, feature_vectors: Tensor, templates: Sequence[str], template_vectors: Tensor) -> None:
        """The two tensors hold pretrained word vectors. `templates` are in descending order of frequency."""
        super().__init__()
        self.bags = BagPooling(feature_vectors, _BAG_WIDTH)
        self.path_lengths = CountEmbedding(2, _BAG_WIDTH)
        self.combine = nn.Linear(3 * _BAG_WIDTH, _CODE_WIDTH)
        self.attention = nn.Linear(_CODE_WIDTH, 1, bias=False)
        self.residual = nn.Sequential(nn.Dropout(0.25), make_mlp(_CODE_WIDTH, 2 * _CODE_WIDTH, _CODE_WIDTH))
        self.copy_head = CopyHead(_CODE_WIDTH, _BAG_WIDTH, _BAG_WIDTH, COUNTS_PER_FILLER, _NAME_WIDTH)
        self.names: nn.Module = _TemplateEmbedding(templates, template_vectors, _NAME_WIDTH)
        self.prior = nn.Parameter(-torch.arange(1.0, len(templates) + 1).log())
        self.has_filler = nn.Buffer(torch.tensor(["{}" in t for t in templates]), persistent=False)

    def forward(self, batch: Tensors) -> tuple[Tensor, Tensor, Tensor]:
        """Return log-probabilities of templates (B, T) and fillers (B, F), and attention weights (B, P)."""
        size, count = batch["variables"].shape[:2]
        pooled = self.bags(batch["rows"], batch["members"], batch["bag_sizes"], batch["bags"])
        paths = pooled[: size * count].reshape(size, count, _BAG_WIDTH) + self.path_lengths(
            batch["variables"]
        )
        leaves, roles = pooled[size * count :].reshape(size, -1, BAGS_PER_FILLER, _BAG_WIDTH).unbind(2)
        rows = (
            batch["leaf_links"] + (torch.arange(size, device=paths.device) * leaves.shape[1])[:, None, None]
        )
        ends = leaves.reshape(-1, _BAG_WIDTH).index_select(0, rows.flatten()).reshape(size, count, -1)
        contexts = self.combine(torch.cat([ends, paths], -1)).tanh()
        scores = self.attention(contexts)[..., 0].float()
        attention = scores.masked_fill(find_padding(batch["sizes"][:, 0], scores), IMPOSSIBLE).softmax(1)
        code = (attention[:, None] @ contexts)[:, 0].float()
        query, fillers = self.copy_head(code + self.residual(code), leaves, roles, batch)
        return ((query @ self.embed_templates().T).float() + self.prior).log_softmax(-1), fillers, attention

    def embed_templates(self) -> Tensor:
        vectors: Tensor = self.names(torch.arange(len(self.prior), device=self.prior.device))
        return vectors

    def compute_loss(self, batch: Tensors) -> tuple[Tensor, Tensors]:
        templates, fillers, _ = self(batch)
        return compute_name_loss(templates, fillers, self.has_filler, batch)

    def quantize_templates(self) -> None:
        self.names = Int8Embedding(self.embed_templates())


class _TemplateEmbedding(nn.Module):
    """A template's vector is mostly the sum of its subtokens', so rare names learn from related ones."""

    def __init__(self, templates: Sequence[str], word_vectors: Tensor, width: int) -> None:
        super().__init__()
        ids: dict[str, int] = {}
        bags = [[ids.setdefault(f, len(ids)) for f in _list_features(template)] for template in templates]
        sizes = torch.tensor([*map(len, bags)])
        self.members = nn.Buffer(torch.tensor([member for bag in bags for member in bag]), persistent=False)
        self.starts = nn.Buffer(sizes.cumsum(0) - sizes, persistent=False)
        self.word_vectors = nn.Buffer(word_vectors, persistent=False)
        self.templates = nn.Parameter(torch.zeros(len(templates), width))
        self.features = nn.Parameter(0.01 * torch.randn(len(ids), width))
        self.projection = nn.Linear(word_vectors.shape[1], width, bias=False)

    def forward(self, rows: Tensor) -> Tensor:
        shared = functional.embedding_bag(self.members, self.features, self.starts, mode="sum")
        vectors: Tensor = (
            _TEMPLATE_VECTOR_SCALE * self.templates + shared + self.projection(self.word_vectors)
        )
        return vectors[rows]


def _list_features(template: str) -> list[str]:
    words = split_words(template)
    return [*words, *("^" + word for word in words[:1]), *(mark for mark in ("{}", "__") if mark in template)]

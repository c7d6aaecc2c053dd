"""The output layers and the loss of the networks that produce a name as a template and a copied filler."""

import torch
from torch import Tensor, nn

from ..training.loop import Tensors, count_correct
from .layers import IMPOSSIBLE, CountEmbedding, find_padding, make_mlp

_FILLER_WIDTH = 96


class CopyHead(nn.Module):
    def __init__(
        self,
        state_width: int,
        name_width: int,
        feature_width: int,
        filler_count_width: int,
        output_width: int,
    ) -> None:
        super().__init__()
        self.query = nn.Sequential(
            nn.LayerNorm(state_width), nn.Linear(state_width, _FILLER_WIDTH + name_width)
        )
        self.counts = CountEmbedding(filler_count_width, _FILLER_WIDTH)
        self.filler = nn.Linear(2 * name_width + feature_width, _FILLER_WIDTH)
        self.residual = make_mlp(_FILLER_WIDTH, 2 * _FILLER_WIDTH, _FILLER_WIDTH)
        self.score = make_mlp(_FILLER_WIDTH, _FILLER_WIDTH, 1)
        self.output = nn.Sequential(
            nn.Dropout(0.1), make_mlp(state_width + _FILLER_WIDTH, state_width, output_width)
        )

    def forward(
        self, state: Tensor, names: Tensor, features: Tensor, batch: Tensors
    ) -> tuple[Tensor, Tensor]:
        """Return the vector that scores the templates (B, width), and log-probabilities of fillers (B, F).

        `state` (B, width) describes what is named. `names` and `features` (B, F, width) describe the fillers.
        """
        query, name_width = self.query(state)[:, None], names.shape[2]
        fillers = self.filler(torch.cat([names, names * query[..., :name_width], features], -1))
        fillers = fillers + query[..., name_width:] + self.counts(batch["candidates"])
        fillers = fillers + self.residual(fillers)
        is_empty = torch.arange(names.shape[1], device=names.device) == 0
        is_excluded = find_padding(batch["sizes"][:, 1], names) | is_empty
        scores = self.score(fillers)[..., 0].float().masked_fill(is_excluded, IMPOSSIBLE).log_softmax(-1)
        return self.output(torch.cat([state, (scores.exp()[:, None] @ fillers)[:, 0]], -1)), scores


def compute_name_loss(
    templates: Tensor, fillers: Tensor, has_filler: Tensor, batch: Tensors
) -> tuple[Tensor, Tensors]:
    """Marginalize over every (template, filler) pair that produces the name.

    Template 0 stands for every name that no other template can produce, which calibrates the rest.
    """
    template_ids, filler_ids = batch["templates"], batch["fillers"].clamp(min=0)
    pairs = templates.gather(1, template_ids) + fillers.gather(1, filler_ids) * (filler_ids > 0)
    pairs, is_known = pairs.masked_fill(template_ids == 0, IMPOSSIBLE), (template_ids > 0).any(1)
    likelihood = torch.where(is_known, pairs.logsumexp(1), templates[:, 0])
    best = (templates + fillers.amax(1, keepdim=True) * has_filler)[:, 1:].amax(1)
    return -likelihood.mean(), {"exact": count_correct(is_known & (likelihood >= best - 1e-5))}

"""The networks, from transformers, with their losses."""

from collections.abc import Sequence
from keyword import iskeyword

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import RobertaConfig, RobertaForMaskedLM, T5Config, T5ForConditionalGeneration

from adaptivepaste_engine.analysis.chains import RECEIVERS
from adaptivepaste_engine.prediction.paper.seq2seq import (
    END_TOKEN,
    MAX_INPUT_TOKENS,
    InputEncoder,
    Suggestion,
)

from ..training.loop import Tensors, count_correct
from .presets import Shape
from .tokenizer import MLM_MASK, PADDING


class Seq2SeqNetwork(nn.Module):
    """A T5 encoder-decoder that generates names for masks: the uni-decoder, the multi-decoder and DOBF."""

    def __init__(
        self, input_encoder: InputEncoder, shape: Shape, dropout: float, is_multi_decoder: bool = False
    ) -> None:
        super().__init__()
        self._end_token, self._is_multi_decoder = (
            input_encoder.tokenizer.token_to_id(END_TOKEN),
            is_multi_decoder,
        )
        config = T5Config(  # type: ignore[no-untyped-call]
            vocab_size=input_encoder.tokenizer.get_vocab_size(),
            d_model=shape.width,
            d_kv=shape.width // shape.heads,
            d_ff=4 * shape.width,
            num_layers=shape.layers,
            num_decoder_layers=shape.decoder_layers,
            num_heads=shape.heads,
            dropout_rate=dropout,
            decoder_start_token_id=PADDING,
            eos_token_id=self._end_token,
            multi_decoder=is_multi_decoder,
            context_tokens=input_encoder.token_budget,
        )
        self.model = T5ForConditionalGeneration(config)
        _initialize_for_copying(self.model)

    def forward(self, inputs: Tensor, decoder_inputs: Tensor, is_target: Tensor) -> Tensor:
        """Return the logits where `is_target` is true: (targets, vocabulary).

        The multi-decoder's sequences are concatenated, and masked from one another. Positions are relative,
        so this equals one decoder run for each, with a single projection of the encoding.
        """
        is_visible = torch.ones(
            decoder_inputs.shape[1], decoder_inputs.shape[1], dtype=torch.bool, device=decoder_inputs.device
        ).tril()
        ends = (decoder_inputs == self._end_token).long()
        sequence = (ends.cumsum(1) - ends) * self._is_multi_decoder
        is_visible = is_visible & (sequence[:, :, None] == sequence[:, None, :])  # [B, T, T]
        attention_mask = inputs != PADDING
        hidden = self.model.decoder(
            decoder_inputs,
            torch.where(is_visible, 0, -torch.inf)[:, None],
            encoder_hidden_states=self.model.encoder(inputs, attention_mask).last_hidden_state,
            encoder_attention_mask=attention_mask,
            use_cache=False,
        ).last_hidden_state
        logits: Tensor = self.model.lm_head(
            hidden[is_target] * self.model.model_dim**-0.5
        )  # As T5 scales it.
        return logits

    def compute_loss(self, batch: Tensors) -> tuple[Tensor, Tensors]:
        is_target = batch["targets"] != PADDING
        logits, targets = (
            self(batch["inputs"], batch["decoder_inputs"], is_target),
            batch["targets"][is_target],
        )
        ends = (targets == self._end_token).long()
        error_counts = ends.new_zeros(int(ends.sum())).index_add(
            0, ends.cumsum(0) - ends, (logits.argmax(-1) != targets).long()
        )
        return cross_entropy(logits.float(), targets), {"names": count_correct(error_counts == 0)}


@torch.no_grad()
def _initialize_for_copying(model: T5ForConditionalGeneration) -> None:
    """Initialize `model` to copy the token that it attends to, which a short run would not learn.

    The encoder's heads attend left and right alternately, each pair over a longer range than the last.
    """
    for name, weight in model.named_parameters():
        if name.endswith(("SelfAttention.o.weight", "wo.weight")):
            weight.mul_(0.1)
        elif name.endswith(("EncDecAttention.v.weight", "EncDecAttention.o.weight")):
            weight.copy_(torch.eye(len(weight)) * (3 if name.endswith("o.weight") else 1))
    bias = model.get_parameter("encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
    distance, head = torch.arange(len(bias) // 2)[:, None], torch.arange(bias.shape[1])
    decay = -(distance - 1).abs() * 4.0 ** -(head // 2)
    bias.copy_(torch.cat([decay - 2 * (head % 2), decay - 2 * (1 - head % 2)]))


class MaskedLanguageModel(nn.Module):
    """The MLM baseline: RoBERTa, which predicts each mask independently, as one token."""

    def __init__(self, input_encoder: InputEncoder, shape: Shape, dropout: float) -> None:
        super().__init__()
        self._tokenizer = input_encoder.tokenizer
        config = RobertaConfig(  # type: ignore[no-untyped-call]
            vocab_size=input_encoder.tokenizer.get_vocab_size(),
            hidden_size=shape.width,
            intermediate_size=4 * shape.width,
            num_hidden_layers=shape.layers,
            num_attention_heads=shape.heads,
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=dropout,
            max_position_embeddings=MAX_INPUT_TOKENS + 1,
            pad_token_id=PADDING,
        )
        self.model = RobertaForMaskedLM(config)  # type: ignore[no-untyped-call]
        texts = input_encoder.tokenizer.decode_batch([[token] for token in range(config.vocab_size)])
        self._is_name = torch.tensor(
            [t.isidentifier() and not (iskeyword(t) or t in RECEIVERS) for t in texts]
        )

    def forward(self, inputs: Tensor, is_target: Tensor) -> Tensor:
        """Return the logits where `is_target` is true: (targets, vocabulary)."""
        hidden = self.model.roberta(inputs, inputs != PADDING).last_hidden_state
        logits: Tensor = self.model.lm_head(hidden[is_target])
        return logits

    def compute_loss(self, batch: Tensors) -> tuple[Tensor, Tensors]:
        is_target = batch["targets"] != PADDING
        logits, targets = self(batch["inputs"], is_target), batch["targets"][is_target]
        return cross_entropy(logits.float(), targets), {"tokens": count_correct(logits.argmax(-1) == targets)}

    @torch.no_grad()
    def suggest_names(self, tokens: list[int], masks: Sequence[str]) -> list[Suggestion]:
        """Replace every mask with MLM_MASK. A variable takes the most probable name at any occurrence."""
        inputs = torch.tensor([tokens], device=self.model.device)
        ids = torch.tensor([*map(self._tokenizer.token_to_id, masks)], device=inputs.device)
        is_target = torch.isin(inputs, ids)
        logits = self(inputs.masked_fill(is_target, self._tokenizer.token_to_id(MLM_MASK)), is_target)
        confidences, best = (logits.softmax(-1) * self._is_name.to(inputs.device)).max(-1)
        indices = (confidences * (inputs[is_target] == ids[:, None])).argmax(1)
        return [Suggestion(self._tokenizer.decode([int(best[i])]), float(confidences[i])) for i in indices]

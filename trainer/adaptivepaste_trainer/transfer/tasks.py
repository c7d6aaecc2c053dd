"""The two transfer tasks, each as a module with a training loss and a test metric."""

from collections.abc import Sequence
from itertools import batched

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

from adaptivepaste_engine.prediction.paper.seq2seq import END_TOKEN, InputEncoder

from ..paper.networks import Seq2SeqNetwork
from ..paper.tokenizer import MLM_MASK, PADDING
from ..training.loop import Tensors, count_correct
from .dataset import Example
from .metrics import compute_reciprocal_ranks, compute_smoothed_bleu

_MAX_CODE_TOKENS = 256
_MAX_DOCSTRING_TOKENS = 48
_INFERENCE_BATCH_SIZE = 64
_TEMPERATURE = 0.05


class Summarization(nn.Module):
    """Generate the docstring from the code. The tokenizer drops spaces, so MLM_MASK joins a word's tokens."""

    def __init__(self, network: Seq2SeqNetwork, encoder: InputEncoder) -> None:
        super().__init__()
        self.network, self._encoder = network, encoder
        self._end_token, self._joiner = map(encoder.tokenizer.token_to_id, (END_TOKEN, MLM_MASK))

    def collate(self, examples: Sequence[Example]) -> Tensors:
        summaries = [self.encode_summary(example.docstring_tokens) for example in examples]
        return {
            "inputs": _encode_code(self._encoder, examples),
            "decoder_inputs": _pad_rows([[PADDING, *summary] for summary in summaries]),
            "targets": _pad_rows([[*summary, self._end_token] for summary in summaries]),
        }

    def encode_summary(self, words: Sequence[str]) -> list[int]:
        encoding = self._encoder.tokenizer.encode([word.lower() for word in words], is_pretokenized=True)
        tokens, previous_word = [], None
        for token, word in zip(encoding.ids, encoding.word_ids, strict=True):
            if token not in (self._end_token, self._joiner, PADDING):
                tokens += [self._joiner, token] if word == previous_word else [token]
                previous_word = word
        return tokens[:_MAX_DOCSTRING_TOKENS]

    def decode_summary(self, tokens: Sequence[int]) -> str:
        words, is_joined = list[list[int]](), False
        for token in tokens:
            if token not in (self._end_token, self._joiner, PADDING):
                words.append([*(words.pop() if is_joined and words else ()), token])
            is_joined = token == self._joiner
        return " ".join(self._encoder.tokenizer.decode_batch(words))

    def compute_loss(self, batch: Tensors) -> tuple[Tensor, Tensors]:
        is_target = batch["targets"] != PADDING
        logits = self.network(batch["inputs"], batch["decoder_inputs"], is_target)
        targets = batch["targets"][is_target]
        return cross_entropy(logits.float(), targets), {"tokens": count_correct(logits.argmax(-1) == targets)}

    @torch.no_grad()
    def score_examples(self, examples: Sequence[Example]) -> list[float]:
        """Return each example's smoothed BLEU in percent, with greedy decoding."""
        scores, model = [], self.network.model
        for batch in batched(examples, _INFERENCE_BATCH_SIZE, strict=False):
            inputs = _encode_code(self._encoder, batch).to(model.device)
            outputs = model.generate(
                inputs, attention_mask=inputs != PADDING, max_new_tokens=_MAX_DOCSTRING_TOKENS
            )
            for example, tokens in zip(batch, outputs, strict=True):
                reference = " ".join(example.docstring_tokens)
                scores.append(100 * compute_smoothed_bleu(self.decode_summary(tokens.tolist()), reference))
        return scores


class Search(nn.Module):
    """Embed docstrings and code with the encoder alone, by mean pooling. Negatives come from the batch."""

    def __init__(self, network: Seq2SeqNetwork, encoder: InputEncoder) -> None:
        super().__init__()
        self.network, self._encoder = network.model.encoder, encoder

    def collate(self, examples: Sequence[Example]) -> Tensors:
        queries = [[word.lower() for word in example.docstring_tokens] for example in examples]
        return {
            "queries": _encode_words(self._encoder, queries, _MAX_DOCSTRING_TOKENS),
            "code": _encode_code(self._encoder, examples),
        }

    def forward(self, tokens: Tensor) -> Tensor:
        mask = (tokens := tokens.to(self.network.device)) != PADDING
        return normalize((self.network(tokens, mask).last_hidden_state * mask[..., None]).sum(1))

    def compute_loss(self, batch: Tensors) -> tuple[Tensor, Tensors]:
        logits = (self(batch["queries"]) @ self(batch["code"]).T).float() / _TEMPERATURE
        targets = torch.arange(len(logits), device=logits.device)
        return cross_entropy(logits, targets), {"in_batch": count_correct(logits.argmax(-1) == targets)}

    @torch.no_grad()
    def score_examples(self, examples: Sequence[Example]) -> list[float]:
        """Return the reciprocal rank of each example's code among all of `examples`."""
        batches = [*map(self.collate, batched(examples, _INFERENCE_BATCH_SIZE, strict=False))]
        queries, code = (
            torch.cat([self(batch[name]).cpu() for batch in batches]) for name in ("queries", "code")
        )
        return compute_reciprocal_ranks(queries, code)


def _encode_code(encoder: InputEncoder, examples: Sequence[Example]) -> Tensor:
    max_length = min(encoder.token_budget, _MAX_CODE_TOKENS)
    return _encode_words(encoder, [example.code_tokens for example in examples], max_length)


def _encode_words(encoder: InputEncoder, rows: Sequence[Sequence[str]], max_length: int) -> Tensor:
    encodings = (encoder.tokenizer.encode(row[:max_length], is_pretokenized=True) for row in rows)
    return _pad_rows([encoding.ids[:max_length] for encoding in encodings])


def _pad_rows(rows: Sequence[Sequence[int]]) -> Tensor:
    tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=PADDING)

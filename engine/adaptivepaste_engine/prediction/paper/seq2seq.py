"""Run the paper's encoder-decoder models in ONNX Runtime: text with masks in, a name for each mask out."""

import json
import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ...errors import LimitExceededError, Refusal
from ..runtime import Device, open_session
from .ewash import select_context

GRAPHS = ("encoder_model.onnx", "decoder_model.onnx", "decoder_with_past_model.onnx")
END_TOKEN = "|"
"""Terminates each name."""
MASK_COUNT = 100
MAX_INPUT_TOKENS = 2048
MAX_NAME_TOKENS = 16

type _Step = tuple[int, float]
"""A token and its probability."""


class Suggestion(NamedTuple):
    name: str
    confidence: float


class InputEncoder:
    """Converts a masked snippet and its file to a model's tokens, in training and in inference."""

    def __init__(self, tokenizer: Tokenizer, token_budget: int) -> None:
        self.tokenizer = tokenizer
        self.token_budget = token_budget
        self.count_tokens = lru_cache(4096)(lambda line: len(self.tokenize(line)))

    def __reduce__(self) -> tuple[type[InputEncoder], tuple[Tokenizer, int]]:
        return InputEncoder, (self.tokenizer, self.token_budget)

    def tokenize(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text).ids)

    def encode_paste(self, above: str, code: str, below: str) -> list[int]:
        tokens = self.tokenize(select_context(above, code, below, self.token_budget, self.count_tokens))
        if len(tokens) > MAX_INPUT_TOKENS:
            raise LimitExceededError(
                f"The snippet is too long for this predictor, which reads {MAX_INPUT_TOKENS:,} tokens."
            )
        return tokens


class Seq2Seq:
    """A model directory that `adaptivepaste-train reproduce` exported.

    The uni-decoder generates `__v3 name | __v7 name |` as one sequence, with one confidence. The
    multi-decoder starts a new sequence at each mask. Both are fed the masks, so none is skipped or invented.
    """

    def __init__(self, directory: Path, device: Device = "cpu") -> None:
        try:
            config = json.loads((directory / "config.json").read_bytes())
            self._is_multi_decoder: bool = config["multi_decoder"]
            tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
            self.input_encoder = InputEncoder(tokenizer, config["context_tokens"])
            self._end_token: int = tokenizer.token_to_id(END_TOKEN)
            self._encoder, self._first_decoder, self._cached_decoder = (
                open_session(directory / name, device=device) for name in GRAPHS
            )
        except Refusal:
            raise
        except Exception as error:  # The tokenizer and the runtime raise no narrower type.
            raise Refusal(
                f"{directory} is not a complete predictor: choose the uni-decoder or multi-decoder directory "
                "that `adaptivepaste-train reproduce` wrote."
            ) from error

    def suggest_names(self, tokens: list[int], masks: Sequence[str]) -> list[Suggestion]:
        """Name each of `masks`, given in source order. A name without END_TOKEN has confidence 0."""
        tokenizer, suggestions = self.input_encoder.tokenizer, []
        for steps in self.generate_tokens(tokens, [*map(tokenizer.token_to_id, masks)]):
            (*name, last), probabilities = zip(*steps, strict=True)
            confidence = math.prod(probabilities) * (last == self._end_token)
            suggestions.append(Suggestion(tokenizer.decode(name), confidence))
        joint = math.prod(suggestion.confidence for suggestion in suggestions)
        return suggestions if self._is_multi_decoder else [Suggestion(name, joint) for name, _ in suggestions]

    def generate_tokens(
        self, tokens: list[int], masks: list[int], max_length: int = MAX_NAME_TOKENS
    ) -> list[list[_Step]]:
        """Encode `tokens` once, and decode greedily after each of `masks`."""
        ids = np.array([tokens])
        (hidden,) = self._encoder.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids)})
        encoded = {"encoder_hidden_states": hidden, "encoder_attention_mask": np.ones_like(ids)}
        state, sequences = dict(encoded), list[list[_Step]]()
        for mask in masks:
            if self._is_multi_decoder:
                state = dict(encoded)
            elif sequences:
                self._decode_token(state, self._end_token)
            steps = [self._decode_token(state, mask)]
            while steps[-1][0] != self._end_token and len(steps) <= max_length:
                steps.append(self._decode_token(state, steps[-1][0]))
            sequences.append(steps)
        return sequences

    def _decode_token(self, state: dict[str, Any], token: int) -> _Step:
        """Feed `token`, update the key-value cache in `state`, and return the most probable next token."""
        session = self._cached_decoder if "input_ids" in state else self._first_decoder
        state["input_ids"] = np.array([[token]])
        logits, *cache = session.run(None, {item.name: state[item.name] for item in session.get_inputs()})
        for output, value in zip(session.get_outputs()[1:], cache, strict=True):
            state[output.name.replace("present", "past_key_values")] = value
        return int(logits.argmax()), 1 / float(np.exp(logits - logits.max()).sum())

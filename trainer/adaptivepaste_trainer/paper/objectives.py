"""The training objectives: the input tokens and the target tokens of each model."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from adaptivepaste_engine.analysis.scopes import Role, analyze_scopes
from adaptivepaste_engine.errors import LimitExceededError
from adaptivepaste_engine.prediction.bags import Arrays, stack_padded
from adaptivepaste_engine.prediction.paper.ewash import truncate_line
from adaptivepaste_engine.prediction.paper.seq2seq import END_TOKEN, MASK_COUNT, MAX_NAME_TOKENS, InputEncoder

from ..datasets.cuts import iter_cuts
from ..datasets.shards import BatchSpec
from .presets import Preset
from .tokenizer import MLM_MASK, PADDING, format_dobf_mask

OBJECTIVE_BY_MODEL = {
    "uni-decoder": "adaptivepaste",
    "multi-decoder": "adaptivepaste",
    "dobf": "dobf",
    "mlm": "mlm",
}
_MLM_MASK_RATE = 0.8
_DOBF_KINDS = {"class_definition": "CLASS", "function_definition": "FUNC"}
_WORD = re.compile(r"\w+")


class Sample(NamedTuple):
    inputs: Sequence[int]
    targets: Sequence[int]
    """PADDING at the positions that have no target."""
    decoder_inputs: Sequence[int] = ()


def make_batch_spec(model: str, encoder: InputEncoder, preset: Preset) -> BatchSpec[Sample]:
    make_samples = partial(_SAMPLERS[OBJECTIVE_BY_MODEL[model]], encoder, preset)
    return BatchSpec(make_samples, _get_size_key, collate_samples, preset.batch_size)


def collate_samples(samples: Sequence[Sample]) -> Arrays:
    columns = zip(Sample._fields, zip(*samples, strict=True), strict=True)
    return {name: stack_padded([np.array(row, np.int32) for row in rows], PADDING) for name, rows in columns}


def _get_size_key(sample: Sample) -> int:
    return len(sample.inputs) // 16


def _sample_adaptivepaste(encoder: InputEncoder, preset: Preset, text: str, rng: Random) -> Iterator[Sample]:
    """Mask the variables of a cut. The surrounding code keeps its names."""
    for cut in iter_cuts(text, rng, preset.cut_density):
        if masks := cut.choose_masks(rng):
            with suppress(LimitExceededError):
                yield _make_naming_sample(encoder, encoder.encode_paste(*cut.split_file(masks)), masks)


def _sample_dobf(encoder: InputEncoder, preset: Preset, text: str, rng: Random) -> Iterator[Sample]:
    """Mask every occurrence of a random fraction of the classes, functions and variables."""
    if rng.random() > preset.file_fraction:
        return
    kinds = {
        o.name: _DOBF_KINDS.get(o.link.parent.type, "VAR")
        for o in analyze_scopes(text).occurrences
        if Role.ASSIGN <= o.role <= Role.DEFINE and o.link.parent
    }
    for chunk in _split_chunks(encoder, text):
        names, mask_rate = dict.fromkeys(word for word in _WORD.findall(chunk) if word in kinds), rng.random()
        masks: dict[str, str] = {}
        for name in [name for name in names if rng.random() < mask_rate][:MASK_COUNT]:
            masks[name] = format_dobf_mask(kinds[name], sum(kinds[other] == kinds[name] for other in masks))
        if masks:
            yield _make_naming_sample(encoder, encoder.tokenize(_replace_words(chunk, masks)), masks)


def _sample_mlm(encoder: InputEncoder, preset: Preset, text: str, rng: Random) -> Iterator[Sample]:
    if rng.random() > preset.file_fraction:
        return
    mask = encoder.tokenizer.token_to_id(MLM_MASK)
    for tokens in map(encoder.tokenize, _split_chunks(encoder, text)):
        targets = [token if rng.random() < _MLM_MASK_RATE else PADDING for token in tokens]
        if any(targets):
            yield Sample([mask if target else t for t, target in zip(tokens, targets, strict=True)], targets)


_SAMPLERS: dict[str, Callable[[InputEncoder, Preset, str, Random], Iterator[Sample]]] = {
    "adaptivepaste": _sample_adaptivepaste,
    "dobf": _sample_dobf,
    "mlm": _sample_mlm,
}


def _make_naming_sample(encoder: InputEncoder, inputs: list[int], masks: Mapping[str, str]) -> Sample:
    """The decoder reads `mask name | mask name |`. It is fed each mask, so no `|` has a target."""
    end_token = encoder.tokenizer.token_to_id(END_TOKEN)
    decoder_inputs, targets = [], []
    for name, mask in masks.items():
        tokens = encoder.tokenize(name)[:MAX_NAME_TOKENS]
        decoder_inputs += [encoder.tokenizer.token_to_id(mask), *tokens, end_token]
        targets += [*tokens, end_token, PADDING]
    return Sample(inputs, targets, decoder_inputs)


def _replace_words(text: str, replacements: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: replacements.get(word[0], word[0]), text)


def _split_chunks(encoder: InputEncoder, text: str) -> Iterator[str]:
    """Split `text` into runs of lines within the token budget."""
    lines, token_count = list[str](), 0
    for line in map(truncate_line, text.splitlines()):
        if lines and token_count + encoder.count_tokens(line) > encoder.token_budget:
            yield "\n".join(lines)
            lines, token_count = [], 0
        lines.append(line)
        token_count += encoder.count_tokens(line)
    yield "\n".join(lines)

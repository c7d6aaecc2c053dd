"""Byte-level BPE, with a token for every mask."""

from collections.abc import Iterable

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from adaptivepaste_engine.prediction.paper.seq2seq import MASK_COUNT
from adaptivepaste_engine.text.words import format_mask

PADDING = 0
MLM_MASK = "<mask>"


def format_dobf_mask(kind: str, number: int) -> str:
    return f"{kind}_{number}"


def train_tokenizer(texts: Iterable[str], vocabulary_size: int) -> Tokenizer:
    """A name has the same tokens everywhere, so that a model can copy it. Single spaces are dropped."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(r"\w+"), "isolated"),
            pre_tokenizers.Split(Regex(r"\A \z"), "removed"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    masks = [*map(format_mask, range(MASK_COUNT))]
    masks += [
        format_dobf_mask(kind, number) for kind in ("CLASS", "FUNC", "VAR") for number in range(MASK_COUNT)
    ]
    trainer = trainers.BpeTrainer(
        vocab_size=vocabulary_size,
        special_tokens=["<pad>", MLM_MASK, *(AddedToken(mask, single_word=True) for mask in masks)],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer

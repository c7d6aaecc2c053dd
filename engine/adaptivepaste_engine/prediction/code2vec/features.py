"""Encode functions as the network's input: bags of hashed features for paths and for copyable subtokens."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...text.words import get_name_words, singularize
from ..bags import EncodedSample, clip_to_bytes, hash_feature, hash_name
from .paths import Function, Leaf, PathContext, extract_paths


class _Part(IntEnum):
    """Which of a leaf's subtokens a filler consists of."""

    WHOLE = 0
    SINGULAR = 1
    SUFFIX = 2
    PREFIX = 3
    MIDDLE = 4


type _Sources = Sequence[tuple[_Part, Leaf]]

BAGS_PER_FILLER = 2
COUNTS_PER_FILLER = len(_Part) + 3
_MAX_FILLERS = 128


class EncodedFunction(NamedTuple):
    contexts: list[PathContext]
    fillers: list[str]
    """Runs of subtokens that a name template such as `get_{}` can copy. Index 0 is the empty filler."""
    sample: EncodedSample
    """Its array `variables` has each path's lengths, `candidates` each filler's counts,
    and `leaf_links` the filler index of each path's two leaves."""


def encode_function(function: Function) -> EncodedFunction:
    leaves, contexts = extract_paths(function)
    sources = _find_fillers(leaves)
    fillers = ["", *sorted(sources, key=lambda text: min(part for part, _ in sources[text]))][:_MAX_FILLERS]
    indices = {get_name_words(text): index for index, text in enumerate(fillers)}
    numbers = {
        "variables": [[len(c.up), len(c.down)] for c in contexts],
        "candidates": [_count_sources(text, sources[text]) for text in fillers],
        "leaf_links": [[indices.get(get_name_words(text), 0) for text in (c.start, c.end)] for c in contexts],
    }
    filler_bags = [bag for text in fillers for bag in (hash_name(text), _hash_roles(sources[text]))]
    arrays = {name: clip_to_bytes(rows) for name, rows in numbers.items()}
    return EncodedFunction(
        contexts, fillers, EncodedSample([*map(_hash_path, contexts)], filler_bags, arrays)
    )


def _find_fillers(leaves: list[Leaf]) -> defaultdict[str, list[tuple[_Part, Leaf]]]:
    """Map each run of subtokens to the leaves that contain it."""
    sources = defaultdict(list)
    for leaf in leaves:
        if words := get_name_words(leaf.text):
            splits = range(1, len(words))
            runs = {words[start:end]: _Part.MIDDLE for start in splits for end in (start + 1, start + 2)}
            runs |= {words[:end]: _Part.PREFIX for end in splits}
            runs |= {words[start:]: _Part.SUFFIX for start in splits}
            runs |= {(*words[:-1], singularize(words[-1])): _Part.SINGULAR, words: _Part.WHOLE}
            for run, part in runs.items():
                sources["_".join(run)].append((part, leaf))
    return sources


def _hash_path(context: PathContext) -> list[int]:
    """Hash the path and each half of it, since most whole paths are rare."""
    up, down = f"{' '.join(context.up)}^{context.top}", f"{context.top}v{' '.join(context.down)}"
    return [*map(hash_feature, (up + down, up, down))]


def _hash_roles(sources: _Sources) -> list[int]:
    """Hash the syntactic positions of a filler's leaves."""
    roles = (
        f"@{part > _Part.SINGULAR:d}{' '.join(leaf.labels[-depth:])}"
        for part, leaf in sources
        for depth in (2, 3, 4)
    )
    return [*map(hash_feature, dict.fromkeys(roles))][:18]


def _count_sources(text: str, sources: _Sources) -> list[int]:
    counts = np.bincount([part for part, _ in sources], minlength=len(_Part)).tolist()
    return [*counts, len({leaf.text for _, leaf in sources}), len(get_name_words(text)), len(text)]

"""Encode slots and candidates as the wiring network's input.

Each slot and each candidate has four bags: name, hints, write paths and read paths.
Candidate 0 means "no counterpart", and its bags describe the cursor.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from ...analysis.context import Symbol
from ...analysis.scopes import Role
from ...analysis.slots import CONTAINER_TYPES, Slot, SlotKind
from ...text.words import get_name_stems, is_mask, split_words
from ..bags import Bag, EncodedSample, Floats, clip_to_bytes, hash_feature, hash_name
from ..usage.extraction import Hint, HintKind
from ..usage.similarity import SIMILARITY_COUNT, measure_similarity
from ..usage.variables import COUNTS_PER_VARIABLE, VariableUsages, hash_hints
from .cursor import CursorEncoder
from .snippet import DescribedSnippet
from .spelling import SPELLING_SCORE_COUNT, compare_spelling

# The first columns of `_measure_overlap` are for the stems of each kind of hint.
_SAME_LINE_COLUMN, _ANY_LINE_COLUMN, _WHOLE_HINT_COLUMN = range(len(HintKind), len(HintKind) + 3)
_OVERLAP_COUNT = _WHOLE_HINT_COLUMN + len(HintKind)

BAGS_PER_NODE = 4
COUNTS_PER_SLOT = COUNTS_PER_VARIABLE + len(SlotKind) + 14
COUNTS_PER_CANDIDATE = 53
USAGE_SCORES_PER_PAIR = SIMILARITY_COUNT + _OVERLAP_COUNT
SCORES_PER_PAIR = USAGE_SCORES_PER_PAIR + SPELLING_SCORE_COUNT + 1
"""Percentages for usage, then for spelling, then 1 if the two texts are equal."""
SLOT_RELATION_COUNT, CANDIDATE_RELATION_COUNT = 3, 4

_CONSTANT_TYPES = CONTAINER_TYPES | {"string", "integer", "float"}


def encode_slots(
    snippet: DescribedSnippet, slots: Sequence[Slot], cursor: CursorEncoder
) -> tuple[EncodedSample, list[str]]:
    """Return the sample for some `slots` of `snippet`, and the text of each candidate after the first."""
    symbols = cursor.finder.find_candidates(snippet.code, slots, snippet.stems)
    texts, candidates = [symbol.name for symbol in symbols], [*map(cursor.encode_candidate, symbols)]
    variables, names = [snippet.variables[slot] for slot in slots], [*map(_get_name, slots)]
    # A slot's own name is one more hint, as if the variable were passed by that keyword.
    hints = [[(HintKind.ALIAS, n)] * bool(n) + v.hints for n, v in zip(names, variables, strict=True)]

    slot_bags: list[Bag] = []
    pairs = np.zeros((len(slots), len(texts) + 1, SCORES_PER_PAIR), np.uint8)
    for row, (slot, name, variable) in enumerate(zip(slots, names, variables, strict=True)):
        slot_bags += [hash_name(name) + _hash_literal(slot), hash_hints(hints[row]), *variable.hash_paths()]
        if name and texts:
            pairs[row, 1:, USAGE_SCORES_PER_PAIR:-1] = [compare_spelling(name, text) for text in texts]
        if slot.text in texts:
            pairs[row, 1 + texts.index(slot.text), -1] = 1
    if texts:
        similarity = measure_similarity(variables, [candidate.usages for candidate in candidates])
        scores = np.concatenate([similarity, _measure_overlap(snippet, variables, hints, texts)], axis=2)
        pairs[:, 1:, :USAGE_SCORES_PER_PAIR] = clip_to_bytes(scores * 100)

    first_words = [line.split()[0] for line in snippet.lines[:8] if line.strip()]
    cursor_bags = [*cursor.bags, [hash_feature(f"line {word}") for word in first_words if word.isalpha()]]
    counts = [c.counts + ranks for c, *ranks in zip(candidates, *_rank_candidates(symbols), strict=True)]
    rows = [[usage.row for usage in c.usages.near + c.usages.far] for c in candidates]
    candidate_links = np.zeros((len(texts) + 1, len(texts) + 1), np.uint8)
    candidate_links[1:, 1:] = _encode_relations(rows, [*map(get_name_stems, texts)])
    arrays = {
        "variables": clip_to_bytes(_count_slots(snippet, slots, texts, cursor)),
        "candidates": clip_to_bytes([[0] * COUNTS_PER_CANDIDATE, *counts]),
        "pairs": pairs,
        "variable_links": _encode_relations([variable.rows for variable in variables]),
        "candidate_links": candidate_links,
    }
    return EncodedSample(slot_bags, cursor_bags + [bag for c in candidates for bag in c.bags], arrays), texts


def _get_name(slot: Slot) -> str:
    """Return the words of a literal joined as a name, and the empty string for a mask."""
    if slot.is_literal:
        return "_".join(word for word in split_words(slot.text[:60]) if not word.isdigit())[:40]
    return "" if is_mask(slot.text) else slot.text


def _hash_literal(slot: Slot) -> Bag:
    if not slot.is_literal:
        return []
    text = slot.text[:64]
    shape = re.sub(r"\d+", "0", re.sub(r"[A-Za-z_]+", "a", text.replace('"', "'")))
    parts = [f" {slot.links[0].type}", f"={text}", f" shape {shape[:10]}", f" end {text[-5:]}"]
    return [hash_feature("literal" + part) for part in (*parts, f" signs {sorted({*shape})}")]


def _count_slots(
    snippet: DescribedSnippet, slots: Sequence[Slot], texts: list[str], cursor: CursorEncoder
) -> list[list[int]]:
    is_named = not is_mask(slots[0].text)
    inputs = [s for s in slots if not s.is_literal and not snippet.variables[s].occurrences[0].writes]
    defined_count = sum(slot.text in texts for slot in inputs)
    return [
        [
            *snippet.variables[slot].compute_counts(index),
            is_named,
            len(slots),
            len(snippet.lines),
            *cursor.counts,
            *[slot.kind is kind for kind in SlotKind],
            slot.text in texts,
            len(slot.text) * is_named,
            len(_get_name(slot)),
            defined_count,
            len(inputs) - defined_count,
            _is_in_constant_assignment(slot),
        ]
        for index, slot in enumerate(slots)
    ]


def _is_in_constant_assignment(slot: Slot) -> bool:
    parent = slot.links[0].parent
    return bool(parent and parent.type == "assignment" and parent.node.children[-1].type in _CONSTANT_TYPES)


def _rank_candidates(symbols: list[Symbol]) -> list[list[int]]:
    """Rank from 1: by previous use, by next use, among parameters, and among values not yet read."""
    rankings = []
    for keys in (
        [-s.before[-1].order if s.before else None for s in symbols],
        [s.after[0].order if s.after else None for s in symbols],
        [s.before[0].order if s.before and s.before[0].role is Role.PARAMETER else None for s in symbols],
        [s.before[-1].order if s.before and s.before[-1].writes else None for s in symbols],
    ):
        ranks = {key: rank for rank, key in enumerate(sorted(k for k in keys if k is not None), 1)}
        rankings.append([0 if key is None else ranks[key] for key in keys])
    return rankings


def _measure_overlap(
    snippet: DescribedSnippet, variables: list[VariableUsages], hints: list[list[Hint]], texts: list[str]
) -> Floats:
    """Return the fraction of each candidate's stems in each source, and whether a hint has all of them."""
    cells_by_stem = defaultdict[str, set[tuple[int, int]]](set)
    cells_by_name = defaultdict[tuple[str, ...], set[tuple[int, int]]](set)
    for index, variable in enumerate(variables):
        for kind, name in hints[index]:
            cells_by_name[get_name_stems(name)].add((index, _WHOLE_HINT_COLUMN + kind))
            for stem in get_name_stems(name):
                cells_by_stem[stem].add((index, kind))
        for row in variable.rows:
            for stem in snippet.line_stems[row]:
                cells_by_stem[stem].add((index, _SAME_LINE_COLUMN))
    overlap = np.zeros((len(variables), len(texts), _OVERLAP_COUNT), np.float32)
    for candidate, stems in enumerate(map(get_name_stems, texts)):
        for stem in stems:
            if stem in snippet.stems:
                overlap[:, candidate, _ANY_LINE_COLUMN] += 1 / len(stems)
            for index, column in cells_by_stem.get(stem, ()):
                overlap[index, candidate, column] += 1 / len(stems)
        for index, column in cells_by_name.get(stems, ()):
            overlap[index, candidate, column] = 1
    return overlap


def _encode_relations(*groupings: Sequence[Iterable[Hashable]]) -> NDArray[np.uint8]:
    """Return bits for each pair of nodes: follows, precedes, then shares a key in each of `groupings`."""
    count = len(groupings[0])
    bits = bytearray(count * count)
    bits[count :: count + 1] = b"\1" * (count - 1)
    bits[1 :: count + 1] = b"\2" * (count - 1)
    for bit, keys_by_node in enumerate(groupings, 2):
        nodes_by_key = defaultdict(set)
        for node, keys in enumerate(keys_by_node):
            for key in keys:
                nodes_by_key[key].add(node)
        for nodes in nodes_by_key.values():
            for row, column in permutations(nodes, 2):
                bits[row * count + column] |= 1 << bit
    return np.frombuffer(bits, np.uint8).reshape(count, count)

"""Run code2vec in ONNX Runtime, and answer nearest-neighbour queries over its name vectors."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import Refusal
from ...text.words import get_function_label, get_name_words
from ..bags import BagModel
from ..templates import decode_names, sort_descending
from .features import encode_function
from .paths import Function, PathContext


class NamePrediction(NamedTuple):
    names: dict[str, float]
    """Names in snake case with their probabilities, in descending order."""
    paths: dict[PathContext, float]
    """Path-contexts with their attention weights, in descending order."""


class Code2Vec:
    def __init__(self, path: Path) -> None:
        """Load the graph at `path`, and the tables in the `.npz` file beside it."""
        self._model = BagModel(path)
        self._templates: list[str] = self._model.tables["templates"].tolist()

    def predict_names(self, function: Function) -> NamePrediction:
        encoded = encode_function(function)
        if not encoded.contexts:
            return NamePrediction({}, {})
        template_scores, filler_scores, attention = self._model.run(encoded.sample)
        names = decode_names(self._templates, template_scores, encoded.fillers, filler_scores)
        paths = defaultdict[PathContext, float](float)
        for context, weight in zip(encoded.contexts, attention.tolist(), strict=True):
            paths[context] += weight
        valid_names = {_join_digits(n): p for n, p in names.items() if _is_valid_name(n)}
        return NamePrediction(valid_names, sort_descending(paths))

    def find_nearest(self, positive: Sequence[str], negative: Sequence[str] = ()) -> dict[str, float]:
        """Rank every other name by its cosine with the sum of `positive` minus the sum of `negative`."""
        names, vectors = self._unit_vectors
        added, subtracted = ([*map(self._get_index, group)] for group in (positive, negative))
        query = vectors[added].sum(0) - vectors[subtracted].sum(0)
        cosines = vectors @ query / (np.linalg.norm(query) + 1e-9)
        ranking = (index for index in np.argsort(-cosines) if index not in added + subtracted)
        return {_join_digits(names[index]): float(cosines[index]) for index in ranking}

    @cached_property
    def _unit_vectors(self) -> tuple[list[str], NDArray[np.float32]]:
        """The templates without `{}`, and their normalized vectors."""
        rows = [row for row, template in enumerate(self._templates) if template.isidentifier()]
        vectors = self._model.tables["vectors"][rows].astype(np.float32)
        return [self._templates[r] for r in rows], vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _get_index(self, name: str) -> int:
        names, label = self._unit_vectors[0], get_function_label(name)
        if label not in names:
            matches = get_close_matches(label[:100], names)
            hint = f" Similar names: {', '.join(matches)}." if matches else ""
            raise Refusal(f"{name!r} is not among the {len(names):,} names that have a vector.{hint}")
        return names.index(label)


def _is_valid_name(name: str) -> bool:
    """A template and its filler are chosen independently, so they can repeat a subtoken: `load_load`."""
    return name.isidentifier() and len({*get_name_words(name)}) == len(get_name_words(name))


def _join_digits(name: str) -> str:
    """Convert `md_5` to `md5`."""
    return re.sub(r"(?<=[a-z])_(?=\d)", "", name)

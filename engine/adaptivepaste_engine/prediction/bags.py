"""The input format of the bundled networks: bags of hashed features, and small arrays of counts."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..text.words import get_name_stems, get_name_words, singularize
from .routing import active_router
from .runtime import open_session

type Arrays = dict[str, NDArray[Any]]
type Bag = list[int]
type Floats = NDArray[np.float32]


class EncodedSample(NamedTuple):
    variable_bags: list[Bag]
    """The same number of bags for each row of `arrays["variables"]`, row by row."""
    candidate_bags: list[Bag]
    """Likewise for `arrays["candidates"]`."""
    arrays: Mapping[str, NDArray[np.uint8]]
    """By the graph's input name. Those named `*_links` hold indices or bit sets, the others counts."""

    @property
    def size(self) -> tuple[int, int]:
        return len(self.arrays["variables"]), len(self.arrays["candidates"])


class BagModel:
    """An ONNX graph, with its vocabulary and other tables in the `.npz` file beside it."""

    def __init__(self, path: Path) -> None:
        # Optimizing these small graphs triples the load time, and saves about 5% of a run.
        self._path, self._session = path, open_session(path, threads=1, optimizes_graph=False)
        with np.load(path.with_suffix(".npz")) as tables:
            self.tables: Arrays = dict(tables)

    def run(self, sample: EncodedSample) -> list[Floats]:
        inputs = make_network_inputs(collate_samples([sample]), self.tables["vocabulary"])
        return [output[0] for output in active_router.get().run(self._path, self._session, inputs)]


def hash_feature(feature: str) -> int:
    return crc32(feature.encode())


def hash_word(stem: str) -> int:
    return hash_feature("~" + stem)


@lru_cache(maxsize=8192)
def hash_name(name: str) -> Bag:
    """Hash the whole of `name`, its last subtoken, its shape and each of its stems."""
    if not (words := get_name_words(name)):
        return []
    is_plural = singularize(words[-1]) != words[-1]
    shape = f"{name.count('.')}{name.isupper():d}{name[0] == '_':d}{is_plural:d}"
    features = ["=" + "_".join(words), "$" + words[-1], "#" + shape]
    return [*map(hash_feature, features), *map(hash_word, get_name_stems(name))]


def clip_to_bytes(values: ArrayLike) -> NDArray[np.uint8]:
    return np.minimum(np.asarray(values, np.float32), 255).astype(np.uint8)


def stack_padded(arrays: Sequence[NDArray[Any]], fill_value: int = 0) -> NDArray[Any]:
    """Stack arrays of different shapes."""
    shape = map(max, zip(*(array.shape for array in arrays), strict=True))
    stack = np.full((len(arrays), *shape), fill_value, arrays[0].dtype)
    for row, array in zip(stack, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return stack


def collate_samples(samples: Sequence[EncodedSample]) -> Arrays:
    """Pad `samples` to one size. `members` concatenates all bags, as indices into `features`."""
    bags: list[Bag] = []
    for groups in ([s.variable_bags for s in samples], [s.candidate_bags for s in samples]):
        length = max(map(len, groups))
        bags += [bag for group in groups for bag in group + [[]] * (length - len(group))]
    features, members = np.unique(np.fromiter(chain.from_iterable(bags), np.uint32), return_inverse=True)
    return {
        "features": features,
        "members": members.astype(np.int32),
        "bag_sizes": np.array([*map(len, bags)], np.uint8),
        "sizes": np.array([sample.size for sample in samples], np.uint8),
        **{name: stack_padded([sample.arrays[name] for sample in samples]) for name in samples[0].arrays},
    }


def make_network_inputs(batch: Arrays, vocabulary: NDArray[np.uint32]) -> Arrays:
    """Look the features of `batch` up in the sorted `vocabulary`. Row 0 is for unknown features."""
    positions = np.searchsorted(vocabulary, batch["features"]).clip(max=len(vocabulary) - 1)
    indices = {
        "rows": np.where(vocabulary[positions] == batch["features"], positions + 1, 0),
        "bags": np.repeat(np.arange(len(batch["bag_sizes"])), batch["bag_sizes"]),
        **{name: batch[name] for name in ("members", "bag_sizes", "sizes")},
        **{name: array for name, array in batch.items() if name.endswith("_links")},
    }
    counts = {name: array for name, array in batch.items() if name in ("variables", "candidates", "pairs")}
    return {name: array.astype(np.int64) for name, array in indices.items()} | counts

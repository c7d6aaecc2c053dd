"""Write a corpus as compressed shards of collated batches, and stream them back in bounded memory."""

import gc
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import batched, islice
from pathlib import Path
from random import Random
from typing import Any
from zlib import crc32

import numpy as np
from tqdm import tqdm

from adaptivepaste_engine.prediction.bags import Arrays
from adaptivepaste_engine.text.atomic import replace_atomically

from .. import corpus
from ..errors import TrainerError

_SHARDS_IN_MEMORY = 3
_FULL_WEIGHT_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class BatchSpec[Sample]:
    """How to build one network's batches. It is pickled for worker processes, so it holds no lambdas."""

    make_samples: Callable[[str, Random], Iterable[Sample]]
    """Takes the text of one file."""
    get_size_key: Callable[[Sample], Any]
    """Samples are sorted by this key, to minimize padding."""
    collate: Callable[[Sequence[Sample]], Arrays]
    batch_size: int = 128
    groups_by_repository: bool = False
    """Keep each repository in one shard, so that a count of shards is not inflated by one project."""
    sample_limit: int | None = None
    """If set, a shard takes files in random order until it has this many. Large repositories weigh less."""


def write_shards(repositories: Sequence[Path], directory: Path, spec: BatchSpec[Any], count: int) -> None:
    """Write those of the `count` shards that `directory` lacks. No source file is in two shards."""
    directory.mkdir(parents=True, exist_ok=True)
    paths = (directory / f"{index:04}.npz" for index in range(count))
    missing = [path for path in paths if not path.exists()]
    # A shard's samples all stay alive until it is written, so frequent garbage collection frees nothing.
    with ProcessPoolExecutor(
        min(os.process_cpu_count() or 1, count), initializer=gc.set_threshold, initargs=(200_000,)
    ) as pool:
        results = pool.map(partial(_write_shard, repositories, spec, count), missing)
        list(tqdm(results, f"Writing {directory.name} shards", len(missing), unit="shard", disable=None))


def _write_shard(repositories: Sequence[Path], spec: BatchSpec[Any], count: int, path: Path) -> None:
    rng, weighted_texts = Random(index := int(path.stem)), []
    for repository in repositories[index::count] if spec.groups_by_repository else repositories:
        files = [*corpus.read_files(repository)]
        weight = min(1, _FULL_WEIGHT_CHARACTERS / (sum(len(file.text) for file in files) or 1)) ** 0.5
        for file in files:
            if spec.groups_by_repository or crc32(f"{repository.name}/{file.path}".encode()) % count == index:
                weighted_texts.append((file.text, weight))
    if spec.sample_limit:
        weighted_texts.sort(key=lambda item: rng.expovariate(item[1]))
    all_samples = (sample for text, _ in weighted_texts for sample in spec.make_samples(text, rng))
    samples = [*islice(all_samples, spec.sample_limit)]
    rng.shuffle(samples)
    samples.sort(key=spec.get_size_key)
    batches = map(spec.collate, batched(samples, spec.batch_size, strict=False))
    arrays = {f"{n}/{name}": array for n, batch in enumerate(batches) for name, array in batch.items()}
    with replace_atomically(path) as staged, staged.open("wb") as stream:
        np.savez_compressed(stream, allow_pickle=False, **arrays)


def list_shards(directory: Path) -> list[Path]:
    return sorted(path for path in directory.iterdir() if path.suffix == ".npz")


def read_shard(path: Path, only_name: str | None = None) -> list[Arrays]:
    """Return the batches of a shard. With `only_name`, each holds just that array."""
    batches = defaultdict[str, Arrays](dict)
    with np.load(path) as arrays:
        for key in arrays.files:
            batch_id, name = key.split("/")
            if only_name in (None, name):
                batches[batch_id][name] = arrays[key]
    return [*batches.values()]


def stream_batches(directory: Path, skip_count: int = 0) -> Iterator[Arrays]:
    """Yield shuffled batches endlessly, in the same order in every run, after the first `skip_count`."""
    rng, batch_counts = Random(0), {path: _count_batches(path) for path in list_shards(directory)}
    if not any(batch_counts.values()):
        raise TrainerError(f"{directory} holds no samples: the corpus is too small")
    while True:
        for group in batched(rng.sample([*batch_counts], len(batch_counts)), _SHARDS_IN_MEMORY, strict=False):
            group_rng, size = Random(rng.random()), sum(batch_counts[path] for path in group)
            if skip_count < size:
                batches = [batch for path in group for batch in read_shard(path)]
                group_rng.shuffle(batches)
                yield from batches[skip_count:]
            skip_count = max(skip_count - size, 0)


def _count_batches(path: Path) -> int:
    with np.load(path) as arrays:
        return len({key.partition("/")[0] for key in arrays.files})

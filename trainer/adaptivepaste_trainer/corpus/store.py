"""A built corpus on disk: `<split>/<owner+name>.jsonl.gz`, with one row for each source file."""

import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ..errors import TrainerError
from .manifest import SPLITS, Entry

SUFFIX = ".jsonl.gz"
TRAIN_TESTS = "train-tests"
"""A sample of the training repositories' tests, which supply generic names and sample literals."""
DIRECTORIES = (*SPLITS, TRAIN_TESTS)


class SourceFile(NamedTuple):
    path: str
    text: str


def list_repositories(corpus: Path, split: str) -> list[Path]:
    """Return the repositories of `split` in a fixed order, as paths for `read_files`."""
    if not (corpus / split).is_dir():
        raise TrainerError(f"{corpus} has no {split!r} split: a built corpus holds {', '.join(SPLITS)}")
    return sorted((corpus / split).glob(f"*{SUFFIX}"), key=lambda path: path.name)


def compute_fingerprint(corpus: Path) -> int:
    """Return a checksum of the repositories' names and sizes, independent of the corpus's location."""
    paths = (path for split in SPLITS for path in list_repositories(corpus, split))
    return crc32(str([(path.parent.name, path.name, path.stat().st_size) for path in paths]).encode())


def read_files(repository: Path) -> Iterator[SourceFile]:
    with gzip.open(repository, "rt", encoding="utf-8") as rows:
        for row in rows:
            yield SourceFile(**json.loads(row))


def write_files(directory: Path, entry: Entry, files: Iterable[SourceFile]) -> None:
    rows = "".join(json.dumps(file._asdict()) + "\n" for file in sorted(files))
    compressed = gzip.compress(rows.encode(), compresslevel=6, mtime=0)
    (directory / f"{entry.directory_name}{SUFFIX}").write_bytes(compressed)


def is_corpus_directory(directory: Path) -> bool:
    """Return whether `directory` holds nothing but an earlier build."""
    return directory.is_dir() and all(
        split.name in DIRECTORIES and split.is_dir() and all(p.name.endswith(SUFFIX) for p in split.iterdir())
        for split in directory.iterdir()
    )

"""The model-written, model-labelled pastes, whose names and literals are those of answers."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from adaptivepaste_engine.analysis.slots import normalize_key

DIRECTORY = Path(__file__).parents[2] / "data" / "pastes"
CURSOR_MARK = "<|>"
FRESH_NAME = "*"


class WrittenPaste(NamedTuple):
    topic: str
    kind: str
    source: str
    """The file, with CURSOR_MARK at the cursor."""
    clipboard: str
    names: dict[str, str]
    """For each slot that must change, the user's code or FRESH_NAME."""
    labels_literals: bool = False
    """Whether `names` covers literals and keys too."""


def read_written_pastes(split: str) -> Iterator[WrittenPaste]:
    """Yield the pastes of `split`. About one topic in eight is for validation, and the rest for training."""
    for path in sorted(DIRECTORY.glob("*.toml")):
        if split == ("train" if crc32(path.stem.encode()) % 8 else "validation"):
            topic = tomllib.loads(path.read_text(encoding="utf-8"))
            labels_literals = topic.get("labels_literals", False)
            for case in topic["paste"]:
                names = {_normalize(old): _normalize(new) for old, new in case["names"].items()}
                yield WrittenPaste(
                    path.stem, case["kind"], case["source"], case["clipboard"], names, labels_literals
                )


def _normalize(text: str) -> str:
    return normalize_key(text) or text

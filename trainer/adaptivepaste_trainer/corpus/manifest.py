"""The list of repositories that a corpus is built from, and their assignment to splits."""

import csv
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import TrainerError

MANIFEST = Path(__file__).parent.parent / "data" / "manifest.tsv"
SPLITS = ("test", "validation", "train")
TEST_PERCENT = 7
VALIDATION_PERCENT = 5
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*/[A-Za-z0-9._-]+")
COMMIT = re.compile(r"[0-9a-f]{40}")


class Entry(NamedTuple):
    repository: str  # owner/name
    commit: str
    licence: str  # an SPDX identifier
    split: str

    @property
    def directory_name(self) -> str:
        return self.repository.replace("/", "+")


def _hash_name(repository: str) -> bytes:
    return hashlib.sha256(repository.lower().encode()).digest()


def is_reserved(repository: str) -> bool:
    """Return whether `repository` is reserved for outside evaluation, and so excluded from the corpus."""
    return _hash_name(repository)[0] % 10 == 0


def get_split(repository: str) -> str:
    """Return the split of `repository`, which depends on its name alone."""
    percentile = int.from_bytes(_hash_name(repository)[1:5]) % 100  # byte 0 decides reservation
    if percentile < TEST_PERCENT:
        return "test"
    return "validation" if percentile < TEST_PERCENT + VALIDATION_PERCENT else "train"


def _parse_entry(row: dict[str, str]) -> Entry:
    if missing := [column for column in Entry._fields if not row.get(column)]:
        raise ValueError(f"no {missing[0]}: expected tab-separated columns headed {', '.join(Entry._fields)}")
    entry = Entry(*(row[column] for column in Entry._fields))
    if not NAME.fullmatch(entry.repository):
        raise ValueError(f"{entry.repository!r} is not of the form owner/name")
    if not COMMIT.fullmatch(entry.commit):
        raise ValueError(f"{entry.commit!r} is not a full commit hash")
    if is_reserved(entry.repository):
        raise ValueError(f"{entry.repository} is reserved for outside evaluation")
    if entry.split != get_split(entry.repository):
        raise ValueError(f"{entry.repository} belongs in the {get_split(entry.repository)} split")
    return entry


def load_manifest(manifest: Path) -> list[Entry]:
    """Read a manifest, refusing one that lists a reserved repository or moves one between splits."""
    try:
        lines = manifest.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise TrainerError(f"Cannot read {manifest} as UTF-8 text: {error}") from error
    entries: dict[str, Entry] = {}
    rows = csv.reader(lines, delimiter="\t")
    non_empty_rows = filter(any, ([cell.strip() for cell in row] for row in rows))
    header = [cell.lower() for cell in next(non_empty_rows, [])]
    for cells in non_empty_rows:
        try:
            entry = _parse_entry(dict(zip(header, cells, strict=False)))
        except ValueError as error:
            raise TrainerError(f"{manifest}, line {rows.line_num}: {error}") from error
        if entries.setdefault(entry.repository.lower(), entry) is not entry:
            raise TrainerError(f"{manifest}, line {rows.line_num}: {entry.repository} is listed twice")
    if not entries:
        raise TrainerError(f"{manifest} lists no repositories")
    return [entries[name] for name in sorted(entries)]


def save_manifest(entries: Iterable[Entry], manifest: Path) -> None:
    rows = [Entry._fields, *sorted(entries, key=lambda entry: entry.repository.lower())]
    manifest.parent.mkdir(parents=True, exist_ok=True)
    manifest.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8", newline="\n")

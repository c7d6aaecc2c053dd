"""Clone the repositories of a manifest, write a manifest for clones, and build a corpus from both."""

import hashlib
import logging
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from adaptivepaste_engine.text.atomic import replace_atomically

from ..errors import TrainerError
from . import filters, git, licences, store
from .manifest import NAME, SPLITS, Entry, get_split, is_reserved, load_manifest, save_manifest
from .store import SourceFile

GITHUB = "https://github.com"
MAX_REPOSITORY_BYTES = 4_000_000
MAX_TEST_BYTES, MAX_TEST_FILES = 200_000, 100
ROOT = ""

log = logging.getLogger(__name__)


def clone_repositories(manifest: Path, git_dirs: Path, base_url: str = GITHUB) -> None:
    """Download each repository's commit as a bare `owner+name` directory. Run it again to resume."""
    failures = []
    for entry in tqdm(load_manifest(manifest), desc="Cloning", unit="repo", disable=None):
        try:
            git.fetch_commit(
                f"{base_url}/{entry.repository}.git", entry.commit, git_dirs / entry.directory_name
            )
        except TrainerError as error:
            failures.append(f"{entry.repository}: {error}")
    if failures:
        advice = "Run again to retry these, or remove them from the manifest:"
        raise TrainerError("\n".join([f"Not every repository was cloned. {advice}", *failures]))


def survey_repositories(git_dirs: Path, manifest: Path) -> None:
    """Write a manifest of the `owner+name` git directories that may be trained on, each at its HEAD."""
    entries = []
    for git_dir in tqdm(sorted(git_dirs.glob("*+*")), desc="Surveying", unit="repo", disable=None):
        try:
            entries.append(_make_entry(git_dir))
        except TrainerError as error:
            log.warning("Skipped %s: %s", git_dir.name, error)
    if not entries:
        raise TrainerError(f"{git_dirs} holds no usable git directories named owner+name")
    save_manifest(entries, manifest)


def build_corpus(git_dirs: Path, manifest: Path, directory: Path) -> None:
    """Write the corpus to `directory`, atomically replacing an earlier build."""
    # Held-out repositories go first, so that a file they share with another is kept out of training.
    entries = sorted(load_manifest(manifest), key=lambda entry: SPLITS.index(entry.split))
    if missing := [entry.repository for entry in entries if not (git_dirs / entry.directory_name).is_dir()]:
        raise TrainerError(f"{git_dirs} lacks {len(missing)} of the repositories, such as {missing[0]}")
    directory = directory.resolve()
    if directory.exists() and not store.is_corpus_directory(directory):
        raise TrainerError(f"{directory} holds something other than a corpus: choose another directory")
    directory.parent.mkdir(parents=True, exist_ok=True)
    with replace_atomically(directory) as staged:
        for split in store.DIRECTORIES:
            (staged / split).mkdir(parents=True)
        seen: set[bytes] = set()
        for entry in tqdm(entries, desc="Building", unit="repo", disable=None):
            git_dir = git_dirs / entry.directory_name
            blobs = _list_licensed_blobs(git_dir, entry)
            sources = [blob for blob in blobs if filters.is_source(blob.path, blob.size)]
            if files := _select_files(git_dir, sources, MAX_REPOSITORY_BYTES, seen):
                store.write_files(staged / entry.split, entry, files)
            tests = [
                blob for blob in blobs if entry.split == "train" and filters.is_test(blob.path, blob.size)
            ]
            if files := _select_files(git_dir, tests[:MAX_TEST_FILES], MAX_TEST_BYTES, seen):
                store.write_files(staged / store.TRAIN_TESTS, entry, files)


def _make_entry(git_dir: Path) -> Entry:
    repository = git_dir.name.replace("+", "/")
    if not NAME.fullmatch(repository):
        raise TrainerError("not named owner+name")
    if is_reserved(repository):
        raise TrainerError("reserved for outside evaluation")
    commit = git.get_head(git_dir)
    blobs = git.list_blobs(git_dir, commit)
    licence = _find_licences(git_dir, blobs).get(ROOT)
    if licence is None:
        raise TrainerError("no clearly permissive licence")
    if not any(filters.is_source(blob.path, blob.size) for blob in blobs):
        raise TrainerError("no Python of its own")
    return Entry(repository, commit, licence, get_split(repository))


def _find_licences(git_dir: Path, blobs: Iterable[git.Blob]) -> dict[str, str | None]:
    """Map each directory with licence files to its licence, or to None if not clearly permissive."""
    licence_files = [blob for blob in blobs if licences.LICENCE_FILE.fullmatch(posixpath.basename(blob.path))]
    texts = defaultdict(list)
    for path, content in git.read_blobs(git_dir, licence_files):
        texts[posixpath.dirname(path)].append(content.decode(errors="replace"))
    return {directory: licences.identify_licence(found) for directory, found in texts.items()}


def _list_licensed_blobs(git_dir: Path, entry: Entry) -> list[git.Blob]:
    """Return the permissively licensed files in pseudo-random order, so that a cap samples the whole tree."""
    blobs = git.list_blobs(git_dir, entry.commit)
    by_directory = _find_licences(git_dir, blobs)
    if by_directory.get(ROOT) != entry.licence:
        found = by_directory.get(ROOT) or "not clearly permissive"
        raise TrainerError(f"The manifest lists {entry.repository} as {entry.licence}, but it is {found}")
    excluded = tuple(f"{directory}/" for directory, licence in by_directory.items() if licence is None)
    return sorted(
        (b for b in blobs if not b.path.startswith(excluded)), key=lambda blob: _hash_text(blob.path)
    )


def _select_files(git_dir: Path, blobs: list[git.Blob], max_bytes: int, seen: set[bytes]) -> list[SourceFile]:
    """Return usable files up to `max_bytes`, except those whose digest is in `seen`, and update `seen`."""
    files, remaining_bytes = [], max_bytes
    for path, content in git.read_blobs(git_dir, blobs):
        text = filters.decode_source(content)
        if text is None or (digest := _hash_text(text)) in seen:
            continue
        # Files past the cap count as seen too: an evaluation may cut cases from a whole repository.
        seen.add(digest)
        if remaining_bytes > 0 and filters.is_usable(text):
            files.append(SourceFile(path, text))
            remaining_bytes -= len(text.encode())
    return files


def _hash_text(text: str) -> bytes:
    """Ignore whitespace, so that a re-indented copy is still a duplicate."""
    return hashlib.sha256("".join(text.split()).encode()).digest()

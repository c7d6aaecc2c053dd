"""Read and download commits with the git program, without a work tree."""

import io
import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import TrainerError

REGULAR_FILE_MODE = "100"  # Symbolic links and submodules have other modes.


class Blob(NamedTuple):
    path: str
    hash: str
    size: int


def _run_git(git_dir: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    # GitHub asks for a password when a repository has been deleted.
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    command = ["git", f"--git-dir={git_dir}", *arguments]
    try:
        result = subprocess.run(command, input=stdin, capture_output=True, env=environment, check=False)
    except FileNotFoundError as error:
        raise TrainerError("git is not installed") from error
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise TrainerError(f"git {arguments[0]} failed in {git_dir}: {reason}")
    return result.stdout


def get_head(git_dir: Path) -> str:
    return _run_git(git_dir, "rev-parse", "--verify", "HEAD^{commit}").decode().strip()


def fetch_commit(url: str, commit: str, git_dir: Path) -> None:
    """Make `commit` the HEAD of a bare repository, fetching it without history unless it is present."""
    if not (git_dir / "HEAD").exists():
        git_dir.mkdir(parents=True, exist_ok=True)
        _run_git(git_dir, "init", "--bare")
    try:
        if get_head(git_dir) == commit:
            return
    except TrainerError:
        pass  # New or interrupted: HEAD is only set once the commit is fully fetched.
    _run_git(git_dir, "fetch", "--quiet", "--depth=1", "--", url, commit)
    _run_git(git_dir, "update-ref", "--no-deref", "HEAD", commit)


def list_blobs(git_dir: Path, commit: str) -> list[Blob]:
    """Return the regular files of `commit`, except those whose content a partial clone lacks."""
    blobs = []
    for row in _run_git(git_dir, "ls-tree", "-rlz", commit).decode(errors="replace").split("\0")[:-1]:
        details, _, path = row.partition("\t")
        mode, _, blob_hash, size = details.split()
        if mode.startswith(REGULAR_FILE_MODE) and size.isdigit():
            blobs.append(Blob(path, blob_hash, int(size)))
    return blobs


def read_blobs(git_dir: Path, blobs: Sequence[Blob]) -> Iterator[tuple[str, bytes]]:
    """Yield the path and content of each blob, in order."""
    request = "".join(f"{blob.hash}\n" for blob in blobs).encode()
    reply = io.BytesIO(_run_git(git_dir, "cat-file", "--batch", stdin=request))
    for blob in blobs:
        reply.readline()  # The header.
        yield blob.path, reply.read(blob.size)
        reply.readline()

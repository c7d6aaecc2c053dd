"""The training corpus: Python files of permissively licensed repositories, split by repository."""

from .manifest import MANIFEST, SPLITS
from .stages import build_corpus, clone_repositories, survey_repositories
from .store import SUFFIX, TRAIN_TESTS, SourceFile, compute_fingerprint, list_repositories, read_files

__all__ = [
    "MANIFEST",
    "SPLITS",
    "SUFFIX",
    "TRAIN_TESTS",
    "SourceFile",
    "build_corpus",
    "clone_repositories",
    "compute_fingerprint",
    "list_repositories",
    "read_files",
    "survey_repositories",
]

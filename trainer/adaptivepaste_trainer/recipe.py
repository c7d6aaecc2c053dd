"""The stages that make the shipped models. Each reads the output of earlier ones from the work directory.

A stage imports its own modules, since PyTorch takes seconds to load and `corpus` does not need it.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from . import corpus


class Budget(NamedTuple):
    shard_count: int
    steps: int


class Preset(NamedTuple):
    """The defaults are those of the shipped models. A density is that of `iter_cuts`."""

    word_count: int = 14_000
    masked: Budget = Budget(64, 32_000)
    """The wiring network's first phase."""
    masked_density: float = 1.7
    disguised: Budget = Budget(150, 16_000)
    """Its second phase."""
    disguised_samples_per_shard: int = 8000
    naming: Budget = Budget(16, 8000)
    naming_density: float = 0.8
    code2vec: Budget = Budget(24, 7000)
    cuts_per_test_repository: int = 100


PRESETS = {
    "shipped": Preset(),
    "tiny": Preset(
        word_count=300,
        masked=Budget(2, 20),
        disguised=Budget(2, 20),
        disguised_samples_per_shard=200,
        naming=Budget(2, 40),
        naming_density=4,
        code2vec=Budget(2, 80),
        cuts_per_test_repository=10,
    ),
}


@dataclass(frozen=True)
class Run:
    work_directory: Path
    preset_name: str
    manifest: Path
    git_dirs: Path | None

    @property
    def preset(self) -> Preset:
        return PRESETS[self.preset_name]

    @property
    def corpus_directory(self) -> Path:
        return self.work_directory / "corpus"

    @property
    def tables_path(self) -> Path:
        return self.work_directory / "tables.json"

    @property
    def words_path(self) -> Path:
        return self.work_directory / "words.npz"

    @property
    def models_directory(self) -> Path:
        return self.work_directory / "models"


def _build_corpus(run: Run) -> None:
    if run.git_dirs is None:
        corpus.clone_repositories(run.manifest, run.work_directory / "git")
    corpus.build_corpus(run.git_dirs or run.work_directory / "git", run.manifest, run.corpus_directory)


def _distil_words(run: Run) -> None:
    from .bags.word_vectors import distil_word_vectors

    distil_word_vectors(run.corpus_directory, run.words_path, run.preset.word_count)


def _write_shards(run: Run) -> None:
    from .code2vec.samples import BATCH_SPEC as CODE2VEC_SPEC
    from .datasets.disguises.tables import load_tables
    from .datasets.shards import BatchSpec, write_shards
    from .naming.samples import create_naming_spec
    from .wiring.samples import create_disguised_spec, create_masked_spec

    repositories = {
        split: corpus.list_repositories(run.corpus_directory, split) for split in ("validation", "train")
    }
    preset, tables = run.preset, load_tables(run.corpus_directory, run.tables_path)
    for split, scale in (("validation", 0.25), ("train", 1)):
        disguised_spec = create_disguised_spec(tables, split, preset.disguised_samples_per_shard)
        datasets: dict[str, tuple[BatchSpec[Any], Budget]] = {
            "wiring/masked": (create_masked_spec(preset.masked_density * scale), preset.masked),
            "wiring/disguised": (disguised_spec, preset.disguised),
            "naming": (create_naming_spec(preset.naming_density * scale), preset.naming),
            "code2vec": (CODE2VEC_SPEC, preset.code2vec),
        }
        for name, (spec, budget) in datasets.items():
            shard_count = budget.shard_count if split == "train" else 1
            write_shards(repositories[split], run.work_directory / name / split, spec, shard_count)


def _train_wiring(run: Run) -> None:
    from .wiring.stage import train_wiring

    steps = run.preset.masked.steps, run.preset.disguised.steps
    for metrics in train_wiring(run.work_directory / "wiring", run.words_path, run.models_directory, *steps):
        print_metrics(metrics)


def _train_naming(run: Run) -> None:
    from .naming.stage import train_naming

    directory, steps = run.work_directory / "naming", run.preset.naming.steps
    print_metrics(train_naming(directory, run.words_path, run.models_directory, steps))


def _train_code2vec(run: Run) -> None:
    from .code2vec.stage import train_code2vec

    directory, steps = run.work_directory / "code2vec", run.preset.code2vec.steps
    print_metrics(train_code2vec(directory, run.words_path, run.models_directory, steps))


def _derive_imports(run: Run) -> None:
    from .import_table import derive_import_table

    derive_import_table(run.corpus_directory, run.work_directory / "imports.json")


def _evaluate_models(run: Run) -> None:
    from .datasets.disguises.tables import load_tables
    from .evaluation.stage import evaluate_models

    plot_path, cut_count = run.work_directory / "coverage.png", run.preset.cuts_per_test_repository
    tables = load_tables(run.corpus_directory, run.tables_path)
    for metrics in evaluate_models(run.corpus_directory, run.models_directory, tables, plot_path, cut_count):
        print_metrics(metrics)


def print_metrics(metrics: Mapping[str, float | str]) -> None:
    print(json.dumps(metrics), flush=True)


STAGES: dict[str, tuple[Callable[[Run], None], str]] = {
    "corpus": (_build_corpus, "clone the manifest's repositories, check licences, filter and split"),
    "words": (_distil_words, "distil the word vectors that initialize the networks' embeddings"),
    "shards": (_write_shards, "write each network's batches, in parallel"),
    "wiring": (_train_wiring, "train and export the wiring network; resumes from its checkpoints"),
    "naming": (_train_naming, "train and export the naming network; resumes from its checkpoint"),
    "code2vec": (_train_code2vec, "train and export code2vec; resumes from its checkpoint"),
    "imports": (_derive_imports, "derive the table of conventional imports"),
    "evaluate": (_evaluate_models, "score the work directory's models on the test repositories"),
}
"""Each stage's function and help text, in the order in which `all` runs them."""

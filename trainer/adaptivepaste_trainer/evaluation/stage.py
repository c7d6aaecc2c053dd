"""The `evaluate` stage. Every wiring figure comes from `Engine.propose`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from adaptivepaste_engine import Engine
from adaptivepaste_engine.prediction.code2vec.model import Code2Vec

from .. import corpus
from ..datasets.disguises.tables import Tables
from .disguised_cuts import iter_disguised_cases, iter_written_cases, score_cases
from .function_names import score_function_names
from .masked_cuts import Outcome, collect_outcomes, format_metrics, list_variables, make_engine_namer


def evaluate_models(
    corpus_directory: Path, models_directory: Path, tables: Tables, plot_path: Path, cuts_per_repository: int
) -> Iterator[Mapping[str, float | str]]:
    """Yield groups of metrics on the test repositories, and write the coverage plot."""
    code2vec = Code2Vec(models_directory / "code2vec.onnx")
    engine = Engine(models=models_directory)
    namers = {"engine": make_engine_namer(engine)}
    outcomes = collect_outcomes(namers, corpus_directory, cuts_per_repository)["engine"]
    _plot_coverage(list_variables(outcomes), plot_path)
    yield format_metrics(outcomes)
    top_down = collect_outcomes(namers, corpus_directory, cuts_per_repository, is_top_down=True)["engine"]
    yield {"top-down bound_acc": format_metrics(top_down).get("bound_acc", "none")}
    repositories = corpus.list_repositories(corpus_directory, "test")
    yield from score_cases(engine, iter_disguised_cases(repositories, tables, cuts_per_repository))
    yield from score_cases(engine, iter_written_cases(cuts_per_repository))
    for group, metrics in score_function_names(code2vec, repositories).items():
        yield {"functions": group, **metrics}


def _plot_coverage(variables: list[Outcome], path: Path) -> None:
    """Plot the accuracy among the variables above a threshold, as the threshold falls."""
    ranked = sorted(variables, key=lambda variable: -variable.confidence)
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for label, kinds in {"Bound": {True}, "All": {True, False}, "Free": {False}}.items():
        is_correct = np.array([variable.is_correct for variable in ranked if variable.is_bound in kinds])
        counts, start = np.arange(1, len(is_correct) + 1), len(is_correct) // 25
        accuracies = 100 * is_correct.cumsum() / counts
        axes.plot(100 * counts[start:] / len(is_correct), accuracies[start:], label=f"{label} variables")
    axes.set(xlabel="Variables that keep a suggestion (%)", ylabel="Exact match (%)", xlim=(0, 100))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=130)

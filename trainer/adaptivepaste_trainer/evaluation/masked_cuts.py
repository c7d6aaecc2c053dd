"""Score models by the paper's protocol: name the masked variables of cuts from the test repositories."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from adaptivepaste_engine import Engine, Refusal, Thresholds
from adaptivepaste_engine.prediction.paper.seq2seq import Suggestion
from adaptivepaste_engine.text.words import get_name_words

from .. import corpus
from ..datasets.cuts import Cut, iter_cuts

_BOOTSTRAP_COUNT = 200
_NO_SUGGESTION = Suggestion("", 0)


class Outcome(NamedTuple):
    """The prediction for one variable."""

    predicted: str
    expected: str
    is_bound: bool
    confidence: float
    is_predicted_bound: bool = False

    @property
    def is_correct(self) -> bool:
        return self.predicted == self.expected


type Outcomes = dict[str, list[list[Outcome]]]
"""By repository, then by cut."""
type Namer = Callable[[Cut, dict[str, str]], list[Suggestion]]
"""Takes a cut and its masks by variable, and returns a suggestion for each mask."""


def make_engine_namer(engine: Engine) -> Namer:
    """Report what `engine` really applies, safety rules included. The protocol sets both thresholds to 0."""

    def name_masks(cut: Cut, masks: dict[str, str]) -> list[Suggestion]:
        proposal = engine.propose(cut.make_paste(masks))
        applied = {
            rendered.edit.slot: Suggestion(option.name, option.confidence)
            for rendered in proposal.render(proposal.choose(Thresholds(0, 0))).rendered.values()
            for option in rendered.edit.options
            if rendered.is_applied and option.name == rendered.new
        }
        return [applied.get(mask, _NO_SUGGESTION) for mask in masks.values()]

    return name_masks


def collect_outcomes(
    namers: Mapping[str, Namer], corpus_directory: Path, cuts_per_repository: int, is_top_down: bool = False
) -> dict[str, Outcomes]:
    """Run each of `namers` on the same cuts. A refusal counts as incorrect."""
    outcomes: dict[str, Outcomes] = {model: defaultdict(list) for model in namers}
    repositories = corpus.list_repositories(corpus_directory, "test")
    for repository in tqdm(repositories, "Evaluating", unit="repository", disable=None):
        rng, files = Random(0), corpus.read_files(repository)
        cuts = [
            cut for file in files for cut in iter_cuts(file.text, rng, None, is_top_down) if cut.variables
        ]
        for cut in rng.sample(cuts, min(cuts_per_repository, len(cuts))):
            masks = cut.choose_masks(rng)
            for model, namer in namers.items():
                outcomes[model][repository.name].append(_score_cut(namer, cut, masks))
    return outcomes


def _score_cut(namer: Namer, cut: Cut, masks: dict[str, str]) -> list[Outcome]:
    try:
        suggestions = namer(cut, masks)
    except Refusal:
        suggestions = [_NO_SUGGESTION] * len(masks)
    return [
        Outcome(name, variable, cut.is_bound(variable, variable), confidence, cut.is_bound(variable, name))
        for variable, (name, confidence) in zip(masks, suggestions, strict=True)
    ]


def list_cuts(outcomes: Outcomes) -> list[list[Outcome]]:
    return [cut for cuts in outcomes.values() for cut in cuts]


def list_variables(outcomes: Outcomes) -> list[Outcome]:
    return [outcome for cut in list_cuts(outcomes) for outcome in cut]


def compute_metrics(cuts: Sequence[Sequence[Outcome]]) -> dict[str, float]:
    """Return the paper's metrics in percent, omitting those that have no cases."""
    variables = [outcome for cut in cuts for outcome in cut]
    bound = sorted((v for v in variables if v.is_bound), key=lambda v: -v.confidence)
    free = [v for v in variables if not v.is_bound]
    values: dict[str, Sequence[float]] = {
        "accuracy": [all(v.is_correct for v in cut) for cut in cuts],
        "valid_paste": [all(v.is_correct for v in cut if v.is_bound) for cut in cuts],
        "var_acc": [v.is_correct for v in variables],
        "bound_acc": [v.is_correct for v in bound],
        "free_acc": [v.is_correct for v in free],
        "bound_category": [v.is_predicted_bound for v in bound],
        "free_category": [bool(v.predicted) and not v.is_predicted_bound for v in free],
        "free_f1": [*map(_compute_subtoken_f1, free)],
        "bound_acc_surest_75": [v.is_correct for v in bound[: len(bound) * 3 // 4]],
        "calibration_error": [
            abs(decile.mean())
            for decile in np.array_split(np.array([v.confidence - v.is_correct for v in bound]), 10)
            if len(decile)
        ],
    }
    return {name: 100 * float(np.mean(cases)) for name, cases in values.items() if cases}


def _compute_subtoken_f1(outcome: Outcome) -> float:
    predicted, expected = {*get_name_words(outcome.predicted)}, {*get_name_words(outcome.expected)}
    return 2 * len(predicted & expected) / (len(predicted) + len(expected) or 1)


def format_metrics(outcomes: Outcomes) -> dict[str, str]:
    """Return each metric with its 95% interval, from a bootstrap over repositories."""
    groups, rng = [*outcomes.values()], Random(0)
    samples = [
        compute_metrics([cut for group in rng.choices(groups, k=len(groups)) for cut in group])
        for _ in range(_BOOTSTRAP_COUNT)
    ]
    formatted = {}
    for name, value in compute_metrics(list_cuts(outcomes)).items():
        low, high = np.percentile([sample[name] for sample in samples if name in sample], (2.5, 97.5))
        formatted[name] = f"{value:.1f} ({low:.1f} to {high:.1f})"
    return formatted

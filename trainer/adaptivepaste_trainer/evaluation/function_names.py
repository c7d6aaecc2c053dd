"""Score code2vec's names for unseen functions, beside a baseline that predicts the most frequent names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from tqdm import tqdm

from adaptivepaste_engine.prediction.code2vec.model import Code2Vec
from adaptivepaste_engine.prediction.code2vec.paths import Function, iter_functions
from adaptivepaste_engine.text.words import get_function_label, get_name_words

from .. import corpus

_GROUPS: dict[str, Callable[[Function], bool]] = {
    "all": lambda function: True,
    "not special methods": lambda function: not function.name.endswith("__"),
    "top level": lambda function: function.node.start_point.column == 0,
}
_MAX_BASELINE_NAMES = 10

type _Pair = tuple[str, str]
"""A predicted name and the expected one."""


def score_function_names(model: Code2Vec, repositories: Sequence[Path]) -> dict[str, dict[str, float]]:
    """Return percentages for each group of functions.

    The baseline predicts the subtokens of the group's k most frequent names, with the best k. It counts them
    on the scored functions, which favours it.
    """
    pairs = defaultdict(list)
    for repository in tqdm(repositories, "Naming functions", unit="repository", disable=None):
        for function in (f for file in corpus.read_files(repository) for f in iter_functions(file.text)):
            predicted = next(iter(model.predict_names(function).names), "")
            for group, is_member in _GROUPS.items():
                if is_member(function):
                    pairs[group].append((get_function_label(predicted), get_function_label(function.name)))
    return {group: _compute_metrics(members) for group, members in pairs.items()}


def _compute_metrics(pairs: list[_Pair]) -> dict[str, float]:
    labels = [expected for _, expected in pairs]
    frequent = [name for name, _ in Counter(labels).most_common(_MAX_BASELINE_NAMES)]
    constants = ("_".join(frequent[:k]) for k in range(1, len(frequent) + 1))
    percentages = {
        "exact": 100 * sum(predicted == expected for predicted, expected in pairs) / len(pairs),
        **score_subtokens(pairs),
        "baseline_f1": max(score_subtokens([(name, label) for label in labels])["f1"] for name in constants),
    }
    return {"count": len(pairs)} | {name: round(value, 1) for name, value in percentages.items()}


def score_subtokens(pairs: Sequence[_Pair]) -> dict[str, float]:
    """Return code2vec's micro-averaged precision, recall and F1 over unordered subtokens."""
    sets = [({*get_name_words(predicted)}, {*get_name_words(expected)}) for predicted, expected in pairs]
    correct = 100 * sum(len(predicted & expected) for predicted, expected in sets)
    predicted_count, expected_count = (max(sum(map(len, side)), 1) for side in zip(*sets, strict=True))
    f1 = 2 * correct / (predicted_count + expected_count)
    return {"precision": correct / predicted_count, "recall": correct / expected_count, "f1": f1}

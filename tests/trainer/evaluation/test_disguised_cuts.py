import pytest
from adapting import ScriptedPredictor, create_paste

from adaptivepaste_engine import Engine
from adaptivepaste_trainer import corpus
from adaptivepaste_trainer.datasets.disguises.tables import count_source, merge_counts
from adaptivepaste_trainer.evaluation.disguised_cuts import Case, iter_disguised_cases, score_case


@pytest.mark.parametrize(
    ("snippet", "expected", "scores", "score"),
    [
        ("print(xs)", {"xs": "prices"}, {"xs": {"prices": 0.9}}, (True, False)),
        ("print(xs)", {"xs": "prices"}, {"xs": {"count": 0.9}}, (False, True)),
        ("print(xs)", {"xs": "prices"}, {}, (False, False)),
        ("print(xs)", {}, {"xs": {"count": 0.9}}, (False, True)),
        (
            "xs = [1, 2]\nprint(sum(xs))",
            {"xs": "prices", "[1, 2]": "prices"},
            {"xs": {"prices": 0.9}},
            (True, False),
        ),
        ("count = len(prices)\nprint(count)", {"count": "*"}, {}, (True, False)),
        ("size = len(prices)\nprint(size)", {"size": "*"}, {}, (False, False)),
        ("int main() { return 0; }", {}, {}, (False, False)),
    ],
)
def test_score_tells_correct_missed_and_incorrect_changes_apart(snippet, expected, scores, score):
    case = Case("test", create_paste("def f(prices, count):\n    <|>\n    return count\n", snippet), expected)
    assert score_case(Engine(predictor=ScriptedPredictor(scores, {"count": {"size": 1}})), case) == score


def test_predicting_the_labels_makes_most_disguised_cases_correct(small_corpus):
    repositories = corpus.list_repositories(small_corpus, "train")
    tables = merge_counts([count_source(file.text for file in corpus.read_files(repositories[0]))])
    scores = []
    for case in iter_disguised_cases(repositories, tables, 4):
        predictor = ScriptedPredictor({old: {new: 0.99} for old, new in case.expected.items()})
        scores.append(score_case(Engine(predictor=predictor), case))
    assert not any(score.has_incorrect_change for score in scores)
    assert sum(score.is_correct for score in scores) > 0.6 * len(scores)

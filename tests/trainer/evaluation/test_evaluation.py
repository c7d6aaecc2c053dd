import json
import shutil
from random import Random

import pytest
from adapting import ScriptedPredictor

from adaptivepaste_engine import Engine
from adaptivepaste_engine.engine import MODELS
from adaptivepaste_trainer import cli
from adaptivepaste_trainer.datasets.cuts import iter_cuts
from adaptivepaste_trainer.evaluation.function_names import score_subtokens
from adaptivepaste_trainer.evaluation.masked_cuts import Outcome, compute_metrics, make_engine_namer


def test_evaluate_scores_the_models_of_the_work_directory(small_corpus, tmp_path, capsys):
    shutil.copytree(small_corpus, tmp_path / "corpus")
    shutil.copytree(small_corpus / "validation", tmp_path / "corpus" / "train-tests")
    (tmp_path / "models").symlink_to(MODELS)
    assert cli.main(["evaluate", "--work", str(tmp_path), "--preset", "tiny"]) == 0
    metrics = {k: v for line in capsys.readouterr().out.splitlines() for k, v in json.loads(line).items()}
    assert min(float(metrics[name].split()[0]) for name in ("bound_acc", "top-down bound_acc")) > 60
    assert metrics["count"] > 20
    assert metrics["pastes"] > 0
    assert (tmp_path / "coverage.png").read_bytes().startswith(b"\x89PNG")


def test_prediction_that_the_engine_rejects_is_not_credited():
    text = "def f(rows):\n    print(rows)\n    later = 1\n"
    cut = next(cut for cut in iter_cuts(text, Random(0), 9) if cut.split_file({})[1] == "print(rows)\n")

    def suggest(name):
        return make_engine_namer(Engine(predictor=ScriptedPredictor({"__v1": {name: 0.9}})))(
            cut, {"rows": "__v1"}
        )

    assert suggest("rows") == [("rows", pytest.approx(0.9, abs=1e-3))]
    assert suggest("later")[0].name != "later"


def test_subtokens_match_in_any_order_and_case():
    scores = score_subtokens([("lines_count", "countLines"), ("count", "count_blank_lines")])
    assert scores == {"precision": 100, "recall": 60, "f1": 75}


def test_metrics_follow_the_papers_definitions():
    cuts = [
        [Outcome("a", "a", True, 1.0, True), Outcome("file_name", "name", False, 0.5, True)],
        [Outcome("a", "b", True, 0.2)],
        [Outcome("a", "a", True, 0.9), Outcome("b", "b", True, 0.9), Outcome("i", "i", False, 0.5)],
    ]
    assert compute_metrics(cuts) == pytest.approx(
        {
            "accuracy": 100 / 3,
            "valid_paste": 200 / 3,
            "var_acc": 400 / 6,
            "bound_acc": 75,
            "free_acc": 50,
            "bound_category": 25,
            "free_category": 50,
            "free_f1": 250 / 3,
            "bound_acc_surest_75": 100,
            "calibration_error": 10,
        }
    )

"""Pin the shipped models' accuracy, through the engine at its default settings."""

from adaptivepaste_engine import Engine
from adaptivepaste_trainer.evaluation.disguised_cuts import iter_written_cases, score_cases

TOLERANCE = 2
"""Points. Floating-point differences between processors may flip a few pastes."""
EXPECTED = {"written": (240, 70.8, 6.7), "written, with literals": (120, 66.7, 4.2)}


def test_accuracy_on_the_written_validation_pastes_has_not_fallen():
    results = {row["group"]: row for row in score_cases(Engine(), iter_written_cases(100))}
    for group, (paste_count, correct, changed_incorrectly) in EXPECTED.items():
        assert results[group]["pastes"] == paste_count
        assert results[group]["correct"] >= correct - TOLERANCE
        assert results[group]["changed_incorrectly"] <= changed_incorrectly + TOLERANCE

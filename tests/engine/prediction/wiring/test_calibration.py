"""Calibration of equal logits, so that no test depends on the network."""

import numpy as np
import pytest
from adapting import create_paste

from adaptivepaste_engine.edits.preparation import prepare_paste
from adaptivepaste_engine.prediction.predictor import Query
from adaptivepaste_engine.prediction.wiring.calibration import SlotScores, calibrate

SOURCE = """
def summarize(invoices, d):
    total = invoices.compute_total()
    <|>
    return total
"""
CANDIDATES = ["invoices", "d", "total"]


def calibrate_equal_logits(code, slot_text):
    prepared = prepare_paste(create_paste(SOURCE, code))
    snippet, logits = prepared.snippet, np.zeros(1 + len(CANDIDATES), np.float32)
    query = Query(prepared.file, prepared.cursor, snippet.analysis, snippet.slots)
    distributions = calibrate(query, [SlotScores(slot, logits, CANDIDATES) for slot in snippet.slots])
    return next(distribution for distribution in distributions if distribution.slot.text == slot_text)


def test_equal_logits_give_equal_candidates_and_slightly_favour_no_counterpart():
    distribution = calibrate_equal_logits("print(len(items))", "items")
    assert 0.25 < distribution.no_counterpart < 0.5
    assert [*distribution.probabilities.values()] == pytest.approx(
        [(1 - distribution.no_counterpart) / 3] * 3
    )


def test_specific_name_is_kept_more_surely_than_a_generic_one():
    specific = calibrate_equal_logits("print(len(invoices))", "invoices").probabilities["invoices"]
    generic = calibrate_equal_logits("print(len(d))", "d").probabilities["d"]
    assert specific > 0.99 > generic > 0.25


def test_overwriting_is_likely_only_in_a_snippet_that_fits():
    fitting = calibrate_equal_logits("total = len(invoices)", "total").probabilities["total"]
    foreign = calibrate_equal_logits("total = len(items)", "total").probabilities["total"]
    assert fitting > 0.5 > 0.1 > foreign


def test_attribute_that_the_file_never_mentions_suggests_no_counterpart():
    assert calibrate_equal_logits("soup.find_all()", "soup").no_counterpart > 0.75
    assert calibrate_equal_logits("soup.compute_total()", "soup").no_counterpart < 0.5


@pytest.mark.parametrize("code", ["invoices.load('rows.csv')", "workbook.load('rows.csv')"])
def test_literal_stays_if_the_snippet_fits_or_its_input_has_no_counterpart(code):
    assert calibrate_equal_logits(code, "'rows.csv'").no_counterpart > 0.5
    assert calibrate_equal_logits("open('rows.csv')", "'rows.csv'").no_counterpart == pytest.approx(0.25)


def test_evident_placeholder_rarely_stays():
    assert calibrate_equal_logits("open('your_file.csv')", "'your_file.csv'").no_counterpart < 0.05

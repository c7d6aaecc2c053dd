"""The mechanics of the default predictor. No test here depends on which candidate the network prefers."""

from dataclasses import replace

import pytest
from adapting import create_paste

from adaptivepaste_engine.edits.preparation import prepare_paste
from adaptivepaste_engine.engine import MODELS
from adaptivepaste_engine.prediction.predictor import Query
from adaptivepaste_engine.prediction.wiring import predictor as wiring

SOURCE = """\
import os, sys
from billing import format_amount, unused_helper

class Report(Base):
    def __init__(self, title):
        self.title = title

    def export(self, rows, queue, session, path):
        # The first row holds the header.
        header = rows[0]
        if path.strip():
            print(header["price"], header.get("tax"), format_amount(len(rows)), sys.argv[1])
        print(queue.pop(), rows[queue.pop()], session.get("home"))
        print(os.remove(path), path.open(), path.rename(rows))
        <|>
        print(header["quantity"], os.path.dirname(path), rows[-1])

    def close(self, handles):
        print(handles[0])
"""


@pytest.fixture(scope="module")
def predictor():
    return wiring.WiringPredictor(MODELS)


def make_query(source, snippet, line_ending="\n", inherited_attributes=()):
    original = create_paste(source, snippet)
    prepared = prepare_paste(replace(original, source=original.source.replace("\n", line_ending)))
    snippet = prepared.snippet
    return Query(prepared.file, prepared.cursor, snippet.analysis, snippet.slots, inherited_attributes)


def predict(predictor, *arguments, **options):
    return {d.slot.text: d for d in predictor.predict(make_query(*arguments, **options)).distributions}


def test_candidates_include_every_kind(predictor):
    candidates = predict(predictor, SOURCE, "print(item['key'])")["item"].probabilities.keys()
    assert candidates >= {"rows", "header", "self.title", "format_amount", "Report"}
    assert candidates >= {"rows[0]", "path.strip()", "sys.argv[1]", "'price'", "'tax'", "'quantity'"}


def test_candidates_exclude_impure_calls_and_names_out_of_scope(predictor):
    candidates = predict(predictor, SOURCE, "print(item)")["item"].probabilities
    forbidden = (
        "pop",
        "session.get",
        "remove",
        "open",
        "rename",
        "format_amount(",
        "handles",
        "unused_helper",
        "__",
    )
    assert [text for text in candidates if any(part in text for part in forbidden)] == []


def test_keys_are_candidates_only_if_the_snippet_has_a_key(predictor):
    assert "'price'" not in predict(predictor, SOURCE, "print(item)")["item"].probabilities


def test_masks_have_only_variables_as_candidates(predictor):
    candidates = predict(predictor, SOURCE, "print(__v1)")["__v1"].probabilities
    assert candidates.keys() == {"rows", "queue", "session", "path", "header"}


def test_inherited_attributes_are_candidates_and_matching_ones_are_selected_first(predictor):
    attributes = ["title", *(f"field{number}" for number in range(30)), "timeout"]
    distribution = predict(predictor, SOURCE, "print(timeout)", inherited_attributes=attributes)["timeout"]
    assert {"self.title", "self.timeout"} <= distribution.probabilities.keys()
    assert sum(distribution.probabilities.values()) + distribution.no_counterpart == pytest.approx(1)


def test_inline_numbers_and_short_strings_are_not_scored(predictor):
    distributions = predict(predictor, SOURCE, "size = 64\nprint(size, 42, ', ', 'data.csv', [1, 2])")
    assert {text for text, d in distributions.items() if d.probabilities} == {
        "size",
        "64",
        "'data.csv'",
        "[1, 2]",
    }
    assert distributions["42"].no_counterpart == 1


@pytest.mark.parametrize("snippet", ["pass", "print(value)"])
def test_file_without_candidates_gives_no_counterpart(predictor, snippet):
    distributions = predict(predictor, "<|>\n", snippet)
    assert [d.no_counterpart for d in distributions.values()] == [1] * snippet.count("value")


def test_long_snippet_scores_a_bounded_number_of_slots_and_inputs_first(predictor):
    snippet = "".join(f"result{n} = print('text number {n}')\n" for n in range(150)) + "print(last_input)"
    query = make_query(SOURCE, snippet)
    distributions = predictor.predict(query).distributions
    scored = [d.slot for d in distributions if d.probabilities]
    assert [d.slot for d in distributions] == query.slots
    assert len(scored) == wiring.MAX_SCORED_SLOTS
    assert "last_input" in [slot.text for slot in scored]
    assert not any(slot.is_literal for slot in scored)


@pytest.mark.parametrize(("line_ending", "indent"), [("\r\n", "    "), ("\n", "\t"), ("\r\n", "\t")])
def test_line_endings_and_tabs_do_not_change_probabilities(predictor, line_ending, indent):
    snippet = "for item in items:\n    print(item['key'], limit)"
    expected = predict(predictor, SOURCE, snippet)
    actual = predict(predictor, SOURCE.replace("    ", indent), snippet, line_ending)
    assert [d.probabilities for d in actual.values()] == [d.probabilities for d in expected.values()]


def test_cached_features_do_not_change_probabilities(predictor):
    query = make_query(SOURCE, "print(item['key'])")
    expected = wiring.WiringPredictor(MODELS).predict(query).distributions
    predictor.warm(query.file, query.cursor)
    predict(predictor, SOURCE, "header = open(path)")
    assert predictor.predict(query).distributions == expected


def test_special_attributes_are_not_scored(predictor):
    distributions = predict(predictor, SOURCE, "state = dict(self.__dict__)")
    assert distributions["self.__dict__"].no_counterpart == 1


@pytest.mark.parametrize("variable", ["__v1", "header"])
def test_suggested_names_come_from_the_usage_and_are_ranked(predictor, variable):
    query = make_query(SOURCE, f"{variable} = os.get_terminal_size()\nprint({variable})")
    names = predictor.predict(query).suggest_names(next(s for s in query.slots if s.text == variable))
    assert "terminal_size" in names
    assert [*names.values()] == sorted(names.values(), reverse=True)


def test_slots_that_read_the_files_imports_and_definitions_are_not_scored(predictor):
    distributions = predict(predictor, SOURCE, "print(os.listdir(directory), format_amount(1), Report)")
    assert {text for text, d in distributions.items() if d.probabilities} == {"directory"}

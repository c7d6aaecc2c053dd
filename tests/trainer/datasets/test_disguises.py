import ast
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest

from adaptivepaste_engine.analysis.scopes import analyze_scopes
from adaptivepaste_engine.analysis.slots import find_literal_slots, make_variable_slot
from adaptivepaste_engine.paste import TextEdit, apply_edits
from adaptivepaste_engine.prediction.wiring.features import encode_slots
from adaptivepaste_engine.prediction.wiring.snippet import describe_snippet
from adaptivepaste_trainer.bags.samples import NO_LABEL
from adaptivepaste_trainer.datasets.disguises.disguise import Mode
from adaptivepaste_trainer.datasets.disguises.generator import ExampleGenerator, SourceFile
from adaptivepaste_trainer.datasets.disguises.selection import make_hole, select_expression, select_statements
from adaptivepaste_trainer.datasets.disguises.tables import count_source, merge_counts
from adaptivepaste_trainer.datasets.disguises.written import WrittenPaste, read_written_pastes
from adaptivepaste_trainer.wiring.samples import find_label

TEXT = """\
class Report:
    def __init__(self, path, rows):
        self.path = path
        self.rows = sorted(rows)

    def summarize(self, settings, sentence, names):
        print(settings["width"], names[0], self.path)
        words = sentence.split()
        stream = open(self.path)
        print(len(self.rows), settings["width"], names[0].lower())
        count = len(words) + len(names)
        return sorted(zip(words, stream)), count
"""


@pytest.fixture(scope="module")
def tables():
    return merge_counts([count_source([TEXT, Path(ast.__file__).read_text(encoding="utf-8")])])


@pytest.fixture(scope="module")
def examples(tables):
    generator = ExampleGenerator(tables, [])
    return [example for seed in range(120) for example in generator.generate_examples(TEXT, seed)]


def restore_code(example):
    """Replace each disguised slot by the author's text, and drop the statements that the disguise added."""
    disguised = (slot for slot in example.slots if slot.text in example.originals)
    edits = [TextEdit(*span, example.originals[slot.text]) for slot in disguised for span in slot.spans]
    lines = [ast.unparse(statement) for statement in ast.parse(apply_edits(example.snippet.text, edits)).body]
    return [line for line in lines if not re.fullmatch(r"(.+) = \1|print\(\w+\)", line)]


def test_applying_the_labels_restores_the_authors_code(examples):
    original = ast.unparse(ast.parse(TEXT))
    related = [example for example in examples if example.mode is not Mode.UNRELATED]
    assert [line for example in related for line in restore_code(example) if line not in original] == []
    originals = {text for example in related for text in example.originals.values()}
    assert originals >= {"sentence", "self.path", "names[0]", "'width'"}
    assert any(
        slot.is_literal and e.originals.get(slot.text) == "sentence" for e in related for slot in e.slots
    )


def test_masked_examples_have_no_variable_name(examples):
    masked = [example.snippet.text for example in examples if example.mode is Mode.MASKED]
    assert masked
    assert not re.search(
        r"(?<!\.)\b(path|rows|settings|sentence|names|words|stream|count)\b", "".join(masked)
    )


def test_same_seed_gives_the_same_examples(tables):
    first, second = (
        [e.snippet.text for e in ExampleGenerator(tables, []).generate_examples(TEXT, 3)] for _ in "ab"
    )
    assert first
    assert first == second


@pytest.mark.parametrize(
    ("is_expression", "is_top_down", "replacements"),
    [
        (True, False, {"sentence.split()": "names['secret']"}),
        (False, False, {"words = sentence.split()": "words = settings.secret"}),
        (
            False,
            True,
            {"sentence.split()": "names[1]", "zip(words, stream)": "max(sentence, settings['secret'])"},
        ),
    ],
)
def test_hidden_code_does_not_change_the_features(is_expression, is_top_down, replacements):
    def encode(text):
        file = SourceFile(text)
        position = next(p for p in file.positions if text.startswith("words =", p.node.start_byte))
        selection = (
            select_expression(text, position) if is_expression else select_statements(text, position, 1, 6)
        )
        cursor = file.create_destination(make_hole(file.index, selection, is_top_down)).cursor
        snippet = analyze_scopes("value.split(), value['key']\n")
        slots = [make_variable_slot("value", snippet.by_name["value"]), *find_literal_slots(snippet)]
        return encode_slots(describe_snippet(snippet, slots, cursor.context.file, {}), slots, cursor)

    changed_text = TEXT
    for old, new in replacements.items():
        changed_text = changed_text.replace(old, new)
    np.testing.assert_equal(encode(changed_text), encode(TEXT))


def test_sample_data_of_a_written_paste_is_labelled_with_the_users_variable(tables):
    source, clipboard = "def f(prices, count):\n    <|>\n", "xs = [1, 2]\ntotal = sum(xs)\n"
    paste = WrittenPaste("shop", "sample-data", source, clipboard, {"xs": "prices"})
    [example] = ExampleGenerator(tables, []).generate_from_paste(paste)
    labels = {
        slot.text: find_label(example, slot, {"count": 1, "prices": 2}, Random(0)) for slot in example.slots
    }
    assert labels == {"xs": 2, "[1, 2]": 2, "total": 0}


@pytest.mark.parametrize(("labels_literals", "expected"), [(True, 0), (False, NO_LABEL)])
def test_unchanged_key_is_a_label_only_if_the_topic_labels_literals(tables, labels_literals, expected):
    source, names = "def f(row):\n    <|>\n", {"item": "row"}
    paste = WrittenPaste("shop", "wire", source, "print(item['id'])\n", names, labels_literals)
    example = next(ExampleGenerator(tables, []).generate_from_paste(paste))
    # `row` is not among the columns, so `item` has no usable label either.
    assert [find_label(example, slot, {}, Random(0)) for slot in example.slots] == [NO_LABEL, expected]


def test_written_topics_are_split_between_training_and_validation():
    training, validation = (
        {paste.topic for paste in read_written_pastes(split)} for split in ("train", "validation")
    )
    assert len(training) > len(validation) > 0
    assert training.isdisjoint(validation)

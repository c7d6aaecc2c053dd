"""The import table that the trainer derives from a minimal corpus."""

import gzip
import json

import pytest

from adaptivepaste_engine.analysis.import_statements import Import
from adaptivepaste_engine.imports.table import Table
from adaptivepaste_trainer.import_table import derive_import_table

COMMON_SOURCE = """
import gadgets as gd
from web import request

def f(queue, string):
    queue.append(gd.make(request.args, string.digits))
"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("corpus")
    texts = {
        "train": [COMMON_SOURCE, COMMON_SOURCE, COMMON_SOURCE, "import rare\nrare.f()"],
        "test": ["import held\nheld.f()"] * 3,
    }
    for split, files in texts.items():
        (corpus / split).mkdir()
        for number, text in enumerate(files):
            row = json.dumps({"path": "a.py", "text": text})
            (corpus / split / f"a+{number}.jsonl.gz").write_bytes(gzip.compress(row.encode()))
    derive_import_table(corpus, corpus / "imports.json")
    return Table(**json.loads((corpus / "imports.json").read_bytes()))


def test_alias_matches_any_attribute_except_container_methods(table):
    assert table.find_import("gd", "make") == table.find_import("gd", "other") == Import("gadgets", "", "gd")
    assert table.find_import("gd", "append") is None


def test_single_repository_and_other_splits_are_ignored(table):
    assert table.find_import("rare", "f") is table.find_import("held", "f") is None


def test_standard_library_is_included_unless_corpus_disagrees(table):
    assert table.find_import("queue", "Queue") == Import("queue")
    assert table.find_import("queue", "append") is table.find_import("string", "digits") is None
    assert table.has_unloaded_submodule("urllib", "request")
    assert not table.has_unloaded_submodule("json", "decoder")


def test_framework_words_are_listed(table):
    assert table.framework_words == "request"

import argparse
import inspect
from random import Random

import pytest

from adaptivepaste_engine.analysis.context import Context, File, Hole
from adaptivepaste_engine.edits.preparation import prepare_paste
from adaptivepaste_trainer.datasets.cuts import iter_cuts

TEXT = "import re as _re\n" + inspect.getsource(argparse.HelpFormatter)[:14_000].rpartition("    def ")[0]


def test_cuts_follow_the_papers_protocol():
    text = "import os\ndef f(a):\n    b = os.g(a, len)\n    return [c for c in b]\n"
    cuts = iter_cuts(text, Random(0), 9)
    assert {
        cut.split_file({})[1]: {name: cut.is_bound(name, name) for name in cut.variables} for cut in cuts
    } == {
        "b = os.g(a, len)\n": {"a": True, "b": True},
        "b = os.g(a, len)\nreturn [c for c in b]\n": {"a": True, "b": False, "c": False},
        "return [c for c in b]\n": {"b": True, "c": False},
    }


@pytest.mark.parametrize("is_top_down", [False, True])
def test_bound_variables_are_those_that_the_engine_finds_in_the_remaining_file(is_top_down):
    cuts = [cut for cut in iter_cuts(TEXT, Random(0), 1, is_top_down) if cut.variables]
    assert len(cuts) > 30
    for cut in cuts:
        prepared = prepare_paste(cut.make_paste(masks := cut.choose_masks(Random(0))))
        context = Context(File(prepared.file), Hole.from_cursor(prepared.cursor))
        assert {*prepared.snippet.variables} == {*masks.values()}
        assert [bool(context.find_symbol(name)) for name in masks] == [
            bool(cut.context.find_symbol(name)) for name in masks
        ]

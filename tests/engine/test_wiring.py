"""The shipped models on pastes with an obvious answer."""

import multiprocessing
import re
import sys
from dataclasses import replace

import pytest
from adapting import adapt_scripted, adapt_snippet, create_paste, get_engine, propose_paste

from adaptivepaste_engine import Kind, Thresholds

WIRED = {
    "a parameter": (
        "import json\ndef load(settings_path, strict):\n    <|>\n",
        "with open(filename) as f:\n    print(json.load(f))",
        "with open(settings_path) as f:\n    print(json.load(f))",
    ),
    "an attribute of self": (
        "class Api:\n    def __init__(self, base_url):\n        self.base_url = base_url\n"
        "    def ping(self):\n        <|>\n",
        "print(url.rstrip('/'))",
        "print(self.base_url.rstrip('/'))",
    ),
    "an option that only argparse declares": (
        "import argparse, time\np = argparse.ArgumentParser()\n"
        "p.add_argument('--delay-seconds', type=int)\nargs = p.parse_args()\n<|>\n",
        "time.sleep(seconds)",
        "time.sleep(args.delay_seconds)",
    ),
    "an option of arguments that a function parses": (
        "import time\ndef cli():\n    p.add_argument('--delay-seconds', type=int)\nargs = cli()\n<|>\n",
        "time.sleep(seconds)",
        "time.sleep(args.delay_seconds)",
    ),
    "a dataclass field": (
        "import random\nclass Config:\n    random_seed: int = 1\n    title: str = ''\n"
        "def main(config: Config):\n    <|>\n",
        "random.seed(seed)",
        "random.seed(config.random_seed)",
    ),
    "a foreign chain": (
        "import torch\ndef build(weights, learning_rate):\n    <|>\n",
        "optimizer = torch.optim.SGD(weights, lr=self.config.learning_rate1)",
        "optimizer = torch.optim.SGD(weights, lr=learning_rate)",
    ),
    "a result": (
        "def rank(scores):\n    <|>\n    return ranking[:3]\n",
        "result = sorted(scores, reverse=True)",
        "ranking = sorted(scores, reverse=True)",
    ),
    "sample data": (
        "def total(prices):\n    <|>\n",
        "my_list = [1, 2, 3]  # example\n\nprint(sum(my_list))",
        "print(sum(prices))",
    ),
    "a builtin's name used for data": (
        "def show(items):\n    <|>\n",
        "for item in list:\n    print(item)",
        "for item in items:\n    print(item)",
    ),
    "only the variable among identical spellings": (
        "def check(file_path):\n    <|>\n",
        "print(open(path, path=1).path, 'path', f'{path!r}', [path for path in 'ab'])  # path",
        "print(open(file_path, path=1).path, 'path', f'{file_path!r}', [path for path in 'ab'])  # path",
    ),
}
UNCHANGED = {
    "names that fit": ("def f(rows, row_count):\n    <|>\n", "for row in rows:\n    print(row)"),
    "an update": ("def f(xs):\n    total = 0\n    <|>\n    return total\n", "for x in xs:\n    total += x"),
    "a rebinding": ("def f(text):\n    <|>\n    return text\n", "text = text.strip()"),
    "a default": ("def f(port):\n    <|>\n    return port\n", "if port is None:\n    port = 80"),
    "a dead value": ("def f(a):\n    x = a\n    print(x)\n    <|>\n", "x = a.b()\nprint(x)"),
    "another branch's value": (
        "def f(a):\n    if a:\n        x = 1\n    else:\n        <|>\n    return x\n",
        "x = a.b()\nprint(x)",
    ),
    "an inherited method": ("class A(B):\n    def f(self, save_all):\n        <|>\n", "self.save()"),
    "a builtin that later code passes on": ("<|>\nfor f in (sum, max):\n    f([1])\n", "text = input('a')"),
    "a function, with only a number in scope": ("count = 1\n<|>\n", "refresh()"),
    "a class, with only an unused import in scope": ("from ui import Label\n<|>\n", "Builder.load('a.kv')"),
    "a name from a star import": ("from a import *\nprint(tau)\nangle = 1\n<|>\n", "print(tau / 2)"),
}


@pytest.mark.parametrize("case", WIRED)
def test_snippet_is_wired(case):
    source, snippet, expected = WIRED[case]
    assert adapt_snippet(source, snippet) == expected


@pytest.mark.parametrize("case", UNCHANGED)
def test_fitting_snippet_is_unchanged(case):
    source, snippet = UNCHANGED[case]
    assert adapt_snippet(source, snippet) == snippet


@pytest.mark.parametrize(
    ("source", "snippet", "name"),
    [
        ("for i, a in b:\n    <|>\n    print(i)\n", "for i in range(3):\n    print(a * i)", "i"),
        ("def f(a):\n    <|>\n    return max(a)\n", "max = a[0]\nprint(max)", "max"),
        ("import json\ndef f(r):\n    json.dumps(r)\n    <|>\n", "json = r.json()\nprint(json)", "json"),
    ],
)
def test_temporary_that_clashes_is_renamed(source, snippet, name):
    proposal = propose_paste(source, snippet)
    [row] = proposal.rows
    new = proposal.choose()[name]
    assert row.kind is Kind.CLASH
    assert new not in re.findall(r"\w+", source + snippet)
    assert adapt_snippet(source, snippet) == re.sub(rf"(?<!\.)\b{name}\b", new, snippet)


def test_two_clashes_get_distinct_names():
    source = "def f(image, w, h):\n    <|>\n    return w * h\n"
    renames = propose_paste(source, "w = image.size()\nh = image.size()\nprint(w, h)").choose()
    assert len({renames["w"], renames["h"], "w", "h"}) == 4


def test_variable_read_by_a_distant_function_is_not_overwritten():
    source = "row = load()\n<|>\n" + "# filler\n" * 4000 + "def show():\n    print(row)\n"
    assert "overwrite row" in propose_paste(source, "other = read()\nprint(other)").conflict(
        "other", "row", {}
    )


@pytest.mark.parametrize("link", ["()", "[0]", ".b"])
def test_long_chain_does_not_exhaust_the_stack(link):
    proposal = propose_paste(f"def f(a):\n    b = a{link * 3000}\n    <|>\n", "print(x)")
    assert "b" in [option.name for option in proposal.rows[0].options]


def test_name_without_a_counterpart_is_unresolved():
    proposal = propose_paste("def f():\n    <|>\n", "bucket.upload('x')")
    assert proposal.choose() == {}
    assert proposal.render({}).unresolved == ("bucket",)


def test_every_mask_gets_a_name_at_threshold_zero():
    proposal = propose_paste(
        "def f(paths):\n    <|>\n", "for __v7 in __v3:\n    print([__v1 for __v1 in open(__v7)])"
    )
    renames = proposal.choose(Thresholds(0, 0))
    assert (renames["__v3"], renames["__v7"]) == ("paths", "path")
    assert "__v" not in proposal.render(renames).source


@pytest.mark.parametrize(("other", "expected"), [("maxSize", "fileName"), ("max_size", "file_name")])
def test_new_names_follow_the_files_casing(other, expected):
    proposal = propose_paste(f"def f(job, {other}):\n    <|>\n", "__v1 = job.get_file_name()\nprint(__v1)")
    assert expected in [option.name for option in proposal.rows[0].options]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_process_can_use_the_engine():
    source, snippet, expected = WIRED["a parameter"]
    assert adapt_snippet(source, snippet) == expected
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(adapt_snippet, (source, snippet)).get(timeout=30) == expected


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_do_not_change_confidences(ending):
    plain = create_paste(*WIRED["an attribute of self"][:2])
    saved = replace(plain, source=plain.source.replace("\n", ending))
    assert get_engine().propose(saved).rows == get_engine().propose(plain).rows


def test_sample_data_is_replaced_when_a_constructor_reads_it():
    source = "def rank(products):\n    <|>\n"
    snippet = "my_list = ['a', 'b', 'a']\ncounts = set(my_list)\nprint(counts)\n"
    scores = {"my_list": {"products": 0.9}, "counts": {"products": 0.01}}
    assert adapt_scripted(source, snippet, scores).code == "counts = set(products)\nprint(counts)\n"


def test_call_that_only_resembles_a_constructor_is_not_sample_data():
    source = "y = load()\nprint(y)\n<|>\n"
    snippet = "import theano.tensor as T\ny = T.dmatrix('y')\nprint(y + 1)\n"
    assert "dmatrix" in adapt_scripted(source, snippet, {"y": {"y": 0.99}}).code

"""Skipping distant functions must not change the names that are visible at the cursor."""

import argparse
import inspect
import pydoc
import tarfile
import textwrap

import pytest
from adapting import create_paste, propose_scripted

from adaptivepaste_engine import Paste
from adaptivepaste_engine.analysis.focus import find_skipped_spans
from adaptivepaste_engine.analysis.scopes import analyze_scopes
from adaptivepaste_engine.edits.preparation import prepare_paste
from adaptivepaste_engine.placement.site import locate_site

FILLER = "".join(f"def step_{n}(rows):\n    kept = rows[:{n}]\n    return kept\n\n\n" for n in range(150))
TARGET = "def host(args):\n    <|>\n"
EDGE_CASES = """\
def one(): return 1
def two(
    a, b=lambda x: x,
) -> dict[str, int]:  # why
    table = {
1: 2,
}
def three():
    return 1 + \\
2
[first, second] = two(1)
def four():
    text = '''
not_a_name = 1
'''
# a comment in the margin
    return text
(third) = 3
if first:
    async def five():
        pass
else:
    fourth = 4
class Five: pass
class Six(
    Five,
):
    @property
    def seven(self): return 7
eighth = [
    1,
    2,
    3,
    4,
    5,
    (6, "six"),  # why
    ], (7,
    8,
    9,
    10,
    11,
    12,
    f"{ninth}",
    13,
)
"""


def list_occurrences_outside(analysis, spans):
    return [
        (o.name, o.start, o.role, o.link[0].start_point, o.scope.kind)
        for o in analysis.occurrences
        if not any(start <= o.start < end for start, end in spans)
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text", [EDGE_CASES, argparse, pydoc, tarfile], ids=["edge cases", "argparse", "pydoc", "tarfile"]
)
def test_partial_analysis_matches_full_analysis(text, newline):
    text = text if isinstance(text, str) else inspect.getsource(text)
    source = ("def host():\n    pass\n" + FILLER + text).replace("\n", newline)
    spans = find_skipped_spans(locate_site(Paste(source, "", 2)))
    partial = analyze_scopes(source, spans)
    assert max(spans)[0] > len(source) - len(text) * 1.1
    assert not partial.module.node.has_error
    assert list_occurrences_outside(partial, ()) == list_occurrences_outside(analyze_scopes(source), spans)


def build_context(source, snippet="print(x)"):
    return prepare_paste(create_paste(source, snippet)).snippet.context


@pytest.mark.parametrize(
    ("distant", "target", "name"),
    [
        ("def far():\n    global shared\n    shared = 1\n", TARGET, "shared"),
        ("def far():\n    parser.add_argument('--depth')\n", TARGET, "args.depth"),
        ("def far(args):\n    print(args.depth)\n", TARGET, "args.depth"),
        (
            "class A:\n  def __init__(self):\n    self.depth = 1\n",
            "class B(A):\n  def f(self):\n    <|>\n",
            "self.depth",
        ),
    ],
)
def test_distant_function_that_defines_visible_name_is_parsed(distant, target, name):
    assert build_context("pass\n" + distant + FILLER[: FILLER.index("def step_70")] + target).find_symbol(
        name
    )


def test_newlines_and_tabs_do_not_change_skipped_spans():
    def list_names(text):
        draft = prepare_paste(Paste(text, "print(x)", 2))
        return [o.name for o in draft.snippet.context.file.analysis.occurrences]

    plain = "def host():\n    pass\n" + FILLER
    assert list_names("\ufeff" + plain.replace("\n", "\r\n").replace("    ", "\t")) == list_names(plain)
    assert 0 < list_names(plain).count("kept") < 100


LONG = FILLER[: FILLER.index("def step_40")]
SHAPE = "class Shape:\n    sides = 4\n    def __init__(self):\n        self.depth = 1\n"


@pytest.mark.parametrize(
    ("above", "target", "name"),
    [
        (SHAPE, "def host(shape: Shape):\n    <|>\n", "shape.sides"),
        (SHAPE + "square = Shape()\n", TARGET, "square.sides"),
        (
            SHAPE + "class Box(Shape): pass\n",
            "class Cube(Box):\n    def f(self):\n        <|>\n",
            "self.depth",
        ),
        (SHAPE.replace("Shape", "Config"), TARGET, "Config.sides"),
    ],
)
def test_referenced_class_is_parsed(above, target, name):
    assert build_context(above + LONG + target).find_symbol(name)


def test_unreferenced_class_keeps_only_its_name():
    context = build_context(SHAPE + LONG + "class Host:\n    def f(self):\n        <|>\n")
    assert context.find_symbol("Shape")
    assert "sides" not in context.file.analysis.by_name


@pytest.mark.parametrize("setter", ["self.depth = 1", "self.depth: int = 1", "self.depth, size = 1, 2"])
def test_distant_method_that_assigns_attribute_is_parsed(setter):
    methods = textwrap.indent(f"def far(self):\n    {setter}\n{LONG}def host(self):\n    <|>\n", "    ")
    context = build_context("class Host:\n" + methods)
    assert context.find_symbol("self.depth")
    assert len(context.file.analysis.by_name["kept"]) < 40


def test_constant_rows_are_skipped_unless_they_contain_cursor():
    rows = "".join(f"    0x{n:x}: ('name', {n}.5),  # row\n" for n in range(200))
    skipped = build_context(f"TABLE = {{\n{rows}}}\n{TARGET}").file.analysis
    assert skipped.module.node.descendant_count < 200
    assert not skipped.module.node.has_error
    rows = "    1,\n" * 100
    assert build_context(f"size = 1\nTABLE = [\n{rows}    <|>,\n{rows}]\n", "abs(x)").find_symbol("size")


def test_generated_table_offers_only_near_names_and_still_protects_far_ones():
    table = "".join(f"v{index} = {index}\n" for index in range(5000))
    proposal = propose_scripted(f"{table}def f(rows):\n    <|>\n", "print(v0, xs)")
    assert {"rows", "v4999"} <= {*proposal.candidates}
    assert "v1" not in proposal.candidates
    assert proposal.render({}).unresolved == ("xs",)

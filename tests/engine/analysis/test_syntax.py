"""Invalid or unusual lines must not change the scopes of other lines."""

import pytest

from adaptivepaste_engine.analysis.scopes import analyze_scopes
from adaptivepaste_engine.analysis.syntax import parse_tree
from adaptivepaste_engine.paste import Paste
from adaptivepaste_engine.placement.site import locate_site


def format_conflict(ours, theirs, base=None):
    middle = "" if base is None else f"||||||| base\n{base}\n"
    return f"<<<<<<< HEAD\n{ours}\n{middle}=======\n{theirs}\n>>>>>>> feature/x\n"


BODIES = {
    "conflict": format_conflict("    a = 1", "    b = 2"),
    "conflict with base": format_conflict("    a = 1", "    a = 2", "    a = ("),
    "conflict in brackets": "    a = [\n" + format_conflict("        1,", "        2,") + "    ]\n",
    "conflict that opens brackets": format_conflict("    a = f(1,", "    a = g(2,") + "        3)\n",
    "conflict in clause": "    if a: b\n" + format_conflict("    else:\n        c", "    else:\n        d"),
    "partly resolved conflict": "    a = 1\n>>>>>>> feature\n",
    "stray text": "$ ?\n",
    "missing comma": "    a = [\n        b\n        c\n    ]\n",
    "comments": "    # note\n" * 100,
    "lazy import": "    lazy import json\n",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", BODIES)
def test_parameter_stays_in_scope(name, newline):
    source = f"def report(orders):\n{BODIES[name]}\n    return orders\n".replace("\n", newline)
    parameter, use = analyze_scopes(source).by_name["orders"]
    assert use.owner is parameter.scope


def test_both_sides_of_conflict_define_names():
    assert analyze_scopes(format_conflict("a = 1", "b = 2")).module.bound == {"a", "b"}


def test_conflict_does_not_close_enclosing_block():
    source = "def report(orders):\n" + BODIES["conflict"]
    assert locate_site(Paste(source, "f()", source.count("\n") + 1)).indent == "    "


def test_conflict_markers_in_string_are_text():
    source = f'a = """\n{format_conflict("(", "(", "(")}"""\n'
    assert parse_tree(source).root_node.text.decode() == source


@pytest.mark.parametrize("line", ["# note\n", "    # note\n\n", "\\\n"])
def test_long_run_of_comments_reaches_parser_as_blank_lines(line):
    """The grammar's scanner takes time quadratic in the length of a run."""
    source = f"a = 1\n{line * 5000}b = 2\n"
    root = parse_tree(source).root_node
    assert root.text.decode().count(line.strip()) == 16
    assert root.children[-1].start_point.row == source.count("\n") - 1

"""The safety rules, which apply to typed and predicted names alike."""

import pytest
from adapting import propose_scripted

from adaptivepaste_engine.errors import UnsafeRenameError

FILE = """
    LIMIT = 3
    class Shop:
        def sell(self, stock, price):
            total = LIMIT
            spent = self.y = stock
            try:
                pass
            except OSError as failure:
                pass
            gone = 1
            del gone
            <|>
            later = total
            return later, summary
"""


@pytest.mark.parametrize(
    ("snippet", "new", "reason"),
    [
        ("print(x)", "class", "not a Python name"),
        ("print(x)", "a b", "not a Python name"),
        ("print(x)", "stock; import os", "not a Python name"),
        ("print(x)", "nowhere", "no value"),
        ("print(x)", "later", "no value"),
        ("print(x)", "summary", "no value"),
        ("print(x)", "gone", "no value"),
        ("print(x)", "failure", "no value"),
        ("print(x)", "nowhere.y", "no value"),
        ("print(x, stock)", "stock", "too"),
        ("print(x, self.y)", "self.y", "already uses"),
        ("print([x for stock in 'ab'])", "stock", "of its own"),
        ("print(lambda price: x)", "price.net", "of its own"),
        ("x = price + 1", "total", "overwrite"),
        ("del x", "total", "overwrite"),
        ("x = price + 1", "len", "builtin"),
        ("x = price + 1", "LIMIT", "hide"),
        ("x += 1", "LIMIT", "hide"),
        ("print(x := price)", "self.y", "Expected an identifier"),
    ],
)
def test_unsafe_name_is_refused_with_its_reason(snippet, new, reason):
    proposal = propose_scripted(FILE, snippet)
    assert reason in proposal.conflict("x", new, {})
    assert "x" not in proposal.choose(pinned={"x": new})
    with pytest.raises(UnsafeRenameError, match=reason):
        proposal.render({"x": new})


@pytest.mark.parametrize(
    ("snippet", "new"),
    [
        ("print(x)", "LIMIT"),
        ("print(x)", "self.anything"),
        ("print(x, [stock for stock in 'ab'])", "stock"),
        ("x = price + 1", "spent"),
        ("x = price + 1", "summary"),
        ("x = price + 1", "self.y"),
        ("x += 1", "total"),
    ],
)
def test_safe_name_is_applied(snippet, new):
    assert propose_scripted(FILE, snippet).render({"x": new}).code == snippet.replace("x", new) + "\n"


def test_two_variables_never_merge():
    proposal = propose_scripted(FILE, "print(x, y)")
    assert "too" in proposal.conflict("y", "stock", {"x": "stock"})
    assert proposal.choose(pinned={"x": "stock", "y": "stock"}) == {"x": "stock"}


def test_name_is_available_once_its_variable_is_renamed():
    proposal = propose_scripted(FILE, "total = x * 2\nprint(total)")
    renames = proposal.choose(pinned={"x": "total", "total": "doubled"})
    assert proposal.render(renames).code == "doubled = total * 2\nprint(doubled)\n"


def test_value_read_by_the_next_iteration_is_not_overwritten():
    source = "seen = 0\nfor row in rows:\n    print(seen)\n    <|>\n"
    assert "overwrite" in propose_scripted(source, "x = row + 1").conflict("x", "seen", {})
    assert propose_scripted(source, "x = row + 1").conflict("x", "row_total", {}) is None


def test_class_variable_is_not_visible_in_a_method():
    proposal = propose_scripted("class A:\n    size = 1\n    <|>\n", "def f(self):\n    return x")
    assert "class body" in proposal.conflict("x", "size", {})


def test_root_of_a_chain_in_the_snippet_is_unavailable():
    proposal = propose_scripted("from app import settings\n<|>\n", "print(settings.DEBUG, request.path)")
    assert "already uses" in proposal.conflict("request", "settings", {})


@pytest.mark.parametrize(
    ("source", "snippet"),
    [
        ("def f(rows):\n    g(<|>)\n    print(total)\n", "size=len(rows)"),
        ("class A:\n    <|>\n    other = total\n", "size = 1"),
        ("import db\nclass A:\n    <|>\n    other = db.Column()\n", "size: int"),
    ],
)
def test_keywords_and_class_attributes_are_not_variables(source, snippet):
    assert propose_scripted(source, snippet).rows == ()


@pytest.mark.parametrize(("name", "word"), [("screens", "global"), ("views", "nonlocal")])
@pytest.mark.parametrize("suffix", ["", ".first"])
def test_name_cannot_be_used_above_its_declaration(name, word, suffix):
    head, declaration = "screens = []\ndef outer(views):\n  def inner():\n", f"    {word} {name}\n"
    above = propose_scripted(f"{head}    <|>\n{declaration}", "print(x)")
    assert f"{word} statement" in above.conflict("x", name + suffix, {})
    assert (
        propose_scripted(f"{head}{declaration}    <|>\n", "print(x)").conflict("x", name + suffix, {}) is None
    )


@pytest.mark.parametrize(("header", "has_value"), [("", False), ("rows = []\n", True)])
def test_result_of_the_enclosing_function_has_no_value_in_it(header, has_value):
    proposal = propose_scripted(f"{header}def load():\n    <|>\nrows = load()\n", "print(x)")
    assert (proposal.conflict("x", "rows", {}) is None) == has_value

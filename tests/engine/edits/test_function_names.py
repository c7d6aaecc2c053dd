import pytest
from adapting import propose_scripted

from adaptivepaste_engine import Kind, Thresholds

LOADER = "def {0}(path):\n    with open(path) as file:\n        return json.load(file)\n\nprint({0}('a'))\n"


def get_suggestions(source, snippet):
    return {
        row.old: [o.name for o in row.options if o.needs_confirmation]
        for row in propose_scripted(source, snippet).rows
    }


@pytest.mark.parametrize("name", ["foo", "f", "my_function", "myFunc", "func2", "do_something"])
def test_meaningless_name_gets_an_unticked_edit_that_also_renames_calls(name):
    proposal = propose_scripted("import json\n<|>", LOADER.format(name))
    (row,) = proposal.rows
    new = row.options[0].name
    assert (row.old, row.kind, "load" in new) == (name, Kind.FUNCTION, True)
    assert proposal.choose() == proposal.choose(Thresholds(0, 0)) == {}
    assert proposal.render(proposal.choose(pinned={name: new})).code == LOADER.format(new)


@pytest.mark.parametrize(
    ("source", "snippet"),
    [
        ("import json\n<|>", LOADER.format("fetch")),
        ("import json\n<|>\nfoo('b')\n", LOADER.format("foo")),
        ("import json\n<|>", LOADER.format("foo") + "eval('foo(1)')"),
        ("class A:\n    <|>", "def foo(self):\n    return self.items"),
        ("<|>", "foo = 1\nclass f:\n    pass"),
    ],
    ids=["descriptive", "the file calls it", "a string calls it", "method", "no function"],
)
def test_other_names_get_no_suggestion(source, snippet):
    assert not any(get_suggestions(source, snippet).values())


def test_suggestions_avoid_the_files_names_and_follow_its_casing():
    def suggest(code):
        return get_suggestions(f"import json\n{code}\n<|>", LOADER.format("foo"))["foo"]

    best = suggest("")[0]
    assert best not in suggest(f"def {best}(): pass")
    assert "loadJson" in suggest("rowCount = pageSize = 1")


def test_clashing_function_is_renamed_and_also_gets_suggestions():
    proposal = propose_scripted("import json\ndef foo(): pass\n<|>\nfoo()\n", LOADER.format("foo"))
    (row,) = proposal.rows
    assert (row.kind, [*proposal.choose()]) == (Kind.CLASH, ["foo"])
    assert any("json" in option.name for option in row.options if option.needs_confirmation)

"""Edits of every kind: their text, their spans and unticking them."""

import pytest
from adapting import ScriptedPredictor, adapt_scripted, create_paste, propose_scripted

from adaptivepaste_engine import Engine, Kind, TextEdit, Thresholds
from adaptivepaste_engine.edits import patches
from adaptivepaste_engine.edits.edit import Edit, Move, Option, Patch
from adaptivepaste_engine.errors import UnsafeRenameError

FILE = "def report(args, row, path, data):\n    <|>\n    return data\n"


def get_texts(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("snippet", "old", "new", "expected"),
    [
        ("print(s.upper())", "s", "args[0]", "print(args[0].upper())"),
        ("open('file.txt', 'rb')", "'file.txt'", "path", "open(path, 'rb')"),
        ("print(row[\"col\"], row['col'])", "'col'", "'price'", "print(row[\"price\"], row['price'])"),
        ("print(f'{s!r:>9}')", "s", "row['id']", "print(f'{row[\"id\"]!r:>9}')"),
        ('print(f"{s}")', "s", "row['id']", "print(f\"{row['id']}\")"),
        ("print(s * 2, s.real)", "s", "args[0] + 1", "print((args[0] + 1) * 2, (args[0] + 1).real)"),
        ("print(s)", "s", "args[0] + 1", "print(args[0] + 1)"),
        ("print(s)", "s", "args, row", "print((args, row))"),
        ("print(s.real)", "s", "3", "print((3).real)"),
        ("print([c for c in'abc'if c])", "'abc'", "path", "print([c for c in path if c])"),
        ("xs = [1, 2, 3]\nprint(xs)", "xs", "row['xs']", "print(row['xs'])"),
    ],
)
def test_replacement_fits_its_context(snippet, old, new, expected):
    assert adapt_scripted(FILE, snippet, {old: {new: 0.9}}).code == expected + "\n"


@pytest.mark.parametrize(
    ("snippet", "old", "new", "reason"),
    [
        ("s += 1", "s", "args[0]", "Expected an identifier"),
        ("for s in data: pass", "s", "args[0]", "Expected an identifier"),
        ("print([s for row in data])", "s", "row['id']", "of its own"),
        ("print(['a.txt' for path in data])", "'a.txt'", "path", "of its own"),
        ("path = 1 + data\nopen('a.txt')", "'a.txt'", "path", "path is called"),
        ("row = data + 1\nprint(s)", "s", "row['id']", "overwrite row"),
        ("print(s)", "s", "missing[0]", "missing has no value"),
        ("print(s)", "s", "path # x", "not a Python name"),
        ("print(s)", "s", "(path := 1)", "not a Python name"),
        ("match data:\n    case 'a' | 'b': pass", "'a'", "path", "Expected a string"),
    ],
)
def test_unsafe_expression_is_neither_applied_nor_rendered(snippet, old, new, reason):
    proposal = propose_scripted(FILE, snippet, {old: {new: 0.99}})
    assert old not in proposal.choose()
    with pytest.raises(UnsafeRenameError, match=reason):
        proposal.render({old: new})


def test_removing_an_unsafe_candidate_does_not_promote_the_next():
    proposal = propose_scripted(FILE, "print(s)", {"s": {"missing": 0.97, "path": 0.025}})
    assert [(o.name, round(o.confidence, 3)) for o in proposal.rows[0].options] == [("path", 0.025)]


def test_threshold_is_independent_of_the_joint_confidence():
    scores = {"a": {"args": 0.6}, "b": {"row": 0.6}, "c": {"path": 0.4}}
    proposal = propose_scripted(FILE, "print(a, b, c)", scores)
    assert proposal.confidence < 0.5
    assert proposal.choose() == {"a": "args", "b": "row"}
    assert proposal.choose(Thresholds(wiring=0.61)) == {}


def test_predictor_runs_once_and_sees_every_slot():
    predictor = ScriptedPredictor({"xs": {"data": 0.9}})
    engine = Engine(predictor=predictor)
    proposal = engine.propose(create_paste(FILE, "total = sum(xs) + row['a'] + 2"))
    proposal.render(proposal.choose())
    [query] = predictor.queries
    assert [slot.text for slot in query.slots] == ["xs", "row", "total", "'a'", "2"]
    engine.warm("x = 1\n", 2)
    assert len(predictor.warmed) == 1


def test_existing_name_is_offered_alternatives():
    proposal = propose_scripted(FILE, "print(row)", {"row": {"row": 0.7, "data": 0.3}})
    [edit] = proposal.rows
    assert (edit.options[0].name, edit.is_unresolved, proposal.choose()) == ("data", False, {})


def test_literals_of_dropped_sample_data_go_with_it():
    snippet = "d = {'col': [1, 2]}\nprint(d, d['col'])"
    scores = {"d": {"row": 0.9}, "{'col': [1, 2]}": {"row": 0.9}, "'col'": {"'id'": 0.9}}
    assert adapt_scripted(FILE, snippet, scores).code == "print(row, row['id'])\n"


def test_sample_data_with_the_users_name_has_its_own_identifier():
    snippet = "data = [3, 1, 2]\nprint(data)\n"
    proposal = propose_scripted(FILE, snippet, {"data": {"data": 0.9}, "[3, 1, 2]": {"data": 0.9}})
    [edit] = proposal.rows
    assert (edit.id, edit.old, edit.kind) == ("sample:data", "data = …", Kind.TOY)
    assert proposal.render(proposal.choose()).code == "print(data)\n"
    assert proposal.render({edit.old: "data"}).code == "print(data)\n"
    assert proposal.render(proposal.choose(pinned={edit.id: False})).code == snippet


def test_intended_reassignment_is_not_sample_data():
    snippet = "data = [3, 1, 2]\nprint(data)\n"
    source = "data = load()\nprint(data)\n<|>\nprint(data)\n"
    assert adapt_scripted(source, snippet, {"data": {"data": 0.99}}).code == snippet


@pytest.mark.parametrize(
    ("literal", "is_flagged"),
    [
        *((text, True) for text in ("your_file.txt", "path/to/x", "http://example.com/a", "YOUR_API_KEY")),
        *((text, False) for text in ("rb", "%Y-%m-%d", "Enter your name: ", "report.csv", "something")),
    ],
)
def test_placeholder_without_counterpart_is_unresolved(literal, is_flagged):
    assert adapt_scripted(FILE, f"print({literal!r})").unresolved == (repr(literal),) * is_flagged


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_spans_locate_applied_and_unresolved_edits(newline):
    source = f"import os{newline}def report(données):{newline}\t<|>{newline}"
    snippet = "import json\nif xs:\n    print('é', json.dumps(xs), other)\n"
    adaptation = adapt_scripted(source, snippet, {"xs": {"données": 0.9}})
    wired, unresolved = adaptation.rendered["xs"], adaptation.rendered["other"]
    assert get_texts(adaptation.code, wired.code_spans) == ["données"] * 2
    assert get_texts(adaptation.source, wired.source_spans) == ["données"] * 2
    assert (unresolved.is_unresolved, get_texts(adaptation.source, unresolved.source_spans)) == (
        True,
        ["other"],
    )
    assert get_texts(adaptation.source, adaptation.rendered["import:import json"].source_spans) == [
        "import json"
    ]


def test_spans_of_an_inline_paste_skip_its_comments():
    adaptation = adapt_scripted("a = 1\nprint(<|>)\n", "# Size\nlen(xs)  # Count\n", {"xs": {"a": 0.9}})
    assert get_texts(adaptation.source, adaptation.rendered["xs"].source_spans) == ["a"]


def test_unticked_statement_takes_its_comment_import_and_unresolved_names():
    snippet = "import json\n# First way\nprint(json.dumps(xs))\n\n# Second way\nprint(row)\n"
    assert adapt_scripted(FILE, snippet).unresolved == ("xs",)
    adaptation = adapt_scripted(FILE, snippet, pinned={"statement:0": False})
    assert (adaptation.code, adaptation.imports, adaptation.unresolved) == (
        "# Second way\nprint(row)\n",
        (),
        (),
    )


def test_unticking_an_assignment_or_import_flags_its_name():
    snippet = "text = json.dumps(row)\nprint(text)\n"
    assert adapt_scripted(FILE, snippet, pinned={"statement:0": False}).unresolved == ("text",)
    adaptation = adapt_scripted(FILE, snippet, pinned={"import:import json": False})
    assert (adaptation.imports, adaptation.unresolved) == ((), ("json",))


def test_transform_moves_a_definition_with_its_replacements(monkeypatch):
    def move_first_statement(prepared, rows):
        span = 0, prepared.snippet.code.index("print")
        edit = Edit("move", Kind.MOVE, "helper", (span,), (Option("helper", 1, "Moved"),), default=True)
        yield Patch(edit, move=Move(span, offset=0, suffix="\n"))

    monkeypatch.setattr(patches, "TRANSFORMS", [move_first_statement])
    source, snippet = "def main():\n  pass\n  <|>\n", "def helper():\n    return 1\nprint(helper())\n"
    adaptation = adapt_scripted(source, snippet, pinned={"helper": "one"})
    assert adaptation.source == "def one():\n  return 1\n\ndef main():\n  pass\n  print(one())\n"
    assert get_texts(adaptation.source, adaptation.rendered["move"].source_spans) == [
        "def one():\n  return 1"
    ]
    assert "def one" in adaptation.clipboard
    assert adapt_scripted(source, snippet, pinned={"move": False}).code == snippet


def test_literal_may_become_a_variable_that_the_snippet_only_reads():
    assert (
        adapt_scripted(FILE, "print(path, 'a.txt')", pinned={"'a.txt'": "path"}).code == "print(path, path)\n"
    )


@pytest.mark.parametrize(
    "snippet",
    [
        "d = {'a': [1]}\ndf = pd.DataFrame(d)\nprint(df)\n",
        "if __name__ == '__main__':\n    df = [1, 2]\n    print(df)\n",
    ],
)
def test_sample_data_may_be_constructed_or_under_a_main_guard(snippet):
    scores = {text: {"row": 0.9} for text in ("d", "df", "{'a': [1]}")}
    code = adapt_scripted(FILE, snippet, scores).code
    assert code.endswith("print(row)\n")
    assert "df" not in code


def test_candidates_are_the_usable_names_nearest_first():
    source = "class A:\n    def f(self, a):\n        self.b = c = a\n        <|>\n        later = 1\n"
    assert propose_scripted(source, "print(x)").candidates == ["self", "self.b", "c", "a"]


def test_unticking_a_conversion_restores_the_code_with_its_replacements():
    proposal = propose_scripted(FILE, "if d.has_key('a'):\n    print 'yes'\n", {"d": {"row": 0.9}})
    [conversion] = (e for e in proposal.edits if e.kind is Kind.CONVERSION and not e.is_required)
    assert proposal.render(proposal.choose()).code.startswith("if 'a' in row:")
    assert proposal.render(proposal.choose(pinned={conversion.id: False})).code.startswith(
        "if row.has_key('a'):"
    )


def test_unticking_a_statement_leaves_the_string_above_intact():
    kept = "print('''\n# Heading''')\n"
    assert adapt_scripted(FILE, kept + "print(row)\n", pinned={"statement:1": False}).code == kept


def test_clipboard_has_no_import_in_front_of_a_leading_clause():
    adaptation = adapt_scripted("def f(a):\n    if a:\n        pass\n    <|>\n", "else:\n    print(os.sep)\n")
    assert (adaptation.imports, "import" in adaptation.clipboard) == (("import os",), False)


def test_ticked_patch_is_not_applied_without_its_precondition(monkeypatch):
    edit = Edit("prefix", Kind.CONVERSION, "", (), (Option("", 1, "Prefixed"),))
    patch = Patch(edit, (TextEdit(0, 0, "_ = "),), precondition=lambda applied: "statement:0" in applied)
    monkeypatch.setattr(patches, "TRANSFORMS", [lambda prepared, rows: [patch]])
    assert adapt_scripted(FILE, "len(row)", pinned={"prefix": True}).code == "_ = len(row)\n"
    assert adapt_scripted(FILE, "len(row)", pinned={"prefix": True, "statement:0": False}).code == ""


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("print(open('file'), row['key'], row['A'])", ("'file'", "'key'", "'A'")),
        ("token = '...'", ("'...'",)),
        ("print('file', row['B'] + '...', {'C': 1}['C'])", ()),
    ],
)
def test_generic_strings_are_placeholders_only_in_context(snippet, expected):
    assert adapt_scripted("row = load()\nprint(row['B'])\n<|>\n", snippet).unresolved == expected

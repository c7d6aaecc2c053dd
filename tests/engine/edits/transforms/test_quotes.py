import pytest
from adapting import adapt_scripted

SOURCE = 'row = {"id": "a", "name": \'"b"\'}\nprint(row["id"])\n<|>\n'


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("a = ['x', '', rb'\\d', f'{row}é']", 'a = ["x", "", rb"\\d", f"{row}é"]'),
        ("a = 'say \"x\"', 'it\\'s', '''x'''", None),
        ("def f():\n    'Docstring'", None),
        ("a = f\"{row['id']}\"", None),
    ],
)
def test_strings_take_the_quote_of_the_file(snippet, expected):
    assert adapt_scripted(SOURCE, snippet + "\n").code == (expected or snippet) + "\n"


def test_file_with_single_quotes():
    assert adapt_scripted("a = ['x', 'y', 'z']\n<|>\n", 'b = "w"\n').code == "b = 'w'\n"


@pytest.mark.parametrize("source", ['a = "x"\n<|>\n', "b = 'y'\n" + SOURCE])
def test_file_without_a_convention_changes_nothing(source):
    assert adapt_scripted(source, "c = 'w'\n").code == "c = 'w'\n"


def test_f_string_never_contains_its_own_delimiter():
    adaptation = adapt_scripted(SOURCE, "a = f'{key}'\n", pinned={"key": 'row["id"]'})
    assert adaptation.code == "a = f'{row[\"id\"]}'\n"


def test_wired_key_takes_the_quote_of_the_file():
    assert adapt_scripted(SOURCE, "a = row['col']\n", {"'col'": {"'id'": 0.9}}).code == 'a = row["id"]\n'


def test_quotes_can_be_unticked():
    assert adapt_scripted(SOURCE, "a = 'x'\n", pinned={"quotes:": False}).code == "a = 'x'\n"

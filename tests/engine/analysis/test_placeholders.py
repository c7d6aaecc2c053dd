"""Placeholders without a counterpart are flagged, and other literals are not."""

import pytest
from adapting import adapt_scripted

SOURCE = "def run(g, sales):\n    <|>\n"


@pytest.mark.parametrize(
    "literal",
    [
        "'YOUR PASSWORD'",
        "'Bearer <your_token>'",
        "'postgresql://username:password@localhost/db'",
        "'filename.pickle'",
        "'mycsvfile.csv'",
        "'/src/file.ext'",
        "'table_name'",
        "'SELECT * FROM mytable'",
        "['wget', '-O', 'path/to/file']",
    ],
)
def test_placeholder_is_flagged(literal):
    assert adapt_scripted(SOURCE, f"g({literal})").unresolved == (literal,)


@pytest.mark.parametrize(
    "literal", ["'Enter your password: '", "'<b>text</b>'", "'SELECT * FROM users'", "['git', 'status']"]
)
def test_meaningful_literal_is_not_flagged(literal):
    assert not adapt_scripted(SOURCE, f"g({literal})").unresolved


@pytest.mark.parametrize(
    ("scores", "later_code", "expected"),
    [({"df": {"sales": 0.99}}, "", ("'c1'",)), ({}, "", ()), ({"df": {"sales": 0.99}}, "sales['c1']", ())],
)
def test_key_that_only_replaced_sample_data_had_is_flagged(scores, later_code, expected):
    snippet = "df = pd.DataFrame({'c1': [1, 2, 3]})\ng(df['c1'].sum())"
    assert adapt_scripted(f"{SOURCE}    {later_code}\n", snippet, scores).unresolved == expected

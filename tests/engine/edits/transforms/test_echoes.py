import pytest
from adapting import adapt_scripted

TRANSCRIPT = ">>> stem, suffix = split(p)\n>>> stem\n'a'\n>>> suffix\n'.txt'\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(path, split):\n    <|>\n", "stem, suffix = split(path)\n"),
        ("def f(p, split):\n    <|>\n", "stem, suffix = split(p)\nstem\nsuffix\n"),
        ("path = split = None\n<|>\n", "stem, suffix = split(path)\nstem\nsuffix\n"),
    ],
)
def test_bare_names_are_dropped_only_from_adapted_code_in_a_function(source, expected):
    assert adapt_scripted(source, TRANSCRIPT, {"p": {"path": 0.99}}).code == expected

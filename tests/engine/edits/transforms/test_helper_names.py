import pytest
from adapting import adapt_scripted

SOURCE = "def load(path):\n    <|>\n    return {call}\n"
HELPER = "def splitPathParts(text, limit=3):\n    return splitPathParts(text[1:]) if text else limit\n"


@pytest.mark.parametrize("call", ["get_path_parts(path)", "get_path_parts(path, 2)"])
def test_helper_takes_the_related_name_that_later_code_calls(call):
    source = adapt_scripted(SOURCE.format(call=call), HELPER).source
    assert source.startswith(HELPER.replace("splitPathParts", "get_path_parts"))


@pytest.mark.parametrize(
    ("call", "snippet"),
    [
        ("get_path_parts()", HELPER),
        ("get_path_parts(path, 1, 2)", HELPER),
        ("urljoin(path)", HELPER),
        ("get_path_parts(path)", HELPER + "splitPathParts('a')\n"),
        ("get_path_parts(path) + splitPathParts(path)", HELPER),
    ],
)
def test_helper_keeps_its_name(call, snippet):
    assert adapt_scripted(SOURCE.format(call=call), snippet).source.startswith(HELPER)


def test_unrelated_name_is_only_offered():
    source = adapt_scripted(
        SOURCE.format(call="tokenize_it(path)"), HELPER, pinned={"splitPathParts": True}
    ).source
    assert source.startswith("def tokenize_it(")

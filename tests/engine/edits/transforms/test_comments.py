import pytest
from adapting import adapt_scripted

SOURCE = "def report(orders):\n    <|>\n"


def adapt(snippet):
    return adapt_scripted(SOURCE, snippet + "\n", {"xs": {"orders": 0.9}}).code.rstrip("\n")


@pytest.mark.parametrize(
    "template",
    [
        "n = sorted(xs)«  # [1, 2]»",
        "n = sorted(xs)«\n# => [1, 2]»",
        "n = str(xs)«\n# 'a b c d e'»",
        "n = len(xs)«\n\n# Output:\n# 3»",
        "n = len(xs)«  # returns 3»",
        "print(xs[0])«  # hello»",
        "print(xs[0])«  # prints hello»",
        "print(xs[0])«\n#    a  b\n# 0  1  2»\nn = 1",
        "print(xs[0])«\n# Out[3]: 4»\n\n# Then count\nn = 1",
        "print(xs[0])«\n\n'''\nhello\n'''»",
        "for x in xs:\n    print(x)«\n# Output:\n# 1\n# 2»",
        "«# Example usage:\n»n = len(xs)",
    ],
)
def test_example_comment_is_dropped(template):
    before, _, rest = template.partition("«")
    comment, _, after = rest.partition("»")
    assert adapt(before + comment + after) == (before + after).replace("xs", "orders")


@pytest.mark.parametrize(
    "snippet",
    [
        "n = len(xs)  # number of items",
        "n = len(xs)  # noqa: E501",
        "size = 1 << 10  # 1024\nn = len(xs)",
        "n = len(xs)\n# 1. sort\nm = 2",
        "n = len(xs)\n# Result: the mean\nm = n / 2",
        "print(xs[0])  # works only for lists that are sorted",
        "print(xs[0])  # type: ignore",
        "xs[0]  # first item",
        "print(xs[0])\n# print(1)",
        "print(xs[0])\n# Count them\nn = 1",
        "n = len(xs)\n# ----------",
        "text = xs + '''\n# Output: 3\n'''",
    ],
)
def test_explanatory_comment_stays(snippet):
    assert adapt(snippet) == snippet.replace("xs", "orders")


def test_code_that_fits_keeps_its_comments():
    assert adapt("n = len(orders)  # 3") == "n = len(orders)  # 3"

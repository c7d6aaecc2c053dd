import pytest
from adapting import adapt_scripted

SNAKE_CASE = "def load_orders(order_path):\n    <|>\n"
CAMEL_CASE = "def loadOrders(orderPath, maxCount):\n    <|>\n"
MODULE = "order_count = 1\n<|>\n"


@pytest.mark.parametrize(
    ("source", "snippet", "expected"),
    [
        (SNAKE_CASE, "lineCount = 0\nlineCount += 1\n", "line_count = 0\nline_count += 1\n"),
        (CAMEL_CASE, "line_count = 0\n", "lineCount = 0\n"),
        (SNAKE_CASE, "a = [myItem for myItem in order_path]\n", "a = [my_item for my_item in order_path]\n"),
        (
            MODULE,
            "def isEven(myNumber):\n    return not myNumber % 2\na = isEven(2)\n",
            "def is_even(my_number):\n    return not my_number % 2\na = is_even(2)\n",
        ),
    ],
)
def test_own_names_take_the_casing_of_the_file(source, snippet, expected):
    assert adapt_scripted(source, snippet).code == expected


@pytest.mark.parametrize(
    ("source", "snippet"),
    [
        (SNAKE_CASE, "order_path.setLevel(maxBytes=1)\n"),
        (SNAKE_CASE, "a = unknownName\n"),
        (SNAKE_CASE, "orderPath = 1\n"),
        (SNAKE_CASE, "dX = 1\n"),
        (SNAKE_CASE, "lineCount = 1\nline_count = 2\n"),
        (SNAKE_CASE, "lineCount = 1\nprint(f'{lineCount=}')\n"),
        (SNAKE_CASE + "    return lineCount\n", "lineCount = 1\n"),
        (SNAKE_CASE + "\ndef other(maxCount):\n    pass\n", "lineCount = 1\n"),
        ("x = 1\n<|>\n", "lineCount = 1\n"),
        (MODULE, "def scale(maxValue):\n    return maxValue\nscale(maxValue=1)\n"),
        (
            MODULE,
            "class View(Widget):\n    rowCount = 1\n    def paintEvent(self, theEvent):\n        pass\n",
        ),
        (MODULE, "def setUpModule():\n    pass\n"),
    ],
)
def test_other_names_are_unchanged(source, snippet):
    assert adapt_scripted(source, snippet).code == snippet


def test_renamed_parameter_does_not_capture_a_wired_name():
    snippet = "def scale(orderCount):\n    return orderCount * n\n"
    adaptation = adapt_scripted(MODULE, snippet, {"n": {"order_count": 0.9}})
    assert adaptation.code == "def scale(orderCount):\n    return orderCount * order_count\n"


def test_casing_can_be_unticked():
    assert (
        adapt_scripted(SNAKE_CASE, "lineCount = 0\n", pinned={"lineCount": False}).code == "lineCount = 0\n"
    )


@pytest.mark.parametrize(
    "snippet",
    [
        "@app.get('/')\ndef listItems(pageSize):\n    return pageSize\n",
        "def test_a(tmpPath):\n    g(tmpPath)\n",
    ],
)
def test_signature_that_a_framework_reads_keeps_its_casing(snippet):
    assert adapt_scripted("base_dir = app = g = 1\n<|>\n", snippet).code == snippet

import pytest
from adapting import adapt_scripted

FUNCTION = "def report(orders):\n    <|>\n"
GUARDED = "if __name__ == '__main__':\n    orders.sort()\n"


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        (GUARDED, "orders.sort()\n"),
        ("if '__main__' == __name__: orders.sort()\n", "orders.sort()\n"),
        (
            "if __name__=='__main__':\n\t# Sort\n\tif orders:\n\t\torders.sort()\n",
            "# Sort\nif orders:\n\torders.sort()\n",
        ),
        ("if __name__ == '__main__':\n    text = '''a\n    b'''\n", "text = '''a\n    b'''\n"),
    ],
)
def test_guard_is_unwrapped_in_a_function(snippet, expected):
    assert adapt_scripted(FUNCTION, snippet).code == expected


@pytest.mark.parametrize(
    "source",
    ["orders = []\nif __name__ == '__main__':\n    <|>\n", "orders = []\n<|>\nprint(first)\n"],
)
def test_guard_is_unwrapped_at_module_level_where_it_is_in_the_way(source):
    assert (
        adapt_scripted(source, "if __name__ == '__main__':\n    first = orders[0]\n").code
        == "first = orders[0]\n"
    )


@pytest.mark.parametrize(
    ("source", "snippet"),
    [
        ("orders = []\n<|>\n", GUARDED),
        (FUNCTION, GUARDED + "else:\n    orders.clear()\n"),
        (FUNCTION, "if __name__ == '__main__' and orders:\n    orders.sort()\n"),
        (FUNCTION, "if __name__ == '__main__':\n    exit(1)\n"),
    ],
)
def test_guard_stays(source, snippet):
    assert adapt_scripted(source, snippet).code == snippet


def test_guard_is_unwrapped_only_while_ticked():
    assert adapt_scripted(FUNCTION, GUARDED, pinned={"unwrap:0": False}).code == GUARDED
    assert adapt_scripted("orders = []\n<|>\n", GUARDED, pinned={"unwrap:0": True}).code == "orders.sort()\n"

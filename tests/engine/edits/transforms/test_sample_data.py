import pytest
from adapting import adapt_scripted

SOURCE = """
    import pandas as pd

    def report(orders):
        <|>
"""
SCORES = {"my_list": {"orders": 0.9}, "df": {"orders": 0.9}}


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("my_list = [3, 1]\nprint('The list is : ' + str(my_list))\nn = len(my_list)", "n = len(orders)"),
        ("my_list = [3, 1]\nprint('Original:')\nprint(my_list)\nn = len(my_list)", "n = len(orders)"),
        ("df = pd.DataFrame({'a': [1]})\ndf.head()\nn = len(df)", "n = len(orders)"),
        ("# Sample data\nmy_list = [3, 1]\n\n# Count\nn = len(my_list)", "# Count\nn = len(orders)"),
        ("data = {'a': [1]}\ndf = pd.DataFrame(data)\nn = len(df)", "n = len(orders)"),
        (
            "import numpy as np\nnp.random.seed(0)\ndf = pd.DataFrame(np.random.rand(3))\nn = len(df)",
            "n = len(orders)",
        ),
        ("my_list = [3, 1]\nprint(my_list)", "print(orders)"),
        ("my_list = [3, 1]\nn = len(my_list)\nprint(my_list, n)", "n = len(orders)\nprint(orders, n)"),
        ("my_list = [3, 1]\nmy_list.sort()\nprint(my_list[0])", "orders.sort()\nprint(orders[0])"),
    ],
)
def test_sample_is_dropped_with_what_only_it_needed(snippet, expected):
    adaptation = adapt_scripted(SOURCE, snippet + "\n", SCORES)
    assert (adaptation.code, adaptation.imports, adaptation.unresolved) == (expected + "\n", (), ())


def test_seed_stays_when_the_remaining_code_is_random():
    snippet = "import random\nrandom.seed(0)\nmy_list = [random.random(), 1]\nx = random.choice(my_list)\n"
    assert adapt_scripted(SOURCE, snippet, SCORES).code == "random.seed(0)\nx = random.choice(orders)\n"


def test_nothing_is_dropped_when_the_sample_stays():
    snippet = "# Sample data\nmy_list = [3, 1]\nprint(my_list)\n# [3, 1]\nn = len(my_list)\n"
    assert adapt_scripted(SOURCE, snippet, SCORES, pinned={"my_list": False}).code == snippet


def test_dropped_print_can_be_unticked():
    snippet = "my_list = [3, 1]\nprint(my_list)\nn = len(my_list)\n"
    adaptation = adapt_scripted(SOURCE, snippet, SCORES, pinned={"sample-drop:1": False})
    assert adaptation.code == "print(orders)\nn = len(orders)\n"


@pytest.mark.parametrize(
    ("last_line", "expected"),
    [
        ("print(df.isna().sum())", "print(sales.isna().sum())\n"),
        ("print(df)", "sales.loc[1, 'A'] = np.nan\nprint(sales)\n"),
    ],
)
def test_missing_value_in_a_sample_is_dropped_unless_setting_it_is_the_answer(last_line, expected):
    snippet = f"df = pd.DataFrame({{'A': [1, 2]}})\ndf.loc[1, 'A'] = np.nan\n{last_line}"
    assert adapt_scripted("def f(sales):\n    <|>\n", snippet, {"df": {"sales": 0.99}}).code == expected


@pytest.mark.parametrize(("later_code", "remainder"), [("pass", "print(prices)\n"), ("return prices", "")])
def test_print_of_the_modified_sample_stays_unless_later_code_reads_it(later_code, remainder):
    source, snippet = (
        f"def f(prices):\n    <|>\n    {later_code}\n",
        "xs = [1, 2]\nprint(xs)\nxs.sort()\nprint(xs)",
    )
    assert adapt_scripted(source, snippet, {"xs": {"prices": 0.99}}).code == "prices.sort()\n" + remainder

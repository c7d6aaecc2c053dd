import pytest
from adapting import adapt_scripted

SOURCE = """
    def report(orders, path):
        <|>
        return outcome
"""


def adapt(snippet, scores=None, source=SOURCE, pinned=None):
    return adapt_scripted(source, snippet + "\n", scores, pinned).code.rstrip("\n")


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("print(sorted(orders))", "outcome = sorted(orders)"),
        ("print(sorted(orders), end='')", "outcome = sorted(orders)"),
        ("print(sorted(orders));", "outcome = sorted(orders);"),
        ("sorted(orders)", "outcome = sorted(orders)"),
        ("orders[::-1]", "outcome = orders[::-1]"),
        ("', '.join(orders)", "outcome = ', '.join(orders)"),
        ("path.replace('a', 'b')", "outcome = path.replace('a', 'b')"),
        ("orders.sort_values('a')", "outcome = orders.sort_values('a')"),
        ("orders[::-1]\n[3, 2, 1]", "outcome = orders[::-1]"),
        ("orders * 2\narray([2, 4])", "outcome = orders * 2"),
        ("print(sorted(orders))\nprint(orders)", "outcome = sorted(orders)\nprint(orders)"),
        ("r = sorted(orders)\nprint(r)\nprint(type(r))", "outcome = sorted(orders)\nprint(type(outcome))"),
        ("r = [0]\nr.extend(orders)\nprint(r)", "outcome = [0]\noutcome.extend(orders)"),
        ("hasattr(orders, 'a')\nhasattr(orders, 'b')", "outcome = hasattr(orders, 'b')"),
        ("set(orders)", "outcome = set(orders)"),
        ("print('Sum:', sum(orders))", "outcome = sum(orders)"),
        ("print('Sum: ' + str(sum(orders)))", "outcome = sum(orders)"),
        ("print('Sum: %d' % sum(orders))", "outcome = sum(orders)"),
        ("print('The sum is {}'.format(sum(orders)))", "outcome = sum(orders)"),
        ("print(f'Sum: {sum(orders)}')", "outcome = sum(orders)"),
        ("print(f'{sum(orders):,}')", "outcome = f'{sum(orders):,}'"),
        ("print('%05d' % len(orders))", "outcome = '%05d' % len(orders)"),
        ("print('é', len('ü' + path))", "outcome = len('ü' + path)"),
        ("print(x for x in orders)", "outcome = (x for x in orders)"),
        ("print(len(orders)\n      + 1)", "outcome = (len(orders)\n      + 1)"),
        ("print(\n    len(orders)\n)", "outcome = len(orders)"),
        ("print('Sorted:')\nprint(sorted(orders))", "outcome = sorted(orders)"),
        ("with open(path) as f:\n    print(f.read())", "with open(path) as f:\n    outcome = f.read()"),
        ("orders.sort()\nprint(orders)", "orders.sort()\noutcome = orders"),
        ("total = sum(orders)\nprint(total)", "outcome = sum(orders)"),
        ("total = sum(orders)\nprint('Total:', total)", "outcome = sum(orders)"),
        ("total = sum(orders)\ntotal", "outcome = sum(orders)"),
        ("table = orders.dropna()\nprint(table.head())", "outcome = orders.dropna()"),
        (
            "with open(path) as f:\n    text = f.read()\n    print(text)",
            "with open(path) as f:\n    outcome = f.read()",
        ),
    ],
)
def test_displayed_value_takes_expected_name(snippet, expected):
    assert adapt(snippet) == expected


@pytest.mark.parametrize(
    "snippet",
    [
        "print('Done')",
        "print()",
        "print(orders)",
        "print(*orders)",
        "print(len(orders), len(path))",
        "open(path).close()\nprint(f'Saved to {path}')",
        "print(len(orders), file=path)",
        "orders.sort()",
        "orders.append(1)",
        "orders.dropna(inplace=True)",
        "orders.to_csv(path)",
        "orders.setText(path)",
        "yield orders",
        "orders.join()",
        "orders.sort()\n[1, 2]",
        "for order in orders:\n    print(order + 1)",
        "print(len(orders))\ncount = 1",
        "outcome = sum(orders)\nprint(outcome)",
        "outcome = sum(orders)\nprint(outcome / 2)",
    ],
)
def test_other_statements_are_unchanged(snippet):
    assert adapt(snippet) == snippet


@pytest.mark.parametrize(
    "later_code",
    [
        "return orders",
        "return os.getcwd()",
        "return _('a')",
        "return helper(orders)",
        "raise ParseError",
        "if path:\n            outcome = 1\n        return outcome",
    ],
)
def test_print_stays_unless_later_code_expects_a_value(later_code):
    source = SOURCE.replace("return outcome", later_code)
    assert adapt("print(len(orders))", source=source) == "print(len(orders))"


def test_name_that_other_functions_read_is_not_assigned():
    source = SOURCE + "\n    def other():\n        return outcome\n"
    assert adapt("print(len(orders))", source=source) == "print(len(orders))"


def test_call_of_a_pasted_procedure_is_not_assigned():
    adaptation = adapt_scripted(SOURCE, "def greet(x):\n    print(x)\n\ngreet(orders)\n")
    assert adaptation.code == "greet(orders)\n"


def test_final_expression_takes_the_name_from_an_intermediate_variable():
    snippet = "parts = path.split()\nprint(parts[0])"
    assert adapt(snippet, {"parts": {"outcome": 0.9}}) == "parts = path.split()\noutcome = parts[0]"


def test_sample_is_wired_once_the_expected_name_is_ruled_out():
    scores = {"my_list": {"outcome": 0.6, "orders": 0.3}}
    assert adapt("my_list = [1, 2]\nprint(sum(my_list))", scores) == "outcome = sum(orders)"


def test_printed_variable_takes_the_name_from_another_variable():
    snippet = "low = min(orders)\nhigh = low + 1\nprint(high)"
    assert adapt(snippet, {"low": {"outcome": 0.9}}) == "low = min(orders)\noutcome = low + 1"


@pytest.mark.parametrize(
    ("variable", "demonstration", "later_code"),
    [
        ("kept", "len({})", "return outcome"),
        ("outcomes", "{}[0]", "return outcome"),
        ("kept", "{}.count(1)", "return outcome.count(2)"),
    ],
)
def test_variable_keeps_the_name_when_the_print_only_inspects_it(variable, demonstration, later_code):
    template = f"{{0}} = sorted(orders)\nprint({demonstration.format('{0}')})"
    source = SOURCE.replace("return outcome", later_code)
    assert adapt(template.format(variable), {variable: {"outcome": 0.9}}, source) == template.format(
        "outcome"
    )


def test_two_results_take_two_names():
    source = SOURCE.replace("return outcome", "return first, second")
    snippet = "a = min(orders)\nb = max(orders)\nprint(a)\nprint(b)"
    scores = {"a": {"first": 0.9}, "b": {"second": 0.9}}
    assert adapt(snippet, scores, source) == "first = min(orders)\nsecond = max(orders)"


def test_name_that_shares_a_word_with_the_value_is_preferred():
    source = SOURCE.replace("return outcome", "return title, max_order")
    assert adapt("print(max(orders))", source=source) == "max_order = max(orders)"


def test_only_the_wired_example_call_is_kept():
    snippet = "def twice(x):\n    return x * 2\n\nprint(twice(items))\nprint(twice(7))"
    assert adapt(snippet, {"items": {"orders": 0.9}}) == "outcome = twice(orders)"


def test_print_is_removed_where_the_cursor_needs_a_value():
    assert adapt("print(len(orders))", source="orders = []\ncount = <|>\n") == "len(orders)"


def test_assignment_can_be_unticked():
    assert adapt("print(len(orders))", pinned={"assignment:0": False}) == "print(len(orders))"


def test_print_stays_when_the_rename_is_unticked():
    snippet = "total = sum(orders)\nprint(total)"
    assert adapt(snippet, pinned={"total": False}) == snippet


def test_unticked_statement_leaves_no_assignment_behind():
    assert adapt("orders.sort()\norders[0]", pinned={"statement:1": False}) == "orders.sort()"


def test_ticked_assignment_needs_its_statement():
    assert (
        adapt("orders.sort()\norders[0]", pinned={"statement:1": False, "assignment:1": True})
        == "orders.sort()"
    )


@pytest.mark.parametrize(
    "body", ["return path.execute(x)", "return requests.post(x)", "global n\n    n += x\n    return n"]
)
def test_calls_of_a_function_with_side_effects_all_stay(body):
    assert "send(1)\noutcome = send(2)" in adapt(f"def send(x):\n    {body}\nsend(1)\nsend(2)")


def test_sample_data_that_becomes_the_result_takes_the_users_value():
    scores = {"name": {"outcome": 0.9, "path": 0.05}, "'CamelCase'": {"path": 0.9}}
    code = adapt("name = 'CamelCase'\nname = name.lower()\nprint(name)", scores)
    assert code == "outcome = path\noutcome = outcome.lower()"


@pytest.mark.parametrize(
    ("names", "expected"),
    [("minimum, maximum", "maximum = max(orders)"), ("low, high", "print(max(orders))")],
)
def test_one_of_several_values_is_named_only_if_the_name_is_related(names, expected):
    source = f"def f(orders):\n    <|>\n    return {names}\n"
    assert adapt("print(min(orders))\nprint(max(orders))", source=source) == f"print(min(orders))\n{expected}"

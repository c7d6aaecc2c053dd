import textwrap

import pytest
from adapting import ScriptedPredictor, adapt_scripted

from adaptivepaste_engine import Engine, Paste

SOURCE = (
    "LIMIT = 3\n\n\n# Entry point\n@command\ndef report(orders):\n    <|>\n    return orders\n\n\nLATE = 4\n"
)
CALL = "orders = twice(orders)\n"
HELPER = "def twice(x):\n    return x * 2\n"
CLASS = "class Cart:\n    def __init__(self):\n        self.items = []\n"
METHOD = "def clear(self):\n    self.items = []\n"


def indent(code):
    return textwrap.indent(code, "    ")


@pytest.mark.parametrize(
    "definitions",
    [
        HELPER,
        "# Doubles\n" + HELPER,
        "def twice(x):\n    return twice(x[1:]) if x else LIMIT + LATE\n",
        "def twice(x, n=LIMIT):\n    return '''a\nb''' * n\n",
        "async def twice(x):\n    return x\n",
        "class twice(list):\n    pass\n",
        "def twice(x):\n    return add(x, x)\n\n\ndef add(a, b):\n    return a + b\n",
        "FACTOR = 2\n\n\ndef twice(x):\n    return x * FACTOR\n",
    ],
)
def test_helper_moves_above_the_enclosing_function(definitions):
    expected = SOURCE.replace("# Entry", f"{definitions}\n\n# Entry").replace("<|>\n", CALL)
    assert adapt_scripted(SOURCE, f"{definitions}\n{CALL}").source == expected


@pytest.mark.parametrize(
    "snippet",
    [
        "def twice(x):\n    return x + orders\n",
        "def twice(x):\n    nonlocal orders\n    orders = x\n",
        "def twice(x, n=LATE):\n    return x * n\n",
        "seen = set()\ndef twice(x):\n    return x in seen\n",
        "def twice(x):\n    return add(x)\ndef add(x):\n    return x + orders\n",
        "@command\ndef twice(x):\n    return x\n",
        "def twice(x):\n    return x\ntwice = list\n",
        "def sum(x):\n    return 0\n",
        "if orders:\n    def twice(x):\n        return x\n",
    ],
)
def test_closure_or_collision_stays(snippet):
    assert adapt_scripted(SOURCE, snippet).source == SOURCE.replace("    <|>\n", indent(snippet))


def test_helper_never_replaces_a_module_level_name():
    adaptation = adapt_scripted(SOURCE + HELPER, f"def twice(y):\n    return y\n\n{CALL}")
    assert adaptation.source.count("\ndef twice(") == 1


@pytest.mark.parametrize(("candidate", "is_moved"), [("orders", False), ("LIMIT", True)])
def test_wiring_decides_whether_a_helper_is_a_closure(candidate, is_moved):
    adaptation = adapt_scripted(SOURCE, "def twice(x):\n    return x * n\n", {"n": {candidate: 0.9}})
    assert f"x * {candidate}" in adaptation.source
    assert ("\ndef twice" in adaptation.source) == is_moved


def test_helper_goes_below_its_import_and_above_the_class():
    source = CLASS + "        <|>\n"
    adaptation = adapt_scripted(source, "import math\ndef root(x):\n    return math.sqrt(x)\ny = root(2)\n")
    assert adaptation.source == (
        f"import math\n\n\ndef root(x):\n    return math.sqrt(x)\n\n\n{CLASS}        y = root(2)\n"
    )


def test_helper_goes_below_the_shebang_and_keeps_line_endings():
    source = "#!/usr/bin/env python\r\ndef report(orders):\r\n    <|>\r\n"
    adaptation = adapt_scripted(source, HELPER + CALL)
    expected = f"#!/usr/bin/env python\n\n\n{HELPER}\n\ndef report(orders):\n    {CALL}"
    assert adaptation.source == expected.replace("\n", "\r\n")


def test_definition_stays_when_the_block_would_be_empty():
    assert adapt_scripted("def outer():\n    <|>\n", HELPER).source == "def outer():\n" + indent(HELPER)


def test_nested_function_that_is_pasted_back_stays():
    source = "def outer():\n    <|>\n    return twice\n"
    assert adapt_scripted(source, "#\n" + indent(HELPER)).rendered["move:twice"].new is None


def test_unticking_a_move_keeps_its_dependents_at_the_cursor():
    snippet = f"{HELPER}def four(x):\n    return twice(twice(x))\n"
    assert adapt_scripted(SOURCE, snippet, pinned={"move:twice": False}).code == snippet


@pytest.mark.parametrize("cursor", ["\n<|>", "\n        <|>", "<|>"])
def test_function_with_self_becomes_a_method(cursor):
    adaptation = adapt_scripted(CLASS + cursor + "\n", METHOD + "\n" + METHOD.replace("clear", "reset"))
    expected = f"{CLASS}\n{indent(METHOD)}\n{indent(METHOD.replace('clear', 'reset'))}"
    assert adaptation.source.rstrip() == expected.rstrip()


def test_method_pasted_in_the_middle_of_another_goes_above_it():
    source = CLASS + "\n    def pay(self):\n        <|>\n        return 1\n"
    adaptation = adapt_scripted(source, "def scale(self, n):\n    self.items *= n\n\nscale(self, 2)\n")
    method = "    def scale(self, n):\n        self.items *= n\n"
    assert (
        adaptation.source
        == f"{CLASS}\n{method}\n    def pay(self):\n        self.scale(2)\n        return 1\n"
    )


@pytest.mark.parametrize(
    ("source", "snippet"),
    [
        (CLASS + "\n<|>\n", METHOD + "Cart.clear = clear\n"),
        (CLASS + "\n<|>\nCart.clear = clear\n", METHOD),
        (CLASS + "\n<|>\n", "def __init__(self):\n    pass\n"),
        (CLASS + "\nx = 1\n<|>\n", METHOD),
        (CLASS + "        size = 1\n        <|>\n", "def get_size(self):\n    return size\n"),
    ],
)
def test_function_with_self_stays(source, snippet):
    assert adapt_scripted(source, snippet).code == snippet


@pytest.mark.parametrize(
    ("byte_order_mark", "newline", "unit"),
    [("", "\r\n", "    "), ("", "\r", "    "), ("\ufeff", "\n", "    "), ("", "\n", "\t")],
)
def test_move_follows_the_format_of_the_file(byte_order_mark, newline, unit):
    def save(text):
        return byte_order_mark + text.replace("\n", newline).replace("    ", unit)

    function = "# Entry point\ndef report(orders):\n    "
    proposal = Engine(predictor=ScriptedPredictor()).propose(
        Paste(save(function + "\n"), HELPER + CALL, line=3, column=len(unit) + 1)
    )
    assert proposal.render(proposal.choose()).source == save(f"{HELPER}\n\n{function}{CALL}")


@pytest.mark.parametrize(
    ("value", "use", "is_moved"),
    [
        ("re.compile('a')", "STATE.match(x)", True),
        ("set()", "STATE.add(x)", False),
        ("time.time()", "STATE - x", False),
    ],
)
def test_state_of_one_call_stays_in_the_function(value, use, is_moved):
    snippet = f"STATE = {value}\ndef check(x):\n    return {use}\ncheck(item)"
    code = adapt_scripted("import re, time\ndef run(item):\n    <|>\n", snippet).code
    assert (code == "check(item)\n") == is_moved

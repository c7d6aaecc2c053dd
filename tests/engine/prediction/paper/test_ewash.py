import pytest

from adaptivepaste_engine.prediction.paper.ewash import select_context

STEPS = "".join(f"        step_{n} = {n}\n" for n in range(40))
ABOVE = f"""\
import os
RATE = 2
register(RATE)
def helper(x):
{STEPS}class Till:
    "Adds up orders."
    currency = "EUR"
    def __init__(self):
        self.takings = []
        start()
    def ring_up(self, orders):
{STEPS}        """
BELOW = f"\n{STEPS}    def close(self):\n{STEPS}LATE = 3\n"


def select_lines(above, code, below, budget=20):
    return select_context(above, code, below, budget, lambda line: 1)


def test_short_file_is_selected_whole():
    assert select_lines("if a:\n\t", "for x in y:\n    z\n", "\nb") == "if a:\n\tfor x in y:\n\t    z\nb"


def test_long_file_keeps_each_hierarchy_level_and_marks_omissions():
    lines = select_lines(ABOVE, "__v1 = __v2", BELOW, budget=41).split("\n")
    assert [line for line in lines if "step_" not in line] == [
        "import os",
        "RATE = 2",
        "register(RATE)",
        "...",
        "class Till:",
        '    "Adds up orders."',
        '    currency = "EUR"',
        "    def __init__(self):",
        "        self.takings = []",
        "        ...",
        "    def ring_up(self, orders):",
        "        ...",
        "        __v1 = __v2",
        "        ...",
        "    def close(self):",
        "        ...",
        "LATE = 3",
    ]
    assert "step_39 = 39\n        __v1 = __v2\n        step_0 = 0" in "\n".join(lines)
    assert len([line for line in lines if "..." not in line]) == 41


def test_code_longer_than_the_budget_stays_whole_and_keeps_some_context():
    code = "".join(f"print(__v{n}, {'x' * 200})\n" for n in range(30))
    text = select_lines(ABOVE, code, BELOW)
    assert code.replace("\n", "\n        ") in text
    assert "def ring_up(self, orders):" in text


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_and_a_byte_order_mark_make_no_difference(ending):
    saved = select_lines("\ufeff" + ABOVE.replace("\n", ending), "a\nb", BELOW.replace("\n", ending))
    assert saved == select_lines(ABOVE, "a\nb", BELOW)


def test_text_in_a_string_does_not_end_the_enclosing_function():
    above = f'def report(\n    rows,\n):\n{STEPS}        text = """\nclass Fake:\n"""\n{STEPS}        '
    assert select_lines(above, "__v1", "").startswith("def report(\n    rows,\n):\n        ...\n")

"""The documented Python interface."""

import doctest
import re
from pathlib import Path

import pytest
from adapting import propose_scripted

from adaptivepaste_engine import Kind, engine

MANUAL = Path(__file__).parents[2] / "docs" / "python-api.md"
FIRST_RELEASE_EXAMPLE = """
from adaptivepaste_engine import Engine, Paste, Thresholds

engine = Engine()
proposal = engine.propose(Paste(source, "print(len(xs))", line=2))
for row in proposal.rows:
    print(row.old, [(option.name, option.confidence) for option in row.options])
renames = proposal.choose(Thresholds(wiring=0.8), pinned={"xs": "names"})
print(proposal.render(renames).code)
"""


def test_examples_in_the_manual_run(capsys):
    exec("".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)), {})
    output = capsys.readouterr().out
    assert output.startswith("def greet(names):\n    print(', '.join(names))\n")
    assert "xs [('names', 0." in output
    assert output.endswith(
        "print(len(names))\n\nmissing has no value at the cursor.\n('import json',) ((53, 58),)\n"
    )


def test_example_of_the_first_release_runs_after_its_upgrade_step(capsys):
    exec(FIRST_RELEASE_EXAMPLE, {"source": "def greet(names):\n    \n"})
    assert re.fullmatch(r"xs \[\('names', [\d.]+\)\]\nprint\(len\(names\)\)\n\n", capsys.readouterr().out)


def test_docstring_example_runs():
    assert doctest.testmod(engine) == (0, 2)


def test_kind_values_of_the_first_release_remain():
    assert {kind.value for kind in Kind} >= {"input", "result", "toy", "clash", "new", "function"}


@pytest.mark.parametrize("separator", ["", "||||||| base\n    total = 0\n"])
def test_parameters_are_in_scope_below_a_merge_conflict(separator):
    conflict = f"<<<<<<< HEAD\n    total = 1\n{separator}=======\n    total = 2\n>>>>>>> topic\n"
    source = f"import json\ndef report(orders):\n{conflict}    <|>\n"
    proposal = propose_scripted(source, "print(json.dumps(my_list))", {"my_list": {"orders": 0.9}})
    assert proposal.prepared.cursor.scope.kind == "function"
    assert proposal.render(proposal.choose()).code == "print(json.dumps(orders))\n"

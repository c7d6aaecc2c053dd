"""Generated programs that report their variables after a paste, for checking a paste by running it."""

import contextlib
import io
import textwrap

from adapting import create_paste

from adaptivepaste_engine import Kind

NAMES = ("items", "total", "name", "row", "data", "values", "i", "key", "result", "records", "text", "x")
# `{new}` and `{other}` may clash with the program's names. `{foreign}` is a name that the program lacks.
SNIPPETS = (
    "for {new} in range(3):\n    print({new})",
    "for {new}, {other} in enumerate({foreign}):\n    print({new}, {other})",
    "for {new} in {foreign}:\n    print('{{{new}}}'.format(**locals()), eval('{new}'), f'{{{new}=}}')",
    "with contextlib.nullcontext(1) as {new}:\n    print({new})",
    "def {new}({other}):\n    return {other}\nprint({new}({foreign}))",
    "class {new}:\n    size = 1\nprint({new}.size)",
    "{new} = len({foreign})\nprint({new})",
    "{new} = sorted({foreign})\n{other} = {new}[0]\nprint({other})",
    "{new} = []\nfor {other} in {foreign}:\n    {new}.append({other})",
    "print([{new} for {new} in {foreign}])",
    "{foreign}.clear()",
    "del {foreign}[:]",
    "while {foreign}:\n    {new} = {foreign}.pop()",
    "while {foreign}:\n    {foreign} = {foreign}[1:]",
    "{foreign} = [1, 2, 3]\nwhile {foreign}:\n    {foreign}.pop()",
    "print({foreign})\n{foreign} = None",
)
FOREIGN_NAMES = ("my_list", "lst", "backlog", "seq")
LAYOUTS = (
    ("", "{assignments}\n<|>\n{report}"),
    ("    ", "def main():\n{assignments}\n    <|>\n{report}\nmain()"),
    ("    ", "def main({parameters}):\n    <|>\n{report}\nmain()"),
    ("    ", "def main({parameters}):\n    for _ in range(2):\n        <|>\n{report}\nmain()"),
    ("    ", "{top_level}\ndef main():\n    <|>\n{report}\nmain()"),
    ("    ", "{top_level}\n<|>\n{padding}\ndef show():\n{report}\nshow()"),
)
HEADER = "import contextlib\ndef report(values):\n    report.values = values\n"
PADDING = "def helper_{0}(first, second):\n    third = first + second\n    return third * {0}\n\n\n"


def generate_paste(rng, padding_count=0):
    """Return a paste, and the values that its program must report. `padding_count` adds unused functions."""
    values = {name: [index, index + 10] for index, name in enumerate(rng.sample(NAMES, 4))}
    indent, layout = rng.choice(LAYOUTS)
    assignments = "\n".join(f"{name} = {value}" for name, value in values.items())
    padding = "".join(map(PADDING.format, range(padding_count)))
    body = layout.format(
        top_level=assignments,
        assignments=textwrap.indent(assignments, indent),
        parameters=", ".join(f"{name}={value}" for name, value in values.items()),
        report=f"{indent}report(dict({', '.join(f'{name}={name}' for name in values)}))",
        padding=padding,
    )
    new, other = rng.sample(NAMES, 2)
    snippet = rng.choice(SNIPPETS).format(new=new, other=other, foreign=rng.choice(FOREIGN_NAMES))
    return create_paste(f"{HEADER}{padding}{body}\n", snippet), values


def check_variables_survive(proposal, expected):
    """Run the adapted program, with a list for each unresolved name, and compare what it reports."""
    # A wrongly wired literal raises a TypeError, which is no concern of this check.
    literals = {row.id: False for row in proposal.rows if row.kind in (Kind.LITERAL, Kind.KEY)}
    adaptation = proposal.render(proposal.choose(pinned=literals))
    namespace = {name: [5, 6] for name in adaptation.unresolved}
    # Rebinding an unresolved name in a function raises, as the user was warned that it would.
    tolerated = (UnboundLocalError,) if adaptation.unresolved else ()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(*tolerated):
        exec(adaptation.source, namespace)
        assert namespace["report"].values == expected, "a variable of the program changed"

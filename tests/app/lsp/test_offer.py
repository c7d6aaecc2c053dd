import re

import pytest
from editors.support import to_crlf

from adaptivepaste.ipc.suggestion import Suggestion, build_suggestion
from adaptivepaste.lsp.offer import build_offer, should_offer
from adaptivepaste.lsp.snippets import format_snippet
from adaptivepaste.pasting.applied import AppliedPaste
from adaptivepaste_engine import Thresholds
from adaptivepaste_engine.paste import TextEdit, apply_edits


def compute_offer(engine, marked, *, wiring=0.5, use_snippets=False):
    text = marked.replace("«", "").replace("»", "")
    applied = AppliedPaste(text, marked.index("«"), marked.index("»") - 1)
    proposal = engine.propose(applied.paste)
    suggestion = build_suggestion(proposal, proposal.render(proposal.choose(Thresholds(wiring, 1))))
    offer = build_offer(applied, suggestion, list, use_snippets=use_snippets)
    return text, offer if should_offer(applied, suggestion, offer) else None


def accept_offer(engine, marked, **options):
    """Return the edited text, with tab stops in snippet syntax."""
    text, offer = compute_offer(engine, marked, **options)
    return offer and apply_edits(text, filter(None, [*offer.edits, offer.snippet_edit]))


LOOP = "def f(rows):\n    for x in rows:\n        print(x)\n    return 1\n"


@pytest.mark.parametrize("line_ends", [str, to_crlf])
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("def f(rows):\n    «for x in data:\n    print(x)»\n    return 1\n", LOOP),
        ("def f(rows):\n    «for x in data:\n        print(x)»\n    return 1\n", LOOP),
        ("def f(rows):\n«for x in data:\n    print(x)\n»    return 1\n", LOOP),
        ("def f(rows):«\nfor x in data:\n    print(x)»\n    return 1\n", LOOP),
        ("def f(rows):\n«    for x in data:\n        print(x)\n»    return 1\n", LOOP),
        ("def f(rows):\n    «for x in rows:\n    print(x)»\n    return 1\n", LOOP),
        ("def f(rows):\n«for x in rows:\n    print(x)\n»    return 1\n", LOOP),
        ("def f(rows):\n    return «len(data)» + 1\n", "def f(rows):\n    return len(rows) + 1\n"),
        ("def f(rows):\n    «print(data)\n    »return 1\n", "def f(rows):\n    print(rows)\n    return 1\n"),
        ("def f(rows):\n    «print(data)\n»return 1\n", "def f(rows):\n    print(rows)\n    return 1\n"),
        ("rows = [1]\n«print(data)»", "rows = [1]\nprint(rows)\n"),
        ("rows = [1]\n«print(data)\n»", "rows = [1]\nprint(rows)\n"),
        ("rows = [1]\n«>>> print(rows)\n[1]\n»", "rows = [1]\nprint(rows)\n"),
        ("def f(rows):\n    «for x in rows:\n        print(x)»\n    return 1\n", None),
        ("def f(rows):\n    «for x in data:  # All.»\n\n        print(x)\n", None),
        ("import sys\n«import os\n»\nprint(sys)\n", None),
        ("def f(rows):\n    x = rows«[a, b]»\n", None),
        ("def f(rows):\n    rows  # Like «len(data)»\n", None),
        ("def f(rows):\n    print(rows)\n«print(1, 2)\n»", None),
        ("def f(rows):\n    if rows:\n        print(rows)\n«    print(1, rows)\n»", None),
    ],
)
def test_text_after_accepting(engine, line_ends, marked, expected):
    assert accept_offer(engine, line_ends(marked)) == (expected and line_ends(expected))


@pytest.mark.parametrize(
    ("name", "summary"),
    [
        ("data", "data → rows; use your rows in place of sample data"),
        ("rows", "use your rows in place of sample data"),
    ],
)
def test_summary_lists_dropped_sample_data(engine, name, summary):
    marked = f"def f(rows):\n«    {name} = [1, 2, 3]\n    print(sorted({name}))\n»"
    assert compute_offer(engine, marked)[1].summary == summary


@pytest.mark.parametrize(
    ("snippet", "summary"),
    [
        ("def double(x):\n    return 2 * x\n\nprint(double(rows))", "move `def double(x):` to module level"),
        ('if __name__ == "__main__":\n    print(rows)', 'remove `if __name__ == "__main__":`'),
        ("print(list(xrange(len(rows))))", "xrange → range"),
    ],
)
def test_summary_names_each_structural_edit(engine, snippet, summary):
    assert compute_offer(engine, f"def f(rows):\n    «{snippet}»\n")[1].summary == summary


UNRESOLVED = "import sys\n\n\ndef f(rows):\n    «for x in data:\n    print(json.dumps(x), len(data))»\n"


def test_unresolved_name_becomes_one_tab_stop_with_its_candidates(engine):
    text = accept_offer(engine, UNRESOLVED, wiring=1, use_snippets=True)
    assert "import json\n" in text
    assert re.search(
        r"\n    for x in \$\{1\|data,rows\|\}:\n        print\(json.dumps\(x\), len\(\$\{1\}\)\)\n",
        text,
    )


@pytest.mark.parametrize(
    ("use_snippets", "summary"),
    [(True, "add import json; fill in data"), (False, "add import json (still unresolved: data)")],
)
def test_summary_lists_unresolved_names(engine, use_snippets, summary):
    assert compute_offer(engine, UNRESOLVED, wiring=1, use_snippets=use_snippets)[1].summary == summary


def test_paste_with_only_unresolved_names_is_offered_only_as_a_snippet(engine):
    marked = "«print(data)»\n"
    assert accept_offer(engine, marked) is None
    assert accept_offer(engine, marked, use_snippets=True) == "print(${1:data})\n"


def test_tab_stops_in_a_moved_definition_and_in_the_paste_share_one_snippet():
    text = "import sys\n\ndef f():\n    def g(): return a\n    g(a)\n"
    applied = AppliedPaste(text, text.index("def g"), len(text) - 1)

    def create_edits(name):
        helper = TextEdit(12, 12, f"def g(): return {name}\n\n")
        return TextEdit(0, 0, "import os\n"), helper, TextEdit(25, 25, f"g({name})")

    marked_edits = create_edits("__adaptivepaste_tab_stop_0__")
    suggestion = Suggestion(create_edits("a"), marked_edits, (("a", "b"),), ("move g",), ("a",), False)
    offer = build_offer(applied, suggestion, list, use_snippets=True)
    assert offer.new_text == "import os\nimport sys\n\ndef g(): return a\n\ndef f():\n    g(a)\n"
    assert offer.edits == (TextEdit(0, 0, "import os\n"),)
    snippet = "def g(): return ${1|a,b|}\n\ndef f():\n    g(${1})"
    assert offer.snippet_edit == TextEdit(12, len(text) - 1, snippet)


def test_snippet_syntax_in_code_and_choices_is_escaped():
    first, second = (f"__adaptivepaste_tab_stop_{index}__" for index in range(2))
    tab_stops = [("'a,b|c'", r"'\t$'"), ("{'$': 1}",)]
    expected = r"f('\${x}\\n', ${1|'a\,b\|c','\\t$'|}, ${2:{'\$': 1\}})"
    assert format_snippet(rf"f('${{x}}\n', {first}, {second})", tab_stops) == expected

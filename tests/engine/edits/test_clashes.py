"""A predictor is sure that each pasted name is the user's. The user's value must survive all the same."""

import contextlib
import io

import pytest
from adapting import adapt_scripted, propose_scripted


def run_adapted(source, snippet, name):
    adaptation = adapt_scripted(source, snippet, {name: {name: 0.99}})
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(adaptation.source, {})
    return output.getvalue().split()


@pytest.mark.parametrize(
    ("source", "snippet", "name", "expected"),
    [
        (
            "def size(): return 1\n<|>\nprint(size())",
            "def size(a):\n    return a\nprint(size(2))",
            "size",
            "2 1",
        ),
        ("def size(): return 1\n<|>\nprint(size())", "size = len('ab')\nprint(size)", "size", "2 1"),
        ("def f(v):\n    <|>\n    print(v)\nf(7)", "for v in 'a':\n    print(v)", "v", "a 7"),
        ("def f(v):\n    <|>\n    print(v)\nf(7)", "v = len('ab')\nprint(v)", "v", "2 7"),
        ("v = 7\nprint(v)\n<|>\nprint(eval('v'))", "v = len('ab')", "v", "7 7"),
        ("for i in 'a':\n    <|>\n    print(i)", "for i in 'b':\n    print(i)", "i", "b a"),
        (
            "n = 7\n<|>\nprint(n)",
            "n = 0\ndef bump():\n    global n\n    n += 1\nbump()\nprint(n)",
            "n",
            "1 7",
        ),
        ("__all__ = ['v']\nv = 7\n<|>\nprint(globals()[__all__[0]])", "for v in 'a':\n    pass", "v", "7"),
        ("def f(v):\n    <|>\n    print('{v}'.format(**locals()))\nf(7)", "for v in 'a': pass", "v", "7"),
        ("def f(v):\n    <|>\n    print(eval('v + 1'))\nf(7)", "for v in 'a': pass", "v", "8"),
        ("v = 7\n<|>\nprint(v)", "for v in 'a':\n    print('{v}'.format_map(vars()))", "v", "a 7"),
        ("v = 7\n<|>\nprint(v)", "t = '%(v)s'\nfor v in 'a':\n    print(t % locals())", "v", "a 7"),
        ("v = 7\n<|>\nprint(v)", "for v in 'a':\n    print(eval('v + \"v\"'))", "v", "av 7"),
        (
            "v = 7\n<|>\nprint(v)",
            "for v in [1]:\n    print(f'{v=} {v + 1=:02} {v=!s}')",
            "v",
            "v=1 v + 1=02 v=1 7",
        ),
    ],
)
def test_users_value_survives(source, snippet, name, expected):
    assert run_adapted(source, snippet, name) == expected.split()


@pytest.mark.parametrize(
    ("source", "snippet"),
    [
        ("def f(a):\n    v = None\n    <|>\n    return v", "v = a + 1\n"),
        ("def f(a, v):\n    <|>\n    return v", "if a:\n    v = a\n"),
        ("def f(a, v):\n    if a:\n        <|>\n    return v", "v = a\n"),
        ("def f(a, v):\n    print(v)\n    <|>\n    return v", "v = a\n"),
        ("try:\n    import v\nexcept ImportError:\n    <|>\nprint(v)", "v = None\n"),
        ("v = 7\ndef update(a):\n    global v\n    <|>\nprint(v)", "v = a + 1\n"),
        ("def f(a):\n    <|>\n    return v\nv = f(1)", "v = a + 1\n"),
        ("def f(a):\n    b, v = a\n    <|>\n    return v", "v = b + 1\n"),
        ("v = 7\ndef reset():\n    <|>\nprint(v)", "global v\nv = 0\n"),
    ],
)
def test_intended_reassignment_is_kept(source, snippet):
    assert adapt_scripted(source, snippet, {"v": {"v": 0.99}}).code == snippet


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("print(x, frame.query('x > @x'))", "print(limit, frame.query('x > @limit'))"),
        (
            "def g(a: 'x', b: Literal['x']) -> list['x']: x()",
            "def g(a: 'limit', b: Literal['x']) -> list['limit']: limit()",
        ),
        ("print(f'{x=}', '{x}'.format(x=1), 'x')", "print(f'{limit=}', '{x}'.format(x=1), 'x')"),
        ("print(x, eval('x', {'x': 1}))", "print(limit, eval('x', {'x': 1}))"),
    ],
)
def test_wiring_follows_names_in_strings(snippet, expected):
    adaptation = adapt_scripted("def f(frame, limit):\n    <|>\n", snippet, pinned={"x": "limit"})
    assert adaptation.code == f"{expected}\n"


def test_name_that_only_a_string_reads_is_unresolved_and_can_be_replaced():
    proposal = propose_scripted("def f(frame, limit):\n    <|>\n", "print(frame.query('a > @x'))")
    assert proposal.render({}).unresolved == ("x",)
    assert proposal.render({"x": "limit"}).code == "print(frame.query('a > @limit'))\n"
    assert "identifier" in proposal.conflict("x", "limit[0]", {})


@pytest.mark.parametrize(
    ("body", "snippet", "is_renamed"),
    [
        ("x = open(p)\n    x.readline()\n    <|>\n    return x.read()", "x = open('log')\nx.close()", True),
        ("x = open(p)\n    x.close()\n    <|>\n    return x.name", "x = open('log')\nx.close()", False),
        ("x = 0\n    for line in p:\n        <|>\n    return x", "x = 0\nx += len(line)", True),
        ("x = 0\n    for line in p:\n        <|>\n    return x", "if not line:\n    x = 0", False),
        ("x = 0\n    for line in p:\n        <|>\n    return x", "x = len(line)", False),
    ],
)
def test_open_object_and_accumulator_are_protected(body, snippet, is_renamed):
    adaptation = adapt_scripted(f"def f(p):\n    {body}\n", snippet, {"x": {"x": 0.99}})
    assert (adaptation.code != snippet + "\n") == is_renamed


def test_object_that_the_loop_assigns_further_down_is_not_open():
    source = "def f(paths):\n    for p in paths:\n        <|>\n        x.flush()\n        x = open(p)\n"
    snippet = "if p:\n    x = open('log')\n    x.close()"
    assert adapt_scripted(source, snippet, {"x": {"x": 0.99}}).code == snippet + "\n"

import re

import pytest

from adaptivepaste_engine.analysis.chains import get_target_role
from adaptivepaste_engine.analysis.scopes import Role, analyze_scopes


def get_owner_kinds(code, name):
    """Return the kind of scope that owns each occurrence of a name, in the order of the text."""
    found = sorted(analyze_scopes(code).by_name.get(name, []), key=lambda o: o.start)
    assert all(code[o.start : o.end] == name for o in found)
    return " ".join(o.owner.kind.split()[0] if o.owner else "-" for o in found)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("[x for x in x]", "comprehension comprehension -"),
        ("{k: x for y in z for x in x}", "comprehension comprehension comprehension"),
        ("lambda x=x: x", "lambda - lambda"),
        ("def f(*x: x, y=x) -> x: x", "function - - - function"),
        ("class A:\n x = 1\n def f(self): x\n y = [x for _ in x]", "class - - class"),
        ("x = 1\ndef f():\n global x\n x = 2", "module module module"),
        ("def f():\n global x\n x = 2\nprint(x)", "module module module"),
        ("def f():\n x = 1\n def g():\n  global x\n  def h(): x", "function - -"),
        ("def f():\n x = 1\n def g():\n  nonlocal x\n  x = 2", "function function function"),
        ("def f():\n [(x := y) for y in z]\n x", "function function"),
        ("try: pass\nexcept E as x: x", "module module"),
        ("try: pass\nexcept* (A, B) as x: x", "module module"),
        ("with a as (x, y), b as c.x: x", "module module"),
        ("match v:\n case [x, *y]: pass\n case {1: y, **x}: pass", "module module"),
        ("match v:\n case A(x=y) | (1 as y): x", "-"),
        ("match v:\n case x.y | x(): pass", "- -"),
        ("match v:\n case A(y=x) if x: pass\n case str() as x: pass", "module module module"),
        ("f'{x!r:>{x}} x {x:=10}'", "- - -"),
        ("def f[x: int, *y](a: x) -> x: x", "type type type type"),
        ("class A[x](B[x]):\n def f(self): x", "type type type"),
        ("type A[x] = list[x]", "type type"),
        ("type x = int", "module"),
        ("type(x).y = 1", "-"),
        ("a.x; f(x=1); 'x'; b: a.x = 1  # x", ""),
        ("x.a = x[0] = 1", "- -"),
        ("import x.y\nimport a.x as b\nfrom x import c", "module"),
        ("def f():\n del x\ndef g():\n x: int\ndef h():\n x += 1", "function function function"),
        ("é = '😀'; x = é\r\nprint(x)", "module module"),
    ],
)
def test_name_resolves_to_its_scope(code, expected):
    assert get_owner_kinds(code, "x") == expected


def test_occurrences_are_in_evaluation_order():
    found = analyze_scopes("for a in b:\n c = d(a)\n c += e").occurrences
    assert [(o.name, o.role) for o in found] == [
        ("b", Role.READ),
        ("a", Role.ASSIGN),
        ("d", Role.READ),
        ("a", Role.READ),
        ("c", Role.ASSIGN),
        ("e", Role.READ),
        ("c", Role.UPDATE),
    ]


def test_names_are_nfkc_normalized():
    assert analyze_scopes("\ufb01le = 1\nprint(file)").by_name["file"][1].owner is not None


@pytest.mark.parametrize(
    "broken",
    [
        "rows = load(path,",
        "rows = [1, 2",
        "rows = ",
        "if rows",
        "for row in rows",
        "rows = 'open",
        "rows.",
        "))",
    ],
)
def test_syntax_error_does_not_affect_other_lines(broken):
    code = f"def first(x):\n    {broken}\n    y = x\n\ndef second(x):\n    return x + y\n"
    assert get_owner_kinds(code, "second") == "module"
    assert get_owner_kinds(code, "x") == "function function function function"
    assert get_owner_kinds(code, "y") == "function -"


def test_incomplete_assignment_binds_its_name():
    assert (
        get_owner_kinds("def f():\n    rows = load(path,\n    print(rows)\n", "rows") == "function function"
    )


def test_long_sums_do_not_exhaust_the_stack():
    code = "y = " + " + ".join(["x"] * 5000)
    assert len(analyze_scopes(code).by_name["x"]) == len(re.findall("x", code))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        *(
            (code, Role.ASSIGN)
            for code in ("a.b = 1", "c, (a.b, *d) = e", "for a.b in c: pass", "x = a.b = 1")
        ),
        *(
            (code, Role.ASSIGN)
            for code in ("with c as a.b: pass", "with c as (a.b, d): pass", "[0 for a.b in c]")
        ),
        *(
            (code, Role.READ)
            for code in ("c = a.b", "c = a.b, d", "for c in a.b: pass", "c[a.b] = 1", "del c[a.b]")
        ),
        *(("a.b += 1", Role.UPDATE), ("del a.b", Role.DELETE), ("del c, a.b", Role.DELETE)),
    ],
)
def test_target_role_of_an_attribute(code, expected):
    assert get_target_role(analyze_scopes(code).by_name["a"][0].link.parent) == expected

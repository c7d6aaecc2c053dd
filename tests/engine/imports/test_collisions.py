"""A pasted import neither rebinds the file's names nor is shadowed by them. Each result is executed."""

import pytest
from engine.pasting import paste_snippet

FALLBACK = "try:\n    from missing_module import {0}\nexcept ImportError:\n    from {1} import {0}\n"


@pytest.mark.parametrize(
    ("source", "snippet", "expected"),
    [
        (
            "def loads(): return 0\n<|>\nout(loads())\n",
            FALLBACK.format("loads", "json") + "out(loads('1'))",
            [1, 0],
        ),
        ("<|>\nout(pow(2, 2, 3))\n", FALLBACK.format("pow", "math") + "out(pow(2, 3))", [8.0, 1]),
        (
            "from math import *\n<|>\nout(sqrt(4))\n",
            FALLBACK.format("sqrt", "cmath") + "out(sqrt(-1))",
            [1j, 2.0],
        ),
        (
            "html = 1\n<|>\nout(html)\n",
            "if 1:\n    import html.entities\nout(html.entities.html5['gt'])",
            [">", 1],
        ),
        ("log = 1\n<|>\nout(log)\n", "if 1:\n    from math import *\nout(log(1, 2) + floor(2.5))", [2.0, 1]),
        ("log = 1\n<|>\nout(log)\n", "if 1:\n    from math import *", [1]),
        (
            "import json\n<|>\nout(json.loads('2'))\n",
            "import json\njson = json.loads('1')\nout(json)",
            [1, 2],
        ),
        (
            "import os\ndef f():\n    out(os.curdir)\n    <|>\nf()\n",
            "if 1:\n    import os\n    out(os.pardir)",
            [".", ".."],
        ),
        (
            "import sys\ndef f(code):\n    if sys.platform:\n        <|>\n    out(code)\nf(1)\n",
            "import code\nout(code.__name__)",
            ["code", 1],
        ),
        ("from glob import *\n<|>\nout(glob(''))\n", "import glob\nout(glob.__name__)", ["glob", []]),
        ("from time import *\n<|>\nout(time() > 0)\n", "out(time.sleep(0))", [None, True]),
        ("from math import exp\n<|>\nout(exp(0))\n", "from cmath import *\nout(exp(0j))", [1 + 0j, 1.0]),
        ("from math import *\n<|>\nout(sqrt(4))\n", "from cmath import *\nout(sqrt(-4))", [2j, 2.0]),
        ("from math import *\n<|>\n", "from cmath import sqrt\nout(sqrt(-4))", [2j]),
    ],
)
def test_file_and_snippet_keep_their_meanings(source, snippet, expected):
    values = []
    exec(paste_snippet(source, snippet), {"out": values.append})
    assert repr(values) == repr(expected)


@pytest.mark.parametrize(
    ("source", "snippet"),
    [
        ("try:\n    import ujson as json\nexcept ImportError:\n    <|>\n", "import json"),
        ("import json\n<|>\n", "try:\n    import ujson as json\nexcept ImportError:\n    import json"),
        ("<|>\n", FALLBACK.format("loads", "json").strip()),
    ],
)
def test_import_without_collision_is_not_aliased(source, snippet):
    assert paste_snippet(source, snippet) == source.replace("<|>", snippet)


def test_import_that_a_star_supplies_is_left_out():
    assert (
        paste_snippet("from math import *\n<|>\n", "from math import e\nf(e)") == "from math import *\nf(e)\n"
    )


def test_quoted_annotation_is_respelled():
    snippet = "import decimal as d\ndef f(x: 'list[d.Decimal]', y: Literal['d.x']): ..."
    expected = "def f(x: 'list[decimal.Decimal]', y: Literal['d.x']): ...\n"
    assert paste_snippet("import decimal\n<|>\n", snippet).endswith(expected)

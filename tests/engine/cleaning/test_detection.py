"""Python that cleaning must not change, and text that it must refuse."""

import pytest
from engine.pasting import paste_snippet

from adaptivepaste_engine.cleaning import Cleaned, clean_snippet
from adaptivepaste_engine.errors import Refusal

PYTHON = [
    *(
        "return x",
        "del x",
        "x += 1",
        "yield x",
        "raise e",
        "await x",
        "break",
        "pass",
        "assert x",
        "import os",
    ),
    *("x: int", "x: list[str]", "x: np.ndarray", "x: Node | None", "x: 'Node'", "__v1: __v2", "X: Tensor"),
    *(
        "password = get()",
        "password = 'hunter2'",
        "x = y",
        "x=y",
        "N=3",
        "a, b = b, a",
        "token = other.token",
    ),
    *(
        "x[1:]",
        "df.shape",
        "a + b",
        "-f(x)",
        "x == y",
        "f'{x}'",
        "[x for x in y]",
        "{'a': x}",
        "plt.plot(x);",
    ),
    *("self.log", "x = Conv2DTranspose", "x = X509v3SubjectAltName", "x = y.length", "stack.push(x)"),
    *(
        "copy(x)",
        "code = 1",
        "x = f()\ncode",
        "Output = f()",
        "result: int = 3",
        "output: Tensor",
        "x = a<-b",
    ),
    *("print(a), b", "x = 1e-0755", "x = a &b;c()", "true = f()\ng(true)", "x = 0000"),
    'def f():\n    """\n    >>> f()\n    1\n\n    ```python\n    f()\n    ```\n    """',
    's = """\nIn [1]: a\n+b\n-c\n1\nOutput:\nprint a\n%d &lt;\n"""',
    "x = {\n    In[0]: 1,\n    Out[0]: 2,\n}",
    "x = (a\n+ b\n- c\n% d)",
    "x = a \\\n+ b",
    "x = a\n+ b\n-c",
    "# ```python\nf(a)\n# ```",
    "class A:\n    ...\n\n\ndef f():\n    ...",
    "if a:\n\tf()\n\n\f\ng()",
    '"""Usage: tool --help\n"""',
    *("lazy import json", "a = [*b for b in c]", "f('\\u2423')", "a = (b\n| c\n| d)"),
    *('Name: str\nResult: "str | None"', 'a: int\nOutput: "list[int]"'),
    *("df.iterrows()", "df.keys()", "tensor.long()", "f(lat, long)", "six.iteritems(a)", "archive.next()"),
    *("import urllib\nurllib.request.urlopen(a)", "import commands\ncommands.run()", "thread.start()"),
    *("from queue import Queue\nQueue.Item", "from six.moves import xrange\nxrange(1)", "import dbm"),
    *("def unicode(a):\n    return a\nunicode(1)", "f(unicode=True, null=True)", "a = f(true)\ntrue = 1"),
    "try:\n    import cPickle as pickle\nexcept ImportError:\n    import pickle",
    "if is_notebook():\n    get_ipython().system('ls')",
    "type Pair[T] = tuple[T, T]",
    "def first[T](items: list[T]) -> T:\n    return items[0]",
    'x = f"{row["#a &lt; b"]}"',
    "try:\n    f()\nexcept KeyError, OSError:\n    g()",
]

NOT_PYTHON = [
    *(
        "",
        " \n",
        "# A heading",
        "Thursday",
        "hello world",
        "this is fine",
        "yes or no",
        "Hello, world",
        "not now",
    ),
    *("Note: important", "Subject: Lunch", "Dear Sam,\n\nSee you at noon.\n\nThanks\nAlex", "Thanks!", "OK."),
    *(
        "For example:",
        "if you can, call me",
        "Monday\nTuesday",
        "- milk\n- eggs",
        "1. Wash\n2. Dry",
        "3 apples",
    ),
    *("42", "3.14", "2027-01-02", "555-1234", "10.0.0.1", "12:30", "1, 2, 3", "'quoted'", "+44 20 7946 0000"),
    *(
        "example.com",
        "www.example.com/a/b",
        "sam@example.com",
        "/usr/bin/env",
        "src/app/main.py",
        "notes.txt",
    ),
    *("C:\\Users\\sam", "localhost:8000", "http://a.b/c", "well-known-name", "feature/login", "README.md"),
    *(
        "ls",
        "ls -l",
        "rm -rf /tmp/x",
        "cd /tmp",
        "git status",
        "pip install rich",
        "$ make test",
        "df -h",
        "cd ..",
    ),
    *(
        "python -m venv env",
        "ps -ef | less",
        "export A=1",
        "make && make install",
        "#!/bin/bash\nA=1",
        "ls *.py",
    ),
    *("numpy==2.1\nrich>=13", "name: build\non: push", "color: red;", "host: example.com\nport: 80"),
    *('{"a": true, "b": null}', '{"a": 1}', "[1, 2, 3]", '[project]\nname = "a"', "a,b\n1,2", "<p>a</p>"),
    *("SELECT a FROM b;", "console.log(a)", "console.log(a);", "items.push(a);", "let a = 1", "a = null;"),
    *('System.out.println("a");', 'printf("%d", a);', 'fmt.Println("a")', "a <- c(1, 2)", "library(dplyr)"),
    *("import java.util.List;", "#include <stdio.h>", "a.map(b => b.c)", "puts 'a'", "%%bash\nf(a)", "a++;"),
    *("int a = 1;\nf(a);", "String a = b;\nf(a)", "for (a of b) {\n  f(a)\n}", "```js\nf(a)\n```", "$a = 1;"),
    *("hunter2", "Tr0ub4dor&3", "correct-horse-battery", "p@ssw0rd", "d41d8cd98f00b204e9800998ecf8427e"),
    *("DB_PASSWORD=hunter2", 'API_KEY="abc"', "DEBUG=true\nPORT=80", "password: hunter2", "user:pass"),
    *("name: Sam\nage: 30", "password=hunter2", "www.example.museum"),
    "key = aB3dE5fG7hJ9kL1mN3pQ",
    "a123e456-e89b-42d3-a456-a26614174000",
    "eyJhbGciOiJub25lIn0.eyJzdWIiOiJleGFtcGxlIn0.c2lnbmF0dXJl",
    "token = '" + "ghp_" + "A1b2" * 9 + "'",
    "| name | ms |\n| sort | 12 |",
    "KeyError: 'a'",
    "ValueError: bad",
    '  File "a.py", line 3, in f\n    return a / b\nZeroDivisionError: division by zero',
    # Invalid Python is refused: dropping a line or inferring the nesting would hide the error.
    *(
        "if a is None\n    f(a)",
        "f(a\ng(b)",
        "for a in b:\nf(a)\ng(b)",
        "else:\n    f()",
        "If a > b:\n    f(a)",
    ),
]


@pytest.mark.parametrize("code", PYTHON)
def test_python_is_unchanged(code):
    assert clean_snippet(code) == Cleaned(code + "\n", ())


@pytest.mark.parametrize("text", NOT_PYTHON)
def test_other_text_is_refused_in_one_line(text):
    with pytest.raises(Refusal, match=r"\AThe copied .*\.\Z"):
        clean_snippet(text)


@pytest.mark.parametrize(
    "value", ["[1, 2]", '{"a": 1}', "total", "a, b", "a and b", "'text'", "60 * 60", "a/b"]
)
def test_bare_value_is_accepted_inline(value):
    assert paste_snippet("x = <|>\n", value) == f"x = {value}\n"


@pytest.mark.parametrize("text", ["hunter22", "aB3dE5fG7hJ9kL1mN3pQ", "example.com", "ls -l", "2027-01-02"])
def test_secrets_and_addresses_are_refused_inline(text):
    with pytest.raises(Refusal):
        paste_snippet("x = <|>\n", text)


def test_foreign_name_is_accepted_if_file_defines_it():
    assert (
        paste_snippet("console = Console()\n<|>\n", "console.log(1)")
        == "console = Console()\nconsole.log(1)\n"
    )


def test_refusal_does_not_quote_the_text():
    with pytest.raises(Refusal) as refusal:
        paste_snippet("x = 1\n<|>\n", "f(swordfish=1, swordfish=2)")
    assert "swordfish" not in str(refusal.value)


@pytest.mark.parametrize(
    ("definition", "snippet"),
    [
        ("def unicode(a): pass", "unicode(1)"),
        ("from six.moves import xrange", "xrange(1)"),
        ("class A:\n    def iteritems(self): pass", "A().iteritems()"),
        ("import Queue", "Queue.Queue()"),
        ("from sqlalchemy import null", "f(null)"),
        ("from IPython import get_ipython", "get_ipython().system('ls')"),
    ],
)
def test_name_that_file_defines_is_not_converted(definition, snippet):
    assert paste_snippet(f"{definition}\n<|>\n", snippet) == f"{definition}\n{snippet}\n"


def test_json_is_converted_inline():
    assert paste_snippet("a = <|>\n", '{"b": true, "c": [null]}') == 'a = {"b": True, "c": [None]}\n'


def test_signs_in_brackets_are_operators():
    assert paste_snippet("a = (\n    b\n    <|>\n)\n", "+ c\n- d") == "a = (\n    b\n    + c\n    - d\n)\n"

"""Imports that must not go to the top of the file. `@` in an expected text stands for the snippet."""

import pytest
from engine.pasting import apply_paste, paste_snippet
from engine.projects import create_paste

CYCLE = {"billing.py": "from users import LIMIT\n\ndef charge(): ...\n"}


def assert_pasted(source, snippet, expected):
    assert paste_snippet(source, snippet) == expected.replace("@", snippet)


def assert_unmoved(source, snippet):
    indent = source.partition("<|>")[0].rpartition("\n")[2]
    assert paste_snippet(source, snippet) == source.replace("<|>", snippet.replace("\n", "\n" + indent))


@pytest.mark.parametrize(
    "setup",
    [
        "sys.path.insert(0, 'lib')",
        "sys.path[:0] = ['lib']",
        "sys.path += ['lib']",
        "os.environ['MODE'] = 'test'",
        "os.environ.setdefault('MODE', 'test')",
        "load_dotenv()",
        "Config.set('graphics', 'width', '200')",
        "django.setup()",
        "for p in 'ab':\n    sys.path.append(p)",
        "if sys.platform != 'linux':\n    sys.exit()",
        "a = 1\nb = 2\nc = 3\nd = 4\nsite.addsitedir('lib')",
    ],
)
def test_import_is_added_below_setup_code(setup):
    header = f"import os\nimport sys\n{setup}\n"
    result = paste_snippet(header + "\n\ndef f():\n    <|>\n", "import plugin\nplugin.run(re.I)")
    expected_header = header.replace("import sys", "import re\nimport sys")
    assert result == expected_header + "\nimport plugin\n\n\ndef f():\n    plugin.run(re.I)\n"


@pytest.mark.parametrize("code", ["mode = os.environ['MODE']", "print('sys.path.append(x)')", "f(sys.path)"])
def test_reading_the_environment_is_not_setup(code):
    assert (
        paste_snippet(f"import os\n{code}\n<|>\n", "import b\nb.f()")
        == f"import os\n\nimport b\n{code}\nb.f()\n"
    )


def test_import_follows_call_of_setup_function():
    header = "def prepare():\n    os.environ['MODE'] = 'test'\nprepare()\n"
    assert_pasted(header + "x = 1\n<|>\n", "np.ones(x)", header + "\nimport numpy as np\n\nx = 1\n@\n")


def test_standard_import_follows_monkey_patching():
    header = "from gevent import monkey\nmonkey.patch_all()\n"
    assert_pasted(header + "<|>\n", "time.sleep(1)", header + "\nimport time\n\n@\n")


@pytest.mark.parametrize(
    "source",
    [
        "def f():\n    if sys.platform == 'darwin':\n        <|>\n",
        "def f():\n    if os.name == 'nt':\n        pass\n    else:\n        <|>\n",
        "if x:\n    pass\nelif platform.system() == 'Linux':\n    <|>\n",
        "if sys.version_info >= (3, 12):\n    <|>\n",
        "system = sys.platform\ndef f():\n    if system != name:\n        <|>\n",
        "try:\n    import a\nexcept ImportError:\n    a = None\nif a is not None:\n    <|>\n",
        "if HAS_BACKEND:\n    <|>\n",
        "def f():\n    if not is_windows():\n        return\n    <|>\n",
        "match sys.platform:\n    case 'win32':\n        <|>\n",
        "with contextlib.suppress(ImportError):\n    <|>\n",
        "def f():\n    sys.path.append('lib')\n    <|>\n",
        "if __name__ == '__main__':\n    os.environ['MODE'] = '1'\n    <|>\n",
        "def f():\n    <|>\n\nsys.path.append('lib')\nf()\n",
        "def g():\n    import backend.io\n\ndef f():\n    <|>\n",
    ],
)
def test_own_import_stays_at_cursor(source):
    assert_unmoved(source, "import backend\nbackend.start()")


def test_ordinary_condition_is_not_a_guard():
    assert paste_snippet("if rows:\n    <|>\n", "import b\nb.f()") == "import b\n\nif rows:\n    b.f()\n"


def test_lazy_import_stays_lazy():
    assert_unmoved("x = 1\n<|>\n", "lazy import rare\nrare.f(x)")


def test_project_import_is_local_if_setup_code_runs_later(tmp_path):
    source = "import os\ndef f():\n    <|>\nos.environ['URL'] = 'x'\nf()\n"
    paste = create_paste(tmp_path, {"config.py": "URL = ''", "main.py": source}, "print(URL)")
    assert apply_paste(paste) == source.replace("<|>", "from config import URL\n    print(URL)")


def test_platform_module_stays_in_any_function():
    assert_unmoved("def lock():\n    <|>\n", "import fcntl\nfcntl.flock(1, 2)")


def test_import_stays_below_the_snippets_own_call():
    assert_unmoved("from boot import start\n<|>\n", "start()\nimport backend\nbackend.f()")


@pytest.mark.parametrize(
    ("source", "snippet", "expected"),
    [
        (
            "if os.name == 'nt':\n    <|>\n",
            "time.sleep(msvcrt.getch())",
            "import time\n\nif os.name == 'nt':\n    import msvcrt\n    @\n",
        ),
        (
            "if os.name == 'nt':\n    x = <|>\n",
            "from ctypes import windll\nwindll.f()",
            "if os.name == 'nt':\n    from ctypes import windll\n    x = windll.f()\n",
        ),
        (
            "def f():\n    if os.name == 'nt':\n        <|>\n",
            "from winreg import *\nOpenKey(key)",
            "def f():\n    if os.name == 'nt':\n        from winreg import OpenKey\n        OpenKey(key)\n",
        ),
        (
            "if os.name == 'posix':\n    f(<|>)\n",
            "pwd.getpwall()",
            "if os.name == 'posix':\n    import pwd\n    f(@)\n",
        ),
        (
            "import os\n<|>\n",
            "if os.name == 'nt':\n    f()\n    msvcrt.getch()",
            "import os\nif os.name == 'nt':\n    f()\n    import msvcrt\n    msvcrt.getch()\n",
        ),
        (
            "import os\n<|>\n",
            "os.environ['THREADS'] = '1'\nnp.ones(2)",
            "import os\nos.environ['THREADS'] = '1'\nimport numpy as np\nnp.ones(2)\n",
        ),
        (
            "def f():\n    if a:\n        pass\n    <|>\n",
            "elif termios.tcdrain(0):\n    pass",
            "def f():\n    import termios\n    if a:\n        pass\n    elif termios.tcdrain(0):\n"
            "        pass\n",
        ),
        (
            "def g():\n    import rare as r\n\ndef f():\n    <|>\n",
            "r.load()",
            "def g():\n    import rare as r\n\ndef f():\n    import rare as r\n    @\n",
        ),
    ],
)
def test_missing_import_is_added_next_to_its_use(source, snippet, expected):
    assert_pasted(source, snippet, expected)


@pytest.mark.parametrize(
    ("source", "snippet", "expected"),
    [
        ("<|>\nimport rare\n", "rare.f()", "import rare\n\n@\nimport rare\n"),
        ("<|>\nimport rare\n", "def f():\n    rare.f()", "@\nimport rare\n"),
        ("<|>\nimport rare\n", "def f():\n    rare.f()\nf()", "import rare\n\n@\nimport rare\n"),
        (
            "def f():\n    <|>\n    import rare\n",
            "rare.f()",
            "def f():\n    import rare\n    @\n    import rare\n",
        ),
        (
            "if TYPE_CHECKING:\n    from a import B\n<|>\n",
            "B()",
            "from a import B\n\nif TYPE_CHECKING:\n    from a import B\n@\n",
        ),
        (
            "if TYPE_CHECKING:\n    from .a import B\ndef f():\n    <|>\n",
            "B()",
            "if TYPE_CHECKING:\n    from .a import B\ndef f():\n    from .a import B\n    @\n",
        ),
        (
            "from __future__ import annotations\nif TYPE_CHECKING:\n    from a import B\n<|>\n",
            "def f(b: B): ...",
            "from __future__ import annotations\nif TYPE_CHECKING:\n    from a import B\n@\n",
        ),
    ],
)
def test_import_that_has_not_run_is_repeated_if_needed(source, snippet, expected):
    assert_pasted(source, snippet, expected)


@pytest.mark.parametrize(
    ("source", "snippet", "expected"),
    [
        ("def f():\n    <|>\n", "from billing import charge\ncharge()", None),
        ("def f():\n    <|>\n", "from billing import *\ncharge()", None),
        ("def f():\n    <|>\n", "charge()", None),
        ("<|>\n", "from billing import charge\ndef f():\n    charge()", None),
        (
            "class A:\n    <|>\n",
            "def f(self):\n    charge()\ndef g(self):\n    charge()",
            "class A:\n"
            + "".join(
                f"    def {name}(self):\n        from billing import charge\n        charge()\n"
                for name in "fg"
            ),
        ),
    ],
)
def test_cyclic_import_goes_into_the_function(tmp_path, source, snippet, expected):
    expected = expected or "def f():\n    from billing import charge\n    charge()\n"
    paste = create_paste(tmp_path, {**CYCLE, "users.py": "LIMIT = 1\n" + source}, snippet)
    assert apply_paste(paste) == "LIMIT = 1\n" + expected


@pytest.mark.parametrize(
    "setup",
    [
        "import paths",
        "from boot import start\nstart()",
        "import boot\nboot.start()",
        "import boot\nboot.MODE = 1",
    ],
)
def test_import_follows_setup_code_in_another_module(tmp_path, setup):
    files = {
        "paths.py": "import sys\nsys.path.append('lib')\n",
        "boot.py": "import os\ndef start():\n    os.environ['MODE'] = '1'\n",
        "main.py": setup + "\n<|>\n",
    }
    assert apply_paste(create_paste(tmp_path, files, "import a\na.f()")) == setup + "\n\nimport a\n\na.f()\n"

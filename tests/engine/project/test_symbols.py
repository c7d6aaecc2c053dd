"""The import that a project supplies for an undefined name."""

import pytest
from engine.projects import create_paste, list_added_imports, write_files

BODY = "\ndef f():\n    <|>\n"
PACKAGE = {
    "app/__init__.py": "",
    "app/text.py": "MAX_WIDTH = 9\nwidth = 1\ndef slugify(): ...\ndef quote(): ...\nclass Token: ...\n",
    "app/other.py": "x = 1\n",
}


@pytest.mark.parametrize(
    ("files", "snippet", "expected"),
    [
        (
            {},
            "slugify(MAX_WIDTH, Token)",
            "from app.text import MAX_WIDTH|from app.text import Token|from app.text import slugify",
        ),
        ({}, "quote(1)", "from app.text import quote"),
        ({}, "text.slugify()", "from app import text"),
        ({}, "Counter()", "from collections import Counter"),
        ({}, "from shlex import quote\nquote(1)", "from shlex import quote"),
        # The spelling of the file, then of the project
        ({"app/view.py": "from .other import x" + BODY}, "slugify()", "from .text import slugify"),
        ({"app/a.py": "from .text import slugify"}, "slugify()", "from .text import slugify"),
        ({"app/a.py": "from .text import slugify as slug"}, "slug()", "from .text import slugify as slug"),
        ({"app/b/a.py": "from ..text import slugify"}, "slugify()", "from .text import slugify"),
        ({"app/a.py": "from . import text as t\nt.quote()"}, "t.slugify()", "from . import text as t"),
        (
            {"app/__init__.py": "from .text import *", "tool.py": "from app import slugify"},
            "slugify()",
            "from app import slugify",
        ),
        ({"app/a.py": "import app.text\napp.text.quote()"}, "app.text.slugify()", "import app.text"),
        ({}, "@slugify\ndef g(): ...", "from app.text import slugify"),
        # Imports of other packages
        ({"a.py": "from rare import job\n@job\ndef g(): ..."}, "@job\ndef h(): ...", "from rare import job"),
        ({"a.py": "import rare.io as rio\nrio.read()"}, "rio.write()", "import rare.io as rio"),
        ({"a.py": "from trio import Path"}, "Path()", "from trio import Path"),
        ({"a.py": "from loguru import logger\nlogger.info()"}, "logger.info(1)", "from loguru import logger"),
        ({"db.py": "db = C()", "a.py": "from db import db\ndb.add()"}, "db.add(1)", "from db import db"),
        ({"a.py": "import datetime\ndatetime.date(1)"}, "datetime.now()", "from datetime import datetime"),
        # Precedence
        (
            {"sql.py": "def quote(): ...\nx = 1", "app/view.py": "from sql import x" + BODY},
            "quote()",
            "from sql import quote",
        ),
        (
            {"app/a.py": "from shlex import quote\nquote()", "app/b.py": "from shlex import quote"},
            "quote()",
            "from shlex import quote",
        ),
        ({"app/sql.py": "def quote(): ..."}, "quote()", ""),
        ({"far/text.py": "def slugify(): ..."}, "slugify()", "from app.text import slugify"),
        # Ordinary variables stay available for wiring
        ({}, "print(width, slugify, text.split())", ""),
        ({"a.py": "from os import path\npath.split(x)"}, "path.split('/')", ""),
        ({"a.py": "from app.text import width"}, "width + 1", ""),
        ({"a.py": "def foo(): ...\nX = 1"}, "foo(X)", ""),
        ({"a.py": "from app.text import quote\nquote.author"}, "quote.author", ""),
        ({"a.py": "from app import text\ntext.author"}, "text.author", ""),
        # Modules that are not libraries
        ({"test_a.py": "def build_user(): ..."}, "build_user()", ""),
        ({"tests/a.py": "def build_user(): ..."}, "build_user()", ""),
        ({"job.py": "def build_user(): ...\nprint(1)"}, "build_user()", ""),
        ({"job.py": "if __name__ == '__main__':\n    LIMIT = 1"}, "f(LIMIT)", ""),
        ({"my-tools/a.py": "def build_user(): ..."}, "build_user()", ""),
        ({"env/pyvenv.cfg": "", "env/a.py": "def build_user(): ..."}, "build_user()", ""),
        ({"build/a.py": "def build_user(): ..."}, "build_user()", ""),
        ({"a.py": "try:\n    import rare\nexcept ImportError:\n    pass"}, "rare.run()", ""),
    ],
)
def test_added_imports(tmp_path, files, snippet, expected):
    paste = create_paste(tmp_path, {**PACKAGE, "app/view.py": BODY, **files}, snippet)
    assert "|".join(sorted(list_added_imports(paste))) == expected


@pytest.mark.parametrize(
    ("library", "edited", "module"),
    [
        ("src/app/text.py", "tests/test_text.py", "app.text"),
        ("tests/text.py", "tests/test_main.py", "text"),
        ("scripts/text.py", "scripts/job.py", "text"),
        ("service/app/text.py", "service/main.py", "app.text"),
        ("app/text/__init__.py", "main.py", "app.text"),
    ],
)
def test_module_name_follows_the_layout(tmp_path, library, edited, module):
    paste = create_paste(tmp_path, {library: "def slugify(): ...", edited: BODY}, "slugify()")
    assert list_added_imports(paste) == [f"from {module} import slugify"]


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbfdef slugify():\r\n\tpass\r\n",
        b"# coding: latin-1\r# caf\xe9\rdef slugify(): pass\r",
        b"print 'python 2'\nx = (\ndef slugify(:\n",
    ],
)
def test_module_is_read_however_it_was_saved(tmp_path, data):
    (tmp_path / "text.py").write_bytes(data)
    paste = create_paste(tmp_path, {"main.py": BODY}, "slugify()")
    assert list_added_imports(paste) == ["from text import slugify"]


def test_changes_are_noticed_by_the_next_request(tmp_path):
    paste = create_paste(tmp_path, {"main.py": BODY, "a.py": ""}, "slugify()")
    assert list_added_imports(paste) == []
    write_files(tmp_path, {"a.py": "def slugify(): ..."})
    assert list_added_imports(paste) == ["from a import slugify"]
    (tmp_path / "a.py").rename(tmp_path / "b.py")
    assert list_added_imports(paste) == ["from b import slugify"]

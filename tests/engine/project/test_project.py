"""Star imports, exported names, cycles and base classes."""

import pytest
from engine.projects import create_paste

from adaptivepaste_engine.analysis.import_statements import parse_imports
from adaptivepaste_engine.edits.preparation import prepare_paste
from adaptivepaste_engine.project import Project, find_inherited_attributes


@pytest.mark.parametrize(
    ("module", "expected", "is_opaque"),
    [
        (
            "import os\nA = b = 1\nc, (d, e) = f\ng: int = 1\n_h = 1\ni[j] = 1\nk(l=1)",
            "A b c d e g os",
            False,
        ),
        ("if x:\n    a = 1\ndef b():\n    c = 1\nclass D:\n    e = 1\n'''\nf = 1\n'''", "D a b", False),
        ("__all__ = [\n    'a',\n]\n__all__ += ['_b']\nc = 1", "_b a", False),
        ("from base import *\nfrom config import *\nb = 1", "a b", False),
        ("from keyword import *", "iskeyword issoftkeyword kwlist softkwlist", False),
        ("from rare import *\nb = 1", "b", True),
        ("\0", "", True),
    ],
)
def test_star_names(tmp_path, module, expected, is_opaque):
    files = {"config.py": module, "base.py": "a = 1", "main.py": "from config import *\n<|>"}
    external = prepare_paste(create_paste(tmp_path, files, "pass")).imports.external
    assert (" ".join(sorted(external.star_names)), external.has_opaque_star) == (expected, is_opaque)


@pytest.mark.parametrize(
    ("importer", "expected"),
    [
        ("from app.config import name as n", True),
        ("from .config import (\n    other,  # (why)\n    name,\n)", True),
        ("def f():\n    from .config import \\\n        name", True),
        ("from .config import *", True),
        ("from . import config\nconfig.name.upper()", True),
        ("import app.config\nf(app.config.name)", True),
        ("import app.config as c\nf(c.name)", True),
        ("from . import config\nconfig.other\n# config.name", False),
        ("from rare.config import name", False),
    ],
)
def test_exported_name(tmp_path, importer, expected):
    files = {"app/__init__.py": "", "app/a.py": importer, "app/config.py": "name = 1\n<|>"}
    assert Project(create_paste(tmp_path, files).path).is_exported("name") is expected


@pytest.mark.parametrize(
    ("files", "statement", "expected"),
    [
        ({"app/a.py": "from . import b", "app/b.py": "import app.view"}, "from .a import x", True),
        ({"app/a.py": "from . import b", "app/b.py": "from . import a"}, "from .a import x", False),
        ({"app/a.py": "def f():\n    from .view import y"}, "from . import a", False),
        ({"app/a.py": "if TYPE_CHECKING:\n    from .view import y"}, "import app.a", False),
        ({"app/a.py": "", "app/__init__.py": "from .view import y"}, "from app.a import x", False),
        ({"app/__init__.py": "from .view import y\nx = 1"}, "from app import x", True),
        ({"lib/a.py": "", "lib/__init__.py": "import app.view"}, "import lib.a", True),
        ({}, "import rare", False),
    ],
)
def test_import_cycle(tmp_path, files, statement, expected):
    paste = create_paste(tmp_path, {"app/__init__.py": "", "app/view.py": "<|>", **files})
    assert Project(paste.path).creates_cycle(*parse_imports(statement)) is expected


BASES = {
    "lib/__init__.py": "from .base import Base",
    "lib/root.py": "class Root(Root):\n    identifier: int\n",
    "lib/base.py": """
from . import root

class Base(root.Root, Generic[T], metaclass=Meta):
    timeout = 1
    def __init__(self):
        self.rows, self.names = [], []
        self.path: str = self.load()
        self.__private = 1
    @property
    @cache
    def size(self): ...
    def load(self): ...
""",
}


@pytest.mark.parametrize(
    "header",
    [
        "from lib import Base\nclass A(Base):",
        "from lib.base import *\nclass A(Rare, Base[int]):",
        "import lib.base\nclass B(lib.base.Base): ...\nclass A(B):",
        "from lib import base as b\nclass A(\n    b.Base,  # why\n):",
    ],
)
def test_inherited_attributes(tmp_path, header):
    paste = create_paste(tmp_path, {**BASES, "main.py": header + "\n    def f(self):\n        <|>\n"}, "pass")
    prepared = prepare_paste(paste)
    attributes = find_inherited_attributes(paste.path, prepared.file, prepared.cursor)
    assert attributes == ("rows", "names", "path", "timeout", "size", "identifier")
    assert find_inherited_attributes(None, prepared.file, prepared.cursor) == ()

"""Imports that are added, hoisted and respelled in a file without a project."""

import pytest
from engine.pasting import paste_snippet


def assert_pasted(header, snippet, new_header, code):
    """Paste into a function below `header`."""
    body = "\n\ndef g(a):\n    {}\n    return a\n"
    expected = new_header + body.format(code.replace("\n", "\n    "))
    assert paste_snippet(header + body.format("<|>"), snippet) == expected


@pytest.mark.parametrize(
    ("snippet", "statement"),
    [
        ("time.sleep(a)", "import time"),
        ("f(string.digits)", "import string"),
        ("colorsys.rgb_to_hsv(*a)", "import colorsys"),
        ("random.choice(a)", "import random"),
        ("f(os.path.join(a))", "import os"),
        ("urllib.parse.quote(a)", "import urllib.parse"),
        ("concurrent.futures.wait(a)", "import concurrent.futures"),
        ("datetime.timedelta(a)", "import datetime"),
        ("datetime.now()", "from datetime import datetime"),
        ("Path(a)", "from pathlib import Path"),
        ("f(Counter(a), defaultdict(list))", "from collections import Counter, defaultdict"),
        ("reduce(f, a)", "from functools import reduce"),
        ("f(permutations(a))", "from itertools import permutations"),
        ("np.unlisted(a)", "import numpy as np"),
        ("pd.concat(a)", "import pandas as pd"),
        ("plt.plot(a)", "import matplotlib.pyplot as plt"),
        ("requests.get(a)", "import requests"),
        ("Image.open(a)", "from PIL import Image"),
    ],
)
def test_missing_import_is_added(snippet, statement):
    assert_pasted('"""Doc."""\n', snippet, f'"""Doc."""\n\n{statement}\n', snippet)


@pytest.mark.parametrize(
    ("header", "snippet"),
    [
        *(
            ("", use)
            for use in ("f(time + 1)", "string.split()", "email.lower()", "queue.append(a)", "f(path)")
        ),
        *(
            ("", use)
            for use in ("json.get(a)", "requests.append(a)", "code.strip()", "f(df.head())", "open(a)")
        ),
        ("", "f(settings.DEBUG, request.args, render(a))"),
        ("", "time = f()\ntime.time()"),
        ("time = f()\n", "time.sleep(a)"),
        ("def Path(): pass\n", "Path(a)"),
        ("def h():\n    global np\n    np = f()\n", "np.sum(a)"),
        ("from numpy import random\n", "random.choice(a)"),
        ("from datetime import time\n", "time(a)"),
        ("from datetime import datetime\n", "f(datetime.now(), datetime(1, 2, 3), datetime.min)"),
        ("import datetime\n", "f(datetime.date.today(), datetime)"),
        ("import os\nimport os.path as osp\n", "os.path.join(a)"),
        ("from .common import *\n", "Path(np.sum(a))"),
        ("from math import *\n", "sqrt(a)"),
        ("try:\n    import numpy as np\nexcept ImportError:\n    np = None\n", "np.sum(a)"),
        ("", "try:\n    import ujson as json\nexcept ImportError:\n    import json\njson.loads(a)"),
        ("import sys\n", "sys.path.append(a)\nimport plugin"),
        ("", "import json\njson = json.loads(a)"),
        ("", "import torch"),
    ],
)
def test_no_import_is_added(header, snippet):
    assert_pasted(header, snippet, header, snippet)


@pytest.mark.parametrize(
    ("header", "snippet", "code"),
    [
        ("import numpy\n", "import numpy as np\n\nnp.sum(a)", "numpy.sum(a)"),
        ("import numpy as np\n", "numpy.sum(a)", "np.sum(a)"),
        ("import rare as r\n", "rare.f(a)", "r.f(a)"),
        ("from os import path\n", "os.path.join(a)", "path.join(a)"),
        ("from os.path import join\n", "import os\nos.path.join(a)", "join(a)"),
        ("import os\n", "import os.path as osp\nosp.join(a)", "os.path.join(a)"),
        ("import os\n", "from os.path import join\njoin(a)", "os.path.join(a)"),
        ("import os\n", "import os.path; os.path.join(a)", "os.path.join(a)"),
        ("import collections\n", "Counter(a)", "collections.Counter(a)"),
        ("import matplotlib.pyplot\n", "plt.plot(a)", "matplotlib.pyplot.plot(a)"),
        ("from datetime import datetime\n", "datetime.datetime.now()", "datetime.now()"),
        ("from datetime import datetime\n", "import datetime\ndatetime.datetime.now()", "datetime.now()"),
        ("import datetime\n", "datetime.now()", "datetime.datetime.now()"),
        ("import datetime\n", "from datetime import datetime\ndatetime(a)", "datetime.datetime(a)"),
        ("import datetime as dt\n", "datetime.now() - timedelta(a)", "dt.datetime.now() - dt.timedelta(a)"),
        ("from time import time\n", "time.time()", "time()"),
        ("from glob import glob\n", "f(f'{glob.glob(a)}')", "f(f'{glob(a)}')"),
        ("from tqdm import tqdm\n", "import tqdm\ntqdm.tqdm(a)", "tqdm(a)"),
    ],
)
def test_references_use_the_files_imports(header, snippet, code):
    assert_pasted(header, snippet, header, code)


@pytest.mark.parametrize(
    ("header", "snippet", "new_header", "code"),
    [
        (
            "from flask import Flask\n",
            "request.args.get(a)",
            "from flask import Flask\nfrom flask import request\n",
            None,
        ),
        ("import os\n", "import os, re\nre.f(os)", "import os\nimport re\n", "re.f(os)"),
        (
            "import os\n",
            "from a.b import (\n  c,\n  d as e)\nc(e)",
            "import os\n\nfrom a.b import c, d as e\n",
            "c(e)",
        ),
        (
            "import urllib.parse\n",
            "urllib.request.urlopen(a)",
            "import urllib.parse\nimport urllib.request\n",
            None,
        ),
        ("import matplotlib\n", "plt.plot(a)", "import matplotlib\nimport matplotlib.pyplot as plt\n", None),
        (
            "import scipy\n",
            "from scipy import io\nio.f(a)",
            "import scipy\nfrom scipy import io\n",
            "io.f(a)",
        ),
        (
            '"""Use it so:\nfrom shapes import *\n"""\nimport os\n',
            "Path(a)",
            '"""Use it so:\nfrom shapes import *\n"""\nimport os\nfrom pathlib import Path\n',
            None,
        ),
        ("import os\n", "from math import *\nsqrt(a)", "from math import *\nimport os\n", "sqrt(a)"),
        # The usual name is taken
        (
            "from datetime import datetime\n",
            "datetime.datetime.now() - datetime.timedelta(a)",
            "from datetime import datetime\nfrom datetime import timedelta\n",
            "datetime.now() - timedelta(a)",
        ),
        ("time = 1\n", "import time\ntime.sleep(a)", "from time import sleep\n\ntime = 1\n", "sleep(a)"),
        ("open(1)\n", "from os import *\nf(getcwd())", "from os import getcwd\n\nopen(1)\n", "f(getcwd())"),
        ("from b import *\nC()\n", "from d import C\nC()", "from b import *\nimport d\nC()\n", "d.C()"),
        ("re = 1\n", "import re\nf(re)", "import re as re_module\n\nre = 1\n", "f(re_module)"),
        ("open(1)\n", "from gzip import open\nopen(a)", "import gzip\n\nopen(1)\n", "gzip.open(a)"),
        (
            "from b import C\n",
            "from d import C\nC.e()",
            "from b import C\nfrom d import C as d_C\n",
            "d_C.e()",
        ),
        ("from sys import stdout\n", "sys.stdout = a", "import sys\nfrom sys import stdout\n", None),
        ("from os import path\n", "path = os.path.join(a)", "import os\nfrom os import path\n", None),
        (
            "if TYPE_CHECKING:\n    import b\n",
            "import b\nb.f()",
            "import b\n\nif TYPE_CHECKING:\n    import b\n",
            "b.f()",
        ),
    ],
)
def test_added_import_rebinds_no_name(header, snippet, new_header, code):
    assert_pasted(header, snippet, new_header, code or snippet)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<|>", "import re\n\n@\n"),
        ("\ufeffx = 1\r\n<|>\r\n", "\ufeffimport re\r\n\r\nx = 1\r\n@\r\n"),
        ("#!/bin/python\n# coding: latin-1\n<|>\n", "#!/bin/python\n# coding: latin-1\nimport re\n\n@\n"),
        ("# By us.\n\n# One.\nx = 1\n<|>\n", "# By us.\n\nimport re\n\n# One.\nx = 1\n@\n"),
        ("def g():\n    <|>\n", "import re\n\n\ndef g():\n    @\n"),
        ('"""Doc."""<|>', '"""Doc."""\n\nimport re\n@'),
        ("from __future__ import annotations\n<|>\n", "from __future__ import annotations\n\nimport re\n@\n"),
        (
            "import os  # why\nimport sys\n\nimport b\n<|>\n",
            "import os  # why\nimport re\nimport sys\n\nimport b\n@\n",
        ),
        ("import b\n<|>\n", "import re\n\nimport b\n@\n"),
        ("import os<|>", "import os\nimport re\n@"),
        ("import os; x = (\n1)\n<|>\n", "import re\n\nimport os; x = (\n1)\n@\n"),
        ("<|>\nimport os\n", "import re\n\n@\nimport os\n"),
    ],
)
def test_import_position(source, expected):
    assert paste_snippet(source, "re.compile(a)") == expected.replace("@", "re.compile(a)")


def test_future_imports_go_first():
    snippet = "from __future__ import annotations\nf(a)"
    assert_pasted("import os\n", snippet, "from __future__ import annotations\n\nimport os\n", "f(a)")
    doc, code = '"""Doc."""\n\n', "x = 1\nimport os\n"
    assert_pasted(doc + code, snippet, doc + "from __future__ import annotations\n\n" + code, "f(a)")


def test_third_party_import_follows_setup_code():
    setup = "import sys\nimport z\nsys.path.append('.')\n"
    assert_pasted(setup + "import y\n", "import b\nb.f()", setup + "import b\nimport y\n", "b.f()")


def test_pasted_imports_are_not_duplicated():
    assert (
        paste_snippet("import os\n\nx = 1\n<|>\n", "import os\nimport re")
        == "import os\nimport re\n\nx = 1\n\n"
    )


def test_import_stays_in_guard_at_cursor():
    source = "try:\n    <|>\nexcept ImportError:\n    pass\n"
    assert paste_snippet(source, "import b\nb.f()") == source.replace("<|>", "import b\n    b.f()")


def test_import_of_inline_expression_is_hoisted():
    assert paste_snippet("f(<|>)\n", "import math\nmath.sqrt(2)") == "import math\n\nf(math.sqrt(2))\n"

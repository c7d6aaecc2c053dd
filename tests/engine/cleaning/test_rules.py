"""Copied text, and the code that cleaning extracts from it."""

import pytest
from adapting import adapt_scripted

from adaptivepaste_engine.cleaning import clean_snippet

LOOP = "for n in ns:\n    if n:\n        f(n)\ng(ns)\n"

TRANSCRIPTS = [
    (">>> a = f()\n>>> a\n[1,\n 2]\n>>>\n", "a = f()\na\n"),
    (">>>a = f()\n>>>g(a)\n", "a = f()\ng(a)\n"),
    (
        "    >>> if a:\n    ...     f(a)\n    ... else:\n    ...     g()\n    done\n",
        "if a:\n    f(a)\nelse:\n    g()\n",
    ),
    (">>> for a in b:\n\tf(a)\n\n\t\n1\n2\n>>> g()\n", "for a in b:\n\tf(a)\ng()\n"),
    (">>> a = f(1,\n          2)\n>>> a\n3\n", "a = f(1,\n          2)\na\n"),
    ('>>> s = """a\n...   b\n...\n... c"""\n>>> f(s)\n', 's = """a\n  b\n\nc"""\nf(s)\n'),
    (">>> f(a)\nit's here\n>>> g('b')\n'''\n>>> h()\n", "f(a)\ng('b')\nh()\n"),
    (">>> f(a)\n   x  y\n0  1  2\n...  ...\n9  3  4\n", "f(a)\n"),
    (">>> f(a)\nTraceback (most recent call last):\n  ...\nKeyError: 1\n>>> g(a)\n", "g(a)\n"),
    ('>>> f(a b)\n  File "<stdin>", line 1\nSyntaxError: invalid syntax\n>>> f(a, b)\n', "f(a, b)\n"),
    ('$ python3\nPython 3.12.1 (main) [GCC 12] on linux\nType "help" for more.\n>>> f(a)\n', "f(a)\n"),
    ("sorted(a)\n[1, 2]\n>>> f(a)\n", "sorted(a)\nf(a)\n"),
    ("for a in b:\n...     f(a)\n...\n1\n", "for a in b:\n    f(a)\n"),
    ("for a in b:\n...     f(a)\n...\n1\n>>> g()\n", "for a in b:\n    f(a)\ng()\n"),
    ("def f(a):\n    return a\n\n>>> f(b)\n2\n", "def f(a):\n    return a\n\nf(b)\n"),
    (">>> # first\n>>> f(a)  # doctest: +SKIP\n<BLANKLINE>\n", "# first\nf(a)  # doctest: +SKIP\n"),
    (">>> a = f()\n\nThen print it:\n\n>>> print a\n3\n", "a = f()\nprint(a)\n"),
    (">>> for a in b:\n>>>     f(a)\n", "for a in b:\n    f(a)\n"),
    (">>> f(a)\n>>>  g(a)\n", "f(a)\ng(a)\n"),
    ("...     f(a)\n...     g(a)\n", "f(a)\ng(a)\n"),
    ("print(a)\n>>> [1, 2]\n", "print(a)\n"),
    ("print (a)\n   x  y\n0  1  2\n\nb = f(a)\n", "print (a)\n\nb = f(a)\n"),
    ("f(a)\n------\nKeyError   Traceback (most recent call last)\n----> 1 f(a)\n\nKeyError: 1\n", "f(a)\n"),
    ("In [1]: a = f()\n", "a = f()\n"),
    ("In [1]: f(a)\nOut[1]: 3\n", "f(a)\n"),
    ("f(a)\nOut[7]: 3\n", "f(a)\n"),
    ("In [12]: for a in b:\n    ...:     f(a)\n    ...: \n1\n", "for a in b:\n    f(a)\n"),
    ("In [12]: for a in b:\n   ....:     f(a)\n   ....:\n", "for a in b:\n    f(a)\n"),
    ("In [1]: a = f()\n        g(a)\n\nOut[1]: 3\n", "a = f()\ng(a)\n"),
    ("In [1]:\na = f()\ng(a)\nOut[1]:\n3\nIn [ ]:\nh(a)\n", "a = f()\ng(a)\nh(a)\n"),
    ("In\xa0[2]:\nf(a)\n", "f(a)\n"),
    ("[3]:\nf(a)\n[3]:\n12\n[4]:\ng(a)\n", "f(a)\ng(a)\n"),
    ("In [5]: %timeit -n 10 f(a)\n10 loops, best of 3: 2 ms per loop\n", "f(a)\n"),
    (">>> f(a)\n-1.0\n>>> g(a)\n", "f(a)\ng(a)\n"),
    (">> f(a)\n1\n>> g(a)\n", "f(a)\ng(a)\n"),
    (">>> f(a)\nKeyError: 1\n>>> g(a)\nKeyError: 2\n", "f(a)\ng(a)\n"),
    ("a.head()\n\n   x  y\n0  1  2\n1  3  4\n", "a.head()\n"),
    ("f(a)\n[Out]: 3\n", "f(a)\n"),
    ("(Pdb) f(a)\n3\n(Pdb) g(a)\n", "f(a)\ng(a)\n"),
    ("&gt;&gt;&gt; f(a)\n3\n", "f(a)\n"),
    (">>>\xa0if a:\n...\xa0\xa0\xa0\xa0\xa0f(a)\n", "if a:\n    f(a)\n"),
    ("\x1b[35m>>> \x1b[0mf(a)\n", "f(a)\n"),
    (
        'f(a)\nTraceback (most recent call last):\n  File "a.py", line 1, in g\n    f(a)\nKeyError: 1\n',
        "f(a)\n",
    ),
]

NOTEBOOKS = [
    ("%%time\nf(a)\n", "f(a)\n"),
    ("%load_ext autoreload\n%autoreload 2\nf(a)\n", "f(a)\n"),
    ("%time a = f(b)\n", "a = f(b)\n"),
    ("a = %time f(b)\n", "a = f(b)\n"),
    ("!pip install a \\\n   b\nf(a)\n", "f(a)\n"),
    ("!echo it's (\nf(a)\n", "f(a)\n"),
    ("names = !ls\nf(names)\n", "# names = !ls\nf(names)\n"),
    ("a.b?\nf(a)\n", "f(a)\n"),
    ("pip install rich\nimport rich\n", "import rich\n"),
    ("for a in b:\n    !rm {a}\nf(b)\n", "for a in b:\n    # !rm {a}\n    pass\nf(b)\n"),
    ('%cd here\ns = """\n%d\n!x\n""" % (a\n% b)\n', 's = """\n%d\n!x\n""" % (a\n% b)\n'),
]

WEB_PAGES = [
    ("```\nf(a)\n```", "f(a)\n"),
    ("~~~py\nf(a)\n~~~", "f(a)\n"),
    ("Like this: ```python\nf(a)```", "f(a)\n"),
    ("```python\nf(a)\n", "f(a)\n"),
    ("f(a)\n```\n\nThat is all it takes.", "f(a)\n"),
    ("```python title='x.py'\nf(a)\n```", "f(a)\n"),
    ("Install:\n```bash\npip install a\n```\nUse:\n```python\nf(a)\n```\nOutput:\n```\n[1]\n```", "f(a)\n"),
    ("```\npip install a\n```\n```\nf(a)\n```\nIt prints:\n```\ng(1)\n```", "f(a)\n"),
    ("First:\n```python\na = f()\n```\nThen:\n```pycon\n>>> g(a)\n1\n```", "a = f()\n\ng(a)\n"),
    ('1. Do this:\n   ```python\n   s = """a\n   b"""\n   ```', 's = """a\nb"""\n'),
    ('````python\ns = """\n```\nx\n```\n"""\n````', 's = """\n```\nx\n```\n"""\n'),
    ("> ```python\n> f(a)\n> ```", "f(a)\n"),
    ("```diff\n-f(a)\n+g(a)\n```", "g(a)\n"),
    ("> if a:\n>     f(a)\n>\n> g(a)\n", "if a:\n    f(a)\n\ng(a)\n"),
    ("`f(a)`", "f(a)\n"),
    ("```f(a)```", "f(a)\n"),
    ('<pre><code class="py">if a &lt; b:\n    f("&lt;")\n</code></pre>', 'if a < b:\n    f("<")\n'),
    ("python\nCopy code\nf(a)\n", "f(a)\n"),
    ("python\nCopy\nEdit\nf(a)\n", "f(a)\n"),
    ("f(a)\nShare\nImprove this answer\nFollow\nedited Mar 3, 2019 at 10:02\n", "f(a)\n"),
    ("Try this:\n\n    a = f(b)\n    g(a)\n\nIt's the fastest way (I think).\n", "a = f(b)\ng(a)\n"),
    ("You can use a loop, like so:\n" + LOOP + "Hope this helps!\n", LOOP),
    ("For Python 3.5+ you can use `f`:\n\nf(a)\n\nor, if you prefer:\n\ng(a)\n", "f(a)\n\n\ng(a)\n"),
    ("If you want a list (not a set), use this:\nf(a)\n", "f(a)\n"),
    ("f(a)\n\nOutput:\n\n[1, 2]\nthree\n", "f(a)\n"),
    ("f(a)\nOutput: 5\n", "f(a)\n"),
    (".. code-block:: python\n   :linenos:\n\n   f(a)\n", "f(a)\n"),
]

MARGINS = [
    (" 8  for n in ns:\n 9      if n:\n10          f(n)\n11  g(ns)\n", LOOP),
    ("8   for n in ns:\n9       if n:\n10          f(n)\n11  g(ns)\n", LOOP),
    ("8 for n in ns:\n9     if n:\n10         f(n)\n11 g(ns)\n", LOOP),
    ("     1\tfor n in ns:\n     2\t    if n:\n     3\t        f(n)\n     4\tg(ns)\n", LOOP),
    ("1 | for n in ns:\n2 |     if n:\n3 |         f(n)\n4 | g(ns)\n", LOOP),
    ("01. for n in ns:\n02.     if n:\n03.         f(n)\n04. g(ns)\n", LOOP),
    ("a.py:4:for n in ns:\na.py-5-    if n:\na.py-6-        f(n)\na.py:7:g(ns)\n", LOOP),
    ("      1 for n in ns:\n      2     if n:\n----> 3         f(n)\n      4 g(ns)\n", LOOP),
    ("for n in ns:\n2     if n:\n3         f(n)\n4 g(ns)\n", LOOP),
    ("1\n2\n3\n4\n" + LOOP, LOOP),
    ("1\nfor n in ns:\n2\n    if n:\n3\n        f(n)\n4\ng(ns)\n", LOOP),
    ("1a = [\n21, 2,\n3]\n", "a = [\n1, 2,\n]\n"),
    ('1 s = """a\n2   b"""\n', 's = """a\n  b"""\n'),
    ("1>>> f(a)\n23\n3>>> g(a)\n", "f(a)\ng(a)\n"),
    ("12  a = f(b)", "a = f(b)\n"),
    ("+f(a)\n+g(a)\n", "f(a)\ng(a)\n"),
    ("+ if a:\n+     f(a)\n", "if a:\n    f(a)\n"),
    ("-a = f(b)\n-g(a)\n", "a = f(b)\ng(a)\n"),
    (
        "--- a/x.py\n+++ b/x.py\n@@ -1,4 +1,4 @@ def h():\n"
        " for n in ns:\n-    if not n:\n+    if n:\n         f(n)\n g(ns)\n",
        LOOP,
    ),
    ("for n in ns:\n-    if not n:\n+    if n:\n         f(n)\n g(ns)\n", LOOP),
    ("  for n in ns:\n-     if not n:\n+     if n:\n          f(n)\n  g(ns)\n", LOOP),
    ("     f(a,\n-      b)\n+      c)\n", "f(a,\n  c)\n"),
    (" f(a,\n-  b=1,\n+  c=1,\n   d=2)\n", "f(a,\n  c=1,\n  d=2)\n"),
    ('+s = """a\n+-b\n+"""\n', 's = """a\n-b\n"""\n'),
]

INDENTATION = [
    ("for n in ns:\n            if n:\n                f(n)\n        g(ns)\n", LOOP),
    ("  for n in ns:\n        if n:\n            f(n)\n    g(ns)\n", LOOP),
    (" a = f()\ng(a)\n", "a = f()\ng(a)\n"),
    ("if a:\n        f()\n    else:\n        g()\n", "if a:\n    f()\nelse:\n    g()\n"),
    ("@cache\n    def f():\n        return 1\n", "@cache\ndef f():\n    return 1\n"),
    ("# why\n    a = f()\n    g(a)\n", "# why\na = f()\ng(a)\n"),
    ('s = """a\n  b"""\n    f(s)\n', 's = """a\n  b"""\nf(s)\n'),
    ('    s = """a\n    b\n"""\n    f(s)\n', 's = """a\n    b\n"""\nf(s)\n'),
    ("for n in ns:\n    if n:\n\tf(n)\ng(ns)\n", LOOP),
    ("for n in ns:\n\tif n:\n        f(n)\ng(ns)\n", LOOP),
    ("a = f()\r\rg(a)", "a = f()\n\ng(a)\n"),
    ("a = b + \\  \n    c\n", "a = b + \\\n    c\n"),
    ("if a:\n    # do something\nelse:\n    f()\n", "if a:\n    # do something\n    pass\nelse:\n    f()\n"),
    ("with open(a) as b:", "with open(a) as b:\n    pass\n"),
]

CHARACTERS = [
    ("\ufeffa\u2060 =\u202ff(b)\u200e\u00ad\n", "a = f(b)\n"),
    ("if a:\n\u3000\u3000f(a)\u2028g()", "if a:\n  f(a)\ng()\n"),
    ("a\xa0= '\xa0'  # \xa0\n", "a = '\xa0'  # \xa0\n"),
    ("a\xa0= \u201c\xa0\u2013 #\u201d \u2013 b\n", 'a = "\xa0\u2013 #" - b\n'),
    ("f(\u2018it\u2019s\u2019, \u2018b\u2019)\n", "f('it\u2019s', 'b')\n"),
    ("f(\u201cit's\u201d, '\u201c')\n", "f(\"it's\", '\u201c')\n"),
    ('f(\u201csay "a"\u201d)\n', "f('say \"a\"')\n"),
    ('f(\u201ca")\ng("b\u201d)\n', 'f("a")\ng("b")\n'),
    ("f(f\u201d{a[\u2018k\u2019]}\u201d)\n", "f(f\"{a['k']}\")\n"),
    ("a = \u201d.join(b)\n", "a = ''.join(b)\n"),
    ("def f():\n    \u201c\u201d\u201dDoc.\n    \u201c\u201d\u201d\n", 'def f():\n    """Doc.\n    """\n'),
    ("f\uff08a\uff0c b \u00d7 2 \u2264 c\uff09\n", "f(a, b * 2 <= c)\n"),
    ("a = b &amp; c\n", "a = b & c\n"),
    ("a = b &amp;lt; c\n", "a = b < c\n"),
    ("f(&quot;a&quot;, &#39;b&#x27;)\n", "f(\"a\", 'b')\n"),
    ("if a &lt; b:\n&nbsp;&nbsp;f('&lt;')\n", "if a < b:\n  f('&lt;')\n"),
]

PYTHON_2 = [
    ('print "a %d" % b  # note\n', 'print("a %d" % b)  # note\n'),
    ("print a,\nprint\n", 'print(a, end=" ")\nprint()\n'),
    ('print >>sys.stderr, "a", b\n', 'print("a", b, file=sys.stderr)\n'),
    ("if a: print a; print b\nelse: print'c'\n", "if a: print(a); print(b)\nelse: print('c')\n"),
    ('print """a\nprint b"""\n', 'print("""a\nprint b""")\n'),
    ("print f(a,\n        b)\nprint(c)\n", "print(f(a,\n        b))\nprint(c)\n"),
    ("print [a for a in b]\n", "print([a for a in b])\n"),
    ("print a\nprint (b + c) * 2\nprint -b\n", "print(a)\nprint((b + c) * 2)\nprint(-b)\n"),
    (
        "try:\n    f()\nexcept (A, B), e:\n    raise C, 'no'\n",
        "try:\n    f()\nexcept (A, B) as e:\n    raise C('no')\n",
    ),
    ("if a <> 10L:\n    f(ur'b', 0755)\n", "if a != 10:\n    f(r'b', 0o755)\n"),
]

PYTHON_2_NAMES = [
    ("for n in xrange(3):\n    f(range(n), raw_input())\n", "for n in range(3):\n    f(range(n), input())\n"),
    ("a = max(b.iteritems(), key=f)\nc = b.keys()\n", "a = max(b.items(), key=f)\nc = b.keys()\n"),
    ("a = b.itervalues().next()\n", "a = next(iter(b.values()))\n"),
    ("a = b.iterkeys()\nc = next(b.iteritems())\n", "a = iter(b.keys())\nc = next(iter(b.items()))\n"),
    ("if a:\n    f()\nelif not b.has_key(a):\n    g()\n", "if a:\n    f()\nelif a not in b:\n    g()\n"),
    ("f(unicode(a), unichr(b), '\\u00e9', u'c')\n", "f(str(a), chr(b), '\\u00e9', u'c')\n"),
    ("isinstance(a, (basestring, int, long))\n", "isinstance(a, (str, int, int))\n"),
    ("a = sys.maxint\n", "a = sys.maxsize\n"),
    ("header = reader.next()\n", "header = next(reader)\n"),
    ("from itertools import izip\nf(izip(a, b))\n", "f(zip(a, b))\n"),
    (
        "from itertools import chain, izip_longest\nizip_longest(a)\n",
        "from itertools import chain, zip_longest\nzip_longest(a)\n",
    ),
    ("f(itertools.imap(g, a))\n", "f(map(g, a))\n"),
    ("import cPickle as pickle\npickle.load(a)\n", "import pickle\npickle.load(a)\n"),
    ("import os, Queue\na = Queue.Queue()\n", "import os, queue\na = queue.Queue()\n"),
    ("import httplib, Queue, ConfigParser\n", "import http.client, queue, configparser\n"),
    ("a = cPickle.load(b)\n", "a = pickle.load(b)\n"),
    ("from StringIO import StringIO\na = StringIO(b)\n", "from io import StringIO\na = StringIO(b)\n"),
    (
        "from HTMLParser import HTMLParser\nHTMLParser.__init__(a)\n",
        "from html.parser import HTMLParser\nHTMLParser.__init__(a)\n",
    ),
    ("import urllib2\nurllib2.urlopen(a)\n", "import urllib.request\nurllib.request.urlopen(a)\n"),
    ("import urllib\nurllib.quote(a)\n", "import urllib.parse\nurllib.parse.quote(a)\n"),
    (
        "def f():\n    from urllib2 import urlopen, URLError\n",
        "def f():\n    from urllib.request import urlopen\n    from urllib.error import URLError\n",
    ),
    ("sorted(a, key=lambda (k, v): v)\n", "sorted(a, key=lambda k_v: k_v[1])\n"),
    ("a = 'b' + `c`\n", "a = 'b' + repr(c)\n"),
]

TERMINALS_AND_DOCUMENTS = [
    (
        "╭─ a.py ───╮\n│ if a:    │\n│     f(a) │\n│          │\n╰──────────╯\n",
        "if a:\n    f(a)\n",
    ),
    ("+--------+\n| a = b  |\n| f(a)   |\n+--------+\n", "a = b\nf(a)\n"),
    ("\u258e if a:\n\u258e     f(a | b)\n", "if a:\n    f(a | b)\n"),
    ("if a:      \u2503\n\u2503     f(a) \u2503\n\u2503 g()\n", "if a:\n    f(a)\ng()\n"),
    ("\u2502  9 if a:    \u2502\n\u2502 10     f(a) \u2502\n", "if a:\n    f(a)\n"),
    (
        "───┬──────\n   │ File: a.py\n───┼──────\n 1 │ if a:\n 2 │     f(a)\n───┴──────\n",
        "if a:\n    f(a)\n",
    ),
    ("if\u2423a:\n\u2423\u2423f('b\u2423c')\n", "if a:\n  f('b c')\n"),
    ("if\u00b7a:\u21b5\n\u00b7\u00b7\u00b7\u00b7f(a)\u21b5\n", "if a:\n    f(a)\n"),
    ("if a:\n\u2192   f(a)\n", "if a:\n\tf(a)\n"),
    ("a = f(b) +\n    \u21aa g(c)\n", "a = f(b) + g(c)\n"),
    ("a = \ufb01lter(f, '\ufb01')\n", "a = filter(f, '\ufb01')\n"),
    ("```a = f()\ng(a)```", "a = f()\ng(a)\n"),
    ("Try ```for a in b:\n    f(a)```\nIt is faster.", "for a in b:\n    f(a)\n"),
    ("```import os\nf(os)``` and tell me", "import os\nf(os)\n"),
    ("```python a = f(\n    1)\n```", "a = f(\n    1)\n"),
    ("# In[1]:\n\n\nget_ipython().system('ls')\nf(a)\n", "f(a)\n"),
    ("get_ipython().magic(u'matplotlib inline')\nf(a)\n", "f(a)\n"),
    ("get_ipython().run_line_magic('time', 'a = f()')\n", "a = f()\n"),
    ("get_ipython().run_cell_magic('time', '', 'if a:\\n    f(a)\\n')\n", "if a:\n    f(a)\n"),
    (
        "a = {'b': [true, false],  # c\n     'true': null\n}\n",
        "a = {'b': [True, False],  # c\n     'true': None\n}\n",
    ),
]

MIXED = [
    ("Here:\r\n```python\r\n1 >>> print \u201ca\u201d\r\n2 a\r\n```\r\n", 'print("a")\n'),
    (
        "a = f()\n\xa0 \xa0 if a &gt; 1:\n\xa0 \xa0 \xa0 \xa0 print a \u2013 1\n",
        "a = f()\nif a > 1:\n    print(a - 1)\n",
    ),
    ("+    >>> f(a)\n+    3\n", "f(a)\n"),
    ("Use this instead:\n1 a = f()\n2 g(a)\n", "a = f()\ng(a)\n"),
]


@pytest.mark.parametrize(
    ("copied", "code"),
    [
        *TRANSCRIPTS,
        *NOTEBOOKS,
        *WEB_PAGES,
        *MARGINS,
        *INDENTATION,
        *CHARACTERS,
        *PYTHON_2,
        *PYTHON_2_NAMES,
        *TERMINALS_AND_DOCUMENTS,
        *MIXED,
    ],
)
def test_extracts_code(copied, code):
    assert clean_snippet(copied).code == code
    assert clean_snippet(code).code == code
    assert clean_snippet(code).cleanups == ()


def test_lists_each_cleanup_once():
    cleanups = clean_snippet("```\n>>> print \u201ca\u201d\n>>> print b\n```").cleanups
    assert tuple(cleanup.reason for cleanup in cleanups) == (
        "Extracted the code from its Markdown fence.",
        "Removed prompts and output.",
        "Straightened curly quotes.",
        "Converted Python 2 syntax.",
    )


def test_line_terminators_and_common_indentation_are_not_reported():
    assert clean_snippet("\r\n    f(a)\r\n    g(a)").cleanups == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "df.groupby('a')\n  .size()\n  .reset_index()\n",
            "df.groupby('a') \\\n  .size() \\\n  .reset_index()\n",
        ),
        ("get(<your url>, auth=<user-name>)\n", "get(your_url, auth=user_name)\n"),
        ("f(a <b> c, '<your url>')\n", "f(a <b> c, '<your url>')\n"),
        ("'hello'[::-1]\n", "'hello'[::-1]\n"),
    ],
)
def test_answer_that_is_not_quite_python_is_completed(text, expected):
    assert clean_snippet(text).code == expected


@pytest.mark.parametrize(("source", "is_kept"), [("<|>", True), ("import os\n<|>\n", False)])
def test_script_header_stays_only_at_the_top_of_the_file(source, is_kept):
    header = "#!/usr/bin/env python\n# -*- coding: utf-8 -*-\n"
    assert adapt_scripted(source, header + "print(1)\n").code == header * is_kept + "print(1)\n"

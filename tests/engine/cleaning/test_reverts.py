"""Cleaning keeps each statement, or reports it with an edit that restores it."""

import pytest

from adaptivepaste_engine.cleaning import clean_snippet
from adaptivepaste_engine.paste import apply_edits

TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    h(a)\n'

KEPT = [
    ("f(a)\nOutput:\n3\n\n# Sort\na.sort()\n", "f(a)\n# Sort\na.sort()\n"),
    ("f(a)\nOutput:\n[1]\nb = g(a)\n", "f(a)\nb = g(a)\n"),
    ("f(a)\nResult: 3 rows\nfor b in a:\n    g(b)\n", "f(a)\nfor b in a:\n    g(b)\n"),
    ("Try this:\nName: str\nResult: 'str | None'\n", "Name: str\nResult: 'str | None'\n"),
    ("In [1]: a.pop()\na.add(1)\nlen(a)\nOut[1]: 2\n", "a.pop()\na.add(1)\nlen(a)\n"),
    ("In [1]: f(a)\nOut[1]: array([1])\n\nb = 2\n", "f(a)\nb = 2\n"),
    (">>> a = f()\nb = 2\n>>> a\nCounter({1: 2})\n", "a = f()\nb = 2\na\n"),
    (">>> f(a)\ndatetime.date(2020, 1, 1)\n\ndef g():\n    pass\n", "f(a)\ndef g():\n    pass\n"),
    ("```python\na = f()\n```\nThen:\n```\ng(a)\n```\nNext:\n```\n[1]\n```", "a = f()\n\ng(a)\n"),
    ("```\na = f()\n```\nNow save the output:\n```\ng(a)\n```", "a = f()\n\ng(a)\n"),
    (f"f(a)\n{TRACEBACK}socket.timeout: slow\ng(a)\n", "f(a)\ng(a)\n"),
    (f"f(a)\n{TRACEBACK}g(a)\n", "f(a)\ng(a)\n"),
    ("print(a)\n   x  y\n0  1  2\ndel a\n", "print(a)\ndel a\n"),
    (f">>> a = f()\n>>> b = g(a)\n{TRACEBACK}ValueError: a\n", "a = f()\nb = g(a)\n"),
]

# The copied text, the cleaned code, and the code with every clean-up reverted.
REVERTED = [
    (
        f">>> a = f()\n>>> a[9]\n{TRACEBACK}IndexError: 9\n>>> g(a)\n",
        "a = f()\ng(a)\n",
        "a = f()\na[9]\ng(a)\n",
    ),
    (f">>> a = f()\n>>> a[0] = 1\n{TRACEBACK}TypeError: a\n", "a = f()\n", "a = f()\na[0] = 1\n"),
    (f"In [1]: print a\n{TRACEBACK}NameError: a\n\nIn [2]: g()\n", "g()\n", "print(a)\ng()\n"),
    (">>> f(a)\nb = 3\n", "f(a)\n", "f(a)\nb = 3\n"),
    ("f(a)\nOutput:\nb = 3\n\nc = 4\n", "f(a)\n", "f(a)\nb = 3\nc = 4\n"),
    ("```\nf(a)\n```\nIt prints:\n```\ng(1)\n```", "f(a)\n", "f(a)\ng(1)\n"),
    ("import os\n```python\nf(os)\n```", "f(os)\n", "import os\nf(os)\n"),
    ("```\nf(a)\n```\n```\ng(a b)\n```", "f(a)\n", "f(a)\n# g(a b)\n"),
    ("f(a)\nShare\nImprove this answer\nFollow\ng(a)\n", "f(a)\n", "f(a)\ng(a)\n"),
    ("%cd data\n\nf(a)\n\n!ls\n", "f(a)\n", "# %cd data\nf(a)\n# !ls\n"),
    (" if a:\n-    f(a)\n+    g(a)\n", "if a:\n    g(a)\n", "if a:\n    f(a)\n    g(a)\n"),
    (" f(\n-    a=1,\n+    b=1,\n )\n", "f(\n    b=1,\n)\n", "f(\n    # a=1,\n    b=1,\n)\n"),
    (
        "!ls\nimport cPickle\nfor n in xrange(2):\n    cPickle.dump(n.has_key(1))\nf([null])\n",
        "import pickle\nfor n in range(2):\n    pickle.dump(1 in n)\nf([None])\n",
        "# !ls\nimport cPickle\nfor n in xrange(2):\n    cPickle.dump(n.has_key(1))\nf([null])\n",
    ),
]


@pytest.mark.parametrize(("copied", "expected"), KEPT)
def test_statement_next_to_output_is_kept(copied, expected):
    cleaned = clean_snippet(copied)
    assert cleaned.code == expected
    assert {cleanup.kind for cleanup in cleaned.cleanups} == {"cleanup"}


@pytest.mark.parametrize(("copied", "expected", "reverted"), REVERTED)
def test_reverts_restore_drops_and_conversions(copied, expected, reverted):
    cleaned = clean_snippet(copied)
    assert cleaned.code == expected
    assert apply_edits(cleaned.code, [edit for each in cleaned.cleanups for edit in each.reverts]) == reverted


def test_conversion_is_reported_once_for_all_occurrences():
    [cleanup] = clean_snippet("f(xrange(1))\ng(xrange(2))\n").cleanups
    assert (cleanup.kind, cleanup.old, cleanup.new, len(cleanup.reverts)) == (
        "conversion",
        "xrange",
        "range",
        2,
    )

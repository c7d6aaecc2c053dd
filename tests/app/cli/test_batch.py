import json

import pytest

REQUEST = {
    "source": "def load(settings_path):\n    \n",
    "snippet": "text = open(filename).read()",
    "line": 2,
    "column": 5,
}
ADAPTED = "def load(settings_path):\n    text = open(settings_path).read()\n"


@pytest.fixture
def run_batch(run_cli):
    def run(*requests, options=()):
        lines = [
            request if isinstance(request, bytes) else json.dumps(request).encode() for request in requests
        ]
        status, stdout, _ = run_cli("batch", *options, stdin=b"\n".join(lines))
        assert status == 0
        return [json.loads(line) for line in stdout.splitlines()]

    return run


@pytest.mark.parametrize(
    ("bad_request", "message"),
    [
        (b"{", "JSON"),
        (b'"\xff"', "UTF-8"),
        (b"[]", "object"),
        (REQUEST | {"line": True}, "line"),
        (REQUEST | {"source": None}, "source"),
        (REQUEST | {"threshold": 2}, "threshold"),
        (REQUEST | {"snippet": "x = '\ud800'"}, "surrogate"),
        (REQUEST | {"column": 99}, "olumn"),
        (REQUEST | {"path": "a\0.py"}, "path"),
        (REQUEST | {"path": "README.md"}, "not Python source"),
        (REQUEST | {"pinned": {"missing": False}}, "no edit"),
        (REQUEST | {"pinned": {"filename": "class"}}, "not a Python name"),
        (REQUEST | {"pinned": {"filename": 1}}, "pinned"),
        (REQUEST | {"source": '{"cells": []}\n', "column": None}, "not Python source"),
    ],
)
def test_bad_request_is_refused_and_the_next_is_served(run_batch, bad_request, message):
    refusal, reply = run_batch(bad_request, REQUEST | {"threshold": 0})
    assert message in refusal["refused"]
    assert reply["source"] == ADAPTED


def test_quick_is_accepted_and_has_no_effect(run_batch):
    assert run_batch(REQUEST, options=["--quick"]) == run_batch(REQUEST)


def test_edits_have_spans_and_can_be_pinned_or_unticked(run_batch):
    request = REQUEST | {"snippet": "import json\nprint(1)\ntext = json.dumps(filename)", "threshold": 0}
    [reply] = run_batch(request)
    assert {"old", "new", "confidence", "applied", "kind", "reason", "alternatives"} == reply["renames"][
        0
    ].keys()
    edits = {edit["old"]: edit for edit in reply["edits"]}
    [(start, end)] = edits["filename"]["spans"]
    assert (reply["source"][start:end], reply["imports"]) == ("settings_path", ["import json"])

    pinned = {
        edits["print(1)"]["id"]: False,
        "import:import json": False,
        "filename": "settings_path.name",
    }
    [reply] = run_batch(request | {"pinned": pinned})
    assert reply["source"] == "def load(settings_path):\n    text = json.dumps(settings_path.name)\n"
    assert (reply["renames"][0]["new"], reply["renames"][0]["applied"]) == ("settings_path.name", True)

import queue
from contextlib import closing

import pytest

from adaptivepaste.pasting.lifecycle import ProposalLifecycle

TIMEOUT_SECONDS = 30


class Harness:
    """A proposer of strings, and the event loop of its lifecycle."""

    def __init__(self):
        self.proposed, self.events = [], []
        self._callbacks = queue.Queue()
        self.lifecycle = ProposalLifecycle(
            self.propose, self._callbacks.put, self.record_event, self.record_event
        )

    def record_event(self, value):
        self.events.append((str(value), self.lifecycle.is_proposing))

    def wait_for_callback(self):
        return self._callbacks.get(timeout=TIMEOUT_SECONDS)

    def propose(self, paste):
        self.proposed.append(paste)
        if paste == "prose":
            raise ValueError("not code")
        return paste.upper()


@pytest.fixture
def harness():
    harness = Harness()
    with closing(harness.lifecycle):
        yield harness


@pytest.mark.parametrize(("paste", "expected"), [("code", "CODE"), ("prose", "not code")])
def test_paste_is_proposed_once_and_the_outcome_is_reported(harness, paste, expected):
    harness.lifecycle.start(paste)
    assert harness.lifecycle.is_proposing
    harness.wait_for_callback()()
    assert (harness.proposed, harness.events) == ([paste], [(expected, False)])


def test_adopted_proposal_replaces_a_queued_result(harness):
    harness.lifecycle.start("code")
    callback = harness.wait_for_callback()
    harness.lifecycle.adopt("ADOPTED")
    callback()
    assert harness.events == [("ADOPTED", False)]


def test_queued_result_is_discarded_after_cancel(harness):
    harness.lifecycle.start("code")
    callback = harness.wait_for_callback()
    harness.lifecycle.cancel()
    callback()
    assert (harness.events, harness.lifecycle.is_proposing) == ([], False)

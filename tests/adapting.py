"""Pastes written as before and after, with a marker for the cursor."""

import textwrap
from functools import cache

from adaptivepaste_engine import Engine, Paste
from adaptivepaste_engine.prediction.predictor import CandidateDistribution, Prediction


@cache
def get_engine():
    return Engine()


def create_paste(source, snippet):
    before, after = textwrap.dedent(source).removeprefix("\n").split("<|>")
    snippet = textwrap.dedent(snippet).removeprefix("\n")
    return Paste(before + after, snippet, before.count("\n") + 1, len(before) - before.rfind("\n"))


def propose_paste(source, snippet):
    return get_engine().propose(create_paste(source, snippet))


def adapt_snippet(source, snippet):
    proposal = propose_paste(source, snippet)
    return proposal.render(proposal.choose()).code.strip()


class ScriptedPredictor:
    """Returns `scores[slot text][candidate]`, so that a test does not depend on a model."""

    def __init__(self, scores=None, fresh_names=None):
        self.scores, self.fresh_names = scores or {}, fresh_names or {}
        self.queries, self.warmed = [], []

    def predict(self, query):
        self.queries.append(query)
        scores = [(slot, self.scores.get(slot.text, {})) for slot in query.slots]
        distributions = [CandidateDistribution(slot, own, 1 - sum(own.values())) for slot, own in scores]
        return Prediction(distributions, lambda slot: self.fresh_names.get(slot.text, {}))

    def warm(self, file, cursor, inherited_attributes=()):
        self.warmed.append(cursor)


def propose_scripted(source, snippet, scores=None, fresh_names=None):
    return Engine(predictor=ScriptedPredictor(scores, fresh_names)).propose(create_paste(source, snippet))


def adapt_scripted(source, snippet, scores=None, pinned=None):
    """Return the adaptation under default thresholds."""
    proposal = propose_scripted(source, snippet, scores)
    return proposal.render(proposal.choose(pinned=pinned))

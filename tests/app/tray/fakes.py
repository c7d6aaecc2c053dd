"""The real engine under scripted scores, and a desktop whose front window the test controls."""

import threading

from adapting import ScriptedPredictor

from adaptivepaste.desktop.base import Desktop, EditorText
from adaptivepaste_engine import Engine

SOURCE = """\
import os


def report(prices, costs, limit):
    currency = "🙂"
    print(currency)
"""
SNIPPET = "kept = [x for x in data if x < cutoff]\nprint(kept)\n"
ADAPTED = "    kept = [x for x in prices if x < limit]\n    print(kept)\n"
SCORES = {"data": {"prices": 0.8, "costs": 0.15}, "cutoff": {"limit": 0.6}}
CARET = "<|>"
TIMEOUT_SECONDS = 30


def propose_paste(paste, scores=SCORES):
    return Engine(predictor=ScriptedPredictor(scores, {"currency": {"symbol": 0.9}})).propose(paste)


class ScriptedAssistant:
    """`propose` blocks until `may_propose` is set."""

    def __init__(self, settings):
        self.settings, self.problem, self.scores = settings, None, SCORES
        self.may_propose = threading.Event()
        self.may_propose.set()
        self.threads, self.warmed_lines = set(), []

    def propose(self, paste):
        self.threads.add(threading.current_thread())
        assert self.may_propose.wait(TIMEOUT_SECONDS)
        return propose_paste(paste, self.scores)

    def warm(self, source, line, column=None, path=None):
        self.threads.add(threading.current_thread())
        self.warmed_lines.append(line)

    def select_devices(self):
        """Scripted scores run on no device."""


class FakeDesktop(Desktop):
    title_problem = None
    window = None
    editor_title = ""
    editor_texts = ()
    """The accessible widgets of the window called `editor_title`, each with a caret marker."""

    def get_front_window(self):
        return self.window

    def read_editor_texts(self, window, matches):
        for text in self.editor_texts if matches(self.editor_title) else ():
            yield EditorText(text.replace(CARET, ""), text.index(CARET))

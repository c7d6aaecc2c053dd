"""Adapt a paste as the settings and options specify. Shared by `adapt` and `batch`."""

from dataclasses import replace
from pathlib import Path

from adaptivepaste import settings
from adaptivepaste.assistant import Assistant
from adaptivepaste.cli.output import print_error
from adaptivepaste_engine import Adaptation, Paste, Proposal, Refusal, Selection, Thresholds


class Adapter:
    def __init__(self, predictor: str | None) -> None:
        """`predictor`, a directory or "embedded", overrides the setting."""
        self.settings = settings.load()
        print_error(self.settings.problem)
        if predictor is not None:
            self.settings = replace(
                self.settings, predictor=None if predictor == "embedded" else Path(predictor)
            )
        elif "predictor" in self.settings.unreadable_keys:
            raise Refusal("The predictor is unknown: correct the settings, or pass --predictor.")
        self._assistant = Assistant(self.settings)
        self._assistant.load_predictor()
        if self._assistant.problem:  # A script must not get results from a model that it did not ask for.
            raise Refusal(self._assistant.problem)

    def adapt(self, paste: Paste, threshold: float | None, pinned: Selection) -> tuple[Proposal, Adaptation]:
        """Raises Refusal, also if an entry of `pinned` is unknown or unsafe."""
        proposal = self._assistant.propose(paste)
        identifiers = {edit.id for edit in proposal.edits}
        for identifier, state in pinned.items():
            if identifier not in identifiers and isinstance(state, bool):
                raise Refusal(f"The proposal has no edit with the id {identifier!r}.")
        thresholds = self.settings.thresholds if threshold is None else Thresholds(threshold, threshold)
        # `choose` omits an unsafe pinned replacement, whereas `render` reports it.
        return proposal, proposal.render({**proposal.choose(thresholds, pinned), **pinned})

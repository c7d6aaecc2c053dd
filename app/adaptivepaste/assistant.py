"""The engine, configured by the settings."""

import threading
from pathlib import Path

from adaptivepaste import devices
from adaptivepaste.settings import Settings
from adaptivepaste_engine import Engine, Paste, Proposal, Refusal
from adaptivepaste_engine.prediction.routing import CPU_ROUTER


class Assistant:
    """`propose` may run on one thread while `warm` runs on another."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        """May be reassigned. A different predictor or device takes effect at the next `propose`."""
        self.problem: str | None = None
        """Why the predictor or the device in the settings failed to load. `propose` then uses the default."""
        self._predictor_key: tuple[Path | None, str] | None = None
        self._engine = Engine()
        self._router = self._auto_router = CPU_ROUTER
        self._propose_lock = threading.Lock()

    def propose(self, paste: Paste) -> Proposal:
        with self._propose_lock:
            self.load_predictor()
            with (self._auto_router if self.settings.device == "auto" else self._router).activate():
                return self._engine.propose(paste)

    def select_devices(self) -> None:
        """With `device = "auto"`, move each graph to its faster device. `propose` does not wait for this."""
        if self.settings.device == "auto":
            self._auto_router = devices.create_auto_router()

    def load_predictor(self) -> None:
        """Load the predictor that the settings name, unless it is loaded. A failed load is retried."""
        directory, device = self.settings.predictor, self.settings.device
        if self._predictor_key == (directory, device):
            return
        self._engine.predictor = self.problem = self._predictor_key = None
        self._router = CPU_ROUTER
        try:
            if directory:
                from adaptivepaste_engine.predict.paper import PaperPredictor

                self._engine.predictor = PaperPredictor(directory, device)
            self._router = devices.create_router(device)
            self._predictor_key = (directory, device)
        except Refusal as refusal:
            self.problem = str(refusal)

    def warm(self, source: str, line: int, column: int | None = None, path: Path | None = None) -> None:
        self._engine.warm(source, line, column, path)

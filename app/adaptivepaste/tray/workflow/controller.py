"""Connect the sources, the triggers and the session, and apply the settings to them."""

from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from adaptivepaste.assistant import Assistant
from adaptivepaste.desktop.base import Desktop
from adaptivepaste.pasting.executor import LatestTaskExecutor
from adaptivepaste.tray.sources.active_file import ActiveFileTracker
from adaptivepaste.tray.sources.clipboard import ClipboardMonitor
from adaptivepaste.tray.sources.locations import Location
from adaptivepaste.tray.workflow.dispatch import UiDispatcher
from adaptivepaste.tray.workflow.history import History
from adaptivepaste.tray.workflow.preferences import Preferences
from adaptivepaste.tray.workflow.session import ProposalSession
from adaptivepaste.tray.workflow.triggers import CopyTrigger, SaveTrigger
from adaptivepaste_engine import Refusal


class Status(NamedTuple):
    icon_name: str
    headline: str
    detail: str


class Controller(QObject):
    changed = Signal()

    def __init__(self, desktop: Desktop, assistant: Assistant, preferences: Preferences) -> None:
        super().__init__()
        self.desktop, self.assistant, self.preferences = desktop, assistant, preferences
        self.clipboard = ClipboardMonitor(desktop)
        self.tracker = ActiveFileTracker(desktop)
        self.history = History()
        self.session = ProposalSession(desktop, assistant, self.clipboard)
        self.copy_trigger = CopyTrigger(self.clipboard, self.tracker, self.session, self.history)
        self.dispatcher = UiDispatcher()
        self._save_trigger = SaveTrigger(self.tracker, self.session, self.history)
        self._warm_executor = LatestTaskExecutor("warm", self.dispatcher.dispatch)
        self._warmed_location: Location | None = None
        self._is_paused: bool | None = None

        self.session.announced.connect(self.history.add_proposal)
        self.history.expired.connect(self._clear_history)
        self.tracker.changed.connect(self._warm_engine)
        for signal in (
            self.tracker.changed,
            self.tracker.projects.problem_changed,
            self.session.changed,
            desktop.capabilities_changed,
        ):
            signal.connect(self.changed)
        preferences.changed.connect(self._apply_settings)
        self._apply_settings()

    def get_status(self) -> Status:
        settings, path = self.preferences.settings, self.tracker.path
        if self.session.is_announced:
            return Status("ready", "A proposal is waiting", "Choose Adapt now to see it.")
        if problem := settings.problem or self.assistant.problem or self.tracker.projects.problem:
            return Status(
                "warning", "Paused by a problem" if settings.paused else "There is a problem", problem
            )
        if settings.paused:
            return Status("paused", "Paused", "The clipboard is not being watched.")
        if path is None:
            return Status("idle", "No active file", "Open or save a Python file or notebook, or pin one.")
        detail = self.desktop.clipboard_problem or "Copy some Python to adapt it to this file."
        return Status("watching", f"{'Pinned to' if settings.pinned else 'Following'} {path.name}", detail)

    def close(self) -> None:
        self.session.close()
        self._warm_executor.close()
        self.tracker.close()

    def _warm_engine(self) -> None:
        """Have the engine read the file before anything is copied. A proposal reports any error."""
        location = None if self._is_paused else self.tracker.find_location()
        if location and location != self._warmed_location:
            self._warmed_location = location
            with suppress(Refusal):
                paste = location.create_paste("")
                self._warm_executor.submit(
                    lambda: self.assistant.warm(paste.source, paste.line, paste.column, paste.path)
                )

    def _clear_history(self) -> None:
        self.history.clear()
        self.session.last_result = None
        if self._is_paused or not self.session.is_visible:
            self.session.cancel()
        self.changed.emit()

    def _apply_settings(self) -> None:
        settings = self.assistant.settings = self.preferences.settings
        if settings.paused != self._is_paused:
            self._is_paused = settings.paused
            self.clipboard.set_watching(not settings.paused)
            self.tracker.set_watching(not settings.paused)
            if settings.paused:
                self._clear_history()
        self.tracker.projects.set_directories(settings.folders)
        self.tracker.set_pinned_path(settings.pinned)

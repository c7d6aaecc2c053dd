"""The current settings, saved on each change and reloaded when the file is edited."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from adaptivepaste import settings
from adaptivepaste.settings import Settings

_DEBOUNCE_MS = 200


class Preferences(QObject):
    changed = Signal()

    def __init__(self, *, temporary: Settings | None = None) -> None:
        """With `temporary` settings, the file is neither read nor written."""
        super().__init__()
        self.settings = temporary or settings.load()
        self._is_persistent = temporary is None
        self._debounce = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce.timeout.connect(self._reload_file)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(lambda: self._debounce.start())
        self._watch_file()

    def update(self, **changes: Any) -> None:
        if not self._is_persistent:
            self._set_settings(replace(self.settings, **changes))
            return
        try:
            settings.save(replace(settings.load(), **changes))
        except OSError as error:
            problem = f"Settings cannot be saved in {settings.get_path()}: {error.strerror}."
            self._set_settings(replace(self.settings, **changes, problem=problem))
        else:
            self._reload_file()

    def _reload_file(self) -> None:
        self._watch_file()
        self._set_settings(settings.load())

    def _set_settings(self, new: Settings) -> None:
        if (new, new.problem) != (self.settings, self.settings.problem):
            self.settings = new
            self.changed.emit()

    def _watch_file(self) -> None:
        # Replacing the file removes its watch, so add it again after each change.
        if self._is_persistent and settings.get_path().exists():
            self._watcher.addPath(str(settings.get_path()))

"""Cache the saved text of recent documents, to determine what each save changed."""

import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from adaptivepaste.tray.sources.documents import read_cells
from adaptivepaste.tray.sources.locations import Location, locate_end, locate_last_edit
from adaptivepaste.tray.sources.projects import ProjectIndex, get_mtime
from adaptivepaste_engine import Refusal

_DEBOUNCE_MS = 120
_MAX_MANUAL_SAVE_COUNT = 3
"""More simultaneous writes are a checkout or a formatter run."""
_MAX_RECENT_AGE_SECONDS = 12 * 3600
_MAX_CACHED_COUNT = 32
_MAX_WATCHED_COUNT = 8


class SaveMonitor(QObject):
    content_changed = Signal(object, object)
    """The `Location` of a document's last edit, and its previous cells."""
    user_saved = Signal(object)
    recent_file_found = Signal(object)

    def __init__(self, projects: ProjectIndex) -> None:
        super().__init__()
        self.watched_paths: list[Path] = []
        """Most recently active first."""
        self._projects = projects
        self._locations: dict[Path, Location] = {}
        self._written_paths: dict[Path, None] = {}
        self._debounce = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce.timeout.connect(self._read_written_files)
        projects.file_written.connect(self._queue_file)
        projects.scanned.connect(self._cache_recent_files)

    def watch_file(self, path: Path) -> None:
        if self.watched_paths[:1] != [path]:
            self.watched_paths = list(dict.fromkeys([path, *self.watched_paths]))[:_MAX_WATCHED_COUNT]
            self._projects.watch_files(self.watched_paths)
        self._cache_file(path)

    def read_location(self, path: Path) -> Location:
        """Return the saved text of `path` with the best guess for the caret. Raises Refusal."""
        cells, previous = read_cells(path), self._locations.pop(path, None)
        if previous is None:
            location = locate_end(path, cells)
        else:
            location = previous if previous.cells == cells else locate_last_edit(previous, cells)
        self._locations[path] = location
        if len(self._locations) > _MAX_CACHED_COUNT:
            del self._locations[
                next(oldest for oldest in self._locations if oldest not in self.watched_paths)
            ]
        if previous and previous.cells != location.cells:
            self.content_changed.emit(location, previous.cells)
        return location

    def _cache_file(self, path: Path) -> None:
        if path not in self._locations:
            with suppress(Refusal):
                self.read_location(path)

    def _cache_recent_files(self, paths: list[Path]) -> None:
        for path in reversed(paths):
            self._cache_file(path)
        newest = next((path for path in paths if path in self._locations), None)
        if newest and time.time() - get_mtime(newest) < _MAX_RECENT_AGE_SECONDS:
            self.recent_file_found.emit(newest)

    def _queue_file(self, path: Path) -> None:
        if path in self.watched_paths or self._projects.contains(path):
            self._written_paths[path] = None
            self._debounce.start()

    def _read_written_files(self) -> None:
        paths, self._written_paths = list(self._written_paths), {}
        is_manual = len(paths) <= _MAX_MANUAL_SAVE_COUNT
        for path in paths:
            if not is_manual and path not in self.watched_paths:
                self._locations.pop(path, None)
                continue
            with suppress(Refusal):
                self.read_location(path)
                if is_manual:
                    self.user_saved.emit(path)

"""Index the documents in the project directories, and report file system events for them."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from adaptivepaste.tray.sources.documents import SUFFIXES

_EXCLUDED_DIRECTORIES = {"__pycache__", "node_modules", "site-packages", "venv"}
_MAX_FILE_COUNT = 50_000
_RECENT_FILE_COUNT = 20


class _WriteHandler(events.FileSystemEventHandler):
    def __init__(self, index: ProjectIndex, root: Path) -> None:
        self._index, self._root = index, root

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        # Many editors save by renaming a temporary file.
        path = Path(os.fsdecode(event.dest_path or event.src_path))
        if path.suffix in SUFFIXES and not any(map(_is_excluded, path.parts[len(self._root.parts) :])):
            self._index.file_written.emit(path)


class ProjectIndex(QObject):
    """Scans and watches on other threads, because a large directory takes seconds."""

    file_written = Signal(object)
    scanned = Signal(object)
    """The most recently modified files, newest first."""
    problem_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.problem: str | None = None
        self._paths_by_name: dict[str, set[Path]] = {}
        self._roots: tuple[Path, ...] = ()
        self._watches: dict[tuple[Path, bool], ObservedWatch] = {}
        self._closed = threading.Event()
        self._observer = Observer()
        self._observer.start()
        self._executor = ThreadPoolExecutor(1, "projects")
        self.file_written.connect(self._add_file)

    def find_by_name(self, name: str) -> list[Path]:
        """Return the existing files called `name`, newest first."""
        return sorted(filter(get_mtime, self._paths_by_name.get(name, ())), key=get_mtime, reverse=True)

    def set_directories(self, directories: tuple[Path, ...]) -> None:
        if (roots := tuple(directory.resolve() for directory in directories)) != self._roots:
            self._roots, self.problem = roots, None
            self._executor.submit(self._scan_roots, roots)

    def watch_files(self, paths: list[Path]) -> None:
        """Also report writes to `paths`, which may be outside the project directories."""
        if not self._closed.is_set():
            self._executor.submit(self._set_watches, {path.parent for path in paths}, recursive=False)

    def contains(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._roots))

    def close(self) -> None:
        self._closed.set()
        self._executor.shutdown(cancel_futures=True)
        self._observer.stop()
        self._observer.join()

    def _add_file(self, path: Path) -> None:
        if self.contains(path):
            self._paths_by_name.setdefault(path.name, set()).add(path)

    def _scan_roots(self, roots: tuple[Path, ...]) -> None:
        self._set_watches(set(roots), recursive=True)
        paths = [path for root in roots for path in islice(self._iter_documents(root), _MAX_FILE_COUNT)]
        paths_by_name: dict[str, set[Path]] = {}
        for path in paths:
            paths_by_name.setdefault(path.name, set()).add(path)
        self._paths_by_name = paths_by_name
        self.scanned.emit(sorted(paths, key=get_mtime, reverse=True)[:_RECENT_FILE_COUNT])

    def _iter_documents(self, root: Path) -> Iterator[Path]:
        for directory, subdirectories, names in root.walk():
            is_skipped = "pyvenv.cfg" in names or self._closed.is_set()
            subdirectories[:] = [name for name in subdirectories if not (is_skipped or _is_excluded(name))]
            yield from (directory / name for name in names if name.endswith(SUFFIXES))

    def _set_watches(self, directories: set[Path], *, recursive: bool) -> None:
        for directory, is_recursive in list(self._watches):
            if is_recursive == recursive and directory not in directories:
                with suppress(KeyError):  # The watch on a deleted directory has already ended.
                    self._observer.unschedule(self._watches.pop((directory, recursive)))
        for directory in directories:
            try:
                if (directory, recursive) not in self._watches:
                    self._watches[directory, recursive] = self._observer.schedule(
                        _WriteHandler(self, directory),
                        str(directory),
                        recursive=recursive,
                        event_filter=[
                            events.FileCreatedEvent,
                            events.FileModifiedEvent,
                            events.FileMovedEvent,
                        ],
                    )
            except OSError as error:
                self.problem = f"Cannot watch {directory} for saves: {error.strerror}."
                self.problem_changed.emit()


def get_mtime(path: Path) -> float:
    """Return the modification time of `path`, or 0 if it does not exist."""
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def _is_excluded(name: str) -> bool:
    return name.startswith(".") or name in _EXCLUDED_DIRECTORIES

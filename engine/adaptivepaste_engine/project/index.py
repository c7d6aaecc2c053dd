"""The in-memory cache of a project's module summaries. A large project is read on a background thread."""

import os
import threading
import time
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import ClassVar, NamedTuple

from ..analysis.import_statements import Import
from ..errors import Refusal
from ..text.files import read_source
from .layout import Resolver, Root, get_module_stem, iter_entries
from .summary import CALL, ModuleSummary, summarize_module

MAX_FILES = 20_000
MAX_ENTRIES = 200_000
"""The number of directory entries, Python files or not, at which a scan stops."""
MAX_FILE_BYTES = 500_000
MAX_CACHED_PROJECTS = 4
# A request reads the whole of a small project itself, and only the nearest files of any other.
SMALL_PROJECT_FILES, SMALL_PROJECT_ENTRIES, SMALL_PROJECT_BYTES = 100, 400, 300_000
NEAREST_FILES, NEAREST_BYTES = 30, 40_000

_RESCAN_INTERVAL_SECONDS = 2
_TIME_SLICE_SECONDS = 0.25


@dataclass
class Budget:
    """How many more files may be checked for changes, and how many more bytes may be summarized."""

    file_count: int = SMALL_PROJECT_FILES
    byte_count: int = SMALL_PROJECT_BYTES
    is_exceeded: bool = False
    """A new or changed file was too large for `byte_count`."""


class _Entry(NamedTuple):
    signature: tuple[int, int, int]
    summary: ModuleSummary


class Index:
    """Every method may be called from any thread."""

    requested_at: ClassVar[float] = float("-inf")
    """When the latest request for any project started, by `time.monotonic`."""

    def __init__(self, root: Root) -> None:
        self.root = root
        self.is_complete = False
        """A scan has reached its end or a limit."""
        self._entries: dict[str, _Entry] = {}
        self._paths_by_key = defaultdict[str, list[str]](list)
        self._lock = threading.Lock()
        self._worker: threading.Thread | None = None
        self._scanned_at = self._resumed_at = float("-inf")
        self._reset_dependencies()

    def read(self, path: str, budget: Budget) -> ModuleSummary | None:
        """Return the summary of `path`, or None if it is missing or `budget` does not allow reading it.

        A cached summary is checked against the file, until `budget` has no files left.
        """
        entry = self._entries.get(path)
        budget.file_count -= 1
        if budget.file_count < 0:
            return entry.summary if entry else None
        try:
            status = os.stat(path)  # noqa: PTH116
        except OSError:
            self._store_entry(path, None)
            return None
        signature = status.st_mtime_ns, status.st_ctime_ns, status.st_size
        if entry and entry.signature == signature:
            return entry.summary
        summary = ModuleSummary(is_readable=False)
        if status.st_size <= MAX_FILE_BYTES:
            if status.st_size > budget.byte_count:
                budget.is_exceeded = True
                return None
            budget.byte_count -= status.st_size
            with suppress(Refusal):
                summary = summarize_module(read_source(Path(path)).text)
        self._store_entry(path, _Entry(signature, summary))
        return summary

    def find_paths(self, key: str, near: str, count: int) -> list[str]:
        """Return about `count` files that have `key` (see `_list_keys`), those that sort next to `near`."""
        with self._lock:
            paths = self._paths_by_key.get(key, [])
            start = max(0, min(bisect_left(paths, near) - count // 2, len(paths) - count))
            return [path for path in paths[start : start + count] if path != near]

    def get_dependencies(self, path: str, budget: Budget) -> frozenset[str] | None:
        """Return the files that importing `path` imports directly, or None if `budget` is exhausted."""
        summary, dependencies = self.read(path, budget), self._dependencies
        if summary and path not in dependencies and budget.file_count >= 0:
            dependencies[path] = resolve_dependencies(self._resolver, path, summary.eager_imports)
        return dependencies.get(path) if summary else None

    def rescan_files(self, near: str) -> None:
        """Scan the files nearest to `near` now, and any others in the background."""
        max_entries = NEAREST_FILES if len(self._entries) > SMALL_PROJECT_FILES else SMALL_PROJECT_ENTRIES
        entries = [*islice(iter_entries(self.root, near), max_entries + 1)]
        paths = [*filter(None, entries)]
        if is_small := len(entries) <= max_entries and len(paths) <= SMALL_PROJECT_FILES:
            paths = [*self._iter_with_cached_paths(paths)]
            budget = Budget(len(paths))
        else:
            budget = Budget(NEAREST_FILES, NEAREST_BYTES)
        for path in paths:
            self.read(path, budget)
        if is_small and not budget.is_exceeded:
            self.is_complete = True
        else:
            self.start_scan(near)

    def start_scan(self, near: str) -> None:
        with self._lock:
            if not (self._worker and self._worker.is_alive()):
                self._worker = threading.Thread(
                    target=self._scan_all, args=[near], name="project", daemon=True
                )
                self._worker.start()

    def wait_for_scan(self) -> None:
        if worker := self._worker:
            worker.join()

    def _scan_all(self, near: str) -> None:
        time.sleep(max(0, self._scanned_at + _RESCAN_INTERVAL_SECONDS - time.monotonic()))
        paths = islice(filter(None, islice(iter_entries(self.root, near), MAX_ENTRIES)), MAX_FILES)
        for path in self._iter_with_cached_paths(paths):
            self._yield_to_requests()
            self.read(path, Budget(1, MAX_FILE_BYTES))
        self.is_complete = True
        for path in {*self._entries}.difference(self._dependencies):
            self._yield_to_requests()
            self.get_dependencies(path, Budget(1, MAX_FILE_BYTES))
        self._resolver = Resolver(self.root)  # This frees its cache.
        self._scanned_at = time.monotonic()

    def _iter_with_cached_paths(self, paths: Iterable[str]) -> Iterator[str]:
        """Yield `paths`, then the other cached paths, which `read` removes if they no longer exist."""
        remaining = {*self._entries}
        for path in paths:
            remaining.discard(path)
            yield path
        yield from remaining

    def _yield_to_requests(self) -> None:
        """Release the interpreter lock for one time slice after a request, but for half the time at most."""
        now = time.monotonic()
        if now - Index.requested_at < _TIME_SLICE_SECONDS < now - self._resumed_at:
            time.sleep(_TIME_SLICE_SECONDS)
            self._resumed_at = time.monotonic()

    def _store_entry(self, path: str, entry: _Entry | None) -> None:
        with self._lock:
            if old_entry := self._entries.pop(path, None):
                for key in _list_keys(path, old_entry.summary):
                    self._paths_by_key[key].remove(path)
            if entry:
                self._entries[path] = entry
                for key in _list_keys(path, entry.summary):
                    insort(self._paths_by_key[key], path)
            self._dependencies.pop(path, None)
            if bool(old_entry) != bool(entry):
                self._reset_dependencies()

    def _reset_dependencies(self) -> None:
        self._dependencies: dict[str, frozenset[str]] = {}
        self._resolver = Resolver(self.root)


@lru_cache(MAX_CACHED_PROJECTS)
def get_index(root: Root) -> Index:
    return Index(root)


def resolve_dependencies(resolver: Resolver, importer: str, imports: Iterable[Import]) -> frozenset[str]:
    """Return the project files that `imports` run, other than the packages that contain `importer`."""
    modules = set()
    for item in imports:
        submodule = resolver.resolve_module(importer, item.path) if item.name not in ("", "*") else None
        if path := submodule or resolver.resolve_module(importer, item.module):
            modules.add(path)
    packages = {file for path in modules for file in resolver.list_package_files(path)}
    return frozenset(modules | packages.difference(resolver.list_package_files(importer)))


def _list_keys(path: str, summary: ModuleSummary) -> set[str]:
    """Return the module's name, the names that it binds, and `module:name` for each name that it uses."""
    used = (f"{module.rpartition('.')[2]}:{name}" for module, name in summary.references if name != CALL)
    return {get_module_stem(path), *summary.definitions, *(item.bound for item in summary.imports), *used}

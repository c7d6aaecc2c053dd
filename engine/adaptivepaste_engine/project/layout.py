"""A project's directories: its root, its Python files, and the module names of those files."""

# Paths are strings here, because `pathlib` is several times slower on thousands of files.
# ruff: noqa: PTH110, PTH111, PTH118, PTH119, PTH120, PTH122, PTH113, PTH206, PTH208

import keyword
import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

_PACKAGE_FILE = "__init__.py"
_ROOT_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", ".git", ".hg")
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_GENERATED_DIRECTORIES = {"__pycache__", "node_modules", "site-packages", "build", "dist", "venv"}


class Root(NamedTuple):
    directory: str
    has_marker: bool
    """Without a marker such as pyproject.toml, only the subdirectories that are packages are included."""


def find_root(path: str) -> Root:
    """Return the root of the project that contains the file at the absolute `path`."""
    home = os.path.expanduser("~")
    for directory in _iter_parents(path):
        if directory in (home, os.path.dirname(directory)):
            break
        if _contains_any(directory, *_ROOT_MARKERS):
            return Root(directory, has_marker=True)
    parents = [*_iter_parents(path)]
    return Root(
        next((p for p in parents if not _contains_any(p, _PACKAGE_FILE)), parents[0]), has_marker=False
    )


def iter_entries(root: Root, path: str) -> Iterator[str | None]:
    """Yield each Python file's path, nearest to `path` first, and None for every other directory entry."""
    visited = ""
    for start in _iter_parents(path):
        queue = deque([start])
        while queue:
            with suppress(OSError), os.scandir(queue.popleft()) as entries:
                for entry in entries:
                    is_visible = not entry.name.startswith(".")
                    if is_visible and entry.is_dir(follow_symlinks=False):
                        queue += [entry.path] * (entry.path != visited and _is_source_directory(root, entry))
                        yield None
                    else:
                        yield entry.path if is_visible and entry.name.endswith(".py") else None
        if start == root.directory:
            return
        visited = start


def get_module_stem(path: str) -> str:
    """Return the last component of the module name of `path`."""
    directory, name = os.path.split(path)
    return os.path.basename(directory) if name == _PACKAGE_FILE else os.path.splitext(name)[0]


class Resolver:
    """Maps module names to paths and back. It caches each answer, so it does not notice new files."""

    def __init__(self, root: Root) -> None:
        self._root = root.directory
        self._is_file = cache(_is_file)
        self._get_search_path = cache(self._compute_search_path)

    def resolve_module(self, importer: str, module: str) -> str | None:
        """Return the project file that `module` means in the file `importer`."""
        dotted_name = module.lstrip(".")
        level = len(module) - len(dotted_name)
        directories = (
            [*_iter_parents(importer)][level - 1 : level]
            if level
            else self._get_search_path(os.path.dirname(importer))
        )
        for directory in directories:
            base = os.path.join(directory, *filter(None, dotted_name.split(".")))
            for path in (os.path.join(base, _PACKAGE_FILE), base + ".py")[: 2 if dotted_name else 1]:
                if self._is_file(path):
                    return path
        return None

    def list_module_names(self, importer: str, path: str) -> list[str]:
        """Return the names under which `importer` can import `path`: absolute ones, then any relative one."""
        base = os.path.dirname(path) if os.path.basename(path) == _PACKAGE_FILE else path.removesuffix(".py")
        starts = [("", directory) for directory in self._get_search_path(os.path.dirname(importer))]
        for level, package in enumerate(self._list_packages(importer) or [os.path.dirname(importer)], 1):
            starts.append(("." * level, package))
        names = []
        for dots, directory in starts:
            if (base + os.sep).startswith(directory + os.sep):
                parts = [*filter(None, base[len(directory) :].split(os.sep))]
                if all(part.isidentifier() and not keyword.iskeyword(part) for part in parts):
                    names.append(dots + ".".join(parts))
        return [name for name in names if name and self.resolve_module(importer, name) == path]

    def list_package_files(self, path: str) -> list[str]:
        """Return the `__init__.py` of each package that contains `path`."""
        return [os.path.join(package, _PACKAGE_FILE) for package in self._list_packages(path)]

    def _list_packages(self, path: str) -> list[str]:
        packages = []
        for directory in _iter_parents(path):
            if not self._is_file(os.path.join(directory, _PACKAGE_FILE)):
                break
            packages.append(directory)
        return packages

    def _compute_search_path(self, directory: str) -> list[str]:
        """Return the directories that may be on `sys.path` when a file in `directory` runs, nearest first."""
        search_path: list[str] = []
        for parent in (directory, *_iter_parents(directory)):
            is_package = self._is_file(os.path.join(parent, _PACKAGE_FILE))
            if not is_package:
                search_path += (os.path.join(parent, "src"), parent)
                if len(parent) <= len(self._root):
                    break
        return [*dict.fromkeys([*search_path, self._root])]


def _iter_parents(path: str) -> Iterator[str]:
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def _is_file(path: str) -> bool:
    """Check the case too, so that the class `View` is not mistaken for view.py on Windows and macOS."""
    directory, name = os.path.split(path)
    with suppress(OSError):
        return os.path.isfile(path) and (name.islower() or name in os.listdir(directory))
    return False


def _contains_any(directory: str, *names: str) -> bool:
    return any(os.path.exists(os.path.join(directory, name)) for name in names)


def _is_source_directory(root: Root, entry: os.DirEntry[str]) -> bool:
    if not root.has_marker or entry.name in _GENERATED_DIRECTORIES:
        return _contains_any(entry.path, _PACKAGE_FILE)
    return not _contains_any(entry.path, *_ENVIRONMENT_MARKERS)

"""The project as one file sees it during one request."""

import os
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..analysis.import_statements import Import
from .index import NEAREST_BYTES, Budget, Index, get_index, resolve_dependencies
from .layout import Resolver, find_root, get_module_stem
from .summary import MODULE_BODY, ModuleSummary

_MAX_REEXPORT_DEPTH = 6
_MAX_FILES_PER_NAME = 16


class Definition(NamedTuple):
    """Where an imported object comes from, after following re-exports."""

    path: str
    """The project file, or an empty string for an object from outside the project."""
    name: str
    """Its name in that file, an empty string for the module itself, or an external dotted name."""


class Project:
    """Nothing is read until a method needs it, and reads are limited by a budget."""

    def __init__(self, path: Path) -> None:
        self.path = os.path.abspath(path)  # noqa: PTH100
        self._budget, self._cycle_budget = Budget(), Budget(byte_count=NEAREST_BYTES)
        self._summaries: dict[str, ModuleSummary | None] = {}
        self._acyclic_paths: set[str] = set()
        Index.requested_at = time.monotonic()

    @cached_property
    def index(self) -> Index:
        return get_index(find_root(self.path))

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.index.root)

    @cached_property
    def _refreshed_index(self) -> Index:
        self.index.rescan_files(self.path)
        return self.index

    def is_exported(self, name: str) -> bool:
        """Return whether another module uses this file's module-level `name`, or an unread one may."""
        stems = [get_module_stem(self.path), *[""] * self.path.endswith("__init__.py")]
        for attribute in (name, *["*"] * (not name.startswith("_"))):
            for path, summary in (
                found for stem in stems for found in self.find_modules(f"{stem}:{attribute}")
            ):
                modules = (module for module, used in summary.references if used == attribute)
                if any(self.resolver.resolve_module(path, module) == self.path for module in modules):
                    return True
        return not self.index.is_complete

    def read(self, path: str | None) -> ModuleSummary | None:
        if path and path not in self._summaries:
            self._summaries[path] = self.index.read(path, self._budget)
            if self._budget.is_exceeded:
                self.index.start_scan(self.path)
        return self._summaries[path] if path else None

    def resolve_module(self, module: str) -> str | None:
        return self.resolver.resolve_module(self.path, module)

    def find_modules(self, key: str) -> Iterator[tuple[str, ModuleSummary]]:
        """Yield the nearest other files that the index has under `key`."""
        for path in self._refreshed_index.find_paths(key, self.path, _MAX_FILES_PER_NAME):
            if summary := self.read(path):
                yield path, summary

    def find_definition(self, importer: str, item: Import, depth: int = 0) -> Definition | None:
        """Return what `item` binds in the file `importer`, or None if the project's module lacks it."""
        resolve_module = self.resolver.resolve_module
        path = resolve_module(importer, item.module if item.name else item.target)
        if item.name and (summary := self.read(path)) and path:
            if item.name in summary.definitions:
                return Definition(path, item.name)
            for other in summary.eager_imports if depth < _MAX_REEXPORT_DEPTH and path != importer else ():
                if other.bound == item.name or (other.is_star and resolve_module(path, other.module)):
                    reexport = other._replace(name=item.name) if other.is_star else other
                    if definition := self.find_definition(path, reexport, depth + 1):
                        return definition
        if module_path := resolve_module(importer, item.path) if item.name else path:
            return Definition(module_path, "")
        return None if path or not item.package else Definition("", item.target)

    def expand_star(self, star: Import) -> list[Import]:
        """Return an import for each name that `star` binds. A star import remains for each unknown module."""
        return [*self._iter_star_imports(star, self.path, star.module, set())]

    def runs_setup_code(self, item: Import, function_name: str = MODULE_BODY) -> bool:
        """Return whether importing `item`, or calling `function_name` of its module, runs set-up code."""
        summary = self.read(self.resolve_module(item.path) or self.resolve_module(item.module))
        return summary is not None and function_name in summary.setup_names

    def creates_cycle(self, item: Import) -> bool:
        """Return whether `item` leads back to this file, or may because the budget is exhausted."""
        visited = {*resolve_dependencies(self.resolver, self.path, [item])} - self._acyclic_paths
        stack = [*visited]
        while stack and self.path not in visited:
            dependencies = self._refreshed_index.get_dependencies(stack.pop(), self._cycle_budget)
            if dependencies is None:
                return True
            stack += (unvisited := dependencies - visited - self._acyclic_paths)
            visited |= unvisited
        if self.path not in visited:
            self._acyclic_paths |= visited
        return self.path in visited

    def _iter_star_imports(
        self, star: Import, importer: str, module: str, seen: set[str]
    ) -> Iterator[Import]:
        """`module` is the name that the user's file has for the first module of the chain."""
        path = self.resolver.resolve_module(importer, star.module)
        if path in seen:
            return
        if not path or not (summary := self.read(path)) or not summary.is_readable:
            yield star
            return
        seen.add(path)
        if summary.declared_exports is not None:
            yield from (Import(module, name) for name in summary.declared_exports)
            return
        for item in summary.eager_imports:
            if item.is_star:
                yield from self._iter_star_imports(item, path, module, seen)
            elif not item.bound.startswith("_"):
                yield item if item.package else Import(module, item.bound)
        yield from (Import(module, name) for name in summary.definitions if not name.startswith("_"))


def warm_project(path: Path | None) -> None:
    """Start reading the project of `path` in the background."""
    if path:
        project = Project(path)
        project.index.start_scan(project.path)

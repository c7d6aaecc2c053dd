"""Decide whether a guard, set-up code or an import cycle keeps an import from the top of the file."""

import re
from collections.abc import Sequence
from functools import cached_property

from tree_sitter import Node

from ..analysis.import_statements import Import
from ..analysis.scopes import Analysis
from .guards import find_guard
from .namespace import Namespace
from .references import Reference
from .setup_code import SetupCode

WINDOWS_MODULES = ("msvcrt", "winreg", "winsound")

_PLATFORM_PACKAGE = re.compile(
    "|".join(WINDOWS_MODULES) + r"|fcntl|termios|tty|pty|pwd|grp|resource|syslog|curses|readline|posix|nt"
    r"|win32\w*|pywintypes|pythoncom|wmi|comtypes|AppKit|Foundation|Quartz|objc|Xlib"
)
_RECENT_STANDARD_PACKAGES = {"tomllib", "zoneinfo", "graphlib", "compression", "annotationlib"}


class Constraints:
    def __init__(self, namespace: Namespace, snippet: Analysis) -> None:
        self._namespace = namespace
        self._snippet = snippet
        self._setup = SetupCode(namespace, snippet)

    @cached_property
    def guard(self) -> Node | None:
        """The guard around the cursor."""
        return find_guard(self._namespace.file, self._namespace.cursor.link)

    def creates_cycle(self, item: Import) -> bool:
        project = self._namespace.project
        return bool(project and not item.is_standard and project.creates_cycle(item))

    def must_stay(self, item: Import, offset: int) -> bool:
        """Return whether the snippet's own import `item`, at `offset`, must not move to the top."""
        if item in self._namespace.get_reliable_imports(item.package):
            return False
        if self.guard or self._requires_local(item, offset):
            return True
        if _is_portable(item) or self._is_loaded(item):
            return False
        return self._setup.follows_call(offset) or bool(
            self._namespace.function and self._setup.may_run_later
        )

    def must_be_local(self, item: Import, references: Sequence[Reference]) -> bool:
        """Return whether the missing import `item` must be added next to its `references`."""
        namespace, name = self._namespace, item.bound
        if namespace.get_imports(name) and namespace.is_used_in_function(name):
            return False  # A local import would hide the file's own from the rest of the function.
        if any(binding.is_inner for binding in namespace.get_bindings(name)):
            return True
        if namespace.is_type_checking_only(name) and not item.package and not namespace.project:
            return True  # It is probably there to avoid a cycle, which cannot be checked.
        if namespace.function and namespace.is_first_party(item) and self._setup.may_run_later:
            return True
        guards = (
            self.guard or find_guard(self._snippet, reference.occurrence.link) for reference in references
        )
        if not _is_portable(item) and all(guards):
            return True
        return self._requires_local(item, min(reference.start for reference in references))

    def find_barrier(self, item: Import) -> int:
        """Return the offset in the file that a top-level import of `item` must follow."""
        return self._setup.find_top_level_end(is_standard=_is_portable(item))

    def _requires_local(self, item: Import, offset: int) -> bool:
        """Return whether `item`, needed at the snippet's `offset`, is unsafe at the top of the file."""
        if _is_portable(item):
            return self._setup.is_before(offset, is_standard=True)
        if self.creates_cycle(item):
            return True
        if self._is_loaded(item):
            return False
        if self._namespace.is_in_block and (
            _PLATFORM_PACKAGE.fullmatch(item.package) or self._is_optional(item)
        ):
            return True
        return self._setup.is_before(offset, is_standard=False)

    def _is_loaded(self, item: Import) -> bool:
        """Return whether the file imports the package of `item`, so that set-up code cannot affect it."""
        reliable = (
            [] if self._namespace.is_first_party(item) else self._namespace.get_reliable_imports(item.package)
        )
        return any(other.package == item.package for other in reliable)

    def _is_optional(self, item: Import) -> bool:
        """Return whether the file imports the package of `item` only in functions or under conditions."""
        namespace = self._namespace
        if namespace.get_imports(item.bound) or namespace.is_type_checking_only(item.bound):
            return False
        is_first_party = namespace.is_first_party(item)
        lines = [
            namespace.site.outline.get_line(offset)
            for offset, other in namespace.all_imports
            if (other.module == item.module if is_first_party else other.package == item.package)
        ]
        return bool(lines) and all(line and line.indent for line in lines)


def _is_portable(item: Import) -> bool:
    """Return whether `item` names a standard module that every platform and recent Python version has."""
    is_restricted = _PLATFORM_PACKAGE.fullmatch(item.package) or item.package in _RECENT_STANDARD_PACKAGES
    return item.is_standard and not is_restricted

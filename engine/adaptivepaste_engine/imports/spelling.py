"""Spell each reference as the file would, and import only what is then still missing."""

import keyword
import re
from collections.abc import Iterator, Sequence
from itertools import count

from ..analysis.import_statements import Import
from ..analysis.scopes import Analysis, Role
from ..paste import TextEdit
from ..project.summary import CALL
from .namespace import Namespace
from .references import Reference
from .stars import StarNames
from .table import load_table


class Speller:
    def __init__(self, namespace: Namespace, snippet: Analysis, hoisted_names: set[str]) -> None:
        self.namespace = namespace
        self.snippet = snippet
        self.added: dict[Import, list[Reference]] = {}
        """The imports that the file needs, each with the references that depend on it."""
        self.edits: list[TextEdit] = []
        self._hoisted_names = hoisted_names
        self._aliases: set[str] = set()

    def provide_import(self, expected: Import, references: Sequence[Reference]) -> None:
        """Make `references` work, which were written for the import `expected`."""
        existing = [item for item in self._get_imports(expected.bound) if item.target == expected.target]
        if existing:
            if expected.path != expected.target and not _is_loaded(expected.path, existing):
                existing = [expected]
                self.added.setdefault(expected, [])
            self.added.get(existing[-1], []).extend(references)
            return
        remaining = [reference for reference in references if not self.respell_reference(expected, reference)]
        reliable = self.namespace.get_reliable_imports(expected.package)
        if not remaining and (references or any(item.path == expected.path for item in reliable)):
            return
        if self._is_available(expected):
            self.added.setdefault(expected, []).extend(remaining)
            return
        for reference in remaining:
            if not self.respell_reference(expected, reference):
                alternative = next(filter(self._is_unused, self._iter_alternatives(expected, reference)))
                self.added.setdefault(alternative, [])
                self._rewrite_reference(reference, expected, alternative)

    def respell_reference(self, expected: Import, reference: Reference) -> bool:
        """Rewrite `reference` to use the closest existing import of the same object. Return success."""
        dotted_name, known = reference.get_qualified_name(expected.target), self._list_known_imports(expected)
        prefixes = [
            item
            for item in known
            if dotted_name.startswith(item.target + ".") and not self._is_shadowed(item)
        ]
        for item in sorted(prefixes, key=lambda item: -len(item.target)):
            if item.bound == expected.bound and item.target == expected.target:
                return expected.path == expected.target or _is_loaded(expected.path, known)
            # Importing a package need not load its modules.
            is_attribute = self._is_member(expected, reference) and _is_loaded(expected.module, known)
            if len(item.target) >= len(expected.path) or is_attribute or _is_loaded(expected.path, known):
                self._rewrite_reference(reference, expected, item)
                return True
        return False

    def uses_package(self, item: Import) -> bool:
        return _is_loaded(item.package, self._list_known_imports(item))

    def star_collides(self, names: StarNames) -> bool:
        """Return whether a star import that binds `names` would rebind one that the file uses."""
        namespace = self.namespace
        return any(
            namespace.is_taken(item) and namespace.is_mentioned(item.bound) for item in names.imports.values()
        )

    def reserve_alias(self, item: Import) -> str:
        """Return an unused name for `item`."""
        alias = next(filter(self._is_unused, _iter_aliased(item))).alias
        self._aliases.add(alias)
        return alias

    def _list_known_imports(self, item: Import) -> list[Import]:
        return [*self.namespace.get_reliable_imports(item.package), *self.added]

    def _get_imports(self, name: str) -> list[Import]:
        supplied = None if self.namespace.is_defined(name) else self.namespace.star_names.imports.get(name)
        added = (item for item in self.added if item.bound == name)
        # A module is imported again even if a star import happens to supply it.
        return [
            *self.namespace.get_imports(name),
            *([supplied] if supplied and supplied.name else []),
            *added,
        ]

    def _rewrite_reference(self, reference: Reference, expected: Import, item: Import) -> None:
        attribute_count = max(0, item.target.count(".") - expected.target.count("."))
        text = item.bound + expected.target[len(item.target) :]
        self.edits.append(TextEdit(reference.start, reference.ends[attribute_count], text))
        self.added.get(item, []).append(reference)

    def _iter_alternatives(self, expected: Import, reference: Reference) -> Iterator[Import]:
        """Yield other imports of the same object, for when the file has another use for its usual name."""
        is_spelled_out = reference.get_qualified_name(expected.target).startswith(expected.path + ".")
        path = expected.path if is_spelled_out else expected.target
        if expected.name:
            if self._is_member(expected, reference) and expected.package:
                yield Import(expected.module)
        elif "." in path:
            yield Import(*path.rsplit(".", 1))
        elif len(reference.ends) > 1 and reference.is_called:
            yield Import(path, reference.attributes[0])
        yield from _iter_aliased(expected if expected.name else Import(path))

    def _is_member(self, expected: Import, reference: Reference) -> bool:
        """Return whether `expected` is a `from` import of something other than a module."""
        if not expected.name:
            return False
        if reference.use == CALL or load_table().has_member(expected.module, expected.name):
            return True
        project = self.namespace.project
        summary = project.read(project.resolve_module(expected.module)) if project else None
        return summary is not None and expected.name in summary.definitions

    def _is_available(self, item: Import) -> bool:
        """Return whether the name that `item` binds is unused, or only ever means the same object."""
        rivals = (other for other in self.added if other.bound == item.bound)
        return all(other.target == item.target for other in rivals) and not self.namespace.is_taken(item)

    def _is_unused(self, item: Import) -> bool:
        name = item.bound
        is_reserved = name in self.snippet.by_name or name in self._aliases or keyword.iskeyword(name)
        return not is_reserved and self._is_available(item)

    def _is_shadowed(self, item: Import) -> bool:
        """Return whether the snippet has a variable of its own with the name that `item` binds."""
        return any(
            o.role >= Role.DELETE and not (o.name in self._hoisted_names and o.owner is self.snippet.module)
            for o in self.snippet.by_name.get(item.bound, ())
        )


def _is_loaded(module: str, imports: list[Import]) -> bool:
    module = "os" if module == "os.path" else module
    return any(f"{item.path}.".startswith(f"{module}.") for item in imports)


def _iter_aliased(item: Import) -> Iterator[Import]:
    parts = re.findall(r"\w+", item.path)
    stem = "_".join(parts if len(parts) > 1 else [*parts, "module"])
    return (item._replace(alias=stem + (str(number) if number > 1 else "")) for number in count(1))

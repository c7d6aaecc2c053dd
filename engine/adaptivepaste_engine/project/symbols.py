"""Choose the import for an undefined name from what the project's other modules define and import."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from pathlib import PurePath
from typing import NamedTuple

from ..analysis.import_statements import Import
from .layout import get_module_stem
from .project import Definition, Project
from .summary import CALL, Execution, ModuleSummary

CONTAINER_METHODS = frozenset(name for kind in (str, list, dict, set) for name in dir(kind))

_PLACEHOLDER = re.compile(r"\w\w?|main|func|function|callback|foo|bar|baz|test|run", re.IGNORECASE)
_NON_LIBRARY_MODULE = re.compile(r"test_.*|.*_test|tests|conftest|setup|conf|manage|noxfile|__main__")
_NON_LIBRARY_DIRECTORY = re.compile(r"tests?|docs?|examples?|scripts|benchmarks?|migrations")
_WEIGHT_PER_SHARED_DIRECTORY = 4


class _Vote(NamedTuple):
    voter: str
    definition: Definition
    item: Import | None
    """The import in the file `voter`. None if that file defines the name."""
    is_plausible: bool
    """The snippet uses the name as it would use this object, and not as it would use any variable."""


def find_project_imports(
    project: Project, name: str, uses: Set[str], file_imports: Sequence[Import]
) -> list[Import]:
    """Return the imports that may supply `name`: none if it is unknown, and several if it is ambiguous.

    `uses` has the attributes that the snippet reads from `name`, `CALL`, and "" for any other use.
    """
    votes = [*_vote_imported_modules(project, name, uses, file_imports)] or [
        vote
        for path, summary in project.find_modules(name)
        for vote in _vote_module(project, path, summary, name, uses)
        if vote.definition.path != project.path and _is_importable(project, vote.definition.path)
    ]
    weights = Counter[Definition]()
    for vote in votes:
        weights[vote.definition] += _WEIGHT_PER_SHARED_DIRECTORY ** _count_shared_parts(project, vote.voter)
    leaders = [key for key, weight in weights.items() if 2 * weight > weights.total()] or [*weights]
    if not any(vote.is_plausible and vote.definition in leaders for vote in votes):
        return []
    imports = (_spell_import(project, definition, name, votes, file_imports) for definition in leaders)
    return [item for item in imports if item]


def is_distinctive(name: str) -> bool:
    """Return whether `name` is spelled as a class or a constant, so that it is not an ordinary variable."""
    return name[0].isupper() and not _PLACEHOLDER.fullmatch(name)


def names_definition(name: str, uses: Set[str]) -> bool:
    """Return whether the snippet expects a function, class or constant, and not a placeholder."""
    return is_distinctive(name) or (CALL in uses and not _PLACEHOLDER.fullmatch(name))


def _vote_imported_modules(
    project: Project, name: str, uses: Set[str], file_imports: Sequence[Import]
) -> Iterator[_Vote]:
    """Yield a vote for each module that the file already imports from, and that defines `name`."""
    modules = (item.module for item in file_imports if not item.is_standard and names_definition(name, uses))
    for path in dict.fromkeys(map(project.resolve_module, modules)):
        if path and path != project.path and (summary := project.read(path)) and name in summary.definitions:
            yield _Vote(path, Definition(path, name), None, is_plausible=True)


def _vote_module(
    project: Project, path: str, summary: ModuleSummary, name: str, uses: Set[str]
) -> Iterator[_Vote]:
    """Yield what `name` means in the module at `path`."""
    stem = get_module_stem(path)
    if not (summary.is_script or _NON_LIBRARY_MODULE.fullmatch(stem) or name.startswith("_")):
        attributes = (uses - CONTAINER_METHODS) & summary.definitions.keys()
        if name in summary.definitions:
            yield _Vote(path, Definition(path, name), None, names_definition(name, uses))
        elif name == stem and any(summary.definitions[use] or use.isupper() for use in attributes):
            yield _Vote(path, Definition(path, ""), None, is_plausible=True)
    for item, execution in summary.imports.items():
        is_match = item.bound == name and execution is Execution.ALWAYS
        if not is_match or not (definition := project.find_definition(path, item)):
            continue
        if summary.setup_names and not (definition.path or item.is_standard or item.alias):
            continue  # The module may come from a directory that only that file puts on `sys.path`.
        shared_uses = {use for use in uses if (item.target, use) in summary.references}
        is_plausible = is_distinctive(name) or (name.isupper() and len(name) > 1)
        is_plausible = is_plausible or _supports_uses(project, item, definition, uses, shared_uses)
        yield _Vote(path, definition, item, is_plausible)


def _supports_uses(
    project: Project, item: Import, definition: Definition, uses: Set[str], shared_uses: Set[str]
) -> bool:
    """Return whether the object that `item` imports fits `uses`. Its importer also has `shared_uses`."""
    source, name = project.read(definition.path), item.bound
    if not source:
        if item.name or item.is_standard:
            return bool(shared_uses - CONTAINER_METHODS)
        return bool(shared_uses or uses - CONTAINER_METHODS - {"", CALL})
    if not definition.name:
        members = {*source.definitions, *(other.bound for other in source.imports if other.name)}
        is_package = definition.path.endswith("__init__.py")
        return bool(uses & members or (shared_uses and (is_package or "__getattr__" in members)))
    if source.definitions.get(definition.name):  # A function has no attributes, but may be an argument.
        return CALL in uses or (uses == {""} and "_" in name.strip("_"))
    return bool(shared_uses) or names_definition(name, uses)


def _count_shared_parts(project: Project, path: str) -> int:
    pairs = zip(PurePath(project.path).parts, PurePath(path).parts, strict=False)
    return next((index for index, (own, other) in enumerate(pairs) if own != other), 0)


def _is_importable(project: Project, path: str) -> bool:
    """Return False for tests, examples and the like, unless the user's file is among them."""
    own_parts, directories = PurePath(project.path).parts, PurePath(path).parts[:-1]
    is_test = any(
        part.startswith(("test_", "tests"))
        for part in own_parts[len(PurePath(project.index.root.directory).parts) :]
    )
    return not any(
        _NON_LIBRARY_DIRECTORY.fullmatch(part) and not (is_test and part.startswith("test"))
        for part in directories[_count_shared_parts(project, path) :]
    )


def _spell_import(
    project: Project, definition: Definition, name: str, votes: list[_Vote], file_imports: Sequence[Import]
) -> Import | None:
    """Return the import of `definition` as `name`, in the file's style or else in the project's."""
    spellings = Counter(vote.item for vote in votes if vote.item and vote.definition == definition)
    modules = project.resolver.list_module_names(project.path, definition.path) if definition.path else []
    file_modules = [
        item.module for item in file_imports if not item.package or project.resolve_module(item.module)
    ]
    if not any(module in file_modules for module in modules):
        for item, _ in spellings.most_common():
            if project.find_definition(project.path, item) == definition and not project.creates_cycle(item):
                return item
    source = project.read(definition.path)
    packages = [module.partition(".")[0] for module in file_modules]
    packages += [item.package for item in (*spellings, *(source.imports if source else ()))]
    styled = [module for package in packages for module in modules if module.partition(".")[0] == package]
    for module in (*(module for module in modules if module in file_modules), *styled, *modules):
        item = Import(module, definition.name)
        if not definition.name and "." in module:
            parent, _, stem = module.rpartition(".")
            item = Import(parent if parent.strip(".") else parent + ".", stem)
        if item.name or item.package:
            return item if item.bound == name else item._replace(alias=name)
    return None

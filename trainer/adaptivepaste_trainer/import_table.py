"""Derive the table of customary imports from the standard library and the corpus's train split."""

import builtins
import importlib
import json
import pkgutil
import random
import subprocess
import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType

from adaptivepaste_engine.analysis.import_statements import Import, find_imports, parse_imports
from adaptivepaste_engine.analysis.scopes import Role, analyze_scopes
from adaptivepaste_engine.imports.references import read_reference
from adaptivepaste_engine.imports.table import ANY_ATTRIBUTE, Table, format_use
from adaptivepaste_engine.project.summary import CALL
from adaptivepaste_engine.text.lexing import mask_literals

from .corpus import list_repositories, read_files

type _NameSets = dict[str, set[str]]

_VARIABLE = ""
"""The target of a name that is not imported."""
_MIN_REPOSITORIES = 3
_MIN_SHARE = 0.7
_MIN_SHARE_AMBIGUOUS = 0.9  # For a bare lower-case name, and for attributes that the table does not list.
_MAX_VARIABLE_SHARE = 0.03  # Above it, a standard name such as `time` needs a known attribute.
_MAX_COMMON_WORD_LENGTH = 8
_MAX_FILE_LENGTH = 30_000
# Importing these has side effects or needs a display.
_SKIPPED_MODULES = {"antigravity", "this", "idlelib", "turtledemo", "ensurepip", "encodings"}


@dataclass
class _Votes:
    """Each repository has one vote for each key, which is split if its files disagree."""

    targets: dict[tuple[str, str], dict[str, float]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(float))
    )
    """For a name and a use, the votes for each dotted name that it refers to."""
    imports: Counter[Import] = field(default_factory=Counter)
    submodules: Counter[tuple[str, bool]] = field(default_factory=Counter)
    """For `package.name`, whether a file that spells it out also imports it."""

    def count(self, name: str, use: str, target: str) -> float:
        return self.targets.get((name, use), {}).get(target, 0)

    def count_all(self, name: str, use: str) -> float:
        return sum(self.targets.get((name, use), {}).values())


def derive_import_table(corpus: Path, output_path: Path, files_per_repository: int = 80) -> None:
    """Write the table for the built `corpus` and this interpreter's standard library."""
    votes = _Votes()
    for repository in list_repositories(corpus, "train"):
        texts = [file.text for file in read_files(repository) if len(file.text) <= _MAX_FILE_LENGTH]
        _add_repository(votes, random.Random(0).sample(texts, min(len(texts), files_per_repository)))
    members, submodules = _inspect_standard_library()
    names = _select_names(votes, members, submodules)
    for item in votes.imports:  # A name that is called is not a module.
        if (
            item.name
            and not item.is_standard
            and votes.count(item.bound, CALL, item.path) >= _MIN_REPOSITORIES
        ):
            members[item.module].add(item.name)
    for (path, is_imported), count in votes.submodules.items():
        package, _, name = path.rpartition(".")
        min_count = max(_MIN_REPOSITORIES, 3 * votes.submodules[path, False])
        if is_imported and not Import(path).is_standard and count >= min_count:
            submodules[package].add(name)
    table = Table(
        {name: _join_names(uses) for name, uses in names.items()},
        _join_names(members),
        _join_names(submodules),
        " ".join(sorted(set(_find_framework_words(names, votes)))),
    )
    output_path.write_text(json.dumps(asdict(table), indent=0, sort_keys=True) + "\n", encoding="utf-8")


def _add_repository(votes: _Votes, texts: list[str]) -> None:
    targets = defaultdict[tuple[str, str], set[str]](set)
    imports: set[Import] = set()
    submodules: set[tuple[str, bool]] = set()
    for text in texts:
        file = analyze_scopes(text)
        file_imports = [item for _, item in find_imports(mask_literals(text)) if not item.is_star]
        imports.update(item for item in file_imports if item.package)
        by_name = {item.bound: item for item in sorted(file_imports, key=str)}
        loaded = {path for item in file_imports for path in (item.path, item.module)}
        for name, occurrences in file.by_name.items():
            importing_scopes = {o.owner for o in occurrences if o.role is Role.IMPORT}
            for occurrence in (o for o in occurrences if o.role is Role.READ and o.owner):
                item = by_name.get(name) if occurrence.owner in importing_scopes else None
                reference = read_reference(file, occurrence)
                target = item.target if item and item.package else _VARIABLE
                targets[name, reference.use].add(target)
                if reference.attributes:
                    targets[name, ANY_ATTRIBUTE].add(target)
                if target == name and len(reference.attributes) > 1:
                    path = f"{name}.{reference.attributes[0]}"
                    submodules.add((path, path in loaded))
    for key, own_targets in targets.items():
        for target in own_targets:
            votes.targets[key][target] += 1 / len(own_targets)
    votes.imports.update(imports)
    votes.submodules.update(submodules)


def _select_names(votes: _Votes, members: _NameSets, submodules: _NameSets) -> dict[str, _NameSets]:
    """Return `Table.names`, with sets of uses."""
    spellings = {
        (item.bound, item.target): item if item.name or item.alias else Import(item.bound)
        for item in sorted(votes.imports, key=lambda item: (votes.imports[item], str(item)))
    }
    names: dict[str, _NameSets] = defaultdict(lambda: defaultdict(set))
    for (name, use), counts in votes.targets.items():
        target = max(sorted(counts), key=counts.__getitem__)
        if target == _VARIABLE or hasattr(builtins, name) or name.startswith("_"):
            continue
        item = spellings[name, target]
        exists = not item.is_standard or target in members or item.name in members.get(item.module, ())
        if exists and _is_customary(item, use, votes):
            names[name][str(item)].add(format_use(use))
    for module in (module for module in members if "." not in module):
        for member in members[module] | submodules.get(module, set()):
            if votes.count(module, member, module) >= votes.count_all(module, member) / 2:
                names[module][f"import {module}"].add(format_use(member))
    return names


def _is_customary(item: Import, use: str, votes: _Votes) -> bool:
    """Return whether enough repositories mean `item`, and few mean anything else, when its name has `use`."""
    name = item.bound
    count = votes.count(name, use, item.target)

    def get_share(use: str) -> float:
        return votes.count(name, use, item.target) / (votes.count_all(name, use) or 1)

    if use == ANY_ATTRIBUTE:
        is_also_variable = item.is_standard and votes.count(name, "", _VARIABLE) > _MAX_VARIABLE_SHARE * count
        min_share = _MIN_SHARE if item.alias else _MIN_SHARE_AMBIGUOUS
        return get_share(use) >= min_share and count >= _MIN_REPOSITORIES and not is_also_variable
    if get_share(use) < (_MIN_SHARE_AMBIGUOUS if not use and name.islower() else _MIN_SHARE):
        return False
    if use.isidentifier() and get_share(ANY_ATTRIBUTE) > 0.5:
        return votes.count(name, ANY_ATTRIBUTE, item.target) >= _MIN_REPOSITORIES
    is_distinctive = use == CALL and item.is_standard and not item.alias and not _is_common_word(name)
    return count >= (1 if is_distinctive else _MIN_REPOSITORIES)


def _find_framework_words(names: dict[str, _NameSets], votes: _Votes) -> Iterator[str]:
    """Yield the common words that third-party packages export, such as `request` and `Token`."""
    modules = {item.module for item in votes.imports}
    for name, statements in names.items():
        for item in (item for statement in statements for item in parse_imports(statement)):
            is_module_name = item.path in modules or item.module.startswith(name.lower())
            if (
                item.name
                and _is_common_word(name[0].lower() + name[1:])
                and not (is_module_name or item.is_standard)
            ):
                yield name


def _is_common_word(name: str) -> bool:
    return name.isalpha() and name.islower() and len(name) <= _MAX_COMMON_WORD_LENGTH


def _inspect_standard_library() -> tuple[_NameSets, _NameSets]:
    """Return the public names of each module, and the modules that importing each package does not load."""
    members: _NameSets = defaultdict(set)
    submodules: _NameSets = defaultdict(set)
    for name, module in _import_modules(sorted(sys.stdlib_module_names - _SKIPPED_MODULES)):
        public = getattr(module, "__all__", [member for member in dir(module) if member[0] != "_"])
        members[name] = {member for member in public if not isinstance(vars(module).get(member), ModuleType)}
        package, _, stem = name.rpartition(".")
        if package:
            (members if name in _list_loaded_modules(package) else submodules)[package].add(stem)
    return members, submodules


@cache
def _list_loaded_modules(package: str) -> list[str]:
    """Return `sys.modules` of a new interpreter after it imports `package`."""
    script = f"import sys, {package}; print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-ISWignore", "-c", script], text=True).split()


def _import_modules(names: Iterable[str]) -> Iterator[tuple[str, ModuleType]]:
    """Yield the public modules among `names` and inside them."""
    for name in names:
        if name.rpartition(".")[2].startswith(("_", "test")):
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                module = importlib.import_module(name)
        except ImportError:  # It belongs to another platform.
            continue
        yield name, module
        children = (child.name for child in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."))
        yield from _import_modules(["os.path"] if name == "os" else children)


def _join_names(name_sets: _NameSets) -> dict[str, str]:
    return {key: " ".join(sorted(names)) for key, names in name_sets.items() if names}

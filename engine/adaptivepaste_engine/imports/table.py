"""The customary imports for undefined names. The trainer derives the table from the corpus."""

import json
from dataclasses import dataclass
from functools import cache

from adaptivepaste_resources import ROOT

from ..analysis.import_statements import Import, parse_imports
from ..project.summary import CALL
from ..project.symbols import CONTAINER_METHODS

ANY_ATTRIBUTE = "*"


@dataclass(frozen=True)
class Table:
    """Each list is one space-separated string, which loads much faster."""

    names: dict[str, dict[str, str]]
    """For a name and an import statement, the uses that imply that statement. See `format_use`."""
    members: dict[str, str]
    """For a module, its names that are not modules. They are complete only for the standard library."""
    submodules: dict[str, str]
    """For a package, the modules that importing it does not load."""
    framework_words: str
    """Names that imply their import only in a file that already uses the package."""

    def find_import(self, name: str, use: str, *, is_exact: bool = False) -> Import | None:
        """Return the import for `name` given its `use`. Unless `is_exact`, `np.anything` matches."""
        matches_any = not is_exact and use.isidentifier() and use not in CONTAINER_METHODS
        for listed_use in (use, ANY_ATTRIBUTE) if matches_any else (use,):
            for statement, uses in self.names.get(name, {}).items():
                if _contains_word(uses, format_use(listed_use)):
                    return parse_imports(statement)[0]
        return None

    def has_member(self, module: str, name: str) -> bool:
        return bool(name) and _contains_word(self.members.get(module, ""), name)

    def has_unloaded_submodule(self, package: str, name: str) -> bool:
        return _contains_word(self.submodules.get(package, ""), name)

    def is_framework_word(self, name: str) -> bool:
        return _contains_word(self.framework_words, name)


def format_use(use: str) -> str:
    """Return `use` as the table stores it: `.attribute`, `()` or an empty string."""
    return use if use in ("", CALL) else f".{use}"


@cache
def load_table() -> Table:
    return Table(**json.loads((ROOT / "imports.json").read_bytes()))


def _contains_word(words: str, word: str) -> bool:
    return f" {word} " in f" {words} "

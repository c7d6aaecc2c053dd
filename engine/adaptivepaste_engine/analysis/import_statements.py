"""Import statements as values."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

_STATEMENT_PREFIX = re.compile(r"\s*(?:lazy\s+)?(?:from\b([\w.\s]+?)\b)?\s*import\b")
_CLAUSE = re.compile(r"(\*|\w+(?:\s*\.\s*\w+)*)(?:\s+as\s+(\w+))?")
_IGNORED = re.compile(r"#[^\r\n]*|\\")
_IMPORT_TAIL = re.compile(r"import\b(?<!\wimport)[ \t]*+(?:\([^()]*+\)|[^\n;]*+)")
_MAX_HEAD_LENGTH = 300


class Import(NamedTuple):
    """`import module as alias`, or `from module import name as alias`."""

    module: str
    name: str = ""
    alias: str = ""

    @property
    def package(self) -> str:
        """The top-level package. It is empty for a relative import."""
        return self.module.partition(".")[0]

    @property
    def bound(self) -> str:
        """The name that the import binds."""
        return self.alias or self.name or self.package

    @property
    def path(self) -> str:
        """The dotted name of what is imported."""
        return f"{self.module.removesuffix('.')}.{self.name}" if self.name else self.module

    @property
    def target(self) -> str:
        """The dotted name of the bound object: `import os.path` binds `os`."""
        return self.path if self.name or self.alias else self.package

    @property
    def is_standard(self) -> bool:
        return self.package in sys.stdlib_module_names

    @property
    def is_star(self) -> bool:
        return self.name == "*"

    @property
    def clause(self) -> str:
        return (self.name or self.module) + (f" as {self.alias}" if self.alias else "")

    def __str__(self) -> str:
        return f"from {self.module} import {self.clause}" if self.name else f"import {self.clause}"


def parse_imports(statement: str) -> list[Import]:
    """Return one Import for each clause of `statement`, or none if it is not an import statement."""
    text = _IGNORED.sub(" ", statement)
    if not (head := _STATEMENT_PREFIX.match(text)):
        return []
    module = "".join((head[1] or "").split())
    clauses = (("".join(name.split()), alias) for name, alias in _CLAUSE.findall(text, head.end()))
    return [Import(module, name, alias) if module else Import(name, "", alias) for name, alias in clauses]


def find_imports(masked: str) -> Iterator[tuple[int, Import]]:
    """Yield each import in text from `mask_literals`, with the offset of its `import` keyword."""
    text = masked.replace("\\\n", "  ").replace("\\\r\n", "   ")
    for tail in _IMPORT_TAIL.finditer(text):
        limit = max(0, tail.start() - _MAX_HEAD_LENGTH)
        start = max(limit - 1, *(text.rfind(separator, limit, tail.start()) for separator in "\n;:")) + 1
        yield from ((tail.start(), item) for item in parse_imports(text[start : tail.end()]))

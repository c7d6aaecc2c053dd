"""The inputs: the snippets of snippets.toml, pasted into a function amid standard library code."""

import ast
import re
import sysconfig
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

from adaptivepaste_engine import Paste

_CURSOR_MARKER = "..."
_MAX_PADDING_LINES = 3
_MODULE_ONLY_IMPORT = re.compile(r"from __future__ import|import \*")  # Invalid inside a function.


class Size(NamedTuple):
    file_lines: int
    snippet_lines: int


TYPICAL, LONG_SNIPPET = Size(1_000, 6), Size(1_000, 60)
SIZES = [Size(50, 1), TYPICAL, LONG_SNIPPET, Size(10_000, 6)]
MAX_FILE, MAX_SNIPPET = Size(100_000, 6), Size(1_000, 5_000)


@dataclass(frozen=True)
class Case:
    size: Size
    paste: Paste


def create_cases(sizes: list[Size] = SIZES) -> list[Case]:
    """Return three cases for each of `sizes`. No two have the same file, so none is served from a cache."""
    entries = tomllib.loads(Path(__file__).with_name("snippets.toml").read_text(encoding="utf-8"))["paste"]
    cases: list[Case] = []
    for size in sizes:
        line_count = TYPICAL.snippet_lines if size == MAX_SNIPPET else size.snippet_lines
        matching = [entry for entry in entries if entry["snippet"].count("\n") == line_count]
        for entry in (matching * 3)[:3]:
            statements = _iter_statements(Random(len(cases)))
            paste = _create_paste(entry["host"], entry["snippet"], size.file_lines, statements)
            prefix = "".join(f"{line}\n" for line in _take_lines(statements, size.snippet_lines - line_count))
            cases.append(Case(size, replace(paste, snippet=prefix + paste.snippet)))
    return cases


def _create_paste(host: str, snippet: str, line_count: int, statements: Iterator[list[str]]) -> Paste:
    """Return a paste into `host`, which is in the middle of a file of `line_count` lines."""
    host_lines = ["", *host.splitlines(), ""]
    above = _take_lines(statements, (line_count - len(host_lines)) // 2)
    below = _take_lines(statements, line_count - len(host_lines) - len(above))
    index = [line.strip() for line in host_lines].index(_CURSOR_MARKER)
    host_lines[index] = host_lines[index].removesuffix(_CURSOR_MARKER)
    source = "".join(f"{line}\n" for line in [*above, *host_lines, *below])
    return Paste(source, snippet, len(above) + index + 1, len(host_lines[index]) + 1)


def _take_lines(statements: Iterator[list[str]], line_count: int) -> list[str]:
    """Return exactly `line_count` lines: the next whole `statements` that fit, then blank lines."""
    lines: list[str] = []
    while line_count - len(lines) > _MAX_PADDING_LINES:
        if len(statement := next(statements)) <= line_count - len(lines):
            lines += statement
    return lines + [""] * (line_count - len(lines))


def _iter_statements(random: Random) -> Iterator[list[str]]:
    """Yield the lines of the standard library's top-level statements, with the comments above each."""
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
    for module in cycle(random.sample(modules, len(modules))):
        text = module.read_text(encoding="utf-8")
        lines, start = text.split("\n"), 0
        for node in ast.parse(text).body:
            if not _MODULE_ONLY_IMPORT.search("\n".join(statement := lines[start : node.end_lineno])):
                yield statement
            start = node.end_lineno or start

"""The engine's block scanner. It reads indentation alone, so incomplete code has a structure too."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .lexing import (
    LogicalLine,
    iter_logical_lines,
    join_continuation_lines,
    measure_indentation,
    read_logical_line,
)


class Block(NamedTuple):
    header: LogicalLine
    end: int
    """The start of the next line of code that is outside the block, or the length of the text."""


class Outline:
    """Lazy access to the logical lines and blocks of text that `mask_literals` returned."""

    def __init__(self, masked: str) -> None:
        self.masked = masked
        self._joined = join_continuation_lines(masked)

    def get_line(self, offset: int) -> LogicalLine | None:
        """Return the logical line that contains `offset`, or None on a blank or comment line."""
        end = self._joined.find("\n", offset)
        start = self._joined.rfind("\n", 0, offset) + 1
        return read_logical_line(self.masked, start, len(self.masked) if end < 0 else end)

    def iter_lines_before(self, offset: int) -> Iterator[LogicalLine]:
        """Yield the lines that start before `offset`, nearest first."""
        offset = min(offset, len(self.masked))
        while offset > 0:
            offset = self._joined.rfind("\n", 0, offset - 1) + 1
            if line := self.get_line(offset):
                yield line

    def iter_lines_after(self, offset: int) -> Iterator[LogicalLine]:
        """Yield the lines that start at or after `offset`."""
        return iter_logical_lines(self.masked, self._joined, offset)

    def find_open_lines(self, offset: int) -> list[LogicalLine]:
        """Return the last line before `offset` at each open indentation level, innermost first."""
        lines: list[LogicalLine] = []
        for line in self.iter_lines_before(offset):
            if not lines or (line.indent != lines[-1].indent and line.indent_width < lines[-1].indent_width):
                lines.append(line)
                if not line.indent:
                    break
        return lines

    def find_enclosing_headers(self, offset: int, indent: str) -> list[LogicalLine]:
        """Return the headers around a statement inserted at `offset` with `indent`, innermost first."""
        width = measure_indentation(indent)
        return [line for line in self.find_open_lines(offset) if line.indent_width < width and line.keyword]

    def is_decorated(self, line: LogicalLine) -> bool:
        previous = next(self.iter_lines_before(line.start), None)
        return previous is not None and previous.code.startswith("@")

    def find_statement_start(self, line: LogicalLine) -> int:
        """Return the start of `line`, or of its first decorator."""
        for previous in self.iter_lines_before(line.start):
            if not previous.code.startswith("@"):
                break
            line = previous
        return line.start

    def find_block_end(self, header: LogicalLine) -> int:
        """Return the start of the first line after `header` that is not indented further."""
        # Counting characters is enough: Python rejects indentation that depends on the tab size.
        match = _compile_dedent_pattern(len(header.indent)).search(self._joined, header.end)
        return match.start() + 1 if match else len(self.masked)

    def iter_blocks(self, keywords: str, start: int = 0, end: int | None = None) -> Iterator[Block]:
        """Yield the outermost blocks in a range whose keyword matches the regex `keywords`."""
        pattern = re.compile(rf"(?:{keywords}) ")
        while match := pattern.search(self._joined, start, len(self.masked) if end is None else end):
            header = self.get_line(match.start())
            assert header
            start = header.end
            if pattern.fullmatch(header.keyword + " "):
                start = self.find_block_end(header)
                yield Block(header, start)


@lru_cache
def _compile_dedent_pattern(max_indent_length: int) -> re.Pattern[str]:
    return re.compile(rf"\n\f?[ \t]{{0,{max_indent_length}}}+[^\s#]")

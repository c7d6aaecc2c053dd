"""Resolve the cursor to an insertion site, and lay out code for that site."""

import keyword
import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from .. import limits
from ..errors import BadCursorError
from ..paste import Paste, TextEdit
from ..text.blocks import Outline
from ..text.conflicts import find_conflict_spans
from ..text.layout import DEFAULT_UNIT, reindent
from ..text.lexing import (
    TOKEN,
    LogicalLine,
    count_open_brackets,
    get_indentation,
    is_formatted,
    mask_literals,
    overwrite_spans,
    replace_lone_cr,
    split_logical_lines,
    starts_with_clause,
)
from .depths import (
    Depth,
    find_clause_indent,
    find_indent_unit,
    find_valid_indents,
    infer_indent,
    predict_editor_indent,
    select_nearest_indent,
)

_CONTINUES_EXPRESSION = re.compile(r"\.(?!\.\.)|[-+/%&|^<>=!,:]|[*@][\s=*]|(?:and|or|in|is|not\s+in)\b")
_FINAL_KEYWORDS = {"pass", "break", "continue", "None", "True", "False"}
# A shebang and an encoding declaration are effective only on the first two lines.
_PREAMBLE = re.compile(r"\ufeff?(?:(?:(?:#[^\r\n]*+)?(?:\r\n?|\n))?#[^\r\n]*?coding[:=]|#!)[^\r\n]*")


@dataclass(frozen=True)
class Site:
    source: str
    outline: Outline
    offset: int
    """The start of the paste's edit."""
    end: int
    """The end of the edit. It exceeds `offset` only to replace whitespace that is not the indentation."""
    newline: str
    unit: str
    """One level of the file's indentation."""
    indent: str = ""
    """The indentation of the pasted lines."""
    lead: str = ""
    """The text to insert before the code's first character."""
    tail: str = ""
    """The text to insert after the code's last character."""
    inline: bool = False
    """The cursor is inside a statement, so the paste becomes part of it."""
    enclosed: bool = False
    """More of that statement follows the cursor."""
    quote: str = ""
    """The delimiter of the f-string that contains the cursor, if any."""

    @property
    def masked(self) -> str:
        """The source with its strings, comments and conflict markers masked."""
        return self.outline.masked

    @property
    def boundary(self) -> int:
        """The offset that separates the starts of the lines above the paste from those below it."""
        return self.offset if self.lead.startswith("\n") else self.masked.rfind("\n", 0, self.offset) + 1

    @cached_property
    def depths(self) -> tuple[Depth, ...]:
        """The valid depths, outermost first. An inline site has none."""
        if self.inline:
            return ()
        depths = []
        headers = self.outline.find_open_lines(self.boundary)
        for indent in find_valid_indents(self.outline, self.boundary, self.indent, self.unit):
            enclosing = [header for header in headers if len(header.indent) < len(indent)]
            text = self.source[enclosing[0].code_start : enclosing[0].code_end] if enclosing else ""
            depths.append(Depth(len(enclosing), indent, re.split(r"[\r\n]", text)[0]))
        return tuple(depths)

    @property
    def depth(self) -> Depth | None:
        return next((depth for depth in self.depths if depth.indent == self.indent), None)

    @property
    def is_in_brackets(self) -> bool:
        line = self.outline.get_line(self.offset) if self.inline else None
        return line is not None and count_open_brackets(self.masked[line.start : self.offset]) > 0

    def at_depth(self, level: int) -> Site:
        """Return the same site with `level` enclosing blocks."""
        if indents := [depth.indent for depth in self.depths if depth.level == level]:
            return self.at_indent(indents[0])
        raise BadCursorError(f"Depth {level} is not valid at the cursor.")

    def at_indent(self, indent: str) -> Site:
        """Return a site for whole statements with `indent`, on the same line."""
        if self.lead.startswith("\n"):
            return replace(self, indent=indent, lead="\n" + indent)
        start = max(self.boundary, int(self.source.startswith("\ufeff")))
        typed = self.source[start : self.end]
        if typed and self.tail.startswith("\n") and self.end < len(self.source):
            if typed == indent:  # The line's own code follows the cursor.
                return replace(self, indent=indent, lead="", tail="\n" + typed)
            return replace(self, offset=start, end=start, indent=indent, lead=indent, tail="\n")
        if indent.startswith(typed):
            return replace(self, offset=self.end, indent=indent, lead=indent.removeprefix(typed))
        return replace(self, offset=start, indent=indent, lead=indent)

    def align_clause(self, code: str) -> Site:
        """Return the site at which the leading clause of `code`, if any, joins the statement above."""
        if not starts_with_clause(code):
            return self
        clause = split_logical_lines(mask_literals(code))[0].keyword
        indent = None if self.inline else find_clause_indent(self.outline, self.boundary, self.indent, clause)
        if indent is None:
            raise BadCursorError(f"The copied `{clause}` clause has no statement to continue at the cursor.")
        return self.at_indent(indent)

    def make_edit(self, code: str) -> TextEdit:
        """Return the edit that inserts valid, unindented `code`."""
        if not code.strip():
            return TextEdit(self.offset, self.offset, "")
        later_lines = split_logical_lines(mask_literals(code))[1:] if self.enclosed else []
        if later_lines and not (self.is_in_brackets and all(line.code[0] in "+-" for line in later_lines)):
            raise BadCursorError("Several statements cannot go inside another: move the cursor.")
        site = self.align_clause(code)
        text = site._lay_out(code)
        if self.quote and any(part in text for part in (self.quote, "\\", self.newline)):
            raise BadCursorError(
                "Before Python 3.12 this code cannot go inside this f-string: move the cursor."
            )
        return TextEdit(site.offset, site.end, text)

    def format_for_clipboard(self, code: str) -> str:
        """Return `code` laid out for a plain paste at the cursor."""
        site = self.align_clause(code)
        if site.end > site.offset:  # A plain paste cannot delete the whitespace before the cursor.
            if starts_with_clause(code):
                return replace(site, lead="\n" + site.indent)._lay_out(code)
            site = replace(site, indent=self.source[site.offset : site.end], lead="")
        return site._lay_out(code)

    def _lay_out(self, code: str) -> str:
        # Inside a statement, a comment would hide the code after it or split the line before it.
        if self.inline and (lines := split_logical_lines(mask_literals(code))):
            code = code[lines[0].start : lines[-1].code_end if self.enclosed else None]
        text = reindent(code.strip("\n") + "\n", self.indent, self.unit)[:-1].removeprefix(self.indent)
        return (self.lead + text + self.tail).replace("\n", self.newline)


def locate_site(paste: Paste, depth: int | None = None) -> Site:
    """Check `paste` against the limits and resolve its cursor. `depth` overrides the inferred depth."""
    source = paste.source
    limits.SNIPPET.check_text(paste.snippet)
    outline = _scan_file(source)
    start, end, newline = _find_physical_line(source, paste.line)
    if paste.column is not None and not 1 <= paste.column <= end - start + 1:
        raise BadCursorError(
            f"The cursor is outside the file: line {paste.line} has no column {paste.column}."
        )
    cursor = start + (paste.column or 1) - 1
    if source.startswith("\ufeff"):
        start, cursor = max(start, 1), max(cursor, 1)
    unit = find_indent_unit(outline, cursor) or (
        "\t" if source.startswith("\t", start, cursor) else DEFAULT_UNIT
    )
    site = Site(source, outline, cursor, cursor, newline, unit)
    if (preamble := _PREAMBLE.match(source)) and cursor < preamble.end():
        site = _place_below(site, preamble.end())
    elif start == len(source) and source.lstrip("\ufeff") and source[-1] not in "\r\n":
        site = _place_below(site, start, infer_indent(outline, start + 1, paste.snippet))
    elif paste.column is None:
        site = _place_above(site, start, paste.snippet)
    else:
        site = _place_at_cursor(site, start, end)
    return site if depth is None else site.at_depth(depth)


@lru_cache(maxsize=1)
def _scan_file(source: str) -> Outline:
    limits.FILE.check_text(source)
    masked = mask_literals(source)
    masked = overwrite_spans(masked, find_conflict_spans(masked), "#")
    limits.FILE.check_nesting(masked)
    return Outline(masked)


def _find_physical_line(source: str, number: int) -> tuple[int, int, str]:
    """Return the start, end and terminator of line `number`. The line after the last one is empty."""
    if number < 1:
        raise BadCursorError("The cursor is outside the file: lines count from 1.")
    *lines, remainder = replace_lone_cr(source).split("\n", min(number, len(source)))
    next_start = len(source) - len(remainder)
    newline = "\r\n" if source.endswith("\r\n", 0, next_start) else source[next_start - 1] if lines else "\n"
    if len(lines) == number:
        return next_start - len(lines[-1]) - 1, next_start - len(newline), newline
    if number > (line_count := len(lines) + bool(remainder)) + 1:
        raise BadCursorError(f"The cursor is outside the file, which ends at line {max(line_count, 1)}.")
    return next_start if number == len(lines) + 1 else len(source), len(source), newline


def _place_at_cursor(site: Site, start: int, end: int) -> Site:
    """Resolve a cursor on the physical line from `start` to `end`."""
    cursor, masked = site.offset, site.masked
    typed, remainder = masked[start:cursor], masked[cursor:end].rstrip("# \t\f")
    if cursor and masked[cursor - 1 : cursor + 1] == '""':
        return _place_in_string(site)
    line = site.outline.get_line(cursor)
    if line is None:
        if typed.strip():
            return _place_below(site, end)
        has_tail = masked[cursor:end].strip() or cursor == len(masked)
        return _snap_indent(replace(site, tail="\n" if has_tail else ""), get_indentation(typed))
    before, after = masked[line.start : cursor].strip(), masked[cursor : line.end].strip("# \t\f")
    if not before and not _CONTINUES_EXPRESSION.match(remainder.lstrip()):
        if site.outline.is_decorated(line):
            return _place_above(site, start)
        preferred = get_indentation(typed) if typed and not line.is_clause else line.indent
        return _snap_indent(replace(site, tail="\n"), preferred)
    if not after and (typed.endswith("#") or _is_complete(line)):
        return _place_below(site, end)
    if typed.endswith("#"):
        raise BadCursorError("The cursor is inside a comment.")
    if re.fullmatch(r"\w\w", masked[cursor - 1 : cursor + 1]):
        raise BadCursorError("The cursor is inside a word.")
    return replace(
        site,
        indent=get_indentation(masked, start) if after else line.indent,
        lead=" " if typed[-1:].isalnum() else "",
        tail=" " if remainder[:1].isalnum() else "",
        inline=True,
        enclosed=bool(after),
    )


def _place_in_string(site: Site) -> Site:
    """Accept only a cursor in a replacement field of an f-string."""
    start = len(site.masked[: site.offset].rstrip('"'))
    typed = site.source[start : site.offset].replace("{{", "")
    if not is_formatted(site.source, start) or typed.count("{") <= typed.count("}"):
        raise BadCursorError("The cursor is inside a string.")
    return replace(site, inline=True, enclosed=True, quote=site.source[start])


def _place_above(site: Site, start: int, snippet: str = "") -> Site:
    """Insert new lines above the physical line at `start`, or above the statement that contains it."""
    if line := site.outline.get_line(start):
        start = max(site.outline.find_statement_start(line), int(site.source.startswith("\ufeff")))
    preferred = get_indentation(site.masked, start)
    if line and line.is_clause:
        preferred += site.unit
    elif not (line or preferred or site.masked.startswith("#", start)):
        preferred = infer_indent(site.outline, start, snippet)
    return _snap_indent(replace(site, offset=start, end=start, tail="\n"), preferred)


def _place_below(site: Site, end: int, preferred: str | None = None) -> Site:
    """Insert new lines after the physical line that ends at `end`."""
    if not site.outline.get_line(end):
        preferred = get_indentation(site.masked, site.masked.rfind("\n", 0, end) + 1)
    elif preferred is None:
        preferred = predict_editor_indent(site.outline, end + 1)
    return _snap_indent(replace(site, offset=end, end=end, lead="\n"), preferred)


def _snap_indent(site: Site, preferred: str) -> Site:
    indents = find_valid_indents(site.outline, site.boundary, preferred, site.unit)
    return site.at_indent(select_nearest_indent(indents, preferred))


def _is_complete(line: LogicalLine) -> bool:
    """Return whether `line` can end as it does, rather than needing another expression."""
    if line.opens_block:
        return "lambda" not in TOKEN.findall(line.code[:-1].rpartition(":")[2])
    if count_open_brackets(line.code) > 0:
        return False
    last_token = TOKEN.findall(line.code[-20:])[-1]
    if keyword.iskeyword(last_token):
        return last_token in _FINAL_KEYWORDS
    return last_token[-1].isalnum() or last_token[-1] in '_)]}";' or line.code.endswith(("...", "import *"))

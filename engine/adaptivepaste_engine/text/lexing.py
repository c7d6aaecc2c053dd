"""The engine's tokenizer: strings, comments, tokens and logical lines of text that need not be valid."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

type Span = tuple[int, int]

COMMENT = r"\#[^\r\n]*+"
_STRING_BY_DELIMITER = {
    **{q * 3: rf"{q * 3}(?:[^\\{q}]++|\\[\s\S]|{q}(?!{q}{q}))*+" for q in "\"'"},
    **{q: rf"{q}(?:[^\\{q}\r\n]++|\\\r\n|\\[\s\S])*+" for q in "\"'"},
}
STRING = "|".join(f"{body}(?:{delimiter})?" for delimiter, body in _STRING_BY_DELIMITER.items())
"""A string without its prefix. An unterminated string matches too, so that no text is scanned twice."""
TOKEN = re.compile(r'\w+|"+|[^\s#]')
"""A token of masked text. Comments do not match, and an operator is one token for each character."""
LINE_END = re.compile(r"\r\n?|\n")
LINE = re.compile(rf"[^\r\n]*(?:{LINE_END.pattern})|[^\r\n]+")
"""A line with its terminator. `str.splitlines` also splits at form feeds and U+2028, unlike editors."""

# The empty group matches where a string is unterminated.
_STRING_OR_COMMENT = re.compile(
    "|".join([COMMENT, *(f"{body}(?:{delimiter}|())" for delimiter, body in _STRING_BY_DELIMITER.items())])
)
_FORMAT_PREFIX = re.compile(r"(?<!\w)(?:[ft]r?|r[ft])$", re.IGNORECASE)
_FORMAT_TOKEN = re.compile(rf"""\\[^{{}}]|[{{}}"'\n]|{COMMENT}""")
_MAX_NESTED_STRING_LENGTH = 2000
_MAX_FAILED_SEARCHES = 20
# Groups: an opening bracket, a closing bracket, a definition. Innermost one-line pairs match no group.
_BRACKET = re.compile(
    r"[()\[\]{}\n](?:(?<=[(\[{])(?:[^()\[\]{}\n]*+[)\]}]|())|(?<!\n)()|(?=[ \t]*+(?:def|class|async def) )())"
)
_CODE_LINE = re.compile(r"^[ \t\f]*+[^\s#].*", re.MULTILINE)
_KEYWORD = re.compile(
    r"(?:async +)?(if|elif|else|for|while|try|except|finally|with|def|class"
    r"|match(?=.*:\Z)|case(?! *[=.:,])(?=.*:))\b",
    re.DOTALL,
)
_INDENT = re.compile(r"(?:[ \t]*\f)*([ \t]*)")
_LEADING_CLAUSE = re.compile(r"(?:[ \t]*+(?:#.*+)?+\n)*+(?:elif|else|except|finally)\b")
_CLAUSE_HEAD = re.compile(r"elif|(?:else|finally|except)(?= *:)|except *\*?")
# The code that must precede a clause for it to parse on its own.
_PREFIX_BY_KEYWORD = {
    **dict.fromkeys(["elif", "else"], "if 0:0\n"),
    **dict.fromkeys(["except", "finally"], "try:0\n"),
    "case": "match 0:\n ",
}


class LogicalLine(NamedTuple):
    """A simple statement or a block header, on one or more physical lines."""

    start: int
    end: int
    """The offset of the line terminator."""
    indent: str
    code: str
    """The masked text, without indentation or trailing comment."""
    code_start: int

    @property
    def code_end(self) -> int:
        return self.code_start + len(self.code)

    @property
    def indent_width(self) -> int:
        return measure_indentation(self.indent)

    @property
    def keyword(self) -> str:
        """The compound statement's keyword, without `async`, or an empty string."""
        match = _KEYWORD.match(self.code)
        return match[1] if match else ""

    @property
    def opens_block(self) -> bool:
        return self.code.endswith(":") and bool(self.keyword)

    @property
    def is_clause(self) -> bool:
        return self.keyword in ("elif", "else", "except", "finally")

    def get_parse_context(self) -> tuple[str, str]:
        """Return the prefix and suffix that make this line a complete statement."""
        if self.code.startswith("@"):
            return "", "\ndef f():0"
        body = ("\n case 0:0" if self.keyword == "match" else "0") if self.opens_block else ""
        prefix = _PREFIX_BY_KEYWORD.get(self.keyword, "")
        return prefix, body + ("\nfinally:0" if self.keyword == "try" else "")


def find_strings_and_comments(text: str) -> Iterator[Span]:
    """Yield the span of each comment and each terminated string."""
    position = failure_count = 0
    for match in _STRING_OR_COMMENT.finditer(text):
        start, end = match.span()
        if start < position:
            continue
        token, nested_end = match[0], None
        has_open_field = "{" in token and token[0] != "#" and token.count("{") > token.count("}")
        if has_open_field and failure_count < _MAX_FAILED_SEARCHES and is_formatted(text, start):
            nested_end = _find_nested_string_end(text, start)
            failure_count += nested_end is None
        if nested_end or not match.lastindex:
            position = nested_end or end
            yield start, position


def is_formatted(text: str, quote_offset: int) -> bool:
    """Return whether the string that opens at `quote_offset` is an f-string or a t-string."""
    return bool(_FORMAT_PREFIX.search(text, max(0, quote_offset - 2), quote_offset))


def mask_literals(text: str) -> str:
    """Return text of equal length in which strings are all `"`, comments all `#`, and lines end in LF."""
    parts: list[str] = []
    position = 0
    for start, end in find_strings_and_comments(text):
        parts += (text[position:start], ("#" if text[start] == "#" else '"') * (end - start))
        position = end
    masked = "".join([*parts, text[position:]])
    return replace_lone_cr("\f" + masked[1:] if masked.startswith("\ufeff") else masked)


def replace_in_code(
    text: str, pattern: re.Pattern[str], replace: Callable[[str], str], guide: str = ""
) -> str:
    """Replace the matches outside the strings and comments of `text`, or of an equally long `guide`."""
    if not pattern.search(text):
        return text
    parts: list[str] = []
    position = 0
    for start, end in (*find_strings_and_comments(guide or text), (len(text), len(text))):
        parts += (pattern.sub(lambda match: replace(match[0]), text[position:start]), text[start:end])
        position = end
    return "".join(parts)


def replace_lone_cr(text: str) -> str:
    """Replace each CR that no LF follows with LF."""
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


def overwrite_spans(text: str, spans: Iterable[Span], character: str = " ") -> str:
    """Fill ordered, disjoint `spans` with `character`, keeping line terminators."""
    parts: list[str] = []
    position = 0
    table = bytes(byte if byte in b"\r\n" else ord(character) for byte in range(256))
    for start, end in spans:
        parts += (text[position:start], text[start:end].encode("ascii", "replace").translate(table).decode())
        position = end
    return "".join([*parts, text[position:]])


def join_continuation_lines(masked: str) -> str:
    """Replace each LF inside a logical line with CR. An unclosed bracket ends with its physical line."""
    spans: list[Span] = []
    open_offsets: list[int] = []
    for match in _BRACKET.finditer(masked):
        if match.lastindex == 1:
            open_offsets.append(match.start())
        elif match.lastindex == 2 and open_offsets:
            start = open_offsets.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, match.start()))
        elif match.lastindex == 3:
            open_offsets.clear()
    parts: list[str] = []
    position = 0
    for start, end in spans:
        parts += (masked[position:start], masked[start:end].replace("\n", "\r"))
        position = end
    return "".join([*parts, masked[position:]]).replace("\\\n", "\\\r").replace("\\\r\n", "\\\r\r")


def read_logical_line(masked: str, start: int, end: int) -> LogicalLine | None:
    """Return the logical line from `start` to the LF at `end`, or None if it has no code."""
    text = masked[start:end].lstrip(" \t\f")
    if not (code := text.rstrip("# \t\r\f")):
        return None
    indent = masked[start : end - len(text)].rpartition("\f")[2]
    return LogicalLine(start, end - (text[-1] == "\r"), indent, code, end - len(text))


def iter_logical_lines(masked: str, joined: str, start: int = 0) -> Iterator[LogicalLine]:
    """Yield the lines with code that begin at or after `start`. See `join_continuation_lines`."""
    matches = _CODE_LINE.finditer(joined, start)
    return filter(None, (read_logical_line(masked, *match.span()) for match in matches))


def split_logical_lines(masked: str) -> list[LogicalLine]:
    return [*iter_logical_lines(masked, join_continuation_lines(masked))]


def split_masked_lines(text: str) -> list[tuple[str, str]]:
    """Return each line of LF text with its mask. A multi-line string does not end a line."""
    lines, start = [], 0
    for masked in mask_literals(text).split("\n"):
        lines.append((text[start : start + len(masked)], masked))
        start += len(masked) + 1
    return lines


def get_indentation(text: str, start: int = 0) -> str:
    """Return the indentation of the line at `start`. As in Python, a form feed resets it."""
    match = _INDENT.match(text, start)
    assert match
    return match[1]


def measure_indentation(indent: str, tab_size: int = 8) -> int:
    return len(indent.expandtabs(tab_size))


def count_open_brackets(masked: str) -> int:
    return sum(map(masked.count, "([{")) - sum(map(masked.count, ")]}"))


def contains_name(text: str, name: str) -> bool:
    """Return whether `text` contains the name or chain `name`, other than as an attribute."""
    # The literal comes first so that the regex engine can skip to each occurrence.
    return bool(re.search(rf"{re.escape(name)}\b(?<![\w.]{re.escape(name)})", text))


def starts_with_clause(code: str) -> bool:
    """Return whether the first statement of unindented `code` is `elif`, `else`, `except` or `finally`."""
    return bool(_LEADING_CLAUSE.match(code))


def detach_leading_clauses(code: str) -> str:
    """Rewrite the clauses that start `code` as `if` and `with` statements, preserving every offset."""
    if not starts_with_clause(code):
        return code
    characters = list(code)
    for line in split_logical_lines(mask_literals(code)):
        if line.indent:
            continue
        if not line.is_clause or not (head := _CLAUSE_HEAD.match(line.code)):
            break
        has_expression = not line.code[head.end() :].lstrip().startswith(":")
        keyword = "if" if head[0] == "elif" else "with" if has_expression else "if 1"
        characters[line.code_start : line.code_start + head.end()] = keyword.ljust(head.end())
    return "".join(characters)


def _find_nested_string_end(text: str, start: int) -> int | None:
    """Return the end of an f-string that reuses its delimiter inside a field (PEP 701)."""
    depth, position, limit = 0, start + 1, start + _MAX_NESTED_STRING_LENGTH
    while match := _FORMAT_TOKEN.search(text, position, limit):
        token, position = match[0], match.end()
        if token[0] == "#" and not (depth and text[match.start() - 1] == " "):
            position = match.start() + 1
        elif not depth and text.startswith("{{", match.start()):
            position += 1
        elif token in "{}":
            depth = max(0, depth + (1 if token == "{" else -1))
        elif depth and token in "\"'" and (inner := _STRING_OR_COMMENT.match(text, match.start(), limit)):
            position = inner.end()
        elif not depth and token in (text[start], "\n"):
            return position if token != "\n" and not text.startswith(text[start] * 3, start) else None
    return None

"""Python 2 syntax. Regular expressions handle the common forms, which may be mixed with Python 3."""

import re
from collections.abc import Iterator
from itertools import accumulate

from ...paste import TextEdit, apply_edits
from ...text.lexing import LogicalLine, mask_literals, split_logical_lines
from ...text.validity import is_valid
from ..context import Context, Trigger, define_rule
from ..fixers import run_fixer

_TRIGGER = re.compile(r"\b(?:print|exec|raise|except|ur|lambda)\b|<>|\dL\b|\b0\d|`")
_KEYWORD = re.compile(r"(?:^|(?<=[:;]))[ \t]*+(print|exec|raise)\b[ \t]*+([^;]*)")
_EXCEPT_COMMA = re.compile(r"except\s+(?:[\w.]+|\([^()]*\))(\s*,\s*)(?!\w*(?:error|timeout)\b)[a-z_]\w*\s*:")
_OLD_TOKEN = re.compile(r"""<>|(?<![\w.])(?:ur(?=")|0[0-7]+L?|(?:0[xX][0-9a-fA-F]+|\d+)L)(?![\w.])""")
_PUNCTUATION = re.compile(r"[(\[{]|[)\]}]|,")
# The name of a fixer, the token that selects its nodes, and the pattern of a line that needs it.
_FIXERS = (
    ("tuple_params", "lambda", re.compile(r"\blambda *\(")),
    ("repr", "`", re.compile(r"\+ *`\w|\w` *\+")),
)


@define_rule("Converted Python 2 syntax.", Trigger.ALWAYS)
def convert_python2_syntax(text: str, context: Context) -> str:
    if not _TRIGGER.search(text):
        return text
    tokens = filter(_is_python2_token, _OLD_TOKEN.finditer(mask_literals(text)))
    text = apply_edits(text, [TextEdit(*token.span(), _convert_token(token[0])) for token in tokens])
    lines = split_logical_lines(mask_literals(text))
    if any(edit for line in lines for edit in _iter_edits(text, line, is_python2=False)):
        text = apply_edits(
            text, [edit for line in lines for edit in _iter_edits(text, line, is_python2=True)]
        )
    for name, token, pattern in _FIXERS:
        lines = split_logical_lines(mask_literals(text)) if pattern.search(text) else []
        spans = [(line.code_start, line.code_end) for line in lines if pattern.search(line.code)]
        text = apply_edits(text, [TextEdit(a, b, run_fixer(name, text[a:b], token)) for a, b in spans])
    return text


def _is_python2_token(token: re.Match[str]) -> bool:
    """Accept a leading zero only in a file mode such as `0755`: `01` is more often part of a date."""
    is_exponent = token.string[max(0, token.start() - 2) : token.start()].lower() in ("e-", "e+")
    is_octal = token[0][0] == "0" and token[0].rstrip("L").isdigit() and token[0] != "0L"
    return not is_exponent and (not is_octal or (len(token[0]) >= 4 and bool(token[0].strip("0"))))


def _convert_token(token: str) -> str:
    return {"<>": "!=", "ur": "r"}.get(token) or re.sub(r"^0(?=\d)", "0o", token.rstrip("L"))


def _iter_edits(text: str, line: LogicalLine, is_python2: bool) -> Iterator[TextEdit]:
    """Convert one line. `print`, `print [a]` and `print (a) * 2` are valid, so they require `is_python2`."""
    offset = line.code_start
    if comma := _EXCEPT_COMMA.match(line.code):
        yield TextEdit(offset + comma.start(1), offset + comma.end(1), " as ")
    is_valid_line = None
    for match in _KEYWORD.finditer(line.code):
        keyword, masked = match[1], match[2].rstrip()
        start, end = offset + match.start(2), offset + match.start(2) + len(masked)
        is_print_statement = keyword == "print" and (
            masked.startswith(">>") or (is_python2 and not match.start())
        )
        if not masked and is_print_statement:
            yield TextEdit(offset + match.end(1), end, "()")
        if not masked or _is_call_or_variable(masked):
            continue
        if not is_print_statement and is_valid_line is None:
            prefix, suffix = line.get_parse_context()
            is_valid_line = line.opens_block or is_valid(prefix + text[offset : line.code_end] + suffix)
        if is_valid_line and not is_print_statement:
            continue
        arguments = _split_arguments(text[start:end], masked)
        if keyword == "raise" and len(arguments) == 2:
            yield TextEdit(start, end, f"{arguments[0]}({arguments[1]})")
        elif keyword == "print" or (keyword == "exec" and " in " not in masked):
            yield TextEdit(offset + match.end(1), end, f"({_format_arguments(text[start:end], arguments)})")


def _is_call_or_variable(masked: str) -> bool:
    """Return whether the text after the keyword is one pair of parentheses, an assignment or an attribute."""
    depths = accumulate((character in "([{") - (character in ")]}") for character in masked[:-1])
    return masked[0] in "=." or (masked[0] == "(" and all(depths))


def _format_arguments(code: str, arguments: list[str]) -> str:
    keywords = [] if arguments[-1] else ['end=" "']
    if arguments[0].startswith(">>"):
        keywords.append("file=" + arguments[0][2:].strip())
        code = ", ".join(arguments[1:])
    return ", ".join(filter(None, [code.rstrip(", "), *keywords]))


def _split_arguments(code: str, masked: str) -> list[str]:
    """Split `code` at the commas outside brackets."""
    arguments, depth, start = [], 0, 0
    for match in _PUNCTUATION.finditer(masked):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        if match[0] == "," and not depth:
            arguments.append(code[start : match.start()].strip())
            start = match.end()
    return [*arguments, code[start:].strip()]

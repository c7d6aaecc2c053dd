"""Tell a program's printed output from statements that were copied with it."""

import ast
import re
from collections.abc import Iterator

from ..text.layout import dedent
from ..text.lexing import LogicalLine, Span, mask_literals, split_logical_lines
from ..text.validity import parse_ast
from .context import Context

OUTPUT_HEADING = (
    r"[*_]*+(?:(?:the|this|which|it|expected|sample|example) )*+(?:outputs?|results?|prints|gives)"
    r"(?: is| will be| of [\w ]+)?[*_ ]*+:[*_ ]*+"
)
OUTPUT_DROP_REASON = "Removed code that is shown as output."

# Callees that appear in the repr of common objects.
_REPR_CALLEE = re.compile(
    r"(?:\w+\.)*+_*[A-Z]\w*|(?:datetime|np|numpy|time|os)\.(?:date|time|struct_|stat_|u?int|float|str_|bool)\w*"
    r"|(?:masked_|rec\.)?array|matrix|tensor|dtype|device|(?:frozen)?set|deque|defaultdict|o?dict_\w+"
    r"|range|slice|bytearray|mappingproxy|re\.compile"
)
_PRINT_STATEMENT = re.compile(r"""\s*+print +["'\w]""")
_COMMENT_LINE = re.compile(r"^[ \t]*+# .*", re.MULTILINE)
_BLANK_LINE = re.compile(r"^[ \t]*+\n", re.MULTILINE)


def remove_output(text: str, context: Context, starts_with_code: bool = False) -> list[str]:
    """Return the comments and statements in `text`, which follows an input or an output heading.

    A statement that may have been printed is replaced with a placeholder. It is certainly code if `text`
    `starts_with_code`, if a blank line precedes it, or if it follows the output and uses a variable.
    """
    parts: list[str] = []
    position, is_code, has_drops = 0, starts_with_code, False
    for start, end in _iter_statement_spans(text):
        parts += _COMMENT_LINE.findall(text, position, start)
        is_code = is_code or bool(_BLANK_LINE.search(text, position, start))
        if contains_statement(statement := text[start:end]):
            is_code = not has_drops and (is_code or (position > 0 and _uses_variable(statement)))
            has_drops = not is_code
            parts.append(statement if is_code else context.drop_code(statement, OUTPUT_DROP_REASON))
        position = end + 1
    return parts + _COMMENT_LINE.findall(text, position)


def drop_statements(text: str, context: Context, reason: str) -> list[str]:
    """Return a placeholder for each statement in `text`, all of which is left out."""
    statements = (text[start:end] for start, end in _iter_statement_spans(text))
    return [context.drop_code(statement, reason) for statement in statements if contains_statement(statement)]


def contains_statement(text: str) -> bool:
    """Return whether `text` is Python that has an effect, unlike a printed value."""
    module = parse_ast(dedent(text))
    return any(map(_has_effect, module.body)) if module else bool(_PRINT_STATEMENT.match(text))


def _has_effect(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(function)):
            return not _REPR_CALLEE.fullmatch(_get_dotted_name(function))
        case ast.Expr(value):
            return isinstance(value, ast.Await | ast.Yield | ast.ListComp | ast.NamedExpr)
        case ast.AnnAssign(value=None):
            return False
    return True


def _get_dotted_name(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name(module), name):
            return f"{module}.{name}"
    return ""


def _uses_variable(statement: str) -> bool:
    """Return whether `statement` is more than `x = 3` or `f(3)`, which a program might print."""
    names = re.findall(r"\b[^\W\d]\w*", mask_literals(statement))
    return len(names) > 1 or names == ["print"]


def _iter_statement_spans(text: str) -> Iterator[Span]:
    """Yield each logical line, joined with its block, clauses and decorators."""
    group: list[LogicalLine] = []
    for line in split_logical_lines(mask_literals(text)):
        if group:
            is_compound = group[0].keyword or group[0].code.startswith("@")
            is_inside = line.indent_width > group[0].indent_width or line.is_clause
            if not (is_compound and (is_inside or group[-1].code.startswith("@"))):
                yield group[0].start, group[-1].end
                group = []
        group.append(line)
    if group:
        yield group[0].start, group[-1].end

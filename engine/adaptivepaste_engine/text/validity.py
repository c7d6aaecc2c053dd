"""Syntax checks. Code is compiled and never executed."""

import ast
import re
import warnings
from keyword import iskeyword

from ..limits import measure_nesting
from .lexing import TOKEN, detach_leading_clauses, mask_literals, split_logical_lines

# Python 3.15's lazy imports and unpacking in comprehensions.
_NEWER_SYNTAX = re.compile(r"\blazy +(?:import|from)\b|unpacking cannot be used in")
# LibCST's parser recurses on the native stack, where an overflow would terminate the process.
_LIBCST_MAX_NESTING = 25
_LIBCST_MAX_TOKENS = 1000


def is_valid(code: str) -> bool:
    """Return whether `code` parses. A `return` or `break` needs no enclosing function or loop."""
    return find_syntax_error(code) is None


def find_syntax_error(code: str, *, is_module: bool = False) -> SyntaxError | None:
    """Return the first error in `code`. With `is_module`, include the compiler's context errors."""
    try:
        _compile_code(
            code.removeprefix("\ufeff"), ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if is_module else ast.PyCF_ONLY_AST
        )
    except SyntaxError as error:
        return None if _is_newer_syntax(code, error) else error
    return None


def parse_ast(code: str) -> ast.Module | None:
    """Return the syntax tree, or None if this interpreter cannot parse `code`. It may start with a clause."""
    try:
        module = _compile_code(detach_leading_clauses(code), ast.PyCF_ONLY_AST)
    except SyntaxError:
        return None
    assert isinstance(module, ast.Module)
    return module


def describe_syntax_error(error: SyntaxError) -> str:
    """Return Python's message without the user's identifiers, line numbers and hints."""
    message = re.sub(r" '(\w+)'|(?<=feature) \w+", lambda name: name[0] * iskeyword(name[1]), error.msg)
    return re.split(r"\. |: | \(| on line ", message)[0].rstrip(".?")


def _compile_code(code: str, flags: int) -> object:
    with warnings.catch_warnings(action="ignore"):
        try:
            return compile(code, "<paste>", "exec", flags, dont_inherit=True)
        except RecursionError, MemoryError:
            raise SyntaxError("it is nested too deeply") from None
        except ValueError:
            raise SyntaxError("it contains characters that are invalid in source code") from None


def _is_newer_syntax(code: str, error: SyntaxError) -> bool:
    """Parse with LibCST, which is slow to import, if `error` may be due to this interpreter's version."""
    if not _NEWER_SYNTAX.search(f"{error.text} {error.msg}"):
        return False
    masked = mask_literals(code)
    expressions = (part for line in split_logical_lines(masked) for part in line.code.split(","))
    if measure_nesting(masked) > _LIBCST_MAX_NESTING or any(
        len(TOKEN.findall(expression)) > _LIBCST_MAX_TOKENS for expression in expressions
    ):
        return False
    import libcst

    try:
        libcst.parse_module(code)
    except libcst.ParserSyntaxError, libcst.CSTValidationError, libcst.CSTLogicError, RecursionError:
        return False
    return True

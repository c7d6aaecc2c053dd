"""A scope-insensitive list of the names that a snippet binds."""

import ast

from ..text.validity import parse_ast


def find_bound_names(code: str) -> set[str]:
    """Return the variables, definitions and attributes that `code` assigns, and its imports of members."""
    names = set()
    for node in ast.walk(parse_ast(code) or ast.Pass()):
        match node:
            case ast.Name(name, ast.Store()) | ast.Attribute(attr=name, ctx=ast.Store()) | ast.arg(name):
                names.add(name)
            case (
                ast.FunctionDef(name)
                | ast.AsyncFunctionDef(name)
                | ast.ClassDef(name)
                | ast.alias(asname=str(name))
            ):
                names.add(name)
            case ast.ImportFrom(module, aliases) if module != "itertools":
                names.update(alias.name for alias in aliases)
    return names

"""Guards: statements that make code depend on the platform, the Python version or an optional package."""

import re

from tree_sitter import Node

from ..analysis.scopes import Analysis, Role
from ..analysis.syntax import Link, iter_ancestors

_ENVIRONMENT_TEST = re.compile(
    r"\b(?:sys\.(?:platform|version\w*|implementation)|os\.name|platform|version_info|TYPE_CHECKING|PY\d"
    r"|(?i:(?:\w+_)?(?:is|on)_?(?:win|windows|win32|linux|mac|macos|darwin|posix|unix))"
    r"|WINDOWS|LINUX|MACOS|POSIX|HA(?:S|VE)_\w+|\w+_AVAILABLE|is_\w+_available|find_spec)\b"
    r"""|['"](?i:win32|windows|nt|linux|darwin|posix|cygwin)['"]"""
)
_CATCHES_IMPORT_ERROR = re.compile(r"(?:except|with [\w.]*suppress)[^:]*(?:Import|ModuleNotFound)Error")
_EXIT = re.compile(r"\b(?:return|raise|exit|quit|skip)\b")
_PLAIN_NAME = re.compile(r"(?<![\w.])\w++(?![.(])")


def find_guard(analysis: Analysis, link: Link) -> Node | None:
    """Return the innermost guard around `link`, or the block in which an early exit precedes it."""
    position = link.node.start_byte
    for node in iter_ancestors(link):
        if node.type == "block":
            is_guard = any(
                is_early_exit(analysis, child) for child in node.children if child.end_byte <= position
            )
        elif node.type in ("if_statement", "match_statement"):
            tests = (clause.children[1] for clause in (node, *node.children_by_field_name("alternative")))
            is_guard = any(_tests_environment(analysis, test) for test in tests if test.end_byte <= position)
        else:
            is_guard = _catches_import_error(analysis, node)
        if is_guard:
            return node
    return None


def is_early_exit(analysis: Analysis, statement: Node) -> bool:
    """Return whether `statement` leaves its block in some environments: `if os.name != "nt": return`."""
    if statement.type not in ("if_statement", "assert_statement"):
        return False
    exits = statement.type == "assert_statement" or _EXIT.search(analysis.get_source(statement))
    return bool(exits) and _tests_environment(analysis, statement.children[1])


def _catches_import_error(analysis: Analysis, node: Node) -> bool:
    clauses = node.children if node.type in ("try_statement", "with_statement") else ()
    return any(_CATCHES_IMPORT_ERROR.match(analysis.text, clause.start_byte) for clause in clauses)


def _tests_environment(analysis: Analysis, test: Node) -> bool:
    """Return whether `test` reads the environment, directly or through a module-level flag."""
    text = analysis.get_source(test)
    occurrences = (o for name in {*_PLAIN_NAME.findall(text)} for o in analysis.by_name.get(name, ()))
    flags = (o.link.parent for o in occurrences if o.role is Role.ASSIGN and o.owner is analysis.module)
    return bool(_ENVIRONMENT_TEST.search(text)) or any(
        _ENVIRONMENT_TEST.search(analysis.get_source(assignment.node.children[-1]))
        or any(_catches_import_error(analysis, node) for node in iter_ancestors(assignment))
        for assignment in flags
        if assignment and assignment.type == "assignment"
    )

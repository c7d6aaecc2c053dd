"""Select the snippet's own import statements that move to the top of the file."""

import re
from typing import NamedTuple

from ..analysis.import_statements import Import, parse_imports
from ..analysis.scopes import Analysis, Role, get_import_statement
from ..paste import TextEdit
from .constraints import Constraints
from .namespace import Namespace

IMPORT_NODE_TYPES = ("import_statement", "import_from_statement", "future_import_statement")

_SEPARATOR = re.compile(r"[ \t]*;[ \t]*(?=[^\s#])|[ \t;]*(?:#.*)?\n")


class HoistedStatement(NamedTuple):
    imports: list[Import]
    removal: TextEdit


def find_hoisted_statements(
    snippet: Analysis, namespace: Namespace, constraints: Constraints
) -> list[HoistedStatement]:
    """Imports inside the snippet's own blocks never move."""
    statements = [node for node in snippet.module.node.named_children if node.type != "comment"]
    imports = {
        node: parse_imports(snippet.get_source(node)) for node in statements if node.type in IMPORT_NODE_TYPES
    }
    is_deliberate = namespace.is_in_block and len(imports) == len(statements)  # Nothing else was pasted.
    top_level_starts = {node.start_byte for node in imports}
    is_in_class = namespace.cursor.scope.kind == "class"

    def must_stay(item: Import, offset: int) -> bool:
        if item.module == "__future__" or (item.is_star and namespace.cursor.scope.parent):
            return False
        if _is_rebound(snippet, item, top_level_starts):
            return True
        if namespace.site.inline:
            return False  # It moves above the cursor's statement, if it cannot go to the top.
        if is_deliberate or (snippet.text.startswith("lazy", offset) and not namespace.is_in_block):
            return item not in namespace.get_imports(item.bound)
        is_deferred = any(o.scope.is_function for o in snippet.by_name.get(item.bound, ()))
        if is_deferred and (is_in_class or (not namespace.function and constraints.creates_cycle(item))):
            return False  # It moves into the snippet's functions, if it cannot go to the top.
        return constraints.must_stay(item, offset)

    staying = {
        node for node, items in imports.items() if any(must_stay(item, node.start_byte) for item in items)
    }
    staying_names = {item.bound for node in staying for item in imports[node]} - {"*"}
    hoisted: list[HoistedStatement] = []
    for node, items in imports.items():
        separator = _SEPARATOR.match(snippet.text, node.end_byte)
        starts_line = node.start_point.column == 0 or (hoisted and hoisted[-1].removal.end == node.start_byte)
        if (
            separator
            and starts_line
            and node not in staying
            and staying_names.isdisjoint(i.bound for i in items)
        ):
            hoisted.append(HoistedStatement(items, TextEdit(node.start_byte, separator.end(), "")))
    return hoisted


def _is_rebound(snippet: Analysis, item: Import, top_level_starts: set[int]) -> bool:
    """Return whether the snippet binds the same name to something else, so that statement order matters."""
    for occurrence in snippet.by_name.get(item.bound, ()):
        if occurrence.owner is not snippet.module or occurrence.role is Role.READ:
            continue
        statement = get_import_statement(occurrence) if occurrence.role is Role.IMPORT else None
        if not statement or statement.start_byte not in top_level_starts:
            return True
        others = parse_imports(snippet.get_source(statement))
        if any(other.bound == item.bound and other.target != item.target for other in others):
            return True
    return False

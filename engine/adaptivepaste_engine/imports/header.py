"""Position new import statements among those at the top of the file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from ..analysis.import_statements import Import, parse_imports
from ..paste import TextEdit
from ..placement.site import Site
from ..text.lexing import LINE_END
from .constraints import Constraints
from .hoisting import IMPORT_NODE_TYPES
from .namespace import Namespace

_ABOVE_ALL = -1
_MAX_STATEMENTS_BETWEEN_IMPORTS = 3
_REST_OF_LINE = re.compile(r"[ \t;]*(?:#[^\r\n]*)?(?=[\r\n]|\Z)")
_COMMENT_OR_BLANK_LINE = re.compile(r"[ \t\f]*(#[^\r\n]*)?(?:\r\n?|\n)")
_FILE_COMMENT = re.compile(
    r"#!|#.*(?:coding[:=]|copyright|licen[sc]e)|# (?:///|ruff:|flake8:|mypy:|type:)", re.IGNORECASE
)


class _Section(IntEnum):
    FUTURE = 0
    STAR = 1
    STANDARD = 2
    THIRD_PARTY = 3
    FIRST_PARTY = 4
    RELATIVE = 5


class _SortKey(NamedTuple):
    section: _Section
    is_from: bool
    module: str


class _Existing(NamedTuple):
    key: _SortKey
    start: int
    end: int


def merge_imports(imports: Iterable[Import]) -> dict[Import, str]:
    """Return one statement for each module that names are imported from, by its first import."""
    groups = defaultdict[object, list[Import]](list)
    for item in imports:
        groups[item if item.is_star or not item.name else item.module].append(item)
    return {
        first: ", ".join([str(first), *(item.clause for item in rest)]) for first, *rest in groups.values()
    }


def insert_in_header(
    namespace: Namespace, constraints: Constraints, imports: Iterable[Import]
) -> tuple[list[TextEdit], list[str]]:
    """Return the edits that add `imports` in sorted order above the cursor, and the added statements."""
    statements = sorted(
        (_get_sort_key(namespace, item), text, item) for item, text in merge_imports(imports).items()
    )
    by_barrier = defaultdict[int, list[tuple[_SortKey, str]]](list)
    for key, text, item in statements:
        by_barrier[constraints.find_barrier(item) if key.section else 0].append((key, text))
    edits = [
        edit
        for barrier in sorted(by_barrier)
        for edit in _insert_below(namespace, barrier, by_barrier[barrier])
    ]
    return sorted(edits, key=lambda edit: edit.start), [text for _, text, _ in statements]


def _insert_below(
    namespace: Namespace, barrier: int, statements: list[tuple[_SortKey, str]]
) -> list[TextEdit]:
    """Return edits that insert `statements` after the offset `barrier`."""
    site = namespace.site
    nodes = namespace.file.module.node.children
    above = [node for node in nodes if node.end_byte <= site.offset and node.type != "comment"]
    existing, min_index = _find_existing(namespace, [node for node in above if node.start_byte >= barrier])
    follows_code = bool(existing) and above[_has_docstring(above)].start_byte < existing[0].start
    by_index = defaultdict[int, list[tuple[_SortKey, str]]](list)
    for key, text in statements:
        index = max((index + 1 for index, other in enumerate(existing) if other.key <= key), default=0)
        if key.section <= _Section.STAR:  # Above the file's imports, a star cannot rebind their names.
            index = sum(other.key.section == _Section.FUTURE for other in existing)
        if key.section == _Section.FUTURE and not index and follows_code:
            index = _ABOVE_ALL
        by_index[max(index, min_index) if key.section >= _Section.THIRD_PARTY else index].append((key, text))
    edits = []
    for index, new in sorted(by_index.items()):
        text = new[0][1] + "".join(
            _get_separator(a, b) + statement for (a, _), (b, statement) in pairwise(new)
        )
        if index > 0:
            offset, text = existing[index - 1].end, _get_separator(existing[index - 1].key, new[0][0]) + text
        elif existing and index != _ABOVE_ALL:
            offset, text = existing[0].start, text + _get_separator(new[-1][0], existing[0].key)
        else:
            offset, text = _position_without_imports(site, above, barrier, text)
        edits.append(TextEdit(offset, offset, text.replace("\n", site.newline)))
    return edits


def _get_sort_key(namespace: Namespace, item: Import) -> _SortKey:
    if item.module == "__future__" or item.is_star:
        section = _Section.STAR if item.is_star else _Section.FUTURE
    elif item.is_standard or not item.package:
        section = _Section.STANDARD if item.package else _Section.RELATIVE
    else:
        section = _Section.FIRST_PARTY if namespace.is_first_party(item) else _Section.THIRD_PARTY
    return _SortKey(section, bool(item.name), item.module.lower())


def _get_separator(above: _SortKey, below: _SortKey) -> str:
    sections = {above.section, below.section}
    return "\n" if len(sections) == 1 or _Section.STAR in sections else "\n\n"


def _find_existing(namespace: Namespace, statements: list[Node]) -> tuple[list[_Existing], int]:
    """Return the leading imports, and the count up to the first one after any other code between them."""
    site = namespace.site
    existing: list[_Existing] = []
    gap = min_index = 0
    for node in statements:
        rest = _REST_OF_LINE.match(site.source, node.end_byte)
        imports = parse_imports(namespace.file.get_source(node)) if node.type in IMPORT_NODE_TYPES else []
        if imports and rest and rest.end() <= site.offset:
            if not existing and site.source[: node.start_byte][-1:] not in "\r\n\ufeff":
                break
            existing.append(_Existing(_get_sort_key(namespace, imports[0]), node.start_byte, rest.end()))
            min_index, gap = len(existing) if gap and len(existing) > 1 else min_index, 0
        elif (gap := gap + 1) > _MAX_STATEMENTS_BETWEEN_IMPORTS or node.type.endswith("_definition"):
            break
    return existing, min_index


def _has_docstring(statements: list[Node]) -> bool:
    return any("string" in child.type for node in statements[:1] for child in node.children[:1])


def _position_without_imports(site: Site, above: list[Node], barrier: int, text: str) -> tuple[int, str]:
    """Return the offset and padded `text`, below the file's preamble and `barrier`."""
    source = site.source
    preamble = above[: _has_docstring(above)]
    preamble += [node for node in above if node.type == "future_import_statement" or node.end_byte <= barrier]
    offset = int(source.startswith("\ufeff"))
    if preamble:
        same_line = [node for node in above if node.start_point.row <= preamble[-1].end_point.row]
        if not (line_end := LINE_END.search(source, same_line[-1].end_byte, site.offset)):
            return site.offset, "\n\n" + text
        offset, text = line_end.end(), "\n" + text
    else:
        position, is_file_comment = offset, False
        while line := _COMMENT_OR_BLANK_LINE.match(source, position, site.offset):
            # Any other comment that is adjacent to the first statement describes that statement.
            is_file_comment = is_file_comment or bool(line[1] and _FILE_COMMENT.match(line[1]))
            if not line[1]:
                offset, is_file_comment = line.end() if offset < position else offset, False
            elif is_file_comment:
                offset = line.end()
            position = line.end()
        if source[position : site.offset].lstrip().startswith("#"):  # The cursor is at that comment's end.
            return site.offset, "\n" + text
    following = source[offset : min(offset + 80, site.offset + 6)] if offset < site.offset else ""
    if re.match(r"[ \t]*[\r\n]", following):
        return offset, text + "\n"
    return offset, text + ("\n\n\n" if following.startswith(("def ", "class ", "async ", "@")) else "\n\n")

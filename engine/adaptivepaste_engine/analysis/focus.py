"""Select the parts of a long file that need no parsing. They are known before anything is copied."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ..placement.site import Site
from ..text.blocks import Block
from ..text.lexing import Span
from .chains import RECEIVERS, is_settings

# Sizes are in masked lines, so line terminators and tabs do not affect them. A string is one line.
_MAX_UNSKIPPED_LINES = 120
_MAX_DISTANCE = 400
_MAX_SIBLING_DISTANCE = 2000
_EXAMPLE_LINES = 80
_MASK_EXAMPLE_LINES = 1200  # New names for masks are mostly copied from other functions.

_MODULE_CODE = re.compile(r"\n(?:class +\w++|(?!def |\s))(.*)")  # Includes the bases of classes.
_ATTRIBUTE_ASSIGNMENT = re.compile(
    rf"(?:{'|'.join(RECEIVERS)})" + r"\.\w++(?: *:[^=\n]{,200}+|,[\w., ]{,200}+)? *=[^=]"
)
_NAME = re.compile(r"\w+")
_LINE_END = r"[# \t\r]*+\n"
_CONSTANT = r"[^\w\n,()\[\]{}]++|\d\w*+"
_TABLE_ROW = rf"(?:(?:{_CONSTANT}|[(\[{{](?:{_CONSTANT}|,)*+[)\]}}])*+,)++{_LINE_END}"
# The first rows are kept because they determine the table's type.
_TABLE = re.compile(rf",{_LINE_END}(?:{_TABLE_ROW}){{4}}((?:{_TABLE_ROW})++)")


class _Function(NamedTuple):
    block: Block
    line_count: int
    distance: int
    """The number of lines between the function and the cursor."""


def find_skipped_spans(site: Site, has_masks: bool = False) -> list[Span]:
    """Return ordered spans of whole lines: the bodies of unrelated definitions, and rows of constants."""
    masked = site.masked
    if masked.count("\n") <= _MAX_UNSKIPPED_LINES:
        return []
    spans: list[Span] = []
    position = 0
    for header, end in sorted(
        _find_unrelated_blocks(site, _MASK_EXAMPLE_LINES if has_masks else _EXAMPLE_LINES)
    ):
        start = masked.find("\n", header.end) + 1
        if header.start >= position and header.opens_block and 0 < start < end:
            spans += [*(table.span(1) for table in _TABLE.finditer(masked, position, start)), (start, end)]
            position = end
    spans += (table.span(1) for table in _TABLE.finditer(masked, position))
    return [(start, end) for start, end in spans if not start <= site.offset <= end]


def _find_unrelated_blocks(site: Site, budget: int) -> list[Block]:
    """Return the functions and classes that define nothing for the cursor and exceed `budget` lines."""
    masked, outline = site.masked, site.outline
    headers = outline.find_enclosing_headers(site.offset, site.indent)
    own_header = next((header for header in reversed(headers) if header.keyword == "def"), None)
    functions = [*_iter_functions(site)]
    if not own_header:
        return [
            f.block for f in functions if f.distance > _MAX_DISTANCE and not _declares_global(masked, f.block)
        ]
    statement = range(headers[-1].start, outline.find_block_end(headers[-1]))
    own_names = _NAME.findall(masked, own_header.start, outline.find_block_end(own_header))
    markers = ["add_argument(", *(f"{name}." for name in {*own_names} if is_settings(name))]
    blocks = [function.block for function in functions]
    methods_by_class = {
        block: blocks[bisect_left(blocks, (block.header,)) : bisect_left(blocks, ((block.end,),))]
        for block in _find_unreferenced_classes(site, statement)
    }
    foreign_methods = {method for methods in methods_by_class.values() for method in methods}

    def is_required(function: _Function) -> bool:
        header, end = function.block
        is_sibling, is_constructor = header.start in statement, header.code.startswith("def __init__")
        if (
            header == own_header
            or (is_sibling and is_constructor)
            or _declares_global(masked, function.block)
        ):
            return True
        if (
            is_sibling
            and function.distance <= _MAX_SIBLING_DISTANCE
            and _ATTRIBUTE_ASSIGNMENT.search(masked, header.end, end)
        ):
            return True
        if function.distance > _MAX_DISTANCE:
            return False
        is_inherited = is_constructor and bool(own_header.indent) and function.block not in foreign_methods
        return is_inherited or any(masked.find(marker, header.end, end) >= 0 for marker in markers)

    skipped = set()
    for function in sorted((f for f in functions if not is_required(f)), key=lambda f: f.distance):
        if function.line_count <= budget and function.distance <= _MAX_DISTANCE:
            budget -= function.line_count
        else:
            skipped.add(function.block)
    return [*skipped, *(block for block, methods in methods_by_class.items() if skipped.issuperset(methods))]


def _iter_functions(site: Site) -> Iterator[_Function]:
    masked = site.masked
    row, position = -masked.count("\n", 0, site.offset), 0  # Relative to the cursor's row.
    for block in site.outline.iter_blocks("def"):
        first_row = row + masked.count("\n", position, block.header.start)
        row, position = first_row + masked.count("\n", block.header.start, block.end), block.end
        yield _Function(block, row - first_row, max(first_row, -row, 0))


def _declares_global(masked: str, function: Block) -> bool:
    return masked.find("global ", function.header.end, function.end) >= 0


def _find_unreferenced_classes(site: Site, statement: range) -> list[Block]:
    """Return the top-level classes that neither `statement` nor module-level code refers to."""
    classes = [block for block in site.outline.iter_blocks("class") if not block.header.indent]
    if not classes:
        return []
    code = " ".join(
        [site.masked[statement.start : statement.stop], *_MODULE_CODE.findall("\n" + site.masked)]
    )
    referenced = {*_NAME.findall(code)}
    names = ("".join(_NAME.findall(block.header.code)[1:2]) for block in classes)
    return [
        block
        for block, name in zip(classes, names, strict=True)
        if name not in referenced and not is_settings(name)
    ]

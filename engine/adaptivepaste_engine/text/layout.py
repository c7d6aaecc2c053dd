"""Change the indentation of code without changing the contents of its strings."""

from .lexing import (
    LogicalLine,
    get_indentation,
    mask_literals,
    measure_indentation,
    split_logical_lines,
    split_masked_lines,
)

DEFAULT_UNIT = "    "
_TAB_SIZE = 4


def reindent(code: str, indent: str, unit: str) -> str:
    """Indent valid `code` by `indent`, plus one `unit` for each block. Continuation lines stay aligned."""
    lines = split_logical_lines(mask_literals(code))
    new_indents, widths = [], [0]
    for line in lines:
        while line.indent_width < widths[-1]:
            widths.pop()
        if line.indent_width > widths[-1]:
            widths.append(line.indent_width)
        new_indents.append(indent + unit * (len(widths) - 1))
    indent_map = {"": indent} | {line.indent: new for line, new in zip(lines, new_indents, strict=True)}
    parts: list[str] = []
    position = 0
    for line, new_indent in zip(lines, new_indents, strict=True):
        parts.append(_reindent_comments(code[position : line.start], indent_map, indent))
        parts.append(_reindent_statement(code, line, new_indent, unit))
        indent_map[line.indent], position = new_indent, line.end + 1
    return "".join([*parts, _reindent_comments(code[position:], indent_map, indent)])


def dedent(text: str) -> str:
    """Remove the first statement's indentation from every line, if every statement has it."""
    if text[:1].isalpha():
        return text
    lines = split_logical_lines(mask_literals(text))
    margin = lines[0].indent if lines else ""
    if not margin or not all(line.indent.startswith(margin) for line in lines):
        return text
    return "\n".join(row.removeprefix(margin) for row, _ in split_masked_lines(text))


def _reindent_comments(text: str, indent_map: dict[str, str], indent: str) -> str:
    """Indent each comment line like the code that had the same indentation."""
    rows = [(get_indentation(row), row.lstrip()) for row in text.split("\n")[:-1]]
    return "".join(f"{indent_map.get(old, indent + old)}{row}\n" if row else "\n" for old, row in rows)


def _reindent_statement(code: str, line: LogicalLine, indent: str, unit: str) -> str:
    text = code[line.start : line.end]
    if "\n" not in line.code:
        return indent + text.lstrip() + "\n"
    (first_row, masked), *continuations = split_masked_lines(text)
    is_hanging = masked.rstrip("# \t").endswith(("(", "[", "{", "\\"))
    margin = measure_indentation(line.indent, _TAB_SIZE)
    rows = [indent + first_row.lstrip()]
    for row, _ in continuations:
        width = max(0, measure_indentation(get_indentation(row), _TAB_SIZE) - margin)
        unit_count = width // _TAB_SIZE if is_hanging and "\t" in unit + get_indentation(row) else 0
        padding = unit * unit_count + " " * (width - _TAB_SIZE * unit_count)
        rows.append(indent + padding + row.lstrip() if row.strip() else "")
    return "\n".join(rows) + "\n"

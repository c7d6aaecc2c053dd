"""Transcripts of the interpreter, IPython, notebooks and the debugger."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from ...text.layout import dedent
from ...text.lexing import get_indentation, mask_literals, split_logical_lines
from ...text.validity import is_valid
from ..context import Context, Trigger, define_rule, is_valid_snippet
from ..output import remove_output

_PROMPT = re.compile(
    r"[ \t]*+(?:>>>(?!>) ?|(?<![ \t])>> |(?P<cell>In ?\[[\d *]*\] ?:|\[\d+\]:(?= |$)) ?"
    r"|\(Pdb\+*\) |(?:i?pdb|py)> )"
)
_CONTINUATION_PROMPT = re.compile(r"[ \t]*+(?:\.{3,}+:|\.\.\.(?!\.)|\u2026)(?: |(?=\t)|$)")
_OUTPUT_PROMPT = re.compile(r"[ \t]*+Out ?\[[\d ]*\] ?:")
_BANNER = re.compile(r'Python \d\.\d+.*|\[(?:GCC|Clang|MSC) .*|Type ["\'](?:help|copyright).*|IPython \d.*')
_VALUE_START = re.compile(r"""[\d\[({<'"-]|(?:True|False|None)$""")
_EXCEPTION = re.compile(
    r"\s*+(?:(?:\w+ +)?Traceback \((?:most recent call|innermost) last\)|(?:\*\*\* )?[\w.]*Error: )"
)
_SYNTAX_ERROR = re.compile(r"\s*+(?:Syntax|Indentation|Tab)Error\b")
_BINDING = re.compile(r"[\w, ]++=(?!=)|import |from ")


@dataclass
class _Entry:
    prompt: re.Match[str]
    rows: list[str] = field(default_factory=list)
    """The lines up to the next prompt."""

    @property
    def has_raised(self) -> bool:
        return any(map(_EXCEPTION.match, self.rows))

    @property
    def first_row(self) -> str:
        return self.prompt.string[self.prompt.end() :]


@define_rule("Removed prompts and output.", Trigger.ALWAYS)
def extract_inputs(text: str, context: Context) -> str:
    # The mask hides prompts in docstrings. It finds only the first: output can contain unpaired quotes.
    masked = mask_literals(text)
    start = 0
    for row in masked.split("\n"):
        if _PROMPT.match(row) or _OUTPUT_PROMPT.match(row):
            break
        start += len(row) + 1
    else:
        return _extract_unprompted_input(text, context)
    if any(line.start < start < line.end for line in split_logical_lines(masked)) and is_valid_snippet(text):
        return text  # A dictionary key such as `[1]:` or `In[0]:`.
    head, entries = _clean_head(text[:start], context), _split_entries(text[start:])
    if _OUTPUT_PROMPT.match(text, start):  # The selection starts inside the first entry.
        rows = takewhile(lambda row: not _PROMPT.match(row), text[start:].split("\n"))
        head += "".join(part + "\n" for part in _read_result([*rows], context))
    if split_logical_lines(mask_literals(head)) and all(_is_value(entry.first_row) for entry in entries):
        return head  # Some answers mark output with a prompt.
    # A failed input stays if no other code remains, or if it is the last one and assigns a result.
    has_other_code = bool(head.strip()) or any(
        not entry.has_raised for entry in entries if entry.first_row or entry.prompt["cell"]
    )
    inputs: list[str] = []
    for entry in entries:
        is_result = entry is entries[-1] and _BINDING.match(entry.first_row)
        inputs += _read_entry(entry, context, drops_failure=has_other_code and not is_result)
    # An indented input continues the block above it if every line of that block has a primary prompt.
    joined = "\n".join(inputs)
    return head + (joined if is_valid(joined) else "\n".join(map(dedent, inputs)))


def _split_entries(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    for row in text.split("\n"):
        prompt = _PROMPT.match(row)
        cell = entries[-1].prompt["cell"] if entries else None
        if prompt and cell and cell[0] == "[" and prompt["cell"] == cell:  # JupyterLab's output prompt.
            entries[-1].rows.append(f"Out{cell}")
        elif prompt and (prompt["cell"] or not cell or entries[-1].first_row):
            entries.append(_Entry(prompt))
        elif entries:
            entries[-1].rows.append(row)
    return entries


def _read_entry(entry: _Entry, context: Context, drops_failure: bool = False) -> list[str]:
    """Return the input of `entry`, followed by any statements and comments in its output."""
    rows = [*takewhile(lambda row: not _OUTPUT_PROMPT.match(row), entry.rows)]
    result_rows = entry.rows[len(rows) :]
    if entry.first_row.strip():
        continuation = _read_continuation(entry, rows)
    else:  # A notebook displays the cell below its prompt.
        continuation = (
            [*takewhile(lambda row: not _EXCEPTION.match(row), rows)] if entry.prompt["cell"] else []
        )
    code = "\n".join([entry.first_row, *continuation]).strip("\n").rstrip()
    rows = rows[len(continuation) :]
    if any(map(_SYNTAX_ERROR.match, rows)) and not is_valid_snippet(code):
        code = ""
    elif any(map(_EXCEPTION.match, rows)) and code:
        if drops_failure:
            code = context.drop_code(code, "Removed an input that raised an exception.")
        rows = _skip_traceback(rows)
    is_silent = "print" not in code and bool(_BINDING.match(code) or entry.prompt["cell"])
    extra_parts = remove_output("\n".join(rows), context, is_silent) + _read_result(result_rows, context)
    return [*filter(None, [code]), *(dedent(part).lstrip() for part in extra_parts)]


def _read_result(rows: list[str], context: Context) -> list[str]:
    """Return the statements and comments in `rows`, which start with an output prompt."""
    return remove_output(_OUTPUT_PROMPT.sub("", "\n".join(rows), count=1).lstrip(), context) if rows else []


def _skip_traceback(rows: list[str]) -> list[str]:
    """Return the rows after the last line that names an exception or quotes a frame's source."""
    indices = (
        index for index, row in enumerate(rows) if _EXCEPTION.match(row) or row.lstrip().startswith("File ")
    )
    index = max(indices)
    return rows[index + (2 if rows[index].lstrip().startswith("File ") else 1) :]


def _read_continuation(entry: _Entry, rows: list[str]) -> list[str]:
    """Return the input's lines after the first. IDLE and printed notebooks give them no prompt."""
    if prompted := [*takewhile(_CONTINUATION_PROMPT.match, rows)]:
        return [_CONTINUATION_PROMPT.sub("", row, count=1) for row in prompted]
    margin = " " * entry.prompt.end()
    if entry.prompt["cell"] and rows and rows[0].startswith(margin):
        aligned = [
            row[len(margin) :]
            for row in takewhile(lambda row: row.startswith(margin) or not row.strip(), rows)
        ]
        if is_valid("\n".join([entry.first_row, *aligned, ""])):
            return aligned
    text = "\n".join(
        [entry.first_row, *(row.removeprefix(get_indentation(entry.prompt.string)) for row in rows)]
    )
    lines = split_logical_lines(mask_literals(text)) if rows else []
    if not lines or lines[0].start:
        return []
    last = lines[0]
    for line in lines[1:] if last.opens_block or last.code.startswith("@") else ():
        if not (line.indent or line.is_clause or last.code.startswith("@")):
            break
        last = line
    return text[: last.end].split("\n")[1:]


def _is_value(row: str) -> bool:
    return bool(_VALUE_START.match(row)) and not re.search(
        r"(?<![=!<>])=(?!=)|\w\(| for ", mask_literals(row)
    )


def _clean_head(text: str, context: Context) -> str:
    """Clean the text before the first prompt: a banner, a script, or an entry whose prompt is missing."""
    rows = [row for row in text.split("\n") if not _BANNER.fullmatch(row.strip())]
    text = _extract_unprompted_input("\n".join(rows), context)
    lines = reversed(split_logical_lines(mask_literals(text)))
    values = [*takewhile(lambda line: not line.indent and _is_value(line.code), lines)]
    return text[: values[-1].start] if values else text


def _extract_unprompted_input(text: str, context: Context) -> str:
    """Handle a selection that starts after the primary prompt and includes continuation prompts."""
    rows = text.split("\n")
    if all(_CONTINUATION_PROMPT.match(row) for row in rows if row) and not is_valid_snippet(text):
        return "\n".join(_CONTINUATION_PROMPT.sub("", row, count=1) for row in rows)
    second = _CONTINUATION_PROMPT.match(rows[1]) if len(rows) > 1 else None
    if not second or not rows[1][second.end() :].strip() or is_valid_snippet(text):
        return text
    prompt = _PROMPT.match(">>> " + rows[0])
    assert prompt
    return "\n".join([*_read_entry(_Entry(prompt, rows[1:]), context), ""])

"""IPython magics and shell commands."""

import re

from ...errors import NotPythonError
from ...paste import TextEdit, apply_edits
from ...text.lexing import mask_literals, split_logical_lines
from ...text.validity import is_valid
from ..context import Context, define_rule

_PYTHON_CELL_MAGICS = {
    "time",
    "timeit",
    "capture",
    "prun",
    "writefile",
    "file",
    "python",
    "python3",
    "memit",
    "px",
}
_CELL_MAGIC = re.compile(r"%%(\w+)")
_PROFILING_MAGIC = re.compile(r"%(?:time|timeit|prun|memit)(?: +-[nrp] ?\d+| +-[a-z]\b)* +")
_COMMAND = re.compile(
    r"""%{1,2}[A-Za-z_] | ![ \w./~$] | \?{1,2}[\w.]+$ | [A-Za-z_][\w.]*\?{1,2}$ | \$\ \w
      | (?:sudo\ )?(?:pip3?|conda|mamba|uv\ pip|python3?\ -m\ pip)\ install\ | (?:uv|poetry)\ add\ """,
    re.VERBOSE,
)
_ASSIGNMENT = re.compile(r"[\w, ]+= *(?=![\w./]|%[A-Za-z])")


@define_rule("Removed notebook and shell commands.")
def remove_magics(text: str, context: Context) -> str:
    """Remove commands, keeping a statement that a magic profiles. In brackets, `%` and `!=` are operators."""
    edits = []
    lines = split_logical_lines(mask_literals(text))
    for line in lines:
        start, command = line.code_start, text[line.code_start : line.end]
        if (cell := _CELL_MAGIC.match(line.code)) and cell[1] not in _PYTHON_CELL_MAGICS:
            raise NotPythonError("The copied notebook cell is not Python.")
        assignment = _ASSIGNMENT.match(line.code)
        profiler = _PROFILING_MAGIC.match(line.code, assignment.end() if assignment else 0)
        if profiler and is_valid(command[profiler.end() :]):
            edits.append(TextEdit(start + profiler.start(), start + profiler.end(), ""))
        elif assignment or (line.indent != lines[0].indent and _COMMAND.match(line.code)):
            # Later code needs the variable, or the block needs a body, so the command stays visible.
            edits.append(TextEdit(start, line.end, "# " + command.replace("\n", "\n# ")))
        elif _COMMAND.match(line.code):
            edits.append(
                TextEdit(start, line.end, context.drop_code(command, "Removed a command that is not Python."))
            )
    return apply_edits(text, edits)

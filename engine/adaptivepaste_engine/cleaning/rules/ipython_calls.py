"""The `get_ipython()` calls that replace magics in a notebook exported as a script."""

import ast
import re

from ...paste import TextEdit, apply_edits
from ...text.lexing import contains_name, mask_literals, split_logical_lines
from ...text.validity import parse_ast
from ..context import Context, Trigger, define_rule

_CALL = re.compile(r"(?:[\w, ]+= *)?(?=get_ipython\(\)\.)")
_CELL_COMMENT = re.compile(r"^# In\[[\d *]*+\]:\n\n*+", re.MULTILINE)


@define_rule("Removed the markup of an exported notebook.", Trigger.ALWAYS)
def restore_magics(text: str, context: Context) -> str:
    """Rewrite top-level calls as magics, for `remove_magics`. A nested call may be guarded, so it stays."""
    if ("get_ipython" not in text and "# In[" not in text) or contains_name(context.file_code, "get_ipython"):
        return text
    masked = mask_literals(text)
    edits = [
        TextEdit(*match.span(), "") for match in _CELL_COMMENT.finditer(text) if masked[match.start()] == "#"
    ]
    lines = split_logical_lines(masked)
    for line in lines:
        if line.indent == lines[0].indent and (call := _CALL.match(line.code)):
            start = line.code_start + call.end()
            if magic := _format_magic(text[start : line.code_end]):
                edits.append(TextEdit(start, line.end, magic.replace("\n", "\n" + line.indent)))
    return apply_edits(text, edits)


def _format_magic(call: str) -> str | None:
    match parse_ast(call):
        case ast.Module([ast.Expr(ast.Call(ast.Attribute(ast.Call(), method), nodes))]):
            arguments = [node.value if isinstance(node, ast.Constant) else None for node in nodes]
            match method, *arguments:
                case "run_cell_magic", str(name), str(options), str(body):
                    return f"%%{name} {options}\n{body.strip('\n')}"
                case "run_line_magic", str(name), str(options):
                    return f"%{name} {options}"
                case "magic", str(command):
                    return "%" + command.removeprefix("%")
                case "system" | "getoutput", str(command):
                    return "!" + command
    return None

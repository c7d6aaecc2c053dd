"""Format a change as a unified diff."""

import difflib
import os
import re

from adaptivepaste_engine.text.lexing import LINE

_ANSI_COLOURS = {"+": 32, "-": 31, "@": 36}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def format_diff(label: str, before: str, after: str, *, for_terminal: bool) -> str:
    """Return a diff that `patch` accepts or, for a terminal, a coloured one without control characters."""
    diff = "".join(
        line if line.endswith(("\n", "\r")) else line + "\n\\ No newline at end of file\n"
        for line in difflib.unified_diff(LINE.findall(before), LINE.findall(after), label, label)
    )
    return "".join(map(_format_terminal_line, LINE.findall(diff))) if for_terminal else diff


def escape_control_characters(text: str) -> str:
    """Prevent a terminal from interpreting escape sequences in the user's text."""
    return _CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], text)


def _format_terminal_line(line: str) -> str:
    line = escape_control_characters(line.rstrip("\r\n"))
    colour = None if os.environ.get("NO_COLOR") else _ANSI_COLOURS.get(line[:1])
    return f"\x1b[{colour}m{line}\x1b[0m\n" if colour else f"{line}\n"

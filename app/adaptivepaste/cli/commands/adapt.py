"""`adaptivepaste adapt`: print one adapted paste as a diff, and optionally write it."""

import json
import os
import stat
import sys
from dataclasses import replace
from pathlib import Path

from adaptivepaste.cli.adapter import Adapter
from adaptivepaste.cli.diff import escape_control_characters, format_diff
from adaptivepaste.cli.output import print_note, write_stdout
from adaptivepaste.cli.replies import create_reply, format_notes
from adaptivepaste.cli.targets import open_target
from adaptivepaste_engine import Refusal, limits


def run_command(
    *,
    file: Path,
    cell: int | None,
    line: int,
    column: int | None,
    depth: int | None,
    threshold: float | None,
    pinned: list[tuple[str, str | bool]],
    as_json: bool,
    write: bool,
    predictor: str | None,
) -> None:
    target = open_target(file, cell, line, column)
    adapter = Adapter(predictor)
    if write and threshold is None and adapter.settings.unreadable_keys & {"wiring", "naming"}:
        raise Refusal(f"{file.name} is unchanged: correct the settings, or pass --threshold.")
    paste = replace(target.create_paste(_read_snippet(write)), depth=depth)
    proposal, adaptation = adapter.adapt(paste, threshold, dict(pinned))
    new_text = target.apply_edits(adaptation.edits)

    # The output comes first, so that an error status always means that the file is unchanged.
    if as_json:
        write_stdout(json.dumps(create_reply(proposal, adaptation) | {"source": new_text}) + "\n")
    else:
        write_stdout(format_diff(target.label, target.text, new_text, for_terminal=os.isatty(1)))
        for note in format_notes(adaptation):
            print_note(escape_control_characters(note))
    if write:
        target.write_text(new_text)
        if not as_json:
            print_note(f"Wrote {file}.")


def _read_snippet(write: bool) -> str:
    """Read standard input, or the clipboard if nothing is piped in."""
    if sys.stdin and not sys.stdin.isatty():
        max_size = 4 * limits.SNIPPET.characters + 4  # Enough UTF-8 to exceed the limit.
        if data := sys.stdin.buffer.read(max_size):
            try:
                return data.decode("utf-8-sig", "strict" if len(data) < max_size else "replace")
            except UnicodeError:
                raise Refusal("The snippet is not UTF-8 text.") from None
        if write and not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode):
            raise Refusal("Standard input is empty. To write the clipboard's text instead, pipe nothing in.")
    import pyperclip

    try:
        return pyperclip.paste()
    except UnicodeError, pyperclip.PyperclipException:
        raise Refusal(
            "The clipboard cannot be read as text: pipe the snippet in, or install xclip or wl-clipboard."
        ) from None

"""The command-line syntax. Each subcommand sets `handler`, the function that takes its options."""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import NoReturn


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


class _IgnoredFlag(argparse.Action):
    def __call__(self, *_: object, **__: object) -> None:
        """Store nothing, so that the handler does not receive the flag."""


def create_parser() -> argparse.ArgumentParser:
    parser = _ArgumentParser(
        prog="adaptivepaste",
        description="Adapts copied Python to your code. With no command, starts the tray app.",
        suggest_on_error=True,
    )
    parser.set_defaults(handler="tray:run")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add_command(name: str, summary: str, handler: str | None = None) -> argparse.ArgumentParser:
        command = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        command.set_defaults(handler=handler or f"cli.commands.{name}:run_command")
        return command

    tray = add_command("tray", "start the tray app", "tray:run")
    tray.add_argument("file", type=Path, nargs="?", help="the file to adapt pastes to")
    add_command("demo", "show the dialog on a bundled example", "tray:demo")

    adapt = add_command("adapt", "adapt standard input, or else the clipboard, to a file")
    adapt.add_argument("file", type=Path, help="a Python file or a Jupyter notebook")
    adapt.add_argument("--cell", type=_parse_count, metavar="N", help="the notebook's cell, counted from 1")
    adapt.add_argument("--line", type=int, required=True, metavar="N", help="paste above this line")
    adapt.add_argument("--column", type=int, metavar="N", help="paste at this column of the line instead")
    adapt.add_argument("--depth", type=int, metavar="N", help="the indentation level; 0 is module level")
    adapt.add_argument(
        "--threshold", type=_parse_probability, metavar="T", help="the minimum confidence, 0 to 1"
    )
    for flag, parse, metavar, summary in (
        ("--tick", lambda text: (text, True), "ID", "apply this edit"),
        ("--untick", lambda text: (text, False), "ID", "do not apply this edit"),
        ("--pin", _parse_replacement, "ID=TEXT", "replace this name or literal with TEXT"),
    ):
        adapt.add_argument(
            flag, dest="pinned", action="append", default=[], type=parse, metavar=metavar, help=summary
        )
    adapt.add_argument("--json", dest="as_json", action="store_true", help="print the reply of batch")
    adapt.add_argument("--write", action="store_true", help="change the file")
    batch = add_command("batch", "reply to JSON requests, one per line")
    for command in (adapt, batch):
        command.add_argument(
            "--quick", action=_IgnoredFlag, nargs=0, default=argparse.SUPPRESS, help="has no effect"
        )
        command.add_argument(
            "--predictor", metavar="DIR", help="a trained uni-decoder or multi-decoder, or 'embedded'"
        )

    name = add_command("name", "suggest names for a file's functions, or find related names")
    query = name.add_mutually_exclusive_group(required=True)
    query.add_argument("file", type=Path, nargs="?", metavar="FILE")
    query.add_argument("--similar", nargs="+", metavar="NAME", help="the names nearest to these names")
    query.add_argument("--analogy", nargs=3, metavar=("A", "B", "C"), help="A is to B as C is to what?")
    name.add_argument(
        "--top", type=_parse_count, default=5, metavar="N", help="the number of results; default: 5"
    )
    name.add_argument("--json", dest="as_json", action="store_true", help="print JSON")

    add_command("now", "make the tray adapt the clipboard now; bind this to a key", "ipc:adapt_now")
    add_command("lsp", "run the language server on standard input and output", "lsp:run")
    add_command("doctor", "check this installation and desktop, and say how to fix what fails")
    return parser


def _parse_probability(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")


def _parse_replacement(text: str) -> tuple[str, str]:
    identifier, _, replacement = text.rpartition("=")
    if not (identifier and replacement):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form ID=TEXT")
    return identifier, replacement


def _parse_count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not an integer above 0")
    return int(text)

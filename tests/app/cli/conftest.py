import io
import sys
from typing import NamedTuple

import pytest

from adaptivepaste.cli import main


class Completed(NamedTuple):
    status: int
    stdout: str
    stderr: str


@pytest.fixture
def run_cli(monkeypatch, capsysbinary, tmp_path_factory):
    """Run the command line in this process, which avoids importing the engine for every test."""

    def run(*arguments, stdin=b""):
        input_path = tmp_path_factory.mktemp("stdin") / "input"
        input_path.write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        with io.TextIOWrapper(input_path.open("rb")) as stream:
            monkeypatch.setattr(sys, "stdin", stream)
            try:
                status = main([str(argument) for argument in arguments])
            except SystemExit as error:
                status = error.code
        return Completed(status, *(output.decode() for output in capsysbinary.readouterr()))

    return run

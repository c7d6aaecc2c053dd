"""The language server, which detects a paste among an editor's changes and offers to adapt it."""

import logging
import sys
from contextlib import closing, redirect_stdout


def run() -> int:
    """Serve one editor on standard input and output."""
    # On Windows, NumPy before 2.6 cannot be imported while another thread is blocked reading stdin.
    import numpy  # noqa: F401

    from adaptivepaste.lsp.backend import Backend
    from adaptivepaste.lsp.server import create_server

    # Editors write a server's stderr to a log file, and pygls logs whole messages, which contain code.
    logging.disable()
    stdout = sys.stdout.buffer
    with closing(Backend()) as backend, redirect_stdout(sys.stderr):
        create_server(backend).start_io(stdout=stdout)
    return 0

from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from editors.support import HEAD, wait_until

from adaptivepaste.ipc import Buffer
from adaptivepaste.lsp.backend import Backend
from adaptivepaste_engine import Engine

BUFFER = Buffer(Path("report.py").absolute(), HEAD + "    \n", 7, 5)


def test_cursor_move_warms_the_in_process_engine():
    with patch.object(Engine, "warm") as warm, closing(Backend()) as backend:
        backend.update_buffer(BUFFER)
        assert wait_until(lambda: warm.call_args).args == (BUFFER.text, 7, 5, BUFFER.path)


def test_cursor_move_loads_no_engine_while_the_tray_runs(tray):
    with patch.object(Engine, "__init__") as constructor, closing(Backend()) as backend:
        backend.update_buffer(BUFFER)
        backend.release_buffer(BUFFER.path)
        assert tray.wait_for_event("focus") == BUFFER
        tray.wait_for_event("release")
    constructor.assert_not_called()

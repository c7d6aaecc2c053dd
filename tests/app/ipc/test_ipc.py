import os
import pickle
import re
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from editors.support import FakeTray

from adaptivepaste import ipc
from adaptivepaste.ipc import channel
from adaptivepaste.ipc.messages import PROTOCOL_VERSION, ShowWindow, UpdateBuffer
from adaptivepaste_engine.errors import Refusal

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has a pipe and no socket")


def test_key_binding_and_second_instance_reach_the_tray(tray):
    ipc.adapt_now()
    with pytest.raises(ipc.AlreadyRunningError):
        ipc.Server(FakeTray(None))
    ipc.show_window()
    assert tray.events == [("adapt_now", True), ("show", True)]


def test_request_without_a_tray_is_refused():
    assert not ipc.is_running()
    with pytest.raises(Refusal, match="not running"):
        ipc.adapt_now()


def test_closed_server_stops_replying_and_releases_the_lock(tray):
    with closing(ipc.TrayClient()) as editor:
        editor.send_request(ShowWindow())
        tray.server.close()
        with pytest.raises(ipc.TrayUnavailableError):
            editor.send_request(ShowWindow())
    with closing(ipc.Server(tray)):
        assert ipc.is_running()


def test_a_crashed_tray_is_replaced():
    crash = "import os; from adaptivepaste import ipc; server = ipc.Server(None); os._exit(0)"
    subprocess.run([sys.executable, "-c", crash], check=True)
    assert not ipc.is_running()
    with closing(ipc.Server(FakeTray(None))):
        assert ipc.is_running()


def test_buffers_are_released_on_disconnect(tray):
    buffer = ipc.Buffer(Path("é/a.py"), 'x = "🎉\ud83d"\r\n', 1, 3)
    with closing(ipc.TrayClient()) as editor:
        editor.send_request(UpdateBuffer(buffer))
        assert tray.wait_for_event("focus") == buffer
    assert tray.wait_for_event("release") == buffer.path


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (Refusal("Nothing to adapt."), "Nothing to adapt."),
        (KeyError("secret"), "AdaptivePaste failed (KeyError)."),
    ],
)
def test_error_replies_do_not_quote_code(tray, caplog, error, message):
    def raise_error():
        raise error

    tray.adapt_now = raise_error
    with pytest.raises(Refusal) as raised:
        ipc.adapt_now()
    assert str(raised.value) == message
    assert "secret" not in caplog.text


BUFFER = {"path": "a.py", "text": "", "line": 1, "column": 1}


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"method": "show", "version": 1}, "another release"),
        ({"method": "Unknown"}, "$.method"),
        ({"method": "ReleaseBuffer"}, "missing required field `path`"),
        ({"method": "ReleaseBuffer", "path": 3}, "$.path"),
        ({"method": "UpdateBuffer", "buffer": BUFFER | {"line": "1"}}, "$.buffer.line"),
        ({"method": "UpdateBuffer", "buffer": BUFFER | {"column": 0}}, "$.buffer.column"),
        ({"method": "ReviewPaste", "path": "a.py", "paste": {"source": 1}}, "$.paste.source"),
    ],
)
def test_invalid_request_is_refused_and_connection_survives(tray, fields, reason):
    with closing(ipc.TrayClient()) as editor:
        with pytest.raises(Refusal, match=re.escape(reason)):
            editor.send_request({"version": PROTOCOL_VERSION} | fields)
        editor.send_request(ShowWindow())
    assert tray.events == [("show", True)]


def test_only_json_is_read(tray):
    with closing(channel.connect()) as connection:
        connection.send_bytes(pickle.dumps({"version": PROTOCOL_VERSION, "method": "ShowWindow"}))
        with pytest.raises(EOFError):
            channel.receive_message(connection)
    assert tray.events == []
    assert ipc.is_running()


def test_a_client_without_the_key_is_not_served(tray):
    (channel.get_directory() / "key").write_bytes(b"stale")
    with pytest.raises(ipc.TrayUnavailableError):
        ipc.show_window()
    assert tray.events == []


@posix_only
def test_unresponsive_client_does_not_block_others(tray):
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(channel.get_address(channel.get_directory()))
        assert ipc.is_running()


@posix_only
def test_unresponsive_tray_is_reported_as_not_running(monkeypatch):
    monkeypatch.setattr(channel, "HANDSHAKE_TIMEOUT_SECONDS", 0.05)
    channel.get_directory().mkdir(mode=0o700)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(channel.get_address(channel.get_directory()))
        listener.listen()
        assert not ipc.is_running()


@posix_only
def test_directory_must_be_private(tray):
    assert channel.get_directory().stat().st_mode & 0o777 == 0o700
    channel.get_directory().chmod(0o755)
    with pytest.raises(Refusal, match="only you can access"):
        ipc.show_window()
    with pytest.raises(Refusal, match="only you can access"):
        ipc.Server(tray)


@posix_only
def test_long_home_path_uses_a_shorter_socket_path(monkeypatch, tmp_path):
    monkeypatch.setenv("ADAPTIVEPASTE_HOME", str(tmp_path / ("é" * 60)))
    with closing(ipc.Server(FakeTray(None))):
        assert ipc.is_running()
        assert len(os.fsencode(channel.get_address(channel.get_directory()))) <= channel.MAX_SOCKET_PATH_BYTES
    shutil.rmtree(channel.get_directory())


def test_client_imports_no_slow_library():
    probe = "import sys, adaptivepaste.ipc; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert {"PySide6", "libcst", "numpy", "onnxruntime", "pygls"}.isdisjoint(loaded)

"""The Windows and macOS calls are tested against fakes of their documented interfaces."""

import ctypes
import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from adaptivepaste_engine.text import atomic
from adaptivepaste_engine.text.atomic import replace_atomically, write_atomically

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux signals and attributes")

ERROR_SHARING_VIOLATION, ERROR_UNABLE_TO_MOVE_REPLACEMENT_2 = 32, 1177


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.py").write_bytes(b"old")
    return tmp_path / "a.py"


def read_directory(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT", "SIGTERM"])
def test_signal_during_write_terminates_and_leaves_no_temporary_file(path, name):
    program = f"""
import os, pathlib, signal, sys
from adaptivepaste_engine.text.atomic import write_atomically
signal.signal(signal.{name}, signal.SIG_DFL)
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.{name})
write_atomically(pathlib.Path(sys.argv[1]), b"new")
"""
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == -signal.Signals[name]
    assert read_directory(path.parent) == {"a.py": b"new"}


def test_write_works_on_a_worker_thread_and_new_files_are_private(tmp_path):
    with ThreadPoolExecutor() as executor:
        executor.submit(write_atomically, tmp_path / "key", b"new").result()
    assert read_directory(tmp_path) == {"key": b"new"}
    assert (tmp_path / "key").stat().st_mode & 0o777 == 0o600


def test_directory_is_replaced_only_on_success(path):
    target = path.parent
    with pytest.raises(KeyError), replace_atomically(target) as staged:
        staged.mkdir()
        raise KeyError
    assert (read_directory(target), staged.exists()) == ({"a.py": b"old"}, False)
    with replace_atomically(target) as staged:
        staged.mkdir()
        (staged / "b.py").write_bytes(b"new")
    assert read_directory(target) == {"b.py": b"new"}
    assert list(target.parent.glob(".adaptivepaste-*")) == []


@pytest.mark.parametrize("error_code", [0, ERROR_SHARING_VIOLATION, ERROR_UNABLE_TO_MOVE_REPLACEMENT_2])
def test_windows_uses_replace_file_and_restores_the_backup(path, monkeypatch, error_code):
    replaced_paths = []

    def replace_file(replaced, replacement, backup, flags, exclude, reserved):
        replaced_paths.append(replaced)
        if error_code != ERROR_SHARING_VIOLATION:
            Path(replaced).rename(backup)
        if not error_code:
            Path(replacement).rename(replaced)
        return not error_code

    fake_ctypes = SimpleNamespace(
        WinDLL=lambda name, use_last_error: SimpleNamespace(ReplaceFileW=replace_file),
        get_last_error=lambda: error_code,
        WinError=OSError,
    )
    monkeypatch.setattr(atomic, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(atomic, "ctypes", fake_ctypes)
    if error_code:
        with pytest.raises(OSError, match=str(error_code)):
            write_atomically(path, b"new")
    else:
        write_atomically(path, b"new")
    assert replaced_paths == [str(path)]
    assert read_directory(path.parent) == {"a.py": b"old" if error_code else b"new"}


@pytest.mark.parametrize("succeeds", [True, False])
def test_macos_copies_acl_and_extended_attributes_but_not_data(path, monkeypatch, succeeds):
    calls = []

    def copyfile(source, destination, state, flags):
        calls.append((os.fsdecode(source), Path(os.fsdecode(destination)).read_bytes(), flags))
        ctypes.set_errno(0 if succeeds else errno.EACCES)
        return 0 if succeeds else -1

    monkeypatch.setattr(atomic, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(ctypes, "CDLL", lambda name, use_errno: SimpleNamespace(copyfile=copyfile))
    if succeeds:
        write_atomically(path, b"new")
    else:
        with pytest.raises(PermissionError):
            write_atomically(path, b"new")
    assert calls == [(str(path), b"new", 0b101)]
    assert read_directory(path.parent) == {"a.py": b"new" if succeeds else b"old"}

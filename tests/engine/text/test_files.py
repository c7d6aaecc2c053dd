"""A write changes only the edited text, or fails and changes nothing."""

import errno
import os
import sys
from pathlib import Path

import pytest

from adaptivepaste_engine.errors import NotPythonError, Refusal
from adaptivepaste_engine.text.files import check_python_source, read_source, write_source

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and modes")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.py").write_bytes(b"x = 1\n")
    return tmp_path / "a.py"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("x = '\u00e9'\r\ny = 1\rz = 2\n", "utf-8"),
        ("x = '\u00e9'\n", "utf-8-sig"),
        ("# -*- coding: latin-1 -*-\nx = '\u00e9'\n", "latin-1"),
        ("#!/bin/python\r# coding: cp1252\rx = '\u20ac'\r", "cp1252"),
        ("# coding: shift_jis\nx = '\u65e5'\n", "shift_jis"),
        ("", "utf-8"),
    ],
)
def test_write_preserves_encoding_bom_and_line_endings(path, text, encoding):
    path.write_bytes(text.encode(encoding))
    file = read_source(path)
    assert file.text == text
    written = write_source(file, text + text)
    assert path.read_bytes() == (text + text).encode(encoding)
    assert written == read_source(path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("x = 1\n".encode("utf-16"), "UTF-16"),
        (b"x = 1\n\n\ny = '\xe9'\n", "encoding"),
        (b"# coding: nonsense\n", "encoding"),
        (b"# coding: hex\n", "encoding"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
    ],
)
def test_undecodable_file_is_refused(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(Refusal, match=cause):
        read_source(path)


def test_missing_file_and_directory_are_refused(tmp_path):
    with pytest.raises(Refusal, match="could not be read"):
        read_source(tmp_path / "gone.py")
    with pytest.raises(Refusal, match="not a regular file"):
        read_source(tmp_path)


@posix
def test_write_preserves_mode_and_symlink_and_updates_mtime(path):
    path.chmod(0o750)
    os.utime(path, (0, 0))
    link = path.with_name("link.py")
    link.symlink_to(path.name)
    write_source(read_source(link), "y = 2\n")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"y = 2\n", 0o750)
    assert path.stat().st_mtime > 0


def assert_write_refused(file, text, cause):
    def read_directory():
        return {path: path.read_bytes() for path in file.path.parent.iterdir()}

    before = read_directory()
    with pytest.raises(Refusal, match=cause):
        write_source(file, text)
    assert read_directory() == before


def test_changed_file_with_same_size_and_mtime_is_not_written(path):
    file, status = read_source(path), path.stat()
    path.write_bytes(b"x = 2\n")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert_write_refused(file, "y = 2\n", "has changed")


def test_concurrent_save_aborts_the_write(path, monkeypatch):
    file = read_source(path)
    monkeypatch.setattr(os, "fsync", lambda descriptor: path.write_bytes(b"saved = 1\n"))
    with pytest.raises(Refusal, match="has changed"):
        write_source(file, "y = 2\n")
    assert path.read_bytes() == b"saved = 1\n"


def test_read_only_file_is_not_written(path):
    path.chmod(0o444)
    assert_write_refused(read_source(path), "y = 2\n", "read-only")


def test_full_disk_leaves_file_unchanged(path, monkeypatch):
    def raise_no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", raise_no_space)
    assert_write_refused(read_source(path), "y = 2\n", "No space left")


@posix
def test_hard_linked_file_is_not_written(path):
    path.with_name("same.py").hardlink_to(path)
    assert_write_refused(read_source(path), "y = 2\n", "hard links")


def test_unencodable_text_is_not_written(path):
    path.write_bytes(b"# coding: latin-1\n")
    assert_write_refused(read_source(path), "x = '\u20ac'\n", r"U\+20AC")


def test_file_that_does_not_round_trip_is_not_written(path):
    path.write_bytes(b"# coding: cp932\nx = '\x87\x90'\n")
    file = read_source(path)
    assert_write_refused(file, file.text + "y = 2\n", "would not keep its bytes")


def test_pasted_coding_line_is_refused(path):
    assert_write_refused(read_source(path), "# coding: latin-1\nx = '\u00e9'\n", "coding line")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.md", "x = 1\n"),
        ("Makefile", "all:\n"),
        ("run", "#!/bin/sh\npython app.py\n"),
        ("a.py.txt", ""),
        ("n.ipynb", '{\n "cells": []\n}\n'),
        ("renamed.py", '\ufeff{"cells": []}'),
        ("saved_page.py", "<!DOCTYPE html>\n"),
        (None, '{\n "cells": []\n}\n'),
        (None, "# Title\n\nIt's easy:\n\n```python\nx = 1\n```\n"),
    ],
)
def test_other_formats_are_not_python_source(name, text, tmp_path):
    with pytest.raises(NotPythonError, match="not Python source"):
        check_python_source(text, name and Path(name))
    if name:
        (tmp_path / name).write_text(text, encoding="utf-8")
        with pytest.raises(NotPythonError):
            read_source(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("A.PY", ""),
        ("gui.pyw", "def unfinished(\n"),
        ("SConstruct", "x = 1\n"),
        ("tool", "#!/usr/bin/env python3\n"),
        ("tool.cgi", "#!/usr/bin/env -S uv run --script\n"),
        ("conflict.py", "<<<<<<< HEAD\nx = 1\n"),
        ("documented.py", '"""\n```python\nx = 1\n```\n"""\n'),
    ],
)
def test_python_source_is_accepted(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    assert read_source(tmp_path / name).text == text
    check_python_source(text)

"""The Wayland back end against a fake wl-paste, for the compositors that the desktop tests cannot run."""

import os
import sys

import pytest
from PySide6.QtGui import QGuiApplication

from adaptivepaste.desktop import wayland
from adaptivepaste.desktop.base import ClipboardError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a POSIX shell and jeepney")


@pytest.fixture
def create_desktop(qapp, tmp_path, monkeypatch):
    def create_desktop(script):
        (tmp_path / "wl-paste").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "wl-paste").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
        return wayland.Wayland()

    return create_desktop


@pytest.mark.parametrize(("name", "expected"), [("KDE", "wl-clipboard 2.3"), ("ubuntu:GNOME", "GNOME hides")])
def test_watch_failure_names_its_cause(create_desktop, monkeypatch, qtbot, name, expected):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", name)
    desktop = create_desktop("exit 1")
    desktop.set_watching(True)
    qtbot.waitUntil(lambda: desktop.clipboard_problem is not None)
    assert expected in desktop.clipboard_problem


def test_timeout_is_an_error_and_an_empty_clipboard_is_not(create_desktop, monkeypatch):
    assert create_desktop("echo 'Nothing is copied' >&2; exit 1").read_clipboard() == ""
    monkeypatch.setattr(wayland, "READ_TIMEOUT_SECONDS", 0.05)
    with pytest.raises(ClipboardError, match="did not return"):
        create_desktop("exec sleep 10").read_clipboard()


def test_write_without_focus_is_refused(create_desktop, qapp, monkeypatch):
    monkeypatch.setattr(QGuiApplication, "focusWindow", lambda: None)
    qapp.clipboard().setText("before")
    with pytest.raises(ClipboardError, match="focused window"):
        create_desktop("exit 1").write_clipboard("after")
    assert qapp.clipboard().text() == "before"


def test_missing_session_bus_is_reported_and_yields_no_text(create_desktop, monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/missing")
    desktop = create_desktop("exit 1")
    assert "accessibility bus" in desktop.get_caret_problem()
    assert list(desktop.read_editor_texts(None, lambda title: True)) == []

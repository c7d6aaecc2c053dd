"""The application under headless sway."""

import shutil

import pytest
from desktop.sessions import DIALOG, SwaySession, wait_until

PROGRAMS = ["sway", "wl-copy", "wtype", "dbus-daemon", "mousepad"]
pytestmark = [
    pytest.mark.desktop,
    pytest.mark.skipif(not all(map(shutil.which, PROGRAMS)), reason=f"needs {', '.join(PROGRAMS)}"),
]


def test_copy_opens_no_window_until_requested_and_uses_the_caret(tmp_path, wait_for_state):
    file = tmp_path / "report.py"
    file.write_text("def report(prices):\n    pass\n" + "\n\ndef other():\n    pass\n" * 10)
    with SwaySession(tmp_path, accessibility=True) as desktop:
        desktop.start("wtype", "-s", "600000", "x")  # The seat has a keyboard while this waits.
        desktop.start_app("tray", file, module="desktop.observed_app")
        wait_until(lambda: desktop.find_window("AdaptivePaste"), "the main window")
        desktop.start("mousepad", "--disable-server", "--line=2", "--column=4", file)
        wait_until(lambda: desktop.find_window("report.py - Mousepad"), "the editor")

        wait_for_state(is_editor_ready=True)
        desktop.copy_text("prose " * 20_000)  # It exceeds a pipe's buffer, and must survive being watched.
        desktop.copy_text("print(sum(data))")
        wait_until(lambda: desktop.find_window("A proposal is waiting — AdaptivePaste"), "the proposal")
        assert not desktop.find_window(DIALOG)

        assert desktop.run_command("now").returncode == 0
        wait_for_state(is_visible=True, subtitle="Line 2, at your caret", is_focused=True)
        desktop.run("wtype", "-s", "300", "-k", "Return", "-s", "300")
        wait_until(lambda: desktop.read_clipboard() == "print(sum(prices))\n    ", "Accept")

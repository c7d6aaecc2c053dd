"""The unmodified application under Xvfb."""

import shutil
import sys
from contextlib import closing

import pytest
from desktop.sessions import DIALOG, TOAST, X11Session, wait_until
from Xlib.display import Display

PROGRAMS = ["Xvfb", "openbox", "xdotool", "xclip"]
pytestmark = [
    pytest.mark.desktop,
    pytest.mark.skipif(not all(map(shutil.which, PROGRAMS)), reason=f"needs {', '.join(PROGRAMS)}"),
]

PASSWORD_MANAGER = """
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

class Secret(QMimeData):
    def retrieveData(self, name, kind):
        print("fetched", name, flush=True)
        return super().retrieveData(name, kind)

app, secret = QGuiApplication([]), Secret()
secret.setText("print(price_list)")
secret.setData("x-kde-passwordManagerHint", b"secret")
app.clipboard().setMimeData(secret)
app.exec()
"""


@pytest.fixture
def desktop(tmp_path):
    with X11Session(tmp_path) as desktop:
        yield desktop


def test_text_of_a_password_manager_is_never_fetched(desktop, tmp_path):
    file, fetch_log = tmp_path / "report.py", tmp_path / "fetches"
    file.write_text("def report():\n    prices = [3, 1, 2]\n")
    desktop.start_app("tray", file, settings="welcomed = true\nwiring = 0\n")
    desktop.copy_text(">>> print(sum(price_list))")
    desktop.wait_for_window(DIALOG)
    with fetch_log.open("w") as stream:
        desktop.start(sys.executable, "-c", PASSWORD_MANAGER, stdout=stream)
    wait_until(lambda: not desktop.find_window(DIALOG), "the secret to be copied")
    desktop.run_command("now")
    desktop.wait_for_window(TOAST)
    assert fetch_log.read_text() == ""
    assert desktop.read_clipboard() == "print(price_list)"
    assert "fetched" in fetch_log.read_text()


def test_first_run_without_a_tray(desktop):
    app = desktop.start_app(settings="")
    desktop.wait_for_focus("Welcome to AdaptivePaste")
    desktop.press_keys("Return")
    desktop.wait_for_window("AdaptivePaste")
    wait_until(lambda: "welcomed = true" in (desktop.home / "app/settings.toml").read_text(), "the setting")

    assert desktop.run_command().returncode == 0  # A second start raises the first one's window.
    wait_until(lambda: desktop.get_focused_title() == "AdaptivePaste", "the main window")
    doctor = desktop.run_command("doctor")
    assert (doctor.returncode, "X11" in doctor.stdout) == (0, True), doctor.stdout
    with closing(Display(desktop.env["DISPLAY"])) as display:
        window = display.create_resource_object("window", int(desktop.find_window("AdaptivePaste")))
        desktop_file = window.get_full_text_property(display.get_atom("_GTK_APPLICATION_ID"))
    assert desktop_file == "org.adaptivepaste.adaptivepaste"
    desktop.press_keys("alt+F4")
    assert app.wait(30) == 0


def test_demo_adapts_its_example_and_changes_no_setting(desktop):
    desktop.start_app("demo", settings="wiring = 0")
    desktop.wait_for_focus(DIALOG)
    desktop.press_keys("Return")
    adapted = wait_until(desktop.read_clipboard, "Accept")
    assert "Counter(products)" in adapted
    assert "my_list" not in adapted
    assert (desktop.home / "app/settings.toml").read_text() == "wiring = 0"


def test_file_that_is_not_python_is_refused_and_not_pinned(desktop, tmp_path):
    (tmp_path / "notes.md").write_text("# Notes\n")
    process = desktop.run_command("tray", tmp_path / "notes.md")
    assert (process.returncode, "notes.md is not Python source" in process.stderr) == (1, True)
    assert not (desktop.home / "app/settings.toml").exists()


def test_missing_display_is_reported_in_one_line(desktop):
    del desktop.env["DISPLAY"]
    process = desktop.run_command()
    assert (process.returncode, process.stderr.count("\n")) == (1, 1)
    assert "There is no desktop" in process.stderr

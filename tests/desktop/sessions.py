"""Private desktop sessions, driven as a user would, for the tests and the benchmark."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from Xlib.display import Display

TIMEOUT_SECONDS = 60
DIALOG, TOAST = "AdaptivePaste proposal", "AdaptivePaste message"
BUTTON_OFFSETS = {"Accept": (50, 28), "Dismiss": (140, 28), "Undo": (36, 22)}
"""From the bottom right corner of the button's window."""


def wait_until(condition, description):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Timed out waiting for {description}."
        time.sleep(0.05)
    return result


def stop_process(process):
    """Stop `process` and what it started, such as the services of a D-Bus daemon."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Session(ExitStack):
    """A desktop with its own home directory. Leaving the context stops every process that it started."""

    def __init__(self, home: Path, *, accessibility=False):
        super().__init__()
        self.home, self.log, self._has_accessibility = home, home / "output.log", accessibility
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "ADAPTIVEPASTE_HOME": str(home / "app"),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "GSETTINGS_BACKEND": "keyfile",
            "GIO_USE_VFS": "local",
        }

    def __enter__(self):
        (self.home / "app").mkdir(parents=True, exist_ok=True)
        try:
            self.env["XDG_RUNTIME_DIR"] = self.enter_context(tempfile.TemporaryDirectory())
            self.start_display()
            if self._has_accessibility:
                self._start_session_bus()
        except BaseException:
            self.close()
            raise
        return self

    def start(self, *command, **options):
        defaults = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": self.env}
        process = subprocess.Popen(command, process_group=0, **defaults | options)
        self.callback(stop_process, process)
        return process

    def run(self, *command):
        return subprocess.run(
            command, env=self.env, capture_output=True, timeout=TIMEOUT_SECONDS
        ).stdout.decode()

    def start_app(self, *arguments, settings="welcomed = true\n", module="adaptivepaste"):
        (self.home / "app" / "settings.toml").write_text(settings)
        log = self.enter_context(self.log.open("a"))
        app = self.start(
            sys.executable, "-m", module, *arguments, stdout=log, stderr=log, env=self._get_app_env()
        )
        if "demo" not in arguments:
            wait_until(lambda: (self.home / "app/link/key").exists() or app.poll() is not None, "the app")
        assert app.poll() is None, self.log.read_text()
        return app

    def run_command(self, *arguments):
        command = [sys.executable, "-m", "adaptivepaste", *arguments]
        return subprocess.run(
            command, env=self._get_app_env(), capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )

    def _get_app_env(self):
        """The application imports from the same directories as the tests."""
        return self.env | {"PYTHONPATH": os.pathsep.join(sys.path)}

    def _start_session_bus(self):
        """D-Bus starts the accessibility bus and its registry on demand."""
        address = f"--address=unix:dir={self.env['XDG_RUNTIME_DIR']}"
        bus = self.start(
            "dbus-daemon", "--session", "--nofork", "--print-address", address, stdout=subprocess.PIPE
        )
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self.enter_context(bus.stdout).readline().decode().strip()


class X11Session(Session):
    """Xvfb and openbox."""

    def start_display(self):
        options = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x900x24"]
        server = self.start("Xvfb", *options, stdout=subprocess.PIPE)
        self.env["DISPLAY"] = f":{int(self.enter_context(server.stdout).readline())}"
        ready = self.home / "openbox-ready"
        self.start("openbox", "--startup", f"touch '{ready}'")
        wait_until(ready.exists, "the window manager")

    def start_panel(self):
        self.start("trayer", "--edge", "bottom", "--align", "right", "--SetPartialStrut", "true")
        return self.wait_for_window("panel")

    def open_window(self, title):
        """Open an empty window that takes the focus, in place of a browser."""
        display = self.enter_context(closing(Display(self.env["DISPLAY"])))
        window = display.screen().root.create_window(0, 0, 200, 100, 0, 0)
        window.set_wm_name(title)
        window.map()
        display.sync()
        self.wait_for_focus(title)

    def copy_text(self, text):
        """Copy with xclip, which owns the clipboard until the next copy."""
        owner = self.start("xclip", "-selection", "clipboard", "-quiet", stdin=subprocess.PIPE)
        with owner.stdin:
            owner.stdin.write(text.encode())
        wait_until(lambda: self.read_clipboard() == text, "the copy")

    def read_clipboard(self):
        return self.run("xclip", "-selection", "clipboard", "-out")

    def find_window(self, title):
        return self.run("xdotool", "search", "--onlyvisible", "--name", f"^{title}$").partition("\n")[0]

    def wait_for_window(self, title):
        return wait_until(lambda: self.find_window(title), f"the window {title!r}")

    def get_focused_title(self):
        return self.run("xdotool", "getwindowfocus", "getwindowname").strip()

    def wait_for_focus(self, text):
        wait_until(lambda: text in self.get_focused_title(), f"the focus on {text!r}")

    def press_keys(self, *keys):
        self.run("xdotool", "key", *keys)

    def click_button(self, title, button):
        window, (right, bottom) = self.wait_for_window(title), BUTTON_OFFSETS[button]
        geometry = dict(
            line.split("=") for line in self.run("xdotool", "getwindowgeometry", "--shell", window).split()
        )
        x, y = int(geometry["WIDTH"]) - right, int(geometry["HEIGHT"]) - bottom
        self.run("xdotool", "mousemove", "--window", window, str(x), str(y), "sleep", "0.1", "click", "1")


class SwaySession(Session):
    """A headless Wayland compositor."""

    def start_display(self):
        runtime = Path(self.env["XDG_RUNTIME_DIR"])
        (runtime / "config").write_text("xwayland disable\n")
        self.env |= {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
        user = "nobody" if os.getuid() == 0 else None  # Sway does not run as root.
        if user:
            shutil.chown(runtime, user)
        self.start("sway", "--config", str(runtime / "config"), user=user, group=65534 if user else None)
        self.env["SWAYSOCK"] = str(wait_until(lambda: next(runtime.glob("sway-ipc.*"), None), "sway"))
        self.env["WAYLAND_DISPLAY"] = wait_until(lambda: next(runtime.glob("wayland-?"), None), "sway").name
        self.env["XDG_SESSION_TYPE"] = "wayland"

    def copy_text(self, text):
        self.start("wl-copy", "--foreground", text)
        wait_until(lambda: self.read_clipboard() == text, "the copy")

    def read_clipboard(self):
        return self.run("wl-paste", "--no-newline")

    def find_window(self, title):
        return f'{title}"' in self.run("swaymsg", "--raw", "--type", "get_tree")

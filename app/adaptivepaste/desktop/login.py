"""Start at login. The desktop's autostart entry is the only stored state."""

import plistlib
import re
import subprocess
import sys
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

from adaptivepaste_engine.text.atomic import write_atomically

_NAME = "AdaptivePaste"
_AGENT_LABEL = "org.adaptivepaste.tray"


def is_enabled() -> bool:
    return _open_run_key().contains(_NAME) if sys.platform == "win32" else _get_entry_path().exists()


def set_enabled(enabled: bool) -> None:
    """Raises OSError."""
    if sys.platform == "win32":
        if enabled:
            _open_run_key().setValue(_NAME, subprocess.list2cmdline(_get_command()))
        else:
            _open_run_key().remove(_NAME)
    elif enabled:
        _get_entry_path().parent.mkdir(parents=True, exist_ok=True)
        format_entry = format_launch_agent if sys.platform == "darwin" else format_desktop_entry
        write_atomically(_get_entry_path(), format_entry(_get_command()))
    else:
        _get_entry_path().unlink(missing_ok=True)


def format_launch_agent(command: list[str]) -> bytes:
    return plistlib.dumps({"Label": _AGENT_LABEL, "ProgramArguments": command, "RunAtLoad": True})


def format_desktop_entry(command: list[str]) -> bytes:
    quoted = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    escaped = quoted.replace("\\", "\\\\").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName={_NAME}\nExec={escaped}\n".encode()


def _get_command() -> list[str]:
    program = Path(sys.executable)
    if not program.name.lower().startswith("python"):  # An installer's launcher is the app itself.
        return [str(program)]
    windowed_program = program.with_name("pythonw.exe")
    return [str(windowed_program if windowed_program.exists() else program), "-m", "adaptivepaste"]


def _get_entry_path() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{_AGENT_LABEL}.plist"
    return platformdirs.user_config_path() / "autostart" / "adaptivepaste.desktop"


def _open_run_key() -> QSettings:
    key = r"HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Run"
    return QSettings(key, QSettings.Format.NativeFormat)

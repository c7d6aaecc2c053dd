"""Wayland: a background program sees copies only through a data-control protocol.

Qt implements only the wlroots protocol, so watching and reading use wl-paste, which also has the newer one.
"""

import os
import shutil
import subprocess

from PySide6.QtCore import QProcess, QSignalBlocker

from adaptivepaste.desktop.atspi import AtspiDesktop
from adaptivepaste.desktop.base import ClipboardError

READ_TIMEOUT_SECONDS = 2.0
_INITIAL_EVENT_TIMEOUT_MS = 300
# wl-paste requests each copy through a pipe. Closing it unread kills an owner that does not ignore SIGPIPE.
_WATCH_ARGUMENTS = ["--watch", "sh", "-c", "echo; timeout 5 cat >/dev/null"]


class Wayland(AtspiDesktop):
    name = "Wayland"
    can_show_without_focus = False
    can_write_without_focus = False  # Mutter cancels such a write without an error.

    def __init__(self) -> None:
        super().__init__()
        self._program = shutil.which("wl-paste")
        if not self._program:
            self.clipboard_problem = "Install wl-clipboard, so that copies can be detected and read."
        self._watcher = QProcess(self)
        self._watcher.readyReadStandardOutput.connect(self._handle_watcher_output)
        self._watcher.finished.connect(self._handle_watcher_exit)

    def set_watching(self, enabled: bool) -> None:
        self._watcher.blockSignals(not enabled)
        if not enabled:
            self._watcher.kill()
            self._watcher.waitForFinished()
        elif self._program:
            self._watcher.start(self._program, _WATCH_ARGUMENTS)
            # The first event is for the previous copy, which may have been made during a pause.
            with QSignalBlocker(self._watcher):
                self._watcher.waitForReadyRead(_INITIAL_EVENT_TIMEOUT_MS)
            if self._watcher.state() == QProcess.ProcessState.NotRunning:
                self._handle_watcher_exit()

    def _handle_watcher_output(self) -> None:
        self._watcher.readAllStandardOutput()
        self.clipboard_changed.emit()

    def _handle_watcher_exit(self) -> None:
        if "GNOME" in os.environ.get("XDG_CURRENT_DESKTOP", ""):
            cause = "GNOME hides copies from other programs. Bind"
        else:
            cause = "wl-paste cannot watch this desktop. Plasma 6.5 needs wl-clipboard 2.3: upgrade, or bind"
        self.clipboard_problem = f"{cause} a key to “adaptivepaste now”."
        self.capabilities_changed.emit()

    def _list_formats(self) -> list[str]:
        return (
            self._run_paste("--list-types").splitlines() if self._needs_helper() else super()._list_formats()
        )

    def _read_text(self) -> str:
        if self._needs_helper():
            return self._run_paste("--no-newline", "--type", "text")
        return super()._read_text()

    def _needs_helper(self) -> bool:
        # wl-paste would deadlock on text that this thread has to serve.
        return bool(self._program) and not self._clipboard.ownsClipboard()

    def _run_paste(self, *arguments: str) -> str:
        """Return the output of wl-paste, which is empty if the clipboard has no text."""
        try:
            process = subprocess.run(
                ["wl-paste", *arguments], capture_output=True, timeout=READ_TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise ClipboardError(
                f"wl-paste did not return the clipboard within {READ_TIMEOUT_SECONDS:g} seconds. "
                "Plasma 6.5 needs wl-clipboard 2.3."
            ) from None
        return "" if process.returncode else process.stdout.decode(errors="replace")

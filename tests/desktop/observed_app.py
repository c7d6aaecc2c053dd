"""The real tray application with scripted scores, writing what it displays to `state.json` in its home."""

import json
import os
import sys
from pathlib import Path

from app.tray.fakes import ScriptedAssistant
from PySide6.QtCore import QTimer

from adaptivepaste import cli
from adaptivepaste.desktop import atspi, wayland
from adaptivepaste.tray import app
from adaptivepaste.tray.sources.titles import has_unsaved_marker
from adaptivepaste.tray.workflow.preview import Change
from adaptivepaste_engine.text.atomic import write_atomically


class ObservedApp(app.App):
    def start(self):
        super().start()
        self._copied_text, self._is_editor_ready = None, False
        self.controller.clipboard.copied.connect(lambda text: setattr(self, "_copied_text", text))
        timer = QTimer(self, interval=50)
        timer.timeout.connect(self._write_state)
        timer.start()

    def _write_state(self):
        dialog, controller = self.dialog, self.controller
        window = controller.tracker.front_window.value
        lines = (line for line in dialog.code_view.all_lines if line.change is not Change.DROPPED)
        if controller.desktop.title_problem and not self._is_editor_ready:  # No title shows that it is.
            location = controller.tracker.find_location()
            self._is_editor_ready = bool(location and not location.is_guess)
        state = {
            "is_editor_ready": self._is_editor_ready,
            "front_title": window.title if window else "",
            "is_unsaved": bool(window and has_unsaved_marker(window)),
            "active_file": controller.tracker.path and controller.tracker.path.name,
            "handled_copy": None if controller.session.is_proposing else self._copied_text,
            "is_visible": dialog.isVisible() and dialog.accept_button.isEnabled(),
            "is_focused": dialog.isActiveWindow(),
            "subtitle": dialog.subtitle.text(),
            "is_guess": dialog.guess_badge.isVisible(),
            "depth": dialog.depth_box.currentText(),
            "preview": "".join(f"{line.text}\n" for line in lines),
        }
        write_atomically(Path(os.environ["HOME"], "state.json"), json.dumps(state).encode())


if __name__ == "__main__":
    app.App, app.Assistant = ObservedApp, ScriptedAssistant
    # The machine may be heavily loaded.
    atspi.ACCESSIBILITY_TIMEOUT_SECONDS = wayland.READ_TIMEOUT_SECONDS = 20
    sys.exit(cli.main())

"""The actions that the tray menu and the main window share."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFileDialog

from adaptivepaste.desktop import login
from adaptivepaste.tray.sources.documents import SUFFIXES, read_cells
from adaptivepaste.tray.ui.widgets import escape_mnemonics
from adaptivepaste.tray.workflow.controller import Controller
from adaptivepaste_engine import Refusal


class Actions(QObject):
    def __init__(
        self, controller: Controller, show_main_window: Callable[[], None], show_settings: Callable[[], None]
    ) -> None:
        super().__init__()
        self._controller, self._preferences = controller, controller.preferences
        self.show_window = self._create_action("", show_main_window)
        self.adapt = self._create_action("Adapt now", controller.copy_trigger.adapt_now)
        self.undo = self._create_action("Undo", self._undo_accept)
        self.pin = self._create_action("", self._toggle_pin)
        self.pause = self._create_action(
            "", lambda: self._preferences.update(paused=not self._preferences.settings.paused)
        )
        self.login = self._create_action("Start at login", self._toggle_login)
        self.login.setCheckable(True)
        self.login.setChecked(login.is_enabled())
        self.settings = self._create_action("Settings…", show_settings)
        self.quit = self._create_action("Quit", lambda: QApplication.exit(0))
        controller.changed.connect(self._refresh)
        self._refresh()

    def _create_action(self, text: str, on_trigger: Callable[[], object]) -> QAction:
        action = QAction(text, self)
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.triggered.connect(lambda: on_trigger())
        return action

    def _refresh(self) -> None:
        settings = self._preferences.settings
        self.show_window.setText(escape_mnemonics(self._controller.get_status().headline))
        self.undo.setEnabled(self._controller.session.last_result is not None)
        self.pin.setText(
            f"Unpin {escape_mnemonics(settings.pinned.name)}" if settings.pinned else "Pin a file…"
        )
        self.pause.setText("Resume" if settings.paused else "Pause")

    def _undo_accept(self) -> None:
        if self._controller.desktop.can_write_without_focus or QApplication.focusWindow():
            self._controller.session.undo()
        else:  # The compositor would drop the write, so offer Undo in a window that has the focus.
            self.show_window.trigger()

    def _toggle_pin(self) -> None:
        if self._preferences.settings.pinned:
            self._preferences.update(pinned=None)
            return
        directory = str(self._controller.tracker.path or Path.home())
        filters = f"Python ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
        if name := QFileDialog.getOpenFileName(None, "Pin a file", directory, filters)[0]:
            try:
                read_cells(Path(name))
                self._preferences.update(pinned=Path(name))
            except Refusal as error:
                self._controller.session.message_posted.emit(str(error), False)

    def _toggle_login(self) -> None:
        try:
            login.set_enabled(self.login.isChecked())
        except OSError as error:
            self._controller.session.message_posted.emit(
                f"Start at login was not changed: {error.strerror}.", False
            )
        self.login.setChecked(login.is_enabled())

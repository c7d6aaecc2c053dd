"""Assemble the tray application and run its event loop."""

import signal
import socket
import sys
import threading
import traceback
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from adaptivepaste import ipc, settings
from adaptivepaste.assistant import Assistant
from adaptivepaste.desktop import create_desktop
from adaptivepaste.desktop.base import Desktop
from adaptivepaste.tray.sources.documents import read_cells
from adaptivepaste.tray.ui import theme
from adaptivepaste.tray.ui.actions import Actions
from adaptivepaste.tray.ui.demo_window import DemoWindow
from adaptivepaste.tray.ui.dialog import ProposalDialog
from adaptivepaste.tray.ui.main_window import MainWindow
from adaptivepaste.tray.ui.settings_window import SettingsWindow
from adaptivepaste.tray.ui.toast import Toast
from adaptivepaste.tray.ui.tray_icon import TrayIcon
from adaptivepaste.tray.ui.welcome_window import WelcomeWindow
from adaptivepaste.tray.workflow.controller import Controller
from adaptivepaste.tray.workflow.examples import load_examples
from adaptivepaste.tray.workflow.ipc_handler import IpcHandler
from adaptivepaste.tray.workflow.preferences import Preferences
from adaptivepaste.tray.workflow.review import Review

_PANEL_TIMEOUT_MS = 2000
_DEVICE_SELECTION_DELAY_MS = 30_000


class App(QObject):
    def __init__(self, desktop: Desktop, preferences: Preferences, assistant: Assistant) -> None:
        super().__init__()
        self._desktop, self._preferences = desktop, preferences
        self._apply_theme()
        preferences.changed.connect(self._apply_theme)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.controller = Controller(desktop, assistant, preferences)
        session = self.controller.session
        self.dialog = ProposalDialog(session, desktop)
        self.actions = Actions(
            self.controller, self.show_main_window, lambda: self.settings_window.show_window()
        )
        self.icon = TrayIcon(self.controller, self.actions)
        self.toast = Toast(rounded=desktop.is_composited)
        self.toast.undo_clicked.connect(session.undo)
        session.message_posted.connect(self._show_message)
        session.announced.connect(self.toast.hide)

    @cached_property
    def main_window(self) -> MainWindow:
        window = MainWindow(self.controller, self.actions)
        window.finished.connect(self._quit_if_no_tray)
        return window

    @cached_property
    def settings_window(self) -> SettingsWindow:
        return SettingsWindow(self._preferences, self._desktop, self.actions.login)

    @cached_property
    def welcome_window(self) -> WelcomeWindow:
        window = WelcomeWindow(self._preferences, self._desktop, self.actions.login)
        window.finished.connect(self._show_main_window_if_no_tray)
        return window

    def start(self) -> None:
        self.render_example()
        self.icon.show()
        if problem := self._preferences.settings.problem:
            self._show_message(problem, False)
        if problem or self._preferences.settings.welcomed:
            # At login the panel may start later than this application.
            QTimer.singleShot(_PANEL_TIMEOUT_MS, self, self._show_main_window_if_no_tray)
        else:
            self.welcome_window.show_window()

    def render_example(self) -> None:
        """Render one proposal offscreen, so that the model, lexer and fonts are loaded for the first copy."""
        _, snippet, location = load_examples()[0]
        proposal = self.controller.assistant.propose(location.create_paste(snippet))
        self.dialog.show_review(
            Review(location, proposal, self._preferences.settings.thresholds), is_movable=True
        )
        self.dialog.grab()
        self.dialog.clear_review()

    def show_main_window(self) -> None:
        self.main_window.show_window()
        self._desktop.request_focus(self.main_window)

    def close(self) -> None:
        self._preferences.blockSignals(True)
        self.icon.hide()
        self.controller.close()
        self._desktop.close()

    def _show_main_window_if_no_tray(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.main_window.show_window(focus=False)

    def _quit_if_no_tray(self) -> None:
        """Without a tray or a window, nothing would show that the clipboard is still watched."""
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.actions.quit.trigger()

    def _show_message(self, message: str, can_undo: bool) -> None:
        # Where every window takes the focus, a toast would receive the Ctrl+V that follows Accept.
        if self._desktop.can_show_without_focus or not can_undo:
            self.toast.show_message(message, can_undo)

    def _apply_theme(self) -> None:
        theme.apply_theme(self._preferences.settings.theme)


def run_tray(path: Path | None) -> int:
    application, preferences = create_application(), Preferences()
    if preferences.settings.problem:
        print(preferences.settings.problem, file=sys.stderr)
    if path:
        read_cells(path)
        preferences.update(pinned=path.resolve())
    if ipc.is_running():
        ipc.show_window()
        return 0
    with (
        closing(App(create_desktop(), preferences, Assistant(preferences.settings))) as app,
        closing(ipc.Server(IpcHandler(app.controller, app.show_main_window))),
    ):
        app.start()
        selection = threading.Thread(target=app.controller.assistant.select_devices, daemon=True)
        QTimer.singleShot(_DEVICE_SELECTION_DELAY_MS, app, selection.start)
        return _run_event_loop(application)


def run_demo() -> int:
    application = create_application()
    stored = replace(settings.load(), folders=(), pinned=None, paused=False, notify="dialog", problem=None)
    with closing(App(create_desktop(), Preferences(temporary=stored), Assistant(stored))) as app:
        app.controller.tracker.set_watching(False)
        window = DemoWindow(app.controller)
        window.finished.connect(app.actions.quit.trigger)
        window.move(app.toast.get_available_area().topLeft())
        window.show_window(focus=False)
        window.adapt_example(window.examples[0])
        return _run_event_loop(application)


def check_dialog(assistant: Assistant) -> None:
    paused = replace(assistant.settings, folders=(), pinned=None, paused=True)
    with closing(App(Desktop(), Preferences(temporary=paused), assistant)) as app:
        app.render_example()


def create_application() -> QApplication:
    application = QApplication(["adaptivepaste"])
    application.setApplicationName("AdaptivePaste")
    application.setDesktopFileName("org.adaptivepaste.adaptivepaste")  # The name that Briefcase installs.
    application.setWindowIcon(theme.get_icon("watching"))
    application.setQuitOnLastWindowClosed(False)
    sys.excepthook = _print_exception
    return application


def _run_event_loop(application: QApplication) -> int:
    """Run until Quit or a signal. Python handles signals only while it runs, so a socket wakes it."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(signal_number, lambda *_: application.exit(0))
        exit_status = application.exec()
        notifier.setEnabled(False)
        signal.set_wakeup_fd(-1)
        return exit_status


def _print_exception(error_type: type[BaseException], _: BaseException, trace: TracebackType | None) -> None:
    """Print the traceback and the type, but not the message, which may quote the user's code."""
    print("".join(traceback.format_tb(trace)) + error_type.__name__, file=sys.stderr)

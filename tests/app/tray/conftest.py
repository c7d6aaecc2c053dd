import pytest
from app.tray.fakes import SOURCE, TIMEOUT_SECONDS, FakeDesktop, ScriptedAssistant
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QDialog

from adaptivepaste.desktop.base import Window
from adaptivepaste.tray.app import App
from adaptivepaste.tray.workflow import session as session_module
from adaptivepaste.tray.workflow.preferences import Preferences


@pytest.fixture
def wait_until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=TIMEOUT_SECONDS * 1000)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "shop" / "report.py"
    path.parent.mkdir()
    path.write_bytes(SOURCE.encode())
    return path


@pytest.fixture
def app(qapp, wait_until, file, tmp_path, monkeypatch):
    """The whole tray application, following the only file of a project directory."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr(session_module, "ACCEPT_DELAY_MS", 200)
    qapp.clipboard().clear()
    preferences = Preferences()
    preferences.update(folders=(file.parent,), welcomed=True)
    assistant = ScriptedAssistant(preferences.settings)
    app = App(FakeDesktop(), preferences, assistant)
    wait_until(lambda: app.controller.tracker.path == file)
    yield app
    assistant.may_propose.set()
    app.close()
    for window in qapp.topLevelWidgets():
        window.hide()
        if isinstance(window, QDialog):  # Otherwise each later theme change would restyle it too.
            window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def dialog(app):
    return app.dialog


@pytest.fixture
def session(app):
    return app.controller.session


@pytest.fixture
def tracker(app):
    return app.controller.tracker


@pytest.fixture
def assistant(app):
    return app.controller.assistant


@pytest.fixture
def wait_for_proposal(qapp, session, wait_until):
    def wait_for_proposal():
        qapp.processEvents()
        wait_until(lambda: not session.is_proposing)

    return wait_for_proposal


@pytest.fixture
def copy_text(app, qapp, qtbot, wait_for_proposal):
    """Copy as another program would."""

    def copy_text(text):
        with qtbot.waitSignal(app.controller.clipboard.copied):
            qapp.clipboard().setText(text)
        wait_for_proposal()

    return copy_text


@pytest.fixture
def save_file(tracker, file, qtbot, wait_for_proposal):
    def save_file(text, path=file):
        with qtbot.waitSignal(tracker.saves.content_changed, timeout=TIMEOUT_SECONDS * 1000):
            path.write_bytes(text.encode())
        wait_for_proposal()

    return save_file


@pytest.fixture
def focus_window(app, tracker):
    """Bring a window to the front. With `texts`, it is an editor that has an accessibility interface."""

    def focus_window(title, *texts, handle=0):
        desktop = app.controller.desktop
        desktop.window = Window(title, handle=handle)
        if texts:
            desktop.editor_title, desktop.editor_texts = title, texts
        tracker.front_window.poll()

    return focus_window

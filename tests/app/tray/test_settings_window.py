from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from adaptivepaste import settings
from adaptivepaste.tray.ui.settings_window import add_directory


def test_changes_are_saved_immediately(app, assistant, qtbot, wait_until, monkeypatch, tmp_path):
    window = app.settings_window
    window.sliders["wiring"].slider.setValue(80)
    qtbot.keyClick(window.choices["notify"], Qt.Key.Key_Down)
    qtbot.keyClicks(window.predictor, "runs/uni-decoder\r")
    window.directory_list.setCurrentRow(0)
    window.remove_button.click()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    add_directory(window, app.controller.preferences)
    wait_until(lambda: settings.load().wiring == 0.8)
    assert (settings.load().notify, settings.load().folders) == ("notification", (tmp_path,))
    assert settings.load().predictor.parts == ("runs", "uni-decoder")
    assert assistant.settings == settings.load()


def test_file_edits_take_effect_and_errors_are_shown(app, wait_until):
    settings.get_path().write_text("wiring = 0.9")
    wait_until(lambda: app.settings_window.sliders["wiring"].get_value() == 0.9)
    settings.get_path().write_text("wiring = = 0.9")
    wait_until(lambda: app.controller.get_status().icon_name == "warning")
    assert "settings.toml" in app.main_window.detail.text()
    assert settings.get_path().read_text() == "wiring = = 0.9"

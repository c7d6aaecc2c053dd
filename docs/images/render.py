"""Regenerate the screenshots of the manual from the real windows and the shipped model.

Usage: python docs/images/render.py [DIRECTORY]
With DIRECTORY, every window is written there in both themes instead.
The Inter and JetBrains Mono fonts should be installed.
"""

import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from adaptivepaste.assistant import Assistant
from adaptivepaste.desktop.base import Desktop
from adaptivepaste.settings import Settings
from adaptivepaste.tray.app import App, create_application
from adaptivepaste.tray.sources.locations import locate_end
from adaptivepaste.tray.ui.demo_window import DemoWindow
from adaptivepaste.tray.workflow.examples import EXAMPLE_PATH, Example
from adaptivepaste.tray.workflow.preferences import Preferences

MANUAL_IMAGES = {"dialog-1-light": "dialog", "dialog-guess-dark": "dialog-dark", "settings-light": "settings"}
GUESS_SOURCE = """\
import sys


def load_orders(orders_path, delimiter):
    if not orders_path.exists():
        sys.exit("No orders")
"""
GUESS_SNIPPET = """\
>>> with open("data.csv") as f:
...     rows = list(csv.reader(f, delimiter=sep))
>>> for i in xrange(len(rows)):
...     print(normalize(rows[i]))
"""
SCREEN = '{"screens": [{"name": "screen", "width": 3840, "height": 2400}]}'


def render_windows(theme: str, output_directory: Path | None) -> None:
    def save_window(window: QWidget, name: str) -> None:
        window.show()
        QTest.qWait(50)
        name = f"{name}-{theme}"
        if output_directory:
            window.grab().save(str(output_directory / f"{name}.png"))
        elif name in MANUAL_IMAGES:
            window.grab().save(str(Path(__file__).with_name(f"{MANUAL_IMAGES[name]}.png")))
        window.hide()

    def save_dialog(name: str) -> None:
        while app.controller.session.is_proposing:
            QTest.qWait(10)
        save_window(app.dialog, name)

    preferences = Preferences(temporary=Settings())
    preferences.update(theme=theme, folders=(Path("/home/ada/projects"),))
    with closing(App(Desktop(), preferences, Assistant(preferences.settings))) as app:
        app.controller.tracker.projects.set_directories(())
        demo = DemoWindow(app.controller)
        for number, example in enumerate(demo.examples, 1):
            demo.adapt_example(example)
            save_dialog(f"dialog-{number}")
        saved = locate_end(EXAMPLE_PATH, (GUESS_SOURCE,))
        demo.adapt_example(Example("", GUESS_SNIPPET, saved))
        save_dialog("dialog-guess")
        app.controller.session.accept()
        save_window(app.toast, "toast")
        save_window(app.icon.menu, "menu")
        windows = {
            "demo": demo,
            "main": app.main_window,
            "welcome": app.welcome_window,
            "settings": app.settings_window,
        }
        for name, window in windows.items():
            window.show_window()
            save_window(window, name)
        app.settings_window.tabs.setCurrentIndex(1)
        save_window(app.settings_window, "advanced")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        Path(home, "screen.json").write_text(SCREEN)
        platform = f"offscreen:configfile={home}/screen.json"
        os.environ.update(ADAPTIVEPASTE_HOME=home, QT_QPA_PLATFORM=platform, QT_SCALE_FACTOR="2")
        application = create_application()
        application.setFont(QFont("Inter", 9))
        for theme_name in ("light", "dark"):
            render_windows(theme_name, Path(sys.argv[1]) if sys.argv[1:] else None)

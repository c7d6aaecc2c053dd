"""The settings window. Every change takes effect immediately."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QFileDialog, QLineEdit, QTabWidget, QWidget

from adaptivepaste.desktop.base import Desktop
from adaptivepaste.tray.ui.widgets import (
    NAMING_HELP,
    STRETCH,
    WIRING_HELP,
    ComboBox,
    Label,
    ThresholdSlider,
    create_button,
    create_checkbox,
    create_column,
    create_frame,
    create_heading,
    create_list,
    create_row,
)
from adaptivepaste.tray.ui.windows import ContentWindow
from adaptivepaste.tray.workflow.preferences import Preferences

DIRECTORIES_HELP = (
    "Where your code is. Needed only if your editor's title shows a file's name without its folder."
)
_DEBOUNCE_MS = 250
_CHOICES = {
    "notify": {
        "dialog": "Open the dialog",
        "notification": "Send a notification",
        "icon": "Only change the icon",
    },
    "theme": {"system": "Follow the system", "light": "Light", "dark": "Dark"},
    "device": {"auto": "Automatic", "cpu": "CPU", "cuda": "NVIDIA GPU"},
}


def add_directory(parent: QWidget, preferences: Preferences) -> None:
    if name := QFileDialog.getExistingDirectory(parent, "Add a project folder", str(Path.home())):
        preferences.update(folders=tuple(dict.fromkeys([*preferences.settings.folders, Path(name)])))


class SettingsWindow(ContentWindow):
    def __init__(self, preferences: Preferences, desktop: Desktop, login: QAction) -> None:
        super().__init__("AdaptivePaste settings", 38)
        self._preferences = preferences
        self.problem = Label(tone="warning", wrap=True)
        self.sliders = {
            "wiring": ThresholdSlider("Wiring", WIRING_HELP),
            "naming": ThresholdSlider("Naming", NAMING_HELP),
        }
        self._debounce = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce.timeout.connect(
            lambda: preferences.update(**{key: slider.get_value() for key, slider in self.sliders.items()})
        )
        for slider in self.sliders.values():
            slider.moved.connect(self._debounce.start)
        self.choices = {key: self._create_choice(key) for key in _CHOICES}
        self.directory_list = create_list("Project folders", 3)
        self.remove_button = create_button("Remove", self._remove_directory)
        self.directory_list.currentRowChanged.connect(lambda index: self.remove_button.setEnabled(index >= 0))
        add_button = create_button("&Add…", lambda: add_directory(self, preferences))
        self.predictor = QLineEdit(placeholderText="The built-in model")
        self.predictor.editingFinished.connect(self._save_predictor)

        notify_help = "What happens when code that you copy needs changes to fit your file."
        if not desktop.can_show_without_focus:
            notify_help += " Here a window would take the keyboard, so a notification comes first."
        self.tabs = QTabWidget()
        self._add_tab(
            "General",
            self._create_setting("After a copy", notify_help, self.choices["notify"]),
            self._create_setting(
                "Use my names",
                f"{WIRING_HELP} Less certain changes are offered unchecked.",
                self.sliders["wiring"],
            ),
            self._create_setting("Invent names", NAMING_HELP, self.sliders["naming"]),
            create_column(
                create_heading("Project folders"),
                Label(DIRECTORIES_HELP, "muted", wrap=True),
                create_row(
                    self.directory_list,
                    create_column(add_button, self.remove_button, STRETCH),
                    margins=(0, 4),
                ),
                spacing=2,
            ),
            self._create_setting("Theme", "The colours of these windows.", self.choices["theme"]),
        )
        self._add_tab(
            "Advanced",
            self._create_setting(
                "Device",
                "Whether the models run on the CPU or the GPU.",
                self.choices["device"],
            ),
            self._create_setting(
                "Predictor",
                "The folder of a model that you trained, to use instead of the built-in one.",
                self.predictor,
            ),
        )
        self.set_content(
            self.problem,
            self.tabs,
            create_row(create_checkbox(login), STRETCH, create_button("Done", self.close, "primary")),
        )
        preferences.changed.connect(self._refresh)
        self._refresh()

    def _add_tab(self, title: str, *settings: QBoxLayout) -> None:
        layout = create_column(*settings, STRETCH, spacing=16)
        layout.setContentsMargins(0, 16, 0, 0)
        self.tabs.addTab(create_frame("content", layout), title)

    def _create_setting(self, name: str, description: str, control: QWidget) -> QBoxLayout:
        control.setFixedWidth(12 * self.fontMetrics().height())
        control.setAccessibleName(name)
        control.setAccessibleDescription(description)
        labels = create_column(create_heading(name), Label(description, "muted", wrap=True), spacing=2)
        return create_row(labels, control, spacing=24, stretch=0)

    def _create_choice(self, key: str) -> ComboBox:
        box = ComboBox()
        for value, label in _CHOICES[key].items():
            box.addItem(label, value)
        box.activated.connect(lambda: self._preferences.update(**{key: box.currentData()}))
        return box

    def _save_predictor(self) -> None:
        directory = self.predictor.text().strip()
        self._preferences.update(predictor=Path(directory) if directory else None)

    def _remove_directory(self) -> None:
        directories = list(self._preferences.settings.folders)
        del directories[self.directory_list.currentRow()]
        self._preferences.update(folders=tuple(directories))

    def _refresh(self) -> None:
        settings = self._preferences.settings
        self.problem.setText(settings.problem or "")
        self.problem.setVisible(bool(settings.problem))
        for key, slider in self.sliders.items():
            if not self._debounce.isActive():
                slider.set_value(getattr(settings, key))
        for key, box in self.choices.items():
            box.setCurrentIndex(box.findData(getattr(settings, key)))
        self.directory_list.clear()
        self.directory_list.addItems(list(map(str, settings.folders)))
        self.remove_button.setEnabled(False)
        self.predictor.setText(str(settings.predictor or ""))

"""The first-run window: what the application does, and its optional set-up."""

from PySide6.QtGui import QAction

from adaptivepaste.desktop.base import Desktop
from adaptivepaste.tray.ui.settings_window import DIRECTORIES_HELP, add_directory
from adaptivepaste.tray.ui.widgets import (
    STRETCH,
    ElidedLabel,
    Label,
    Logo,
    create_button,
    create_checkbox,
    create_column,
    create_heading,
    create_panel,
    create_row,
)
from adaptivepaste.tray.ui.windows import ContentWindow
from adaptivepaste.tray.workflow.preferences import Preferences

_TITLE = "Welcome to AdaptivePaste"
_STEPS = (
    "1.  Copy Python from anywhere.",
    "2.  Check the changes that fit it to the file you are editing.",
    "3.  Accept, and paste as usual.",
)
_FALLBACK = "If no dialog appears, just paste and save: the changes are offered then."
_PRIVACY = (
    "Your code and your clipboard stay on this computer and are never logged. "
    "Nothing changes until you accept."
)


class WelcomeWindow(ContentWindow):
    def __init__(self, preferences: Preferences, desktop: Desktop, login: QAction) -> None:
        super().__init__(_TITLE, 33)
        self._preferences = preferences
        self._directories = ElidedLabel(tone="muted")
        tagline = Label("Pasted code that uses your variables.", "muted")
        titles = create_column(create_heading(_TITLE, 1.55), tagline, spacing=2)
        add_button = create_button("Add a folder…", lambda: add_directory(self, preferences))
        start_button = create_button("Start", self.accept, "primary")
        start_button.setDefault(True)
        self.set_content(
            create_row(Logo(48), titles, spacing=16, stretch=1),
            create_column(*map(Label, _STEPS), spacing=4),
            Label(_FALLBACK, wrap=True),
            *([Label(desktop.clipboard_problem, "warning", wrap=True)] if desktop.clipboard_problem else []),
            create_panel(
                create_heading("Project folders"),
                Label(DIRECTORIES_HELP, wrap=True),
                create_row(self._directories, add_button, stretch=0),
            ),
            Label(_PRIVACY, "muted", wrap=True),
            create_row(create_checkbox(login), STRETCH, start_button),
        )
        start_button.setFocus()
        self.finished.connect(lambda: preferences.update(welcomed=True))
        preferences.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._directories.setText(
            ", ".join(map(str, self._preferences.settings.folders)) or "No folders yet."
        )

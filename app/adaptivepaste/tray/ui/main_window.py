"""The main window, which replaces the tray menu on desktops without a tray."""

from PySide6.QtWidgets import QListWidgetItem

from adaptivepaste.tray.ui import theme
from adaptivepaste.tray.ui.actions import Actions
from adaptivepaste.tray.ui.widgets import (
    STRETCH,
    ElidedLabel,
    Label,
    Logo,
    create_button,
    create_column,
    create_frame,
    create_heading,
    create_list,
    create_row,
)
from adaptivepaste.tray.ui.windows import ContentWindow
from adaptivepaste.tray.workflow.controller import Controller

_TITLE = "AdaptivePaste"


class MainWindow(ContentWindow):
    def __init__(self, controller: Controller, actions: Actions) -> None:
        super().__init__(_TITLE, 30)
        self._controller = controller
        self._buttons = {
            action: create_button("", action.trigger, "primary" if action is actions.adapt else "")
            for action in (
                actions.adapt,
                actions.undo,
                actions.pin,
                actions.pause,
                actions.settings,
                actions.quit,
            )
        }
        *main_buttons, settings_button, quit_button = self._buttons.values()
        self._logo = Logo(44)
        self.headline, self.detail = ElidedLabel(), Label(tone="muted", wrap=True)
        self.headline.setFont(theme.get_text_font(1.35, bold=True))
        self.recent_list = create_list("Recent proposals", 5)
        self.recent_list.itemActivated.connect(self._reopen_proposal)
        self.recent_list.itemClicked.connect(self._reopen_proposal)
        self._empty_label = Label("None yet. They are kept in memory only.", "muted")
        titles = create_column(self.headline, self.detail, spacing=2)
        self.set_content(
            create_row(create_column(self._logo, STRETCH), titles, spacing=14, stretch=1),
            create_row(*main_buttons, STRETCH),
            create_frame("separator"),
            create_column(create_heading("Recent proposals"), self.recent_list, self._empty_label),
            STRETCH,
            create_row(settings_button, STRETCH, quit_button),
        )
        controller.changed.connect(self._refresh)
        self._refresh()

    def _reopen_proposal(self, item: QListWidgetItem) -> None:
        proposal = self._controller.history.proposals[self.recent_list.row(item)]
        self._controller.copy_trigger.adapt_snippet(proposal.snippet)

    def _refresh(self) -> None:
        status = self._controller.get_status()
        self._logo.set_icon(status.icon_name)
        # The task bar shows the title while the window is behind others.
        self.setWindowTitle(f"{status.headline} — {_TITLE}" if status.icon_name == "ready" else _TITLE)
        self.headline.setText(status.headline)
        self.detail.setText(status.detail)
        for action, button in self._buttons.items():
            button.setText(action.text())
            button.setEnabled(action.isEnabled())
        labels = [proposal.label for proposal in self._controller.history.proposals]
        if labels != [self.recent_list.item(index).text() for index in range(self.recent_list.count())]:
            self.recent_list.clear()
            self.recent_list.addItems(labels)
        self.recent_list.setVisible(bool(labels))
        self._empty_label.setVisible(not labels)
        if self.isVisible():
            self.fit_content()

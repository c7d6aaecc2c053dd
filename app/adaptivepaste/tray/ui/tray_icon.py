"""The tray icon and its menu."""

import html
import sys

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from adaptivepaste.tray.ui import theme
from adaptivepaste.tray.ui.actions import Actions
from adaptivepaste.tray.ui.widgets import escape_mnemonics
from adaptivepaste.tray.workflow.controller import Controller
from adaptivepaste.tray.workflow.history import RecentProposal


class TrayIcon(QSystemTrayIcon):
    def __init__(self, controller: Controller, actions: Actions) -> None:
        super().__init__()
        self._controller, self._actions = controller, actions
        self._icon_name = ""
        self._proposals: list[RecentProposal] = []
        self.menu, self.recent_menu = QMenu(), QMenu("Recent proposals")
        for section in (
            [actions.show_window],
            [actions.adapt, actions.undo, self.recent_menu.menuAction()],
            [actions.pin, actions.pause],
            [actions.login, actions.settings, actions.quit],
        ):
            self.menu.addSeparator()
            self.menu.addActions(section)
        self.setContextMenu(self.menu)
        self.recent_menu.triggered.connect(
            lambda action: controller.copy_trigger.adapt_snippet(action.data())
        )
        self.activated.connect(self._handle_activation)
        self.messageClicked.connect(controller.copy_trigger.adapt_now)
        controller.session.notification_requested.connect(self._show_notification)
        controller.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        status = self._controller.get_status()
        if status.icon_name != self._icon_name:
            self._icon_name = status.icon_name
            self.setIcon(theme.get_icon(status.icon_name))
        self.setToolTip(f"AdaptivePaste\n{status.headline}")
        if self._proposals != (proposals := list(self._controller.history.proposals)):
            self._proposals = proposals
            self.recent_menu.clear()
            for proposal in proposals:
                action = self.recent_menu.addAction(escape_mnemonics(proposal.label))
                action.setData(proposal.snippet)
        self.recent_menu.setEnabled(bool(proposals))

    def _show_notification(self, summary: str) -> None:
        # Linux notification servers interpret markup.
        text = html.escape(summary, quote=False) if sys.platform == "linux" else summary
        self.showMessage("AdaptivePaste", f"{text}. Click to review.", theme.get_icon("ready"), 6000)

    def _handle_activation(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS every click opens the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            (
                self._actions.adapt if self._controller.session.is_announced else self._actions.show_window
            ).trigger()

"""A transient message that never takes the focus."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent

from adaptivepaste.tray.ui.widgets import Label, Logo, create_button, create_row
from adaptivepaste.tray.ui.windows import FloatingWindow

_TIMEOUT_MS = 6000


class Toast(FloatingWindow):
    undo_clicked = Signal()

    def __init__(self, *, rounded: bool) -> None:
        super().__init__("AdaptivePaste message", rounded=rounded)
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        self.label = Label(wrap=True)
        self.undo_button = create_button("Undo", self.undo_clicked.emit, "link")
        self.undo_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._logo = Logo(20)
        self._layout = create_row(
            self._logo, self.label, self.undo_button, spacing=10, margins=(13, 11), stretch=1
        )
        self.card.setLayout(self._layout)
        self._timer = QTimer(self, singleShot=True, interval=_TIMEOUT_MS)
        self._timer.timeout.connect(lambda: self._timer.start() if self.underMouse() else self.hide())

    def show_message(self, message: str, can_undo: bool) -> None:
        self.label.setText(message)
        self.undo_button.setVisible(can_undo)
        self._logo.set_icon("ready" if can_undo else "watching")
        self.ensurePolished()
        metrics = self.fontMetrics()
        width = min(metrics.horizontalAdvance(message), 32 * metrics.height()) + 66
        self.fit_layout(self._layout, width + (self.undo_button.sizeHint().width() + 10) * can_undo)
        self.show()
        self._timer.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()

"""The base classes of all windows."""

import sys

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QCursor, QGuiApplication
from PySide6.QtWidgets import QDialog, QLayout

from adaptivepaste.tray.ui.widgets import LayoutItem, create_column, create_frame

_SCREEN_MARGIN = 16


class FloatingWindow(QDialog):
    """A frameless window in a corner of the screen that opens without taking the focus."""

    def __init__(self, title: str, *, rounded: bool) -> None:
        flag = Qt.WindowType
        super().__init__(None, flag.Tool | flag.FramelessWindowHint | flag.WindowStaysOnTopHint)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground, rounded)
        self.card = create_frame("card")
        self.card.setProperty("rounded", rounded)
        self.setLayout(create_column(self.card))

    @property
    def _is_positioned(self) -> bool:
        # While an X11 window manager reparents a window, Qt may be told that it is at the origin.
        return self.isVisible() and not self.pos().isNull()

    def get_available_area(self) -> QRect:
        screen = None if self._is_positioned else QGuiApplication.screenAt(QCursor.pos())
        area = (screen or self.screen()).availableGeometry()
        return area.adjusted(_SCREEN_MARGIN, _SCREEN_MARGIN, -_SCREEN_MARGIN, -_SCREEN_MARGIN)

    def fit_layout(self, layout: QLayout, width: int) -> None:
        """Resize to `layout` beside the tray. An open window keeps its bottom right corner."""
        available = self.get_available_area()
        height = (
            layout.totalHeightForWidth(width)
            if layout.hasHeightForWidth()
            else layout.totalSizeHint().height()
        )
        area = QRect(QPoint(), QSize(width, height).boundedTo(available.size()))
        if self._is_positioned:
            area.moveBottomRight(self.geometry().bottomRight())
            area.moveTop(max(area.top(), available.top()))
        elif sys.platform == "darwin":
            area.moveTopRight(available.topRight())
        else:
            area.moveBottomRight(available.bottomRight())
        self.setFixedSize(area.size())  # This also makes tiling window managers float the window.
        self.move(area.topLeft())


class ContentWindow(QDialog):
    """An ordinary window that is as tall as its content."""

    def __init__(self, title: str, width_in_line_heights: int) -> None:
        super().__init__()
        self.setWindowTitle(title)
        self.setMinimumWidth(self.fontMetrics().height() * width_in_line_heights)

    def set_content(self, *items: LayoutItem) -> None:
        self.setLayout(create_column(*items, spacing=14, margins=(24, 20)))

    def fit_content(self) -> None:
        width = self.width() if self.isVisible() else self.minimumWidth()
        self.resize(width, max(self.heightForWidth(width), self.minimumSizeHint().height()))

    def show_window(self, *, focus: bool = True) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not focus)
        self.ensurePolished()
        self.fit_content()
        self.show()
        if focus:
            self.raise_()
            self.activateWindow()

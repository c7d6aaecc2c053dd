"""Widgets and layout helpers that the windows share."""

import html
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from adaptivepaste.tray.ui import theme

type Tone = Literal["", "muted", "warning", "error"]
type LayoutItem = QWidget | QLayout | None
STRETCH = None

WIRING_HELP = "How sure it must be to replace a name or placeholder with something from your file."
NAMING_HELP = "How sure it must be to rename a pasted variable, for example one that clashes with yours."


def set_tone(widget: QWidget, tone: Tone) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        for target in (widget, *widget.findChildren(QLineEdit)):
            target.style().unpolish(target)
            target.style().polish(target)


def set_tooltip(widget: QWidget, text: str) -> None:
    widget.setToolTip(f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else "")


def escape_mnemonics(text: str) -> str:
    return text.replace("&", "&&")


class Label(QLabel):
    """Always plain text, so that code and file names are never interpreted as markup."""

    def __init__(self, text: str = "", tone: Tone = "", *, wrap: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setProperty("tone", tone)

    def set_message(self, text: str, tone: Tone = "muted") -> None:
        self.setText(text)
        set_tone(self, tone)


class ElidedLabel(Label):
    """One line that shrinks to the available width, with the full text as its tooltip."""

    def __init__(self, text: str = "", tone: Tone = "") -> None:
        super().__init__(text, tone)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        set_tooltip(self, "" if text == self.text() else self.text())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class ComboBox(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setItemDelegate(QStyledItemDelegate(self))  # The default delegate ignores the style sheet.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a list must not change the values in it.


class Logo(QWidget):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self._icon_name = "watching"

    def set_icon(self, name: str) -> None:
        self._icon_name = name
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            theme.get_icon(self._icon_name).paint(painter, self.rect())


class ThresholdSlider(QWidget):
    """A slider for a confidence from 0 to 1."""

    moved = Signal()

    def __init__(self, name: str, description: str) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, 100)
        self.slider.setSingleStep(5)
        self.slider.setAccessibleName(f"{name} threshold")
        self.slider.setAccessibleDescription(description)
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._percentage = Label("0%", "muted")
        self._percentage.setFixedWidth(self.fontMetrics().horizontalAdvance("100%") + 2)
        self._exact_value = 0.0
        self.setLayout(create_row(self.slider, self._percentage, spacing=6))
        self.setFocusProxy(self.slider)
        set_tooltip(self, description)
        self.slider.valueChanged.connect(self._handle_move)

    def get_value(self) -> float:
        return self._exact_value

    def set_value(self, value: float) -> None:
        """Set a value, which may be finer than the slider's steps, without emitting `moved`."""
        self.blockSignals(True)
        self.slider.setValue(round(value * 100))
        self.blockSignals(False)
        self._exact_value = value

    def _handle_move(self, percent: int) -> None:
        self._exact_value = percent / 100
        self._percentage.setText(f"{percent}%")
        self.moved.emit()


def create_heading(text: str, scale: float = 1) -> Label:
    label = Label(text)
    label.setFont(theme.get_text_font(scale, bold=True))
    return label


def create_button(
    text: str, on_click: Callable[[], object], variant: Literal["", "primary", "link", "group"] = ""
) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.setProperty("variant", variant)
    button.clicked.connect(lambda: on_click())
    return button


def create_checkbox(action: QAction) -> QCheckBox:
    checkbox = QCheckBox(action.text())
    checkbox.setChecked(action.isChecked())
    action.toggled.connect(checkbox.setChecked)
    checkbox.clicked.connect(lambda: action.trigger())
    return checkbox


def create_frame(
    name: Literal["card", "panel", "separator", "content"], layout: QLayout | None = None
) -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    if layout is not None:
        frame.setLayout(layout)
    return frame


def create_panel(*items: LayoutItem) -> QFrame:
    return create_frame("panel", create_column(*items, spacing=6, margins=(16, 12)))


def create_list(name: str, row_count: int) -> QListWidget:
    widget = QListWidget()
    widget.setAccessibleName(name)
    widget.setFixedHeight(row_count * (widget.fontMetrics().height() + 8) + 10)
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    widget.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    return widget


def create_row(
    *items: LayoutItem, spacing: int = 8, margins: tuple[int, int] = (0, 0), stretch: int = -1
) -> QBoxLayout:
    """`margins` are horizontal and vertical. `stretch` is the index of the item that expands."""
    return _fill_layout(QHBoxLayout(), items, spacing, margins, stretch)


def create_column(
    *items: LayoutItem, spacing: int = 8, margins: tuple[int, int] = (0, 0), stretch: int = -1
) -> QBoxLayout:
    return _fill_layout(QVBoxLayout(), items, spacing, margins, stretch)


def _fill_layout(
    layout: QBoxLayout, items: tuple[LayoutItem, ...], spacing: int, margins: tuple[int, int], stretch: int
) -> QBoxLayout:
    layout.setContentsMargins(*margins, *margins)
    layout.setSpacing(spacing)
    for index, item in enumerate(items):
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(index == stretch))
        else:
            layout.addWidget(item, int(index == stretch))
    return layout

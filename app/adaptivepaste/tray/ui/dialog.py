"""The dialog that displays the session's review: a preview, the edits, two thresholds and Accept."""

from functools import partial
from textwrap import shorten

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShortcut
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from adaptivepaste.desktop.base import Desktop
from adaptivepaste.tray.sources.locations import Location, Origin
from adaptivepaste.tray.ui import theme
from adaptivepaste.tray.ui.code_view import CodeView
from adaptivepaste.tray.ui.edit_list import EditList, EditRow
from adaptivepaste.tray.ui.widgets import (
    NAMING_HELP,
    STRETCH,
    WIRING_HELP,
    ComboBox,
    ElidedLabel,
    Label,
    Logo,
    ThresholdSlider,
    create_button,
    create_column,
    create_frame,
    create_row,
)
from adaptivepaste.tray.ui.windows import FloatingWindow
from adaptivepaste.tray.workflow.preview import build_preview
from adaptivepaste.tray.workflow.review import Review
from adaptivepaste.tray.workflow.session import ProposalSession
from adaptivepaste.tray.workflow.targets import ClipboardTarget
from adaptivepaste_engine import Thresholds

IDLE_TIMEOUT_MS = 30_000
_MARGIN = 16
_MAX_HEADER_LENGTH = 40
_ORIGIN_DESCRIPTIONS = {
    Origin.CARET: "{}, at your caret",
    Origin.CHOSEN: "{}, where you moved it",
    Origin.PASTED: "{}, where you pasted it",
    Origin.LAST_EDIT: "{}, after your last saved edit. Click a line to move it.",
    Origin.END_OF_FILE: "{}, at the end. Click a line to move it.",
}


class ProposalDialog(FloatingWindow):
    def __init__(self, session: ProposalSession, desktop: Desktop) -> None:
        super().__init__("AdaptivePaste proposal", rounded=desktop.is_composited)
        self._session, self._desktop = session, desktop
        self._review: Review | None = None
        self._idle_timer = QTimer(self, interval=IDLE_TIMEOUT_MS)
        self.title, self.subtitle = ElidedLabel(), ElidedLabel(tone="muted")
        self.title.setFont(theme.get_text_font(1.1, bold=True))
        self.guess_badge = Label("Guessed position")
        self.guess_badge.setObjectName("badge")
        self.depth_box = ComboBox()
        self.depth_box.setObjectName("depth")
        self.depth_box.setAccessibleName("Block to paste into")
        self.depth_box.setToolTip("The block that the code goes into (Ctrl+Left, Ctrl+Right)")
        self.depth_box.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self.code_view, self.edit_list = CodeView(), EditList(session)
        self.notes, self.footnote = Label(tone="muted", wrap=True), Label(tone="muted", wrap=True)
        self.wiring_slider = ThresholdSlider("Wiring", WIRING_HELP)
        self.naming_slider = ThresholdSlider("Naming", NAMING_HELP)
        self.dismiss_button = create_button("Dismiss", session.cancel)
        self.accept_button = create_button("Accept", session.accept, "primary")
        self._create_layout()
        self._connect_signals()

    def show_review(self, review: Review, *, is_movable: bool) -> None:
        """Fill the widgets without showing the window."""
        is_first, is_new, self._review = self._review is None, review is not self._review, review
        location, proposal = review.location, review.proposal
        if is_first:
            self.code_view.is_folded = True
            self.edit_list.reset_groups()
        self.title.setText(f"{'Paste into' if is_movable else 'Adapt your paste in'} {location.path.name}")
        self.subtitle.setText(_describe_location(location))
        self.guess_badge.setVisible(location.is_guess)
        self.code_view.is_movable = is_movable
        self.code_view.set_preview(build_preview(review))
        self.code_view.setAccessibleDescription(review.adaptation.code)
        self.edit_list.show_review(review)
        self.wiring_slider.set_value(review.thresholds.wiring)
        self.naming_slider.set_value(review.thresholds.naming)
        self._thresholds.setVisible(any(row.options for row in proposal.rows))
        notes = dict.fromkeys(
            edit.options[0].reason.rstrip(".") for edit in proposal.edits if edit.is_required
        )
        self.notes.setText(" ".join(f"{note}." for note in notes))
        self.notes.setVisible(bool(notes))
        self._show_footer(review)
        self.edit_list.link_tab_order(self.code_view, self._footer_widgets)
        if is_new:
            self._show_depths(review)
            if is_first or not self.underMouse():
                self._fit_content()
            self.code_view.scroll_to_changes()

    def clear_review(self) -> None:
        self._review = None
        self.code_view.set_preview([])
        self.code_view.setAccessibleDescription("")

    def reject(self) -> None:
        self._session.cancel()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self._session.is_hovered = event.type() == QEvent.Type.Enter
        elif event.type() == QEvent.Type.ActivationChange:
            self._session.is_focused = self.isActiveWindow()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            widget = self.focusWidget()
            (widget if isinstance(widget, QPushButton) else self.accept_button).click()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.windowHandle().startSystemMove()

    def _create_layout(self) -> None:
        title = create_row(self.title, self.depth_box, stretch=0)
        subtitle = create_row(self.guess_badge, self.subtitle, spacing=7, stretch=1)
        header = create_row(
            Logo(30), create_column(title, subtitle, spacing=2), spacing=11, margins=(_MARGIN, 11), stretch=1
        )
        captions = [
            Label(text, "muted") for text in ("Confidence needed to use your names", "to invent names")
        ]
        self._thresholds = create_frame(
            "content", create_row(captions[0], self.wiring_slider, captions[1], self.naming_slider, STRETCH)
        )
        self._thresholds.setFont(theme.get_text_font(0.9))
        for threshold in (self.wiring_slider, self.naming_slider):
            threshold.slider.setFixedWidth(5 * self.fontMetrics().height())
        for label in self._thresholds.findChildren(Label):
            label.setFont(theme.get_text_font(0.9))
        body = create_column(self.edit_list, self.notes, self._thresholds, spacing=10)
        body.setContentsMargins(_MARGIN, 4, _MARGIN, 10)
        footer = create_row(
            self.footnote, self.dismiss_button, self.accept_button, margins=(_MARGIN, 12), stretch=0
        )
        lines = [create_frame("separator") for _ in range(3)]
        self._body = body
        self._layout = create_column(
            header, lines[0], self.code_view, lines[1], body, lines[2], footer, spacing=0, stretch=2
        )
        self.card.setLayout(self._layout)
        sliders = self.wiring_slider.slider, self.naming_slider.slider
        self._footer_widgets: list[QWidget] = [*sliders, self.dismiss_button, self.accept_button]

    def _connect_signals(self) -> None:
        session = self._session
        session.changed.connect(self._refresh)
        session.show_requested.connect(self._show_window)
        self._idle_timer.timeout.connect(session.hide_if_ignored)
        self.code_view.line_clicked.connect(session.move_to_line)
        self.code_view.move_requested.connect(session.move_by_lines)
        self.edit_list.group_toggled.connect(self._fit_content)
        self.depth_box.activated.connect(lambda index: session.set_depth(self.depth_box.itemData(index)))
        self.wiring_slider.moved.connect(self._set_thresholds)
        self.naming_slider.moved.connect(self._set_thresholds)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._select_focused_edit)
        shortcuts = {
            "Alt+W": self.wiring_slider.setFocus,
            "Alt+N": self.naming_slider.setFocus,
            "Ctrl+Up": partial(session.move_by_lines, -1),
            "Ctrl+Down": partial(session.move_by_lines, 1),
            "Ctrl+Left": partial(self._step_depth, -1),
            "Ctrl+Right": partial(self._step_depth, 1),
        }
        for keys, slot in shortcuts.items():
            QShortcut(keys, self).activated.connect(slot)

    def _refresh(self) -> None:
        session = self._session
        if session.review and session.is_visible:
            self.show_review(session.review, is_movable=isinstance(session.target, ClipboardTarget))
        elif self._review:
            self.hide()
            self._idle_timer.stop()
            self.clear_review()
            self._desktop.restore_focus()

    def _show_window(self, focus: bool) -> None:
        self.accept_button.setFocus()
        self.show()
        self.code_view.scroll_to_changes()
        self._idle_timer.start()
        if focus:
            self._desktop.request_focus(self)

    def _show_depths(self, review: Review) -> None:
        self.depth_box.clear()
        for depth in review.proposal.depths:
            header = depth.header.rstrip(":")
            if header.startswith(("def ", "async def ", "class ")):
                header = header.partition("(")[0]
            header = shorten(header, _MAX_HEADER_LENGTH, placeholder="…")
            self.depth_box.addItem(f"Inside {header}" if header else "At module level", depth.level)
        self.depth_box.setCurrentIndex(self.depth_box.findData(review.depth))
        self.depth_box.setVisible(self.depth_box.count() > 1)

    def _show_footer(self, review: Review) -> None:
        session, unresolved = self._session, review.adaptation.unresolved
        if session.error:
            self.footnote.set_message(session.error, "error")
        elif unresolved:
            self.footnote.set_message(
                f"You will still have to fill in {review.describe_unresolved()}", "warning"
            )
        else:
            self.footnote.set_message(session.target.describe_accept(review) if session.target else "")
        self.accept_button.setText(f"Accept with {len(unresolved)} unresolved" if unresolved else "Accept")
        if not session.can_accept and self.focusWidget() is self.accept_button:
            self.card.setFocus()  # Otherwise a neighbouring button would get the focus, and then Enter.
        self.accept_button.setEnabled(session.can_accept)
        if session.can_accept and self.focusWidget() is self.card:
            self.accept_button.setFocus()

    def _fit_content(self) -> None:
        self.ensurePolished()
        line_height = self.fontMetrics().height()
        width = max(self.code_view.sizeHint().width(), self.edit_list.sizeHint().width() + 2 * _MARGIN)
        self.code_view.updateGeometry()
        self.edit_list.updateGeometry()
        self._body.invalidate()
        self._layout.invalidate()
        self.fit_layout(self._layout, min(max(width, 42 * line_height), 58 * line_height))
        self._layout.activate()

    def _set_thresholds(self) -> None:
        thresholds = Thresholds(self.wiring_slider.get_value(), self.naming_slider.get_value())
        self._session.edit_review(lambda review: review.set_thresholds(thresholds))

    def _step_depth(self, step: int) -> None:
        if (level := self.depth_box.itemData(self.depth_box.currentIndex() + step)) is not None:
            self._session.set_depth(level)

    def _select_focused_edit(self, _: QWidget | None, widget: QWidget | None) -> None:
        if widget and isinstance(row := widget.parent(), EditRow) and self._review:
            self.code_view.select_edit(row.edit.id)


def _describe_location(location: Location) -> str:
    cell = f"Cell {location.cell_index + 1}, line" if location.is_notebook else "Line"
    return _ORIGIN_DESCRIPTIONS[location.origin].format(f"{cell} {location.line}")

"""The edits of a proposal in collapsible groups, one row each."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QLineEdit,
    QScrollArea,
    QStyledItemDelegate,
    QWidget,
)

from adaptivepaste.tray.ui import theme
from adaptivepaste.tray.ui.widgets import (
    STRETCH,
    ComboBox,
    ElidedLabel,
    Label,
    create_button,
    create_column,
    create_frame,
    create_row,
    escape_mnemonics,
    set_tone,
    set_tooltip,
)
from adaptivepaste.tray.workflow.review import Group, Review
from adaptivepaste.tray.workflow.session import ProposalSession
from adaptivepaste_engine import Edit, Kind

_MAX_HEIGHT_IN_LINES = 19
_STATEMENT_WIDTH_IN_LINES = 38
_MAX_ROWS_PER_GROUP = 200
_MAX_NAME_LENGTH = 24
_CHECKBOX_WIDTH = 28


class NameField(ComboBox):
    """Lists the options of an edit with their confidences, and completes from all candidates."""

    def __init__(self) -> None:
        super().__init__()
        self.editor = QLineEdit(placeholderText="type a name")
        self.setLineEdit(self.editor)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.completions = QStringListModel(self)
        self.name_completer = QCompleter(self.completions, self)
        self.name_completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.name_completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.editor.setCompleter(self.name_completer)
        if popup := self.name_completer.popup():
            popup.setObjectName("completions")
            popup.setItemDelegate(QStyledItemDelegate(popup))

    def show_options(self, edit: Edit, text: str) -> None:
        """Display `text`, without disturbing what is being typed."""
        typed_text, cursor = self.editor.text(), self.editor.cursorPosition()
        width = max((len(option.name) for option in edit.options), default=0)
        labels = [f"{option.name:{width}} {option.confidence:5.0%}" for option in edit.options]
        with QSignalBlocker(self):
            if labels != [self.itemText(index) for index in range(self.count())]:
                self.clear()
                for label, option in zip(labels, edit.options, strict=True):
                    self.addItem(label, option.name)
                self.view().setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * (width + 10)))
            if self.currentIndex() != (index := self.findData(text)):
                self.setCurrentIndex(index)
        is_typed = typed_text.strip() == text
        if self.editor.text() != (new_text := typed_text if is_typed else text):
            self.editor.setText(new_text)
            self.editor.setCursorPosition(cursor if is_typed else 0)


class EditRow(QWidget):
    edit: Edit

    def __init__(self, session: ProposalSession) -> None:
        super().__init__()
        self._session = session
        self._is_typing = False
        self.checkbox, self.field, self.reason = QCheckBox(), NameField(), ElidedLabel()
        self.checkbox.setFont(theme.get_code_font())
        self._arrow, self.confidence = Label("→", "muted"), Label()
        self.confidence.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.confidence.setFixedWidth(self.fontMetrics().horizontalAdvance("100%") + 2)
        self.setLayout(
            create_row(
                self.checkbox, self._arrow, self.field, self.confidence, self.reason, spacing=9, stretch=4
            )
        )
        self.checkbox.clicked.connect(self._set_checked)
        self.field.editor.textEdited.connect(partial(self._set_text, is_typing=True))
        self.field.editor.editingFinished.connect(self._finish_typing)
        self.field.name_completer.activated.connect(self._set_text)
        self.field.activated.connect(lambda index: self._set_text(self.field.itemData(index)))

    def show_edit(self, edit: Edit, review: Review, label_width: int, field_width: int) -> None:
        self.edit, item = edit, review.adaptation.rendered[edit.id]
        text, error = review.get_text(edit), review.errors.get(edit.id)
        option = next((option for option in edit.options if option.name == text), None)
        label = _get_label(edit)
        width = (
            label_width if edit.slot else label_width + field_width + 2 * 9 + self._arrow.sizeHint().width()
        )
        width += 0 if edit.slot else self.confidence.width() + 9
        if edit.kind is Kind.STATEMENT:
            width = _STATEMENT_WIDTH_IN_LINES * self.fontMetrics().height()
        elided = self.checkbox.fontMetrics().elidedText(
            label, Qt.TextElideMode.ElideRight, width - _CHECKBOX_WIDTH + 4
        )
        self.checkbox.setFixedWidth(width)
        self.checkbox.setText(escape_mnemonics(elided))
        self.checkbox.setAccessibleName(f"Replace {label}" if edit.slot else label)
        self.checkbox.setChecked(item.is_applied or bool(error))
        set_tooltip(self.checkbox, "" if elided == label else label[:500])
        for widget in (self._arrow, self.field, self.confidence):
            widget.setVisible(bool(edit.slot))

        reason = option.reason.replace("`", "").rstrip(".") if option else "Your choice" * item.is_applied
        if error:  # An unfinished name is not an error yet.
            self.reason.set_message("" if self._is_typing else error, "muted" if self._is_typing else "error")
        elif item.is_unresolved:
            problem = "A placeholder" if edit.kind in (Kind.LITERAL, Kind.KEY) else "Not defined in your file"
            self.reason.set_message(reason if option and option.needs_confirmation else problem, "warning")
        else:
            self.reason.set_message("" if edit.kind is Kind.STATEMENT else reason)
        if edit.slot:
            self.field.setFixedWidth(field_width)
            self.field.show_options(edit, text)
            self.field.setAccessibleName(f"Replacement for {label}")
            self.field.setAccessibleDescription(self.reason.text())
            tone = self.reason.property("tone")
            set_tone(self.field, tone if tone == "error" else "" if item.is_applied or error else "muted")
            percentage = f"{option.confidence:.0%}" if option and option.confidence else ""
            self.confidence.set_message(percentage, "" if item.is_applied else "muted")

    def _set_text(self, text: str, *, is_typing: bool = False) -> None:
        self._is_typing = is_typing
        if is_typing and self._session.review:
            self.field.completions.setStringList(self._session.review.list_candidates(self.edit))
        self._session.edit_review(lambda review: review.set_text(self.edit, text.strip()))

    def _finish_typing(self) -> None:
        if self._is_typing:
            self._is_typing = False
            self._session.edit_review()

    def _set_checked(self, is_checked: bool) -> None:
        self._session.edit_review(lambda review: review.set_checked(self.edit, is_checked))
        if is_checked and self.edit.slot and not self.field.editor.text():
            self.field.setFocus()


class EditList(QScrollArea):
    """Rows are reused, because creating widgets would be the slowest part of opening the dialog."""

    group_toggled = Signal()

    def __init__(self, session: ProposalSession) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows: dict[str, EditRow] = {}
        """The visible rows in order, by edit identifier."""
        self.headers = {
            group: create_button("", partial(self._toggle_group, group), "group") for group in Group
        }
        self._session = session
        self._collapsed_groups = set[Group]()
        self._focus_chain: list[QWidget] = []
        self._pools: dict[Group, list[EditRow]] = {group: [] for group in Group}
        self._layouts = {group: create_column(header, spacing=5) for group, header in self.headers.items()}
        self._layout = create_column(*self._layouts.values(), STRETCH, spacing=3)
        self.setWidget(create_frame("content", self._layout))
        for header in self.headers.values():
            header.setFont(theme.get_text_font(0.9, bold=True))

    def reset_groups(self) -> None:
        self._collapsed_groups = {Group.STATEMENTS}
        self.verticalScrollBar().setValue(0)

    def show_review(self, review: Review) -> None:
        character_width = QFontMetricsF(theme.get_code_font()).horizontalAdvance("0")
        rows = review.proposal.rows
        old_length = max([8, *(len(_get_label(edit)) for edit in rows)])
        new_length = max([14, *(len(option.name) for edit in rows for option in edit.options[:1])])
        label_width = round(min(old_length, _MAX_NAME_LENGTH) * character_width) + _CHECKBOX_WIDTH
        field_width = round(min(new_length, _MAX_NAME_LENGTH) * character_width) + 44
        self.rows, focus_chain = {}, list[QWidget]()
        for group, header in self.headers.items():
            edits, pool = review.groups.get(group, []), self._pools[group]
            is_collapsed = group in self._collapsed_groups
            header.setVisible(bool(edits))
            header.setText(f"{group.value} ({len(edits)})…" if is_collapsed else group.value)
            is_warning = group is Group.UNRESOLVED and review.adaptation.unresolved
            set_tone(header, "warning" if is_warning else "muted" if is_collapsed else "")
            focus_chain.append(header)
            edits = [] if is_collapsed else edits[:_MAX_ROWS_PER_GROUP]
            while len(pool) < len(edits):
                pool.append(EditRow(self._session))
                self._layouts[group].addWidget(pool[-1])
            for index, row in enumerate(pool):
                if index < len(edits):
                    row.show_edit(edits[index], review, label_width, field_width)
                    self.rows[edits[index].id] = row
                    focus_chain += [row.checkbox, row.field]
                row.setVisible(index < len(edits))
        self._focus_chain = focus_chain
        self._layout.invalidate()
        self._layout.activate()  # A hidden window does not update the size hints of nested layouts.
        self.setVisible(bool(review.groups))

    def link_tab_order(self, before: QWidget, after: list[QWidget]) -> None:
        for first, second in pairwise([before, *self._focus_chain, *after]):
            QWidget.setTabOrder(first, second)

    def sizeHint(self) -> QSize:
        widths = (
            row.sizeHint().width() + row.fontMetrics().horizontalAdvance(row.reason.text())
            for row in self.rows.values()
        )
        height = min(self._layout.sizeHint().height(), _MAX_HEIGHT_IN_LINES * self.fontMetrics().height())
        return QSize(max(widths, default=0) + 16, height)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), 4 * self.fontMetrics().height()))

    def _toggle_group(self, group: Group) -> None:
        self._collapsed_groups ^= {group}
        self._session.edit_review()
        self.group_toggled.emit()


def _get_label(edit: Edit) -> str:
    old_text, new_text = " ".join(edit.old.split()), "" if edit.slot else edit.options[0].name
    match edit.kind:
        case Kind.IMPORT:
            return new_text
        case Kind.DROP | Kind.MOVE:
            return f"{edit.kind.value.capitalize()} {old_text}"
        case Kind.CONVERSION if old_text and new_text:
            return f"{old_text if len(old_text) <= 12 else old_text[:11] + '…'} → {new_text}"
    return old_text or new_text

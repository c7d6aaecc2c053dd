"""The preview of the file. Only the visible lines are highlighted and painted."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from adaptivepaste.tray.ui import highlight, theme
from adaptivepaste.tray.workflow.preview import CONTEXT_LINE_COUNT, Change, Line, fold_lines

_LINES_BELOW = 2
_MIN_LINE_COUNT, _MAX_LINE_COUNT = 7, 18
_MAX_LINE_LENGTH = 2000
_PADDING = 6
_OLD, _NEW, _UNRESOLVED = "removed", "added", "warning"


class _Run(NamedTuple):
    x: float
    width: float
    text: str
    role: str
    edit_id: str | None


class CodeView(QAbstractScrollArea):
    line_clicked = Signal(int)
    """The line's number in the file before the paste."""
    move_requested = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFont(theme.get_code_font())
        self.setAccessibleName("The pasted code in its file")
        self.viewport().setMouseTracking(True)
        self.is_movable = False
        self.is_folded = True
        self._metrics = QFontMetricsF(self.font())
        self._line_height = round(self._metrics.height() * 1.22)
        self._character_width = self._metrics.horizontalAdvance("0")
        self._selected_edit_id: str | None = None
        self.set_preview([])

    def set_preview(self, lines: list[Line]) -> None:
        self.all_lines = lines
        self.lines = fold_lines(lines) if self.is_folded else lines
        self._texts = [line.text[:_MAX_LINE_LENGTH] for line in self.lines]
        self._changed_indices = [
            index for index, line in enumerate(self.lines) if line.change is not Change.NONE
        ]
        self._hovered_index: int | None = None
        # Only changed lines count: users know how their own lines end.
        lengths = (
            len(self._texts[index].expandtabs(4))
            + sum(len(mark.old_text or "") + 1 for mark in self.lines[index].marks)
            for index in self._changed_indices
        )
        self._content_width = round(
            self._get_gutter_width() + (max(lengths, default=0) + 2) * self._character_width
        )
        self._update_scroll_ranges()
        self.viewport().update()

    def scroll_to_changes(self) -> None:
        """Show all changes, or the paste if they do not fit, and then the first marked text."""
        indices, visible_count = self._changed_indices or [0], self._get_visible_count()
        spare_count = visible_count - (indices[-1] - indices[0] + 1)
        if spare_count >= 0:
            top = indices[0] - max(spare_count - _LINES_BELOW, spare_count // 2)
        else:
            paste_start = max(
                index for offset, index in enumerate(indices) if indices[offset - 1] != index - 1
            )
            top = min(paste_start - 2, indices[-1] + 2 - visible_count)
        self.verticalScrollBar().setValue(top)
        self.horizontalScrollBar().setValue(0)
        self.select_edit(None)

    def select_edit(self, edit_id: str | None) -> None:
        """Outline an edit's marks and scroll to the first. None scrolls to the first mark in view."""
        self._selected_edit_id = edit_id
        self.viewport().update()
        vertical, horizontal = self.verticalScrollBar(), self.horizontalScrollBar()
        visible = range(vertical.value(), vertical.value() + self._get_visible_count())
        for index in self._changed_indices if edit_id else (i for i in self._changed_indices if i in visible):
            runs = [
                run for run in self._iter_runs(index, None) if run.edit_id and edit_id in (None, run.edit_id)
            ]
            if runs:
                last = next(run for run in runs if run.role != _OLD)
                right = last.x + last.width + 4 * self._character_width + self._get_gutter_width()
                horizontal.setValue(round(min(max(right - self.viewport().width(), 0), runs[0].x)))
                if index not in visible:
                    vertical.setValue(index - len(visible) // 2)
                return

    def get_line_center(self, index: int) -> QPointF:
        return QPointF(self.viewport().width() / 2, self._get_top(index) + self._line_height / 2)

    def sizeHint(self) -> QSize:
        first, last = (self._changed_indices or [0])[0], (self._changed_indices or [0])[-1]
        is_contiguous = last - first < len(self._changed_indices)
        line_count = last - first + 1 + _LINES_BELOW + (CONTEXT_LINE_COUNT if is_contiguous else 1)
        line_count = min(max(line_count, _MIN_LINE_COUNT), _MAX_LINE_COUNT, len(self.lines) + 1)
        return QSize(self._content_width + 12, line_count * self._line_height + 2 * _PADDING)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 3 * self._line_height)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, first = theme.get_palette(), self.verticalScrollBar().value()
        end = min(first + self._get_visible_count(), len(self.lines))
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.viewport().rect(), palette.base)
            for index, roles in enumerate(
                highlight.get_roles(self._texts, first, end) if self.lines else (), first
            ):
                self._paint_line(painter, index, roles, palette)
            if self._hovered_index is not None and self.lines[self._hovered_index].old_number:
                is_blank = not self._texts[self._hovered_index].strip()
                y = self._get_top(self._hovered_index) + self._line_height / (2 if is_blank else 1)
                painter.fillRect(
                    QRectF(self._get_gutter_width(), y - 1, self.viewport().width(), 2), palette.link
                )
            if self.hasFocus():
                painter.fillRect(QRectF(0, 0, 2, self.height()), palette.link)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._set_hovered_index(self._get_clickable_index(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._set_hovered_index(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._get_clickable_index(event)
        if index is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if old_number := self.lines[index].old_number:
            self.line_clicked.emit(old_number)
        else:  # Unfold, keeping the paste where it is on the screen.
            top = self.verticalScrollBar().value() + len(self.all_lines) - len(self.lines)
            self.is_folded = False
            self.set_preview(self.all_lines)
            self.verticalScrollBar().setValue(top)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.is_movable and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.move_requested.emit(-1 if event.key() == Qt.Key.Key_Up else 1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_scroll_ranges()

    def _paint_line(self, painter: QPainter, index: int, roles: list[str], palette: theme.Palette) -> None:
        line, top, gutter_width = self.lines[index], self._get_top(index), self._get_gutter_width()
        band = QRectF(0, top, self.viewport().width(), self._line_height)
        baseline = top + round((self._line_height + self._metrics.ascent() - self._metrics.descent()) / 2)
        background, colour, sign = {
            Change.NONE: (palette.base, palette.faint, ""),
            Change.ADDED: (palette.added_line, palette.added, "+"),
            Change.DROPPED: (palette.removed_line, palette.removed, "\N{MINUS SIGN}"),
            Change.FOLDED: (palette.hover, palette.muted, "⋯"),
        }[line.change]
        painter.fillRect(band, background)
        painter.setPen(colour)
        painter.drawText(QPointF(gutter_width - 2 * self._character_width, baseline), sign)
        painter.setPen(palette.faint)
        number = str(line.number or "")
        painter.drawText(QPointF(gutter_width - (3 + len(number)) * self._character_width, baseline), number)

        painter.save()
        painter.setClipRect(band.adjusted(gutter_width - 3, 0, 0, 0))
        painter.setOpacity(0.8 if line.change is Change.NONE else 1)
        for run in self._iter_runs(index, roles):
            x = gutter_width - self.horizontalScrollBar().value() + run.x
            if run.role in (_NEW, _UNRESOLVED):
                painter.setPen(
                    QColor(palette.link if run.edit_id == self._selected_edit_id else "transparent")
                )
                painter.setBrush(QColor(palette.added_word if run.role == _NEW else palette.warning_word))
                painter.drawRoundedRect(
                    QRectF(x - 1.5, top + 1.5, run.width + 3, self._line_height - 3), 4, 4
                )
            painter.setPen(getattr(palette, run.role))
            painter.drawText(QPointF(x, baseline), run.text)
            if run.role in (_OLD, _UNRESOLVED):  # Struck through or underlined, for users who see no colour.
                y = round(baseline + (2 if run.role == _UNRESOLVED else -self._metrics.xHeight() / 2))
                width = self._metrics.horizontalAdvance(run.text.lstrip())
                painter.fillRect(QRectF(x + run.width - width, y, width, 1), getattr(palette, run.role))
        painter.restore()

    def _iter_runs(self, index: int, roles: list[str] | None) -> Iterator[_Run]:
        """Yield the runs of one colour, with the old text of each replacement before the new."""
        line, text = self.lines[index], self._texts[index]
        if roles is None or line.change in (Change.DROPPED, Change.FOLDED):
            roles = [_OLD if line.change is Change.DROPPED else "muted"] * len(text)
        cells: list[tuple[str, str, str | None]] = [(*cell, None) for cell in zip(text, roles, strict=False)]
        for start, end, old_text, edit_id in reversed(line.marks):
            role = _UNRESOLVED if old_text is None else _NEW
            cells[start:end] = [
                (old_text or "", _OLD, edit_id),
                *((cell[0], role, edit_id) for cell in cells[start:end]),
            ]
            if start >= len(text):
                del cells[-1]
        x = 0.0
        for (role, run_edit_id), group in groupby(cells, key=lambda cell: cell[1:]):
            if run_text := "".join(cell[0] for cell in group).replace("\t", "    "):
                width = self._metrics.horizontalAdvance(run_text)
                yield _Run(x, width, run_text, role, run_edit_id)
                x += width + self._character_width * 0.7 * (role == _OLD)

    def _set_hovered_index(self, index: int | None) -> None:
        if index != self._hovered_index:
            self._hovered_index = index
            self.viewport().setCursor(
                Qt.CursorShape.ArrowCursor if index is None else Qt.CursorShape.PointingHandCursor
            )
            self.viewport().update()

    def _get_clickable_index(self, event: QMouseEvent) -> int | None:
        index = self.verticalScrollBar().value() + int((event.position().y() - _PADDING) // self._line_height)
        line = self.lines[index] if 0 <= index < len(self.lines) else None
        return (
            index
            if line and (line.change is Change.FOLDED or (self.is_movable and line.old_number))
            else None
        )

    def _update_scroll_ranges(self) -> None:
        vertical, horizontal = self.verticalScrollBar(), self.horizontalScrollBar()
        vertical.setRange(0, max(len(self.lines) - self._get_visible_count(), 0))
        vertical.setPageStep(self._get_visible_count())
        horizontal.setRange(0, max(self._content_width - self.viewport().width(), 0))
        horizontal.setPageStep(self.viewport().width())
        horizontal.setSingleStep(self._line_height)

    def _get_gutter_width(self) -> float:
        return (max(len(str(len(self.all_lines))), 2) + 5) * self._character_width

    def _get_visible_count(self) -> int:
        return max(self.viewport().height() // self._line_height, 1)

    def _get_top(self, index: int) -> int:
        return _PADDING + (index - self.verticalScrollBar().value()) * self._line_height

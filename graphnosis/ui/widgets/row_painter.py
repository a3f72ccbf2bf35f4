"""Paints a Row. Painting draws characters, so nothing in a row can act as markup."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from graphnosis.ui import theme
from graphnosis.ui.presenters.rows import Row

Index = QModelIndex | QPersistentModelIndex

_SIDE, _TOP, _GAP = 10, 8, 4
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: QListView, row_at: Callable[[int], Row], lines: int, notes: bool) -> None:
        super().__init__(view)
        self._view, self._row_at, self._lines, self._notes = view, row_at, lines, notes

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        text, small = self._view.fontMetrics(), QFontMetrics(self._small())
        return QSize(60, 2 * _TOP + self._lines * text.lineSpacing() + (1 + self._notes) * (_GAP + small.height()) + 2)

    def action_area(self, area: QRect, row: Row) -> QRect:
        if not row.action:
            return QRect()
        width = self._view.fontMetrics().horizontalAdvance(row.action) + 2 * _SIDE
        return QRect(area.right() - width - _SIDE, area.center().y() - 13, width, 28)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, area = self._row_at(index.row()), option.rect
        painter.save()
        painter.setClipRect(area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_ground(painter, area, option.state)
        inner = area.adjusted(_SIDE, _TOP, -_SIDE, -_TOP)
        painter.setFont(self._view.font())
        if row.action:
            button = self.action_area(area, row)
            inner.setRight(button.left() - _SIDE)
            painter.setPen(theme.colour("edge"))
            painter.setBrush(theme.colour("surface"))
            painter.drawRoundedRect(button.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            painter.setPen(theme.colour("text"))
            painter.drawText(button, Qt.AlignmentFlag.AlignCenter, row.action)
        lines, step = self._wrapped(row.text, inner.width()), self._view.fontMetrics().lineSpacing()
        top = inner.top() + (self._lines - len(lines)) * step // 2
        painter.setPen(theme.colour("muted" if row.dim else "text"))
        for number, line in enumerate(lines):
            painter.drawText(QRect(inner.left(), top + number * step, inner.width(), step), _LEFT, line)
        painter.setFont(self._small())
        below = QRect(inner.left(), top + len(lines) * step + _GAP, inner.width(), painter.fontMetrics().height() + 2)
        self._paint_detail(painter, row, below, bool(option.state & QStyle.StateFlag.State_Selected))
        if self._notes:
            _paint_caption(painter, row.note, below.translated(0, below.height() + 1))
        painter.restore()

    def _paint_ground(self, painter: QPainter, area: QRect, state: QStyle.StateFlag) -> None:
        selected = state & QStyle.StateFlag.State_Selected
        focused = state & QStyle.StateFlag.State_HasFocus
        if selected or focused or state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(theme.colour("accent_tint" if selected else "window"))
            painter.setPen(theme.colour("accent") if focused else Qt.PenStyle.NoPen)
            painter.drawRoundedRect(area.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 7, 7)

    def _paint_detail(self, painter: QPainter, row: Row, area: QRect, selected: bool) -> None:
        metrics, rest = painter.fontMetrics(), QRect(area)
        for mark in row.marks:
            word = metrics.elidedText(mark.word, Qt.TextElideMode.ElideRight, 160)
            pill = QRect(rest.left(), rest.top(), metrics.horizontalAdvance(word) + 12, rest.height())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("surface") if selected else theme.tint(mark.tone))
            painter.drawRoundedRect(pill, 5, 5)
            painter.setPen(theme.colour(mark.tone))
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, word)
            rest.setLeft(pill.right() + 7)
        _paint_caption(painter, row.detail, rest)

    def _wrapped(self, text: str, width: int) -> list[str]:
        layout, wrapping = QTextLayout(text, self._view.font()), QTextOption()
        wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(wrapping)
        units = text.encode("utf-16-le", "replace")  # Qt counts in these
        lines, start = [], 0
        layout.beginLayout()
        for _ in range(self._lines - 1):
            if not (line := layout.createLine()).isValid():
                break
            line.setLineWidth(width)
            end = start + 2 * line.textLength()
            lines.append(units[start:end].decode("utf-16-le", "replace"))
            start = end
        layout.endLayout()
        if rest := units[start:].decode("utf-16-le", "replace"):
            lines.append(self._view.fontMetrics().elidedText(rest, Qt.TextElideMode.ElideRight, width))
        return lines

    def _small(self) -> QFont:
        font = QFont(self._view.font())
        font.setPointSizeF(font.pointSizeF() * 0.88)
        return font


def _paint_caption(painter: QPainter, text: str, area: QRect) -> None:
    painter.setPen(theme.colour("muted"))
    painter.drawText(area, _LEFT, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width()))

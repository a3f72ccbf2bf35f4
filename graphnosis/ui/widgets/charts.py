"""The health ring, meters and trend lines."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from graphnosis.ui import theme

_FULL_TURN = 360 * 16


class Ring(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.score: int | None = None
        self.setFixedSize(128, 128)
        self.show_score(None)

    def show_score(self, score: int | None) -> None:
        self.score = score
        self.setAccessibleName(f"Memory health: {'not measured yet' if score is None else f'{score} of 100'}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect()).adjusted(7, 7, -7, -7)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(_pen("raised", 10))
            painter.drawEllipse(area)
            if self.score:
                painter.setPen(_pen("accent_fill", 10))
                painter.drawArc(area, _FULL_TURN // 4, -_FULL_TURN * self.score // 100)
            painter.setPen(theme.colour("muted"))
            painter.drawText(area.translated(0, 24), Qt.AlignmentFlag.AlignCenter, "of 100")
            font = QFont(self.font())
            font.setPixelSize(36)
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(theme.colour("faint" if self.score is None else "text"))
            painter.drawText(
                area.translated(0, -7), Qt.AlignmentFlag.AlignCenter, "–" if self.score is None else str(self.score)
            )


class Meter(QWidget):
    """A bar filled to a share from 0 to 1."""

    def __init__(self, share: float = 0, tone: str = "accent_fill") -> None:
        super().__init__()
        self._share, self._tone = share, tone
        self.setFixedHeight(6)
        self.setMinimumWidth(30)

    def show_share(self, share: float, tone: str = "accent_fill") -> None:
        self._share, self._tone = share, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for share, tone in ((1.0, "line"), (self._share, self._tone)):
                painter.setBrush(theme.colour(tone))
                painter.drawRoundedRect(QRectF(0, 0, self.width() * share, self.height()), 3, 3)


class Trend(QWidget):
    """Values from 0 to 1, oldest first and evenly spaced."""

    def __init__(self, name: str, height: int) -> None:
        super().__init__()
        self._values: Sequence[float] = ()
        self.setAccessibleName(name)
        self.setFixedHeight(height)
        self.setMinimumWidth(70)

    def show_values(self, values: Sequence[float]) -> None:
        self._values = values
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect()).adjusted(4, 4, -5, -4)
        step = area.width() / max(len(self._values) - 1, 1)
        points = [
            QPointF(area.right() - (len(self._values) - 1 - at) * step, area.bottom() - value * area.height())
            for at, value in enumerate(self._values)
        ]
        with QPainter(self) as painter:
            painter.setPen(_pen("line", 1))
            for height in (area.top(), area.center().y(), area.bottom()):
                painter.drawLine(QPointF(area.left(), height), QPointF(area.right(), height))
            if points:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(_pen("accent", 2))
                painter.drawPolyline(points)
                painter.setBrush(theme.colour("accent"))
                painter.drawEllipse(points[-1], 2.5, 2.5)


def _pen(tone: str, width: float) -> QPen:
    return QPen(theme.colour(tone), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)

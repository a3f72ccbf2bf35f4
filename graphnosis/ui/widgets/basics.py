"""Labels, buttons and layouts. Text given to any of them stays text."""

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QShortcut,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from graphnosis.ui import theme

STRETCH = None
Part = QWidget | QLayout | None

_LONG_RUN = re.compile(r"\S{24,}")
_BREAKABLE = re.compile(r".{3,17}[._/(-](?=.{3})|.{18}(?=.{6})")  # after punctuation, where there is some
_ICON_TONES = {"primary": "on_accent", "danger": "danger", "link": "accent"}


class Label(QLabel):
    """Wraps, even inside a long word, so that it never widens its layout."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = True, centred: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        if centred:
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(_LONG_RUN.sub(_with_breaks, text) if self.wordWrap() else text)

    def say(self, text: str) -> None:
        """Takes no room while there is nothing to say."""
        self.setText(text)
        self.setVisible(bool(text))

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        return QSize(min(hint.width(), 40), hint.height()) if self.wordWrap() else hint


class Line(Label):
    """One line that takes the room it is given, with an ellipsis if that is too little."""

    def __init__(self, text: str = "", role: str = "", *, keep_end: bool = False) -> None:
        super().__init__(text, role, wrap=False)
        self._cut = Qt.TextElideMode.ElideLeft if keep_end else Qt.TextElideMode.ElideRight
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        shown = self.fontMetrics().elidedText(self.text(), self._cut, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft, shown)


class Button(QPushButton):
    def __init__(
        self, text: str, pressed: Callable[[], object] | None = None, role: str = "", icon: str = "", name: str = ""
    ) -> None:
        super().__init__()
        self._icon, self._tone = icon, _ICON_TONES.get(role, "muted")
        self.setProperty("role", role)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setText(text)
        if name:
            self.setAccessibleName(name)
        if pressed:
            self.clicked.connect(lambda: pressed())
        self._draw_icon()

    def setText(self, text: str) -> None:
        super().setText((" " if self._icon and text else "") + text.replace("&", "&&"))
        self.setAccessibleName(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, and never a dialog's default in its place."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.EnabledChange):
            self._draw_icon()
        super().changeEvent(event)

    def _draw_icon(self) -> None:
        if self._icon:
            self.setIcon(theme.icon(self._icon, self._tone if self.isEnabled() else "muted"))


class Tile(Button):
    """A button that is as large as the widgets laid out on it."""

    def __init__(self, content: QLayout, pressed: Callable[[], object], name: str) -> None:
        super().__init__("", pressed, "tile", name=name)
        self._content = content
        self.setLayout(content)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(content.hasHeightForWidth())
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._content.minimumSize()


class Picture(QWidget):
    def __init__(self, name: str, size: int, tone: str = "accent") -> None:
        super().__init__()
        self.name, self._tone = name, tone
        self.setFixedHeight(size)
        self.setMinimumWidth(size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            theme.icon(self.name, self._tone, self.height()).paint(painter, self.rect())


class Choice(QComboBox):
    """A dropdown whose width does not depend on what it lists."""

    def __init__(self, name: str, options: dict[str, object] | None = None, characters: int = 14) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        for text, value in (options or {}).items():
            self.addItem(text, value)


def field(name: str, hint: str = "", *, secret: bool = False) -> QLineEdit:
    edit = QLineEdit()
    edit.setAccessibleName(name)
    edit.setPlaceholderText(hint)
    if secret:
        edit.setEchoMode(QLineEdit.EchoMode.Password)
    return edit


def labelled(text: str, widget: QWidget) -> QBoxLayout:
    return column(Label(text, "caption"), widget, spacing=4)


def row(*parts: Part, spacing: int = 8, margins: tuple[int, int] = (0, 0), grow: Part = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins, grow)


def column(*parts: Part, spacing: int = 8, margins: tuple[int, int] = (0, 0), grow: Part = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins, grow)


def frame(content: QLayout | None, role: str = "panel") -> QFrame:
    framed = QFrame()
    framed.setProperty("role", role)
    if content is not None:
        framed.setLayout(content)
    return framed


def scrolling(content: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(frame(content, "scrolled"))
    return area


def refill(layout: QBoxLayout, *parts: Part) -> None:
    _empty(layout)
    _add(layout, parts, None)


def shortcut(owner: QWidget, keys: str, pressed: Callable[[], object], *, repeat: bool = False) -> None:
    """Works anywhere in the window, while `owner` is showing."""
    binding = QShortcut(QKeySequence(keys), owner)
    binding.setAutoRepeat(repeat)
    binding.activated.connect(pressed)


def announce(owner: QWidget, text: str) -> None:
    """Has a screen reader say it."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(owner, text))


def _with_breaks(run: re.Match[str]) -> str:
    return _BREAKABLE.sub("\\g<0>\u200b", run[0])


def _filled(
    layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int], grow: Part
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins, *margins)
    _add(layout, parts, grow)
    return layout


def _add(layout: QBoxLayout, parts: tuple[Part, ...], grow: Part) -> None:
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))


def _empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            _empty(inner)
            inner.deleteLater()

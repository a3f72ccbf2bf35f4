"""Tab moves in reading order. Qt's own order is that of creation, which widgets that come and go would scramble."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QWidget


def move_focus(root: QWidget | None, forwards: bool) -> bool:
    """False if there is nowhere to go."""
    stops = list(_stops(root))
    if not stops:
        return False
    focused = stops[0].window().focusWidget()
    if focused in stops:
        target = stops[(stops.index(focused) + (1 if forwards else -1)) % len(stops)]
    else:
        target = stops[0 if forwards else -1]
    target.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
    return True


def _stops(widget: QWidget | None) -> Iterator[QWidget]:
    if widget is None or not (widget.isVisible() and widget.isEnabled()):
        return
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    if isinstance(widget, QScrollArea):
        yield from _stops(widget.widget())
    elif isinstance(widget, QSplitter):
        for place in range(widget.count()):
            yield from _stops(widget.widget(place))
    elif layout := widget.layout():
        yield from _stops_in(layout)


def _stops_in(layout: QLayout) -> Iterator[QWidget]:
    for place in range(layout.count()):
        if item := layout.itemAt(place):
            inner = item.layout()
            yield from _stops_in(inner) if inner else _stops(item.widget())

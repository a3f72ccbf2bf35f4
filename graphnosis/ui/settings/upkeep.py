"""Settings: how often each pass runs, and the cortex's switches and limits."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QSpinBox

from graphnosis.cortex import schedule, settings
from graphnosis.ui.presenters import preferences
from graphnosis.ui.presenters.preferences import Interval
from graphnosis.ui.session import Session
from graphnosis.ui.tabs.base import Tab
from graphnosis.ui.widgets.basics import STRETCH, Button, Label, Part, column, frame, refill, row, scrolling

_MINUTES_A_YEAR = 365 * 24 * 60


class Number(QSpinBox):
    def __init__(self, name: str, value: int, least: int, most: int, chosen: Callable[[int], None]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setRange(least, most)
        self.setValue(value)
        self.setFixedWidth(130)
        self.setGroupSeparatorShown(True)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.valueChanged.connect(chosen)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the page must not change a setting."""
        event.ignore()


class UpkeepPage(Tab):
    title = "Upkeep"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._content = column(spacing=8, margins=(18, 14))
        self.setLayout(column(frame(column(scrolling(self._content)))))
        session.changed.disconnect(self.invalidate)  # a pass must not redraw a field that is being typed in

    def refresh(self) -> None:
        self.session.read(self, preferences.read_upkeep, self._show)

    def _show(self, read: tuple[list[Interval], dict[str, Any]]) -> None:
        intervals, values = read
        defaults = Button("Restore defaults", self._restore, "link")
        refill(
            self._content,
            Label("Behaviour", "heading"),
            *(
                self._setting(name, value)
                for name, value in sorted(values.items(), key=lambda each: not isinstance(each[1], bool))
            ),
            row(Label("Minutes between runs", "heading", wrap=False), STRETCH, defaults, margins=(0, 8)),
            *map(self._interval, intervals),
            STRETCH,
        )

    def _interval(self, interval: Interval) -> Part:
        def choose(minutes: int) -> None:
            self.session.change(partial(schedule.set_interval, name=interval.name, minutes=minutes))

        number = Number(f"{interval.title}, minutes between runs", interval.minutes, 1, _MINUTES_A_YEAR, choose)
        title = Label(interval.title)
        return row(title, number, grow=title)

    def _setting(self, name: str, value: bool | int) -> Part:
        def choose(chosen: bool | int) -> None:
            self.session.change(partial(settings.put, name=name, value=chosen))

        setting = settings.SETTINGS[name]
        if isinstance(value, bool):
            box = QCheckBox(setting.meaning)
            box.setChecked(value)
            box.toggled.connect(choose)
            return row(box, margins=(0, 3))
        meaning = Label(setting.meaning + (" (minutes)" if name.endswith("-minutes") else ""))
        return row(meaning, Number(setting.meaning, value, setting.least, setting.most, choose), grow=meaning)

    def _restore(self) -> None:
        self.session.change(preferences.restore_intervals, done=lambda _: self.refresh())

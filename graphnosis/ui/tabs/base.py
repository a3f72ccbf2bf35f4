"""What every tab is."""

from typing import ClassVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from graphnosis.ui.session import Session

MARGINS = (20, 16)


class Tab(QWidget):
    """Reads nothing while it is hidden, and catches up when it is shown."""

    title: ClassVar[str]
    follows_every_write: ClassVar[bool] = False  # and not only the journaled ones

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._stale = True
        self.setAccessibleName(f"{self.title} page")
        (session.written if self.follows_every_write else session.changed).connect(self.invalidate)
        session.engram_chosen.connect(self._start_over)

    def refresh(self) -> None:
        """Reads what the tab shows."""

    def reset(self) -> None:
        """Forgets whatever belonged to the engram that was chosen before."""

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()

    def _start_over(self) -> None:
        self.reset()
        self.invalidate()

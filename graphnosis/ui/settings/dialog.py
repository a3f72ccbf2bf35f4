"""The Settings dialog. A change takes effect as it is made."""

from PySide6.QtWidgets import QWidget

from graphnosis.ui.session import Message, Session
from graphnosis.ui.settings.engrams import EngramsPage
from graphnosis.ui.settings.upkeep import UpkeepPage
from graphnosis.ui.tabs.base import Tab
from graphnosis.ui.widgets.dialog import Dialog
from graphnosis.ui.widgets.pages import Pages

PAGES: tuple[type[Tab], ...] = (
    EngramsPage,
    UpkeepPage,
)


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Settings", 860)
        self.setMinimumHeight(590)
        self.pages = Pages("Settings pages", {page.title: page(session) for page in PAGES})
        session.said.connect(self._show_failure)
        self.present(self.pages)

    def _show_failure(self, message: Message) -> None:
        """The foot of the window may be behind this dialog."""
        self.problem.say(message.text if message.failure else "")

"""The inspector: one memory whole, why it is trusted, what it is tied to, and what can be done with it."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from graphnosis.cortex import links
from graphnosis.model.errors import GraphnosisError, NotFoundError
from graphnosis.model.records import Memory
from graphnosis.ui.presenters import inspecting
from graphnosis.ui.presenters.inspecting import Connection, Details
from graphnosis.ui.presenters.rows import Empty
from graphnosis.ui.presenters.wording import actor, excerpt, joined, moment
from graphnosis.ui.session import Session
from graphnosis.ui.tabs.memories import actions
from graphnosis.ui.widgets.basics import STRETCH, Button, Label, Part, column, refill, row, scrolling
from graphnosis.ui.widgets.charts import Meter
from graphnosis.ui.widgets.empty import OrEmpty
from graphnosis.ui.widgets.entries import entry, section
from graphnosis.ui.widgets.text import TextView

_NOTHING_OPEN = Empty("memory", "No memory is open", "Select one to see its sources, confidence and links.")
_BUTTONS_A_ROW = 3


class Inspector(OrEmpty):
    def __init__(self, session: Session) -> None:
        self._sections = column()
        self.text = TextView("Memory", tallest=300)
        self._heading = Label("", "caption")
        self._area = scrolling(column(self._heading, self.text, self._sections, STRETCH, margins=(16, 14), spacing=6))
        super().__init__(self._area)
        self._session = session
        self.memory_id: str | None = None
        self._details: Details | None = None
        self._shown_links = inspecting.SHOWN
        self.show_empty(_NOTHING_OPEN)

    def open(self, memory_id: str) -> None:
        if memory_id != self.memory_id:
            self.memory_id, self._shown_links = memory_id, inspecting.SHOWN
            self._area.verticalScrollBar().setValue(0)
        self.refresh()

    def refresh(self) -> None:
        if self.memory_id:
            work = partial(inspecting.read, memory_id=self.memory_id, shown_links=self._shown_links)
            self._session.read(self, work, self._show, self._fail)

    def _fail(self, error: GraphnosisError) -> None:
        self._details = None
        self.text.show_text("")
        self._heading.clear()
        refill(self._sections)
        if isinstance(error, NotFoundError):
            self.memory_id = None
            self.show_empty(_NOTHING_OPEN)
        else:
            self.show_failure(error, self.refresh)

    def _show(self, details: Details) -> None:
        self.show_content()
        if details == self._details:
            return
        self._details, memory = details, details.memory
        self._heading.say(excerpt(memory.heading or ""))
        self.text.show_text(memory.text)
        meter = Meter(memory.confidence)
        past = [
            entry(each.summary, joined(actor(each.actor), moment(each.time), "undone" * each.undone))
            for each in details.operations
        ]
        refill(
            self._sections,
            Label(inspecting.context(memory), "caption"),
            *self._state(memory),
            self._buttons(memory),
            *section("Confidence", [row(Label(f"{memory.confidence:.0%}", "strong", wrap=False), meter, grow=meter)]),
            Label(" ".join(details.confidence), "muted"),
            *section("Sources", self._sources(memory)),
            *section("Links", self._links(details), "None yet. Scans weave them, or you can draw one."),
            *section("History", past),
        )

    def _state(self, memory: Memory) -> list[Part]:
        if successor := memory.merged_into or memory.superseded_by:
            what = "Merged into another memory" if memory.merged_into else "Replaced by a newer memory"
            return [entry(what, "Open that one", opens=partial(self.open, successor))]
        if memory.state != "live":
            return [Label(f"This memory is {memory.state}, so recall leaves it out.", "warning")]
        return [Label("Disputed: another memory contradicts it.", "danger")] if memory.disputed else []

    def _buttons(self, memory: Memory) -> QGridLayout:
        session = self._session
        buttons = []
        if memory.state == "live":
            buttons = [
                Button("Correct", partial(actions.correct, self, session, memory, self.open), icon="edit"),
                Button("Link", partial(actions.link, self, session, memory), icon="link"),
                Button("Move", partial(actions.move, self, session, memory.sources, memory.engram), icon="move"),
                Button("Forget", partial(actions.forget, session, memory.id), icon="forget"),
            ]
        elif memory.state != "merged":
            buttons = [Button("Restore", partial(actions.restore, session, memory.id), icon="undo")]
        buttons.append(Button("Erase", partial(actions.erase, self, session, memory), "danger", "erase"))
        grid = QGridLayout()
        grid.setSpacing(6)
        grid.setContentsMargins(0, 6, 0, 0)
        for place, button in enumerate(buttons):
            grid.addWidget(button, *divmod(place, _BUTTONS_A_ROW))
        return grid

    def _sources(self, memory: Memory) -> list[Part]:
        shown: list[Part] = [
            Label(joined(excerpt(s.name), excerpt(s.ref or "", 40))) for s in memory.sources[: inspecting.SHOWN]
        ]
        more = len(memory.sources) - len(shown)
        return [*shown, Label(f"and {more:,} more", "muted")] if more else shown

    def _links(self, details: Details) -> list[Part]:
        shown = [self._link(each) for each in details.connections]
        if more := details.link_count - len(shown):
            shown.append(Button(f"Show more of the other {more:,}", self._show_more_links, "link"))
        return shown

    def _link(self, connection: Connection) -> Part:
        link = connection.link
        said = "Link removed. It will not be made again."
        remove = Button(
            "",
            lambda: self._session.change(lambda core: links.remove(core, link.id), said),
            "quiet",
            "close",
            "Remove link",
        )
        remove.setToolTip("Do not infer this link" if link.premises else "Remove this link")
        premises = [f"Because {' and '.join(connection.premises)}"] if connection.premises else []
        opens = partial(self.open, connection.other.id)
        return entry(connection.other.text, connection.caption, *premises, opens=opens, action=remove)

    def _show_more_links(self) -> None:
        self._shown_links += 2 * inspecting.SHOWN
        self.refresh()

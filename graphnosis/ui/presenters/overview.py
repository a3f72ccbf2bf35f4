"""What the top of the window shows, whichever tab is open."""

from typing import NamedTuple

from graphnosis.cortex import engrams, review
from graphnosis.cortex.core import Core
from graphnosis.model.records import Engram


class Overview(NamedTuple):
    engrams: list[Engram]
    engram: str | None  # the chosen one, or None once it has been renamed, archived or deleted
    cards: int


def read(core: Core, engram: str | None) -> Overview:
    listed = engrams.listing(core)
    if not any(each.name == engram and not each.archived for each in listed):
        engram = None
    return Overview(listed, engram, review.count(core, engram))

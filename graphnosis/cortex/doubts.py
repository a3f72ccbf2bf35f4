"""Answers to a model's doubt about a merge. Each is one operation, whose id is returned."""

from graphnosis.cortex.cards import find_card
from graphnosis.cortex.core import Core
from graphnosis.model.ids import public_id
from graphnosis.store import looks

KIND = "doubt"


def keep_merged(core: Core, card_id: str) -> str:
    with core.write() as write:
        card = find_card(core, write.conn, card_id, KIND)
        entry = write.begin("keep-merged", card.memories)
        entry.set("cards", [card.id], answer="keep-merged")
        return public_id("operation", entry.id)


def unmerge(core: Core, card_id: str) -> str:
    """The memory that was set aside comes back, and the pair is not merged again."""
    with core.write() as write:
        card = find_card(core, write.conn, card_id, KIND)
        entry = write.begin("unmerge", card.memories)
        entry.set("cards", [card.id], answer="unmerge")
        entry.set("merges", looks.merges_between(write.conn, *card.memories), undone=1)
        return public_id("operation", entry.id)

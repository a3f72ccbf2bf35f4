"""Recall."""

import re
from collections.abc import Sequence

from graphnosis.cortex.access import visible
from graphnosis.cortex.beliefs.stated import with_beliefs
from graphnosis.cortex.core import Core
from graphnosis.model.hits import Hit
from graphnosis.model.ids import row_of
from graphnosis.store import memories, recalls, search
from graphnosis.text.searchable import searchable


def recall(
    core: Core,
    query: str,
    engram: str | None = None,
    *,
    limit: int = 10,
    record: bool = True,
    typing: bool = False,
) -> list[Hit]:
    """With `typing`, the last word may be unfinished. With `record`, the hits count for reinforcement."""
    table = core.index.memories()
    with core.read() as conn:
        groups = table.groups(visible(core, conn, engram))
        found = search.matches(conn, re.findall(r"\w+", searchable(query)), prefix=typing)
        best = sorted((-score, row) for row, score in found if row < len(groups) and groups[row] >= 0)[:limit]
        loaded = memories.load(conn, [row for _, row in best])
    hits = [Hit(memory, -score, "has the words") for memory, (score, _) in zip(loaded, best, strict=False)]
    hits = with_beliefs(core, hits)
    if record:
        record_recall(core, hits)
    return hits


def record_recall(core: Core, hits: Sequence[Hit]) -> None:
    """Counts hits for reinforcement, for a caller that decides later whether they were used."""
    if hits:
        with core.write() as write:
            beliefs = dict.fromkeys(row_of("belief", belief.id) for hit in hits for belief in hit.beliefs)
            recalls.record(write, [row_of("memory", hit.memory.id) for hit in hits], beliefs)

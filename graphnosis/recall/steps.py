"""One step along links, at a cost that follows the memories asked about and not the size of the cortex."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphnosis.model.tables import LinkTable, Mask, Rows, spans
from graphnosis.recall.scope import Scope, Scores

_MOST_UNSORTED = 2000


@dataclass(frozen=True, slots=True)
class LinkIndex:
    """The first `count` links by memory. An entry is twice a link's id, plus 1 at the link's end."""

    count: int
    offsets: NDArray[np.int64]
    entries: NDArray[np.int32]


class Steps(NamedTuple):
    origin: Rows
    target: Rows
    weight: Scores
    relation: NDArray[np.int8]
    maker: NDArray[np.int8]
    forward: Mask  # from the link's start to its end


def index_links(known: LinkIndex | None, links: LinkTable) -> LinkIndex:
    """A link's ends never change, so an index serves until many links are newer than it."""
    if known is not None and 0 <= len(links.start) - known.count <= _MOST_UNSORTED:
        return known
    ends = np.column_stack((links.start, links.end)).ravel()
    offsets = np.concatenate(([0], np.cumsum(np.bincount(ends))))
    return LinkIndex(len(links.start), offsets, np.argsort(ends).astype(np.int32))


def steps_from(rows: Rows, scope: Scope, links: LinkTable, index: LinkIndex) -> Steps:
    """Along every live link of `rows`, and of what is merged into them, to a memory within reach."""
    chosen = np.zeros(len(scope.root), np.bool_)
    chosen[rows] = True
    members = np.concatenate((rows, scope.merged[chosen[scope.root[scope.merged]]]))
    chosen[members] = True
    members = members[members < len(index.offsets) - 1]
    starts = index.offsets[members]
    newer = np.column_stack((links.start[index.count :], links.end[index.count :])).ravel()
    entries: Rows = np.concatenate(
        (
            index.entries[spans(starts, index.offsets[members + 1] - starts)],
            2 * index.count + np.flatnonzero(chosen[newer]),
        )
    )
    link, forward = entries >> 1, entries & 1 == 0
    start, end = scope.root[links.start[link]], scope.root[links.end[link]]
    origin, target = np.where(forward, start, end), np.where(forward, end, start)
    live = links.standing[link] & scope.reachable[target] & (origin != target)
    link = link[live]
    return Steps(origin[live], target[live], links.weight[link], links.relation[link], links.maker[link], forward[live])

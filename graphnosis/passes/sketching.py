"""Chooses the little of a large graph that a map draws. Ties are broken by rank, so only content decides."""

from typing import NamedTuple

import numpy as np

from graphnosis.model.links import MAKERS, ORIGINS
from graphnosis.model.tables import Graph, Mask, Rows, pair_codes

MOST_COMMUNITIES = 40
MOST_MEMORIES = 50
_BONDS_A_NODE = 4
_SAMPLE = 24
_MILLION = 1_000_000  # weights are summed as integers, which gives one total in any order
_ORIGINS = tuple(dict.fromkeys(ORIGINS.values()))
_ORIGIN_OF_MAKER = np.array([_ORIGINS.index(ORIGINS[maker]) for maker in MAKERS])


class Bond(NamedTuple):
    """All the links between two nodes: their mean weight, and their commonest origin."""

    one: int
    other: int
    links: int
    weight: float
    origin: str


class Sketch(NamedTuple):
    """Nodes are in order of rank, and bonds name them by their place in that order."""

    memories: list[int]  # for a community, its lowest-ranked member
    sizes: list[int]  # a community's members, or a memory's links
    bonds: list[Bond]
    left_out: int


def of_communities(graph: Graph, community: Rows) -> Sketch:
    members = _by_rank(graph, np.flatnonzero(community))
    _, first, sizes = np.unique(community[members], return_index=True, return_counts=True)
    first, sizes = first[sizes > 1], sizes[sizes > 1]
    largest = np.lexsort((first, -sizes))[:MOST_COMMUNITIES]
    kept = largest[np.argsort(first[largest])]
    leaders = members[first[kept]]
    node = _numbered(community[leaders], int(community.max(initial=0)) + 1)[community]
    return Sketch(leaders.tolist(), sizes[kept].tolist(), _bonds(graph, node), len(sizes) - len(kept))


def sample(graph: Graph, members: Mask) -> list[int]:
    """Rank is a hash, so the lowest-ranked are a fair sample."""
    return list(map(int, _by_rank(graph, np.flatnonzero(members))[:_SAMPLE]))


def of_members(graph: Graph, members: Mask) -> Sketch:
    """Starts from the best-linked member and follows links, so that what is drawn hangs together."""
    links = _Links(graph, members)
    rows = _by_rank(graph, np.flatnonzero(members))
    rows = rows[np.argsort(-links.degree[rows], kind="stable")]
    reached = links.reach(int(rows[0]), MOST_MEMORIES, MOST_MEMORIES)
    return _of_memories(graph, list(dict.fromkeys(reached + rows.tolist())), links)


def of_neighbourhood(graph: Graph, memory: int) -> Sketch:
    links = _Links(graph, graph.groups >= 0)
    return _of_memories(graph, links.reach(memory, 2, len(graph.groups)), links)


class _Links:
    """The live links among some memories, in both directions."""

    def __init__(self, graph: Graph, among: Mask) -> None:
        start, end = graph.ends()
        live = graph.live_links() & among[start] & among[end]
        self._start, self._end = np.concatenate([start[live], end[live]]), np.concatenate([end[live], start[live]])
        self._weight, self._rank = np.tile(graph.links.weight[live], 2), graph.memories.rank
        self.degree = np.bincount(self._start, minlength=len(among))

    def reach(self, first: int, steps: int, enough: int) -> list[int]:
        """Nearest first, and then most strongly linked first."""
        found, seen = [first], np.zeros(len(self.degree), bool)
        seen[first] = True
        for _ in range(steps):
            leaving = seen[self._start] & ~seen[self._end]
            ends = self._end[leaving]
            if not len(ends) or len(found) >= enough:
                break
            found += dict.fromkeys(ends[np.lexsort((self._rank[ends], -self._weight[leaving]))].tolist())
            seen[ends] = True
        return found


def _of_memories(graph: Graph, wanted: list[int], links: _Links) -> Sketch:
    rows = _by_rank(graph, np.array(wanted[:MOST_MEMORIES]))
    bonds = _bonds(graph, _numbered(rows, len(graph.groups)))
    return Sketch(rows.tolist(), links.degree[rows].tolist(), bonds, len(wanted) - len(rows))


def _bonds(graph: Graph, node: Rows) -> list[Bond]:
    """Keeps each node's strongest few, since every bond of a dense graph would be a blot."""
    one, other = (node[end] for end in graph.ends())
    drawn = graph.live_links() & (one >= 0) & (other >= 0) & (one != other)
    codes, pair, counts = np.unique(pair_codes(one[drawn], other[drawn]), return_inverse=True, return_counts=True)
    totals = np.bincount(pair, np.rint(graph.links.weight[drawn] * _MILLION), len(codes))
    origins = np.zeros((len(codes), len(_ORIGINS)), np.int64)
    np.add.at(origins, (pair, _ORIGIN_OF_MAKER[graph.links.maker[drawn]]), 1)
    bonds, seen = [], np.zeros(int(node.max(initial=0)) + 1, np.int64)
    for at in np.argsort(-totals, kind="stable"):
        ends = [int(codes[at] >> 32), int(codes[at] & 0xFFFFFFFF)]
        if seen[ends].min() < _BONDS_A_NODE:
            weight = round(float(totals[at] / counts[at]) / _MILLION, 6)
            bonds.append(Bond(ends[0], ends[1], int(counts[at]), weight, _ORIGINS[origins[at].argmax()]))
        seen[ends] += 1
    return sorted(bonds)


def _by_rank(graph: Graph, rows: Rows) -> Rows:
    return rows[np.argsort(graph.memories.rank[rows], kind="stable")]


def _numbered(rows: Rows, size: int) -> Rows:
    number = np.full(size, -1, np.int32)
    number[rows] = np.arange(len(rows))
    return number

"""Links between a memory whose fact ends at a term and one whose fact starts there."""

from collections import defaultdict

from graphnosis.model.plan import NewLink, Plan
from graphnosis.model.tables import Graph
from graphnosis.passes.neighbours import link_counts, related

_LINKS_EACH = 3


def plan(graph: Graph, meetings: list[tuple[int, str, bool, int]]) -> Plan[NewLink]:
    """Takes (engram, term, whether the fact starts there, memory) rows. The rarest terms are served first."""
    ranks = graph.memories.rank
    sides: defaultdict[tuple[str, int], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for engram, term, starts, memory in meetings:
        if memory < len(ranks) and graph.groups[memory] == engram:
            sides[term, engram][starts].append(memory)
    start, end = graph.ends()
    taken = (graph.links.standing | graph.links.undone) & graph.links.related_as("related")
    linked = {frozenset(pair) for pair in zip(start[taken].tolist(), end[taken].tolist(), strict=True)}
    count = link_counts(graph, graph.links.made_by("facts"))

    links = []
    for _, (ending, starting) in sorted(sides.items(), key=lambda item: (len(item[1][0]) + len(item[1][1]), item[0])):
        # Reversed, so that a memory with no room left is dropped from the cheap end.
        waiting = sorted(starting, key=ranks.__getitem__, reverse=True)
        for one in sorted(ending, key=ranks.__getitem__):
            while waiting and count[waiting[-1]] >= _LINKS_EACH:
                waiting.pop()
            for other in reversed(waiting):
                if count[one] >= _LINKS_EACH:
                    break
                if one != other and count[other] < _LINKS_EACH and frozenset((one, other)) not in linked:
                    links.append(related(one, other, "facts"))
                    linked.add(frozenset((one, other)))
                    count[one] += 1
                    count[other] += 1
    return Plan(graph.memories.revision, links)

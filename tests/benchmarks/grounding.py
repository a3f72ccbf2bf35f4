"""One grounding beat beside the same grading on networkx: python -m tests.benchmarks.grounding

Each is given its graph ready-made. The whole beat, from plain records to new histories, is timed apart.
"""

import random
from timeit import repeat

from graphnosis.beliefs.beat import run_beat
from graphnosis.beliefs.evidence import Evidence
from graphnosis.beliefs.flatten import flatten
from graphnosis.beliefs.neighbourhood import Citation, Link, Neighbourhood, Witness, able_to_pull, pulls_on
from graphnosis.beliefs.standing import History
from graphnosis.kernels.grounding import grade
from tests.kernels.grounding_twin import Twin, as_tuples

BELIEFS, CORROBORATORS, HUB_DEGREE, MEMORIES, FAMILIES = 512, 256, 5000, 20_000, 2000


def neighbourhood():
    """Every belief cites the hub, a memory that references 5,000 others."""
    chance = random.Random(4)
    hub, *memories = [f"m{number}" for number in range(MEMORIES)]
    family = {key: f"f{chance.randrange(FAMILIES)}" for key in (hub, *memories)}
    witnesses = {key: Witness(chance.uniform(0.5, 0.98)) for key in family}
    beliefs = {f"b{number}": History() for number in range(BELIEFS)}
    citations = []
    for belief in beliefs:
        for key in hub, *chance.sample(memories, CORROBORATORS - 1):
            direction = "for" if chance.random() < 0.7 else "against"
            citations.append(
                Citation(belief, key, Evidence(family[key], "direct", direction, chance.uniform(0.1, 1), 1))
            )
    links = [Link(hub, key, "references", 0.7) for key in chance.sample(memories, HUB_DEGREE)]
    links += [Link(key, chance.choice(memories), "next", 0.7) for key in memories]
    return Neighbourhood(beliefs, witnesses, citations, links)


def main():
    around = neighbourhood()
    able = able_to_pull(around)
    graph = flatten(list(pulls_on(around.beliefs, around, able).values()), around, able)
    twin = Twin(graph)

    def on_networkx():
        return [twin.grade(belief) for belief in range(BELIEFS)]

    if as_tuples(graph, grade(graph)) != on_networkx():
        raise SystemExit("The kernel and networkx disagree.")
    ours, theirs, whole = (
        1000 * min(repeat(work, number=1, repeat=3))
        for work in (lambda: grade(graph), on_networkx, lambda: run_beat(around.beliefs, around))
    )
    print(f"Grading: kernel {ours:.1f} ms with its checks, networkx {theirs:.0f} ms, {theirs / ours:.0f}x")
    print(f"The whole beat from {len(around.citations)} plain records: {whole:.0f} ms")


if __name__ == "__main__":
    main()

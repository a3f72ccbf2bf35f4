"""The passes that need a model's judgment: conceptual links, insights and a second opinion on merges.

The schedule works through everything that the model has not seen, a few questions a run. Scan now takes only
what has changed since the pass last ran, so that a second scan changes nothing.
"""

from collections.abc import Iterator
from itertools import islice

from graphnosis.cortex import doubts
from graphnosis.cortex.access import known_engrams, visible
from graphnosis.cortex.graph import visible_graph
from graphnosis.cortex.upkeep.consulting import Matter, Writer, consult
from graphnosis.cortex.upkeep.running import Outcome, Run
from graphnosis.llm import questions
from graphnosis.llm.client import Model
from graphnosis.model.links import FOUND_WEIGHT
from graphnosis.model.plan import NewLink
from graphnosis.model.tables import Graph
from graphnosis.model.utterance import Utterance
from graphnosis.passes import gathering
from graphnosis.store import cards, history, insights, links, looks
from graphnosis.store.cards import NewCard
from graphnosis.store.insights import NewInsight
from graphnosis.store.journal import Write

CONCEPTS, INSIGHTS, SECOND_OPINION = "concepts", "insights", "second-opinion"
MOST_QUESTIONS = {CONCEPTS: 8, INSIGHTS: 4, SECOND_OPINION: 12}
_MOST_SEEDS = 200
_DOUBT_SCORE = 4000


def run_concepts(run: Run) -> Outcome:
    return consult(run, CONCEPTS, _unlinked_groups(run), _ask_for_links, MOST_QUESTIONS[CONCEPTS], "link")


def run_insights(run: Run) -> Outcome:
    return consult(run, INSIGHTS, _topics(run), _ask_for_insights, MOST_QUESTIONS[INSIGHTS], "insight")


def run_second_opinion(run: Run) -> Outcome:
    return consult(run, SECOND_OPINION, _merges(run), _ask_about_merge, MOST_QUESTIONS[SECOND_OPINION], "doubt")


def _since(run: Run) -> int:
    return run.since if run.by_hand else -1


def _seeds(run: Run, name: str) -> tuple[Graph, list[int], frozenset[int]]:
    """The graph, the memories to ask about, and the private engrams."""
    graph, _ = visible_graph(run.core)
    with run.core.read() as conn:
        private = frozenset(engram.id for engram in known_engrams(run.core, conn) if engram.private)
        waiting = gathering.waiting(graph, _since(run), looks.taken(conn, name), looks.TRIES)
    return graph, list(islice(waiting, _MOST_SEEDS)), private


def _unlinked_groups(run: Run) -> Iterator[Matter]:
    graph, seeds, private = _seeds(run, CONCEPTS)
    for seed in seeds:
        others = gathering.unlinked_near(graph, run.core.index.vectors(graph.memories), private, seed)
        yield Matter((seed,), (seed, *others) if others else (), graph.memories.revision)


def _topics(run: Run) -> Iterator[Matter]:
    graph, seeds, private = _seeds(run, INSIGHTS)
    shown: set[int] = set()
    for seed in seeds:
        if seed not in shown:
            topic = gathering.topic_around(graph, run.core.index.vectors(graph.memories), private, seed)
            shown.update(topic)
            yield Matter(topic or (seed,), topic, graph.memories.revision)


def _merges(run: Run) -> Iterator[Matter]:
    with run.core.read() as conn:
        revision, engrams, most = history.revision(conn), visible(run.core, conn), MOST_QUESTIONS[SECOND_OPINION]
        merges = looks.merges_to_review(conn, SECOND_OPINION, engrams, _since(run), questions.LONGEST_WHOLE, most)
    for merge in merges:
        yield Matter((merge.id,), (merge.redundant, merge.survivor), revision)


def _ask_for_links(model: Model, matter: Matter, notes: list[Utterance]) -> Writer:
    proposed = [
        NewLink(matter.memories[start], matter.memories[end], relation, "model", FOUND_WEIGHT)
        for start, relation, end in questions.links_between(model, notes)
    ]

    def write_links(write: Write) -> int:
        if new := [link for link in proposed if not looks.ever_linked(write.conn, link.start, link.end)]:
            links.insert(write.begin("model-link"), new)
        return len(new)

    return write_links


def _ask_for_insights(model: Model, matter: Matter, notes: list[Utterance]) -> Writer:
    noticed = [
        NewInsight(kind, text, model.name, tuple(matter.memories[place] for place in cited), matter.memories)
        for kind, text, cited in questions.insights_from(model, notes)
    ]

    def write_insights(write: Write) -> int:
        made = 0
        for insight in noticed:
            if not insights.is_known(write.conn, insight):
                insights.insert(write.begin("insight"), insight)
                made += 1
        return made

    return write_insights


def _ask_about_merge(model: Model, matter: Matter, notes: list[Utterance]) -> Writer:
    loss = questions.lost_by_merging(model, *notes)

    def write_doubt(write: Write) -> int:
        if loss is None:
            return 0
        card = NewCard(doubts.KIND, "model", f"{model.name} doubts this merge: {loss}", _DOUBT_SCORE, matter.memories)
        return len(cards.insert(write.begin("doubt"), [card]))

    return write_doubt

"""Recall: reads what a query needs, and hands it to the pure ranking in graphnosis.recall."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from graphnosis.cortex.access import visible
from graphnosis.cortex.beliefs.stated import with_beliefs
from graphnosis.cortex.core import Core
from graphnosis.cortex.encoder import encoded_cosines
from graphnosis.cortex.inputs import checked_limit, checked_str
from graphnosis.model.hits import Hit
from graphnosis.model.ids import row_of
from graphnosis.model.tables import MemoryTable, Rows
from graphnosis.model.times import today
from graphnosis.recall.candidates import Candidates, Search, Snapshot
from graphnosis.recall.folding import Fold, Folder
from graphnosis.recall.meaning import by_spelling_only, nearness
from graphnosis.recall.query import Query, Word, read_query
from graphnosis.recall.ranking import Ranking, rank
from graphnosis.recall.reasons import why
from graphnosis.recall.scope import Scope, scope_of
from graphnosis.recall.steps import LinkIndex, index_links, links_in
from graphnosis.recall.words import match_words
from graphnosis.store import memories, recalls, search
from graphnosis.store.database import Connection

CANDIDATES = 150
_SCOPES_KEPT = 4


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
    limit = checked_limit(limit) or 0
    prepared = prepare(core, query, engram, typing=typing)
    hits = with_beliefs(core, _hits(core, prepared, limit)) if prepared and limit else []
    if record:
        record_recall(core, hits)
    return hits


def record_recall(core: Core, hits: Sequence[Hit]) -> None:
    """Counts hits for reinforcement, for a caller that decides later whether they were used."""
    if hits:
        with core.write() as write:
            beliefs = dict.fromkeys(row_of("belief", belief.id) for hit in hits for belief in hit.beliefs)
            recalls.record(write, [row_of("memory", hit.memory.id) for hit in hits], beliefs)


def prepare(core: Core, text: str, engram: str | None, *, typing: bool = False) -> Search | None:
    """Scores the query against every memory. None when there is nothing to look for, or nothing to look in."""
    query = read_query(checked_str(text, "query"), today(core.clock()), typing=typing)
    with core.read() as conn:
        asked = visible(core, conn, engram)
        reachable = asked if engram is None else visible(core, conn)
    if not query.words or not asked:
        return None
    kept: _Kept = core.caches.get("recall") or core.caches.setdefault("recall", _Kept())
    snapshot = kept.snapshot(core, asked, reachable)
    if not len(snapshot.scope.rows):
        return None
    with core.read() as conn:
        words = match_words(snapshot.scope, snapshot.facets, _uses(conn, kept.stemmer, query))
    if query.only_stop_words or query.only_time or all(word.literal for word in query.words):
        return Search(snapshot, query, words, by_spelling_only(snapshot.scope))
    encoded = encoded_cosines(core, query.text, len(snapshot.scope.root))
    return Search(
        snapshot, query, words, nearness(snapshot.scope, words.terms, core.index.vectors(snapshot.memories), encoded)
    )


class _Kept:
    """What recall keeps between queries. Each part catches up with only what has changed."""

    def __init__(self) -> None:
        self.stemmer = search.Stemmer()
        self._lock = threading.Lock()
        self._facets = search.NO_FACETS
        self._link_index: LinkIndex | None = None
        self._scopes: dict[tuple[frozenset[int], frozenset[int]], Scope] = {}

    def snapshot(self, core: Core, asked: frozenset[int], reachable: frozenset[int]) -> Snapshot:
        with self._lock:
            table, links_at = self._memories_and_links(core)
            if len(self._facets.length) < len(table.root):
                with core.read() as conn:
                    self._facets = search.facets(conn, self._facets, len(table.root))
            scope = self._scopes.pop((asked, reachable), None)
            # The index hands out the same arrays until a memory changes.
            if scope is None or scope.root is not table.root:
                scope = scope_of(table, self._facets, asked, reachable)
            self._scopes = dict([*self._scopes.items(), ((asked, reachable), scope)][-_SCOPES_KEPT:])
            return Snapshot(scope, table, self._facets, links_at)

    def _memories_and_links(self, core: Core) -> tuple[MemoryTable, Callable[[Rows], search.Links]]:
        """The first query reads only the links that it follows, since a command line asks no second one."""
        if self._scopes:
            table, links = core.index.memories_and_links()
            self._link_index = index_links(self._link_index, links)
            return table, partial(links_in, links, self._link_index)
        table = core.index.memories()

        def read_links(rows: Rows) -> search.Links:
            with core.read() as conn:
                return search.links_at(conn, rows, len(table.root))

        return table, read_links


def _uses(conn: Connection, stemmer: search.Stemmer, query: Query) -> list[tuple[Word, NDArray[np.int64]]]:
    by_stem = dict(zip(stemmer.stems([word.term for word in query.words]), query.words, strict=True))
    found = []
    for stem, word in by_stem.items():
        rows = search.uses(conn, stem)
        if word.unfinished:
            rows = np.concatenate((rows, search.uses_of_beginning(conn, word.term)))
        found.append((word, rows))
    return found


def _hits(core: Core, prepared: Search, limit: int) -> list[Hit]:
    count = max(CANDIDATES, 2 * limit)
    while found := prepared.candidates(count):
        ranking = rank(found)
        with core.read() as conn:
            folds = _folds(conn, found, ranking, limit)
        if len(folds) == limit or found.complete:
            return [
                Hit(
                    fold.memory,
                    float(ranking.scores[fold.place]),
                    why(fold.memory, fold.place, found, ranking, prepared.words.terms),
                    elsewhere=bool(found.elsewhere[fold.place]),
                    lookalikes=tuple(fold.lookalikes),
                )
                for fold in folds
            ]
        count *= 4  # look-alikes took the places
    return []


def _folds(conn: Connection, found: Candidates, ranking: Ranking, limit: int) -> list[Fold]:
    folder, start, size = Folder(), 0, limit + 2
    while start < len(ranking.order) and len(folder.folds) < limit:
        places = ranking.order[start : start + size]
        place_of = dict(zip(found.rows[places].tolist(), places.tolist(), strict=True))
        likenesses = search.likenesses(conn, place_of)
        for memory in memories.load(conn, list(place_of)):
            if memory.state == "live":  # it may have changed since the snapshot
                row = row_of("memory", memory.id)
                folder.add(place_of[row], memory, likenesses[row])
        start, size = start + size, 2 * size
    return folder.folds[:limit]

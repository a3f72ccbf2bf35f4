"""From a whole cortex to the few hundred memories that are worth ranking."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphnosis.kernels.pairs import SCORE_SCALE
from graphnosis.kernels.vectors import cosines
from graphnosis.model.tables import LinkTable, Mask, MemoryTable, Rows
from graphnosis.recall import meaning
from graphnosis.recall.periods import closeness
from graphnosis.recall.query import Query, terms_of
from graphnosis.recall.scope import Scope, Scores
from graphnosis.recall.steps import LinkIndex, Steps, steps_from
from graphnosis.recall.words import WordMatches
from graphnosis.store.search import Facets
from graphnosis.text.searchable import is_unspaced

# A shared word alone is a fit only when it is this much of the query, or the meaning is not far off.
_ENOUGH_OF_THE_QUERY = 0.3
_NOT_FAR_OFF = 0.15


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The cortex at one revision, as far as one actor's recall may use it."""

    scope: Scope
    memories: MemoryTable
    facets: Facets
    links: LinkTable
    link_index: LinkIndex


@dataclass(frozen=True, slots=True)
class Candidates:
    """Every array has an entry for each of `rows`. The ends of `steps` are places in `rows`."""

    rows: Rows
    fits: Mask  # by its own words, meaning or date; any other is here only through a link
    elsewhere: Mask
    words: Scores  # BM25 for each term
    cosine: Scores
    near: Mask
    vectors: NDArray[np.int8] | None
    encoded: Scores | None  # the sentence encoder's standard score; NaN for a memory that it has not read
    dated: Scores
    named: Mask  # the query names its speaker
    length: Scores  # as a multiple of the mean
    asks: Mask
    confidence: Scores
    rank: NDArray[np.int64]
    steps: Steps
    complete: bool  # a larger count would find no more


class Search:
    """One query, scored against every memory in scope."""

    def __init__(
        self,
        snapshot: Snapshot,
        query: Query,
        words: WordMatches,
        vectors: NDArray[np.int8] | None,
        encoded: NDArray[np.float32] | None = None,
    ) -> None:
        self._snapshot, self._query, self._words, self._encoded = snapshot, query, words, encoded
        scope = snapshot.scope
        asked = None if vectors is None else meaning.query_vector(words.terms)
        self._vectors = None if asked is None else vectors
        if vectors is None or asked is None:
            self._cosines, self._least = np.zeros(len(scope.root), np.int32), 1.0
        else:
            self._cosines = scope.through_merges(cosines(vectors, asked))
            self._least = meaning.near_enough(words.terms, len(scope.rows))
        self._dated = None
        if query.periods:
            days = snapshot.facets.day
            first = int(days[1:].min())
            by_day = closeness(query.periods, np.arange(first, days.max() + 1, dtype=np.int32)).astype(np.float32)
            self._dated = scope.through_merges(by_day[np.maximum(days[: len(scope.root)] - first, 0)])

    def candidates(self, count: int) -> Candidates | None:
        """The best `count` that fit, and all that their links lead to. None when nothing fits."""
        snapshot, scope, facets = self._snapshot, self._snapshot.scope, self._snapshot.facets
        fitting = self._fitting()
        seeds = scope.best(fitting, self._promise(fitting), count)
        steps = steps_from(seeds, scope, snapshot.links, snapshot.link_index)
        rows = np.union1d(seeds, steps.target)
        fits = np.isin(rows, seeds, kind="table")
        words, cosine = self._words.each(rows), self._cosines[rows] / SCORE_SCALE
        dated = np.zeros(len(rows)) if self._dated is None else self._dated[rows].astype(np.float64)
        if not self._convinces(words[:, fits] > 0, cosine[fits], dated[fits]):
            return None
        return Candidates(
            rows=rows,
            fits=fits,
            elsewhere=~scope.asked[rows],
            words=words,
            cosine=cosine,
            near=cosine >= self._least,
            vectors=None if self._vectors is None else self._vectors[rows],
            encoded=None if self._encoded is None else self._encoded[rows].astype(np.float64),
            dated=dated,
            named=self._named(facets.speaker[rows]),
            length=facets.length[rows] / scope.mean_length,
            asks=facets.asks[rows],
            confidence=snapshot.memories.confidence[rows],
            rank=scope.rank[rows],
            steps=steps._replace(
                origin=np.searchsorted(rows, steps.origin), target=np.searchsorted(rows, steps.target)
            ),
            complete=len(seeds) == len(fitting),
        )

    def _fitting(self) -> Rows:
        fits = (self._words.scores > 0) | (self._cosines >= round(self._least * SCORE_SCALE))
        if self._query.only_time and self._dated is not None:
            fits |= self._dated == 1
        if self._encoded is not None:
            fits |= self._encoded >= 2
        rows = np.flatnonzero(fits & self._snapshot.scope.asked)
        if self._query.only_stop_words and not self._query.only_time:
            return rows[(self._words.each(rows) > 0).all(axis=0)]
        return rows

    def _promise(self, rows: Rows) -> NDArray[np.float32]:
        """A rough blend, which need only bring the best within the first few hundred."""
        promise = _of_best(self._words.scores[rows]) + _of_best(self._cosines[rows].astype(np.float32))
        if self._dated is not None:
            promise += self._dated[rows]
        if self._encoded is not None:
            promise += _of_best(np.nan_to_num(self._encoded[rows]))
        return promise

    def _convinces(self, held: Mask, cosine: Scores, dated: Scores) -> bool:
        """Whether any memory has more to show than one stray word."""
        if (cosine >= self._least).any() or (self._query.only_time and dated.any()):
            return True
        # Spelling is all that there is to go by for these, and a script without spaces gives many stray pairs.
        telling = [
            term.word.literal and (is_unspaced(term.word.term) or len(term.word.term) > 2) for term in self._words.terms
        ]
        enough = (self._words.share(held) >= _ENOUGH_OF_THE_QUERY) | (held.mean(axis=0) >= 0.5)
        enough |= held.any(axis=0) & ((cosine >= _NOT_FAR_OFF) | (dated == 1))
        return bool(enough.any() or held[telling].any())

    def _named(self, speakers: NDArray[np.int32]) -> Mask:
        names, asked = self._snapshot.facets.speakers, {word.term for word in self._query.words}
        named = [code for code in np.unique(speakers).tolist() if not asked.isdisjoint(terms_of(names[code]))]
        return np.isin(speakers, named)


def _of_best(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    best = scores.max(initial=0)
    return scores / best if best else np.zeros_like(scores)

"""BM25 over the memories in scope."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphnosis.model.tables import Mask, Rows
from graphnosis.recall.query import Word
from graphnosis.recall.scope import Scope, Scores
from graphnosis.store.search import Facets

_SATURATION = 0.9  # k1
_LENGTH_EFFECT = 0.4  # b
_MOST_WORDS = 64


class Term(NamedTuple):
    word: Word
    rarity: float
    found: int  # in how many of the memories asked about
    rows: Rows  # ascending; the reachable memories that have it
    scores: Scores

    def at(self, rows: Rows) -> Scores:
        """Its score in each of `rows`, or 0."""
        if not len(self.rows):
            return np.zeros(len(rows))
        places = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
        return np.where(self.rows[places] == rows, self.scores[places], 0)


@dataclass(frozen=True, slots=True)
class WordMatches:
    terms: list[Term]  # the rarest first
    scores: NDArray[np.float32]  # by row id

    def each(self, rows: Rows) -> Scores:
        """One line for each term, and a column for each row."""
        return np.array([term.at(rows) for term in self.terms]).reshape(len(self.terms), len(rows))

    def share(self, held: Mask) -> Scores:
        """How much of the query each column of `held` has, counting words by rarity."""
        rarities = np.array([term.rarity for term in self.terms])
        share: Scores = (held * rarities[:, None]).sum(axis=0) / rarities.sum()
        return share


def match_words(scope: Scope, facets: Facets, uses: Iterable[tuple[Word, NDArray[np.int64]]]) -> WordMatches:
    """Of a very long query, only the rarest words that the cortex has are used."""
    terms = [_term(scope, facets, word, rows) for word, rows in uses]
    terms = sorted(terms, key=lambda term: (not term.found, term.found, term.word.term))[:_MOST_WORDS]
    scores = np.zeros(len(scope.root), np.float32)
    for term in terms:
        scores[term.rows] += term.scores
    return WordMatches(terms, scores)


def _term(scope: Scope, facets: Facets, word: Word, uses: NDArray[np.int64]) -> Term:
    uses = uses[uses < len(scope.root)]
    members, counts = np.unique(uses[scope.reachable[scope.root[uses]]], return_counts=True)
    length = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * facets.length[members] / scope.mean_length
    rows, strength = scope.root[members], counts * (_SATURATION + 1) / (counts + _SATURATION * length)
    if (rows != members).any():
        rows, places = np.unique(rows, return_inverse=True)
        strongest = np.zeros(len(rows))
        np.maximum.at(strongest, places, strength)
        strength = strongest
    found = int(np.count_nonzero(scope.asked[rows]))
    # A word that no memory has is no rarer than one that a single memory has.
    rarity = round(math.log(1 + (len(scope.rows) - max(found, 1) + 0.5) / (max(found, 1) + 0.5)), 9)
    return Term(word, rarity, found, rows, rarity * strength)

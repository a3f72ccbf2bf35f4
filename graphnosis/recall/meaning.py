"""Nearness in meaning, by the vectors that every memory has."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from graphnosis.kernels.embedding import DIMENSIONS, token_vectors
from graphnosis.recall.words import Term
from graphnosis.text.wordlists import word_set

_DICTIONARIES = ("facts_nouns", "facts_verbs", "facts_adjectives", "facts_names", "facts_past_forms", "facts_plurals")
_ENDINGS = ("", "s", "es", "d", "ed", "ing", "ly")
_NEAR_AMONG_FEW = 0.22
_NEARER_WITH_EACH_TENFOLD = 0.04
_NEAR_FOR_UNKNOWN_WORDS = 0.4


def query_vector(terms: Sequence[Term]) -> NDArray[np.int8] | None:
    """The query's words, each weighted by its rarity in this cortex. None when only spelling counts."""
    meant = [term for term in terms if not term.word.literal]
    if not meant:
        return None
    rarities = np.array([term.rarity for term in meant])
    words = token_vectors([term.word.written for term in meant])
    return as_bytes((words * rarities[:, None]).sum(axis=0))


def as_bytes(vector: NDArray[np.float64]) -> NDArray[np.int8]:
    largest = np.abs(vector).max()
    return np.rint(vector * 127 / largest).astype(np.int8) if largest else np.zeros(DIMENSIONS, np.int8)


def near_enough(terms: Sequence[Term], memories: int) -> float:
    """The cosine from which a memory fits without sharing a word.

    The nearest of many unrelated memories is nearer than the nearest of few. And the pieces of a made-up word
    resemble the pieces of any code or foreign name.
    """
    least = _NEAR_AMONG_FEW + _NEARER_WITH_EACH_TENFOLD * math.log10(max(1, memories))
    meant = [term for term in terms if not term.word.literal]
    if any(term.found for term in meant) or any(_is_english(term.word.term) for term in meant):
        return least
    return least + _NEAR_FOR_UNKNOWN_WORDS


def _is_english(word: str) -> bool:
    stems = {word.removesuffix(ending) + tail for ending in _ENDINGS if word.endswith(ending) for tail in ("", "e")}
    return any(not word_set(name).isdisjoint(stems) for name in _DICTIONARIES)

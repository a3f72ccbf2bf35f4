"""Ranking candidates: a weighted sum of a few signals."""

from typing import NamedTuple

import numpy as np

from graphnosis.model.links import RELATIONS
from graphnosis.model.tables import Rows
from graphnosis.recall.candidates import Candidates
from graphnosis.recall.scope import Scores

_NEXT = RELATIONS.index("next")


class Ranking(NamedTuple):
    order: Rows  # places among the candidates, best first
    scores: Scores
    pulls: Scores  # what each step passes on


def rank(found: Candidates) -> Ranking:
    steps = found.steps
    match = (_of_best(found.words.sum(axis=0)) + _of_best(np.maximum(found.cosine, 0))) / 2
    pulls = match[steps.origin] * steps.weight * found.confidence[steps.origin]
    linked = np.zeros(len(match))
    np.maximum.at(linked, steps.target, pulls)
    scores = (match + 0.7 * linked + 0.3 * found.named + 0.4 * found.dated) * (1 + 0.2 * found.confidence)
    scores = np.round(scores, 6)
    return Ranking(np.lexsort((found.rank, -scores)), scores, pulls)


def _of_best(scores: Scores) -> Scores:
    best = scores.max(initial=0)
    return scores / best if best else scores

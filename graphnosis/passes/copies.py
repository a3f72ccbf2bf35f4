"""Memories with one normal form that context keeps apart, such as the same line on different days."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from graphnosis.model.tables import Rows
from graphnosis.model.utterance import Utterance


def copies_of(first: Rows, wanted: set[int]) -> dict[int, list[int]]:
    """Every row that each of the `wanted` firsts stands for."""
    rows = np.flatnonzero(np.isin(first, list(wanted)))
    copies = defaultdict(list)
    for leader, row in zip(first[rows].tolist(), rows.tolist(), strict=True):
        copies[leader].append(row)
    return dict(copies)


def meetings(some: Sequence[int], others: Sequence[int], said: Mapping[int, Utterance]) -> Iterator[tuple[int, int]]:
    """Pairs each of `some` with its best matches in `others`: same context, else same speaker, else the first.

    Trying every pair would be quadratic.
    """
    if len(others) == 1:
        yield from ((row, others[0]) for row in some)
        return
    by_context = {said[row][1:]: row for row in reversed(others)}
    by_speaker = {said[row].speaker: row for row in reversed(others)}
    for row in some:
        matches = (by_context.get(said[row][1:]), by_speaker.get(said[row].speaker), others[0])
        yield from ((row, other) for other in dict.fromkeys(matches) if other is not None)

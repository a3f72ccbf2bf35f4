"""Recomputes derived columns from the rows that a transaction touched, before it commits.

Each step adds to `write.touched` what it changed, for the steps after it.
"""

from graphnosis.store.derived import beliefs, cards, confidence, facts, links, states
from graphnosis.store.journal import Write

_STEPS = (states.derive, cards.derive, confidence.derive, links.derive, facts.derive, beliefs.derive)


def derive(write: Write) -> None:
    """May be called early, by a writer that needs to read what follows from its changes so far."""
    if any(write.touched.values()):
        for step in _STEPS:
            step(write)
        write.touched.clear()

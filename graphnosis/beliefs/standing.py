"""How firmly a belief is tied to independent things. It is derived from a short history and never stored.

Time is counted in gradings, so a belief that is not graded does not fade.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

RING_SIZE = 16
TICKS_PER_GRADING = 60
BASE_STANDING = 0.10


@dataclass(frozen=True, slots=True)
class Event:
    """One grading that moved a belief. `signature` is a signed 64-bit hash of its corroborators."""

    time: int
    sign: int
    magnitude: float
    signature: int


@dataclass(frozen=True, slots=True)
class History:
    """All that is stored of a belief's standing; `History()` is a new belief's."""

    events: tuple[Event, ...] = ()  # the last RING_SIZE, oldest first
    older_events: int = 0
    gradings: int = 0
    subthreshold_hits: int = 0

    @property
    def clock(self) -> int:
        """The tick of the last grading. The first is at 0."""
        return TICKS_PER_GRADING * max(0, self.gradings - 1)

    @property
    def standing(self) -> float:
        return self.standing_at(self.clock)

    def standing_at(self, now: int) -> float:
        pulls = (event.sign * event.magnitude / math.sqrt(max(1, now - event.time)) for event in self.events)
        return min(max(round(BASE_STANDING + math.fsum(pulls), 9), 0.0), 1.0)

    def advanced(self) -> Self:
        """The history with its clock moved to the next grading."""
        return replace(self, gradings=self.gradings + 1)

    def appended(self, event: Event) -> Self:
        events = (*self.events, event)
        dropped = max(0, len(events) - RING_SIZE)
        return replace(self, events=events[dropped:], older_events=self.older_events + dropped)


def band(standing: float) -> str:
    if standing < 0.34:
        return "conjecture"
    return "likely" if standing < 0.66 else "grounded"


def stated_confidence(confidence: float, standing: float) -> float:
    """What recall and assistants are told: never above the standing. Never rank or filter by it."""
    return min(confidence, standing)

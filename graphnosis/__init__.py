"""Graphnosis: an encrypted local memory that tends itself. What this module exports is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from graphnosis.model.answers import Answer, KnownFact
from graphnosis.model.beliefs import Belief
from graphnosis.model.errors import (
    DamagedCortexError,
    GraphnosisError,
    InvalidInputError,
    NewerFormatError,
    NotFoundError,
    UndoRefusedError,
    WrongPassphraseError,
)
from graphnosis.model.health import Health
from graphnosis.model.hits import Hit
from graphnosis.model.records import Card, Engram, Link, Memory, Operation, Receipt, ScanReport

if TYPE_CHECKING:
    from graphnosis.cortex.public import Cortex

__all__ = [
    "Answer",
    "Belief",
    "Card",
    "Cortex",
    "DamagedCortexError",
    "Engram",
    "GraphnosisError",
    "Health",
    "Hit",
    "InvalidInputError",
    "KnownFact",
    "Link",
    "Memory",
    "NewerFormatError",
    "NotFoundError",
    "Operation",
    "Receipt",
    "ScanReport",
    "UndoRefusedError",
    "WrongPassphraseError",
]


def __getattr__(name: str) -> object:
    """Loads Cortex on first use, so that the keyless worker and relay start without the store."""
    if name == "Cortex":
        return import_module("graphnosis.cortex.public").Cortex
    raise AttributeError(f"module 'graphnosis' has no attribute {name!r}")

"""Everything that is read from a text once, when it is saved. Pure, so a worker without the key can do it."""

import hashlib
import zlib
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from graphnosis.kernels.embedding import DIMENSIONS, embed
from graphnosis.model.utterance import Utterance
from graphnosis.reasoning import Statement, read_facts
from graphnosis.text.conflicts import conflict_keys
from graphnosis.text.profile import profile
from graphnosis.text.searchable import searchable

VECTOR_BYTES = DIMENSIONS
RAGGED_FIELDS = {"tokens": "<u4", "parts": "<i8", "names": "<u4", "holds": "<u4", "seeks": "<u4"}


class Features(NamedTuple):
    keys: tuple[int, int, int, bytes, bytes, bytes, bytes, bytes]  # a row of the features table
    vector: bytes
    search: tuple[str, str]  # a row of the search table
    statements: list[Statement]

    @property
    def normal(self) -> int:
        return self.keys[0]


def analyse(utterances: Sequence[Utterance]) -> list[Features]:
    profiles = [profile(utterance.text) for utterance in utterances]
    vectors = embed([found.plain for found in profiles]).tobytes()
    features = []
    for place, (utterance, found) in enumerate(zip(utterances, profiles, strict=True)):
        holds, seeks = conflict_keys(utterance)
        keys = (
            found.normal_key,
            found.template_key,
            found.opening_key,
            array("I", found.tokens).tobytes(),
            array("q", found.part_keys).tobytes(),
            array("I", sorted({name_key(name) for name in found.names})).tobytes() if found.names else b"",
            array("I", holds).tobytes(),
            array("I", seeks).tobytes(),
        )
        vector = vectors[place * VECTOR_BYTES : (place + 1) * VECTOR_BYTES]
        context = f"{utterance.heading} {utterance.speaker}".strip()
        search = (searchable(found.plain), context and searchable(context))
        features.append(Features(keys, vector, search, read_facts(utterance.text, utterance.heading).statements))
    return features


def name_key(name: str) -> int:
    return zlib.crc32(name.encode())


def content_rank(engram: str, utterance: Utterance) -> int:
    """Breaks ties by content, so that no result depends on the order of saving."""
    digest = hashlib.blake2b("\0".join((engram, *utterance[:4])).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)

"""The fuzzer's seeds reach their readers, and every prefix of one keeps the readers' promises."""

import pytest

from graphnosis.model.reading import Document
from tests.fuzz.readers import SEEDS, check


@pytest.mark.parametrize("seed", sorted(SEEDS.glob("*/*")), ids=lambda path: path.name)
def test_seed_and_its_prefixes(seed):
    name, content = seed.name.removesuffix(".xml"), seed.read_bytes()
    assert any(isinstance(event, Document) for event in check(name, content))
    for end in range(0, len(content), 7):
        check(name, content[:end])

"""Word lists from resources/words: one entry a line, and `#` starts a comment line."""

from functools import cache
from importlib.resources import files


def word_lines(name: str) -> list[str]:
    """The entries of a list, in file order."""
    content = (files("graphnosis.resources") / "words" / f"{name}.txt").read_text(encoding="utf-8")
    return [entry for line in content.splitlines() if (entry := line.strip()) and not entry.startswith("#")]


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(word_lines(name))

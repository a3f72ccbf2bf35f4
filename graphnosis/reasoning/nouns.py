"""Singular and plural, by WordNet's method: exceptions first, then endings checked against known nouns."""

import re
from functools import cache

from graphnosis.text.wordlists import word_lines, word_set

_ENDINGS = (("s", ""), ("ies", "y"), ("es", ""))
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o")
_UNKNOWN_TAKES_ES = re.compile(r"(?:ss|[^aeo]us|x|zz|tz|ch|sh)es\Z")
_UNKNOWN_TAKES_IES = re.compile(r".[^aeiou]ies\Z")


@cache
def _irregular() -> dict[str, str]:
    return dict(map(str.split, word_lines("facts_plurals")))


@cache
def _irregular_plurals() -> dict[str, str]:
    classical = ("a", "ae", "i", "im", "ces")
    plurals = {one: many for many, one in _irregular().items() if not many.endswith(classical)}
    return plurals | {"person": "people", "brother": "brothers", "cow": "cows", "penny": "pennies"}


def known_singular(word: str) -> str | None:
    """The common noun of which a lower-case word is the plural."""
    if word in _irregular():
        return _irregular()[word]
    if not word.endswith("s") or word.endswith("ss") or word in word_set("facts_singulars"):
        return None
    for ending, replacement in _ENDINGS:
        stem = word.removesuffix(ending) + replacement
        if word.endswith(ending) and stem in word_set("facts_nouns"):
            if ending == "s" and _UNKNOWN_TAKES_ES.search(word) and word[:-2] in word_set("facts_nouns"):
                return word[:-2]
            if ending != "es" or stem.endswith(_TAKES_ES):
                return stem
    return None


def singular(word: str) -> str:
    """The singular of a lower-case word that may be a plural. Any other comes back as it is."""
    prefix, hyphen, last = word.rpartition("-")
    if hyphen:
        return prefix + hyphen + singular(last)
    if word in word_set("facts_names"):
        return word
    if known := known_singular(word):
        return known
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "sis", "'s", ".js")):
        return word
    if word in word_set("facts_singulars"):
        return word
    if _UNKNOWN_TAKES_IES.search(word):
        return word[:-3] + "y"
    return word[:-2] if _UNKNOWN_TAKES_ES.search(word) else word[:-1]


def from_plural(word: str) -> str | None:
    """The singular of a word that grammar says is plural, or None if it cannot be one."""
    if len(word) == 1 or word in word_set("facts_unchanging"):
        return word
    if word in word_set("facts_names") and not word.endswith("es"):
        return word[:-1]
    single = singular(word)
    return single if single != word else None


def as_counted(word: str) -> str:
    """A word that follows "a", spelt as its plural will be read.

    "Zorbies" may come from "zorby" or "zorbie", so an unknown noun takes one spelling for both.
    """
    if word in word_set("facts_nouns") or not word.endswith(("ie", "che", "she", "sse", "use", "xe", "zze")):
        return word
    return singular(word + "s")


def plural(word: str) -> str:
    if word in word_set("facts_unchanging"):
        return word
    if word in _irregular_plurals():
        return _irregular_plurals()[word]
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")

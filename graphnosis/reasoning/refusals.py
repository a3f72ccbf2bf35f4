"""Why a sentence gives no fact."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache

from graphnosis.text.wordlists import word_set


class Refused(StrEnum):
    QUESTION = "question"
    CONDITION = "condition"
    REPORTED = "reported"
    RETRACTED = "retracted"
    HEDGE = "hedge"
    PARTIAL = "partial"
    PAST = "past"
    PRONOUN = "pronoun"
    CANCELLING_MODIFIER = "cancelling_modifier"
    SAME_ARGUMENTS = "same_arguments"
    CODE = "code"
    NO_PATTERN = "no_pattern"


_LISTS = {
    Refused.CONDITION: "facts_conditions",
    Refused.REPORTED: "facts_reports",
    Refused.HEDGE: "facts_hedges",
    Refused.PAST: "facts_past",
    Refused.PARTIAL: "facts_partial",
    Refused.PRONOUN: "facts_pronouns",
}
_BY_RANK = tuple(_LISTS)


@cache
def warning_words() -> frozenset[str]:
    return frozenset[str]().union(*map(word_set, _LISTS.values()))


@cache
def _ranks() -> dict[str, int]:
    ranked = reversed(list(enumerate(_LISTS.values())))
    return {word: rank for rank, name in ranked for word in word_set(name)}


def reason_in(words: Sequence[str]) -> Refused:
    """The weightiest reason that these lower-case words give."""
    found = warning_words().intersection(words)
    return _BY_RANK[min(map(_ranks().__getitem__, found))] if found else Refused.NO_PATTERN

"""Opposite words: two statements that are the same but for a state or a verb and its opposite."""

from collections import defaultdict
from functools import cache

from graphnosis.text.conflicts.negation import links_agree
from graphnosis.text.conflicts.statements import Statement
from graphnosis.text.lexicon import look_up
from graphnosis.text.wordlists import word_lines

# These go with a state without being one: "is turned on", "looks wrong".
_LINKING = frozenset(("turn", "switch", "stay", "remain", "look", "feel", "get", "keep", "set", "taste"))


@cache
def _opposites() -> dict[tuple[str, str], list[str]]:
    listed = [line.split() for line in word_lines("opposites")]
    listed += [["state", *line.split()] for line in word_lines("opposite_adjectives")]
    listed += [["doing", *line.split()] for line in word_lines("opposite_verbs")]
    opposites = defaultdict(list)
    for kind, a, b in listed:
        opposites[kind, a].append(b)
        opposites[kind, b].append(a)
    return dict(opposites)


def turning_point(statement: Statement) -> tuple[int, str, list[str]] | None:
    """The place of the first thing said of the subject, its word and its known opposites."""
    clause = statement.clause
    if clause.negated or clause.existential or clause.mode in ("can", "may") or not clause.subject_length:
        return None
    needs_state = clause.is_copula
    for index in range(clause.subject_length, len(clause.terms)):
        term = clause.terms[index]
        word = term.word.lower()
        is_attributive = term.is_modifier and look_up(word).kinds.startswith("a")
        if term.stem in _LINKING and index + 1 < len(clause.terms):
            needs_state = True
            continue
        is_state = not term.is_modifier or ("state", word) in _opposites()
        is_state &= not clause.progressive or word in ("working", "missing", "on", "off", "up", "down")
        if needs_state and is_state and not is_attributive and not term.link:
            unprefixed = [word[len(prefix) :] for prefix in ("un", "non") if word.startswith(prefix)]
            return index, word, _opposites().get(("state", word), []) + unprefixed
        if clause.progressive and ("doing", term.stem) in _opposites():
            return index, term.stem, _opposites()["doing", term.stem]
        if not clause.is_copula and ("verb", term.stem) in _opposites():
            return index, term.stem, _opposites()["verb", term.stem]
        if not term.is_modifier or is_attributive:
            break
    return None


def opposed_words(a: Statement, b: Statement) -> tuple[str, str] | None:
    point_a, point_b = turning_point(a), turning_point(b)
    if point_a is None or point_b is None or point_a[0] != point_b[0]:
        return None
    if point_b[1] not in point_a[2] and point_a[1] not in point_b[2]:
        return None
    index = point_a[0]
    if a.stems[:index] != b.stems[:index] or a.stems[index + 1 :] != b.stems[index + 1 :]:
        return None
    is_distance = "far" in (point_a[1], point_b[1])  # "near it", but "far from it"
    if not is_distance and not all(map(links_agree, a.clause.terms, b.clause.terms)):
        return None
    return a.clause.terms[index].word, b.clause.terms[index].word

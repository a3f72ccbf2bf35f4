"""Another value for something that has only one: an amount, a date, where someone lives."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from graphnosis.text.conflicts.clauses import Clause, Term
from graphnosis.text.conflicts.statements import Statement
from graphnosis.text.conflicts.values import Value
from graphnosis.text.lexicon import look_up
from graphnosis.text.names import is_name
from graphnosis.text.wordlists import word_lines, word_set

_MEASURES = frozenset(
    ("cost", "have", "weigh", "earn", "total", "measure", "hold", "seat", "last", "take", "charge", "pay",
     "employ", "contain", "set", "cap", "limit", "price", "worth", "equal", "amount", "owe", "age", "rate")
)  # fmt: skip
_NUMBERED = frozenset(("room", "floor", "port", "version", "gate", "platform", "level", "flat", "number"))
_HAPPENS_ONCE = frozenset(
    ("due", "schedule", "bear", "start", "begin", "end", "expire", "die", "found", "build", "set", "plan",
     "place", "hold", "launch", "marry", "join", "graduate", "arrive", "depart", "renew", "fall")
)  # fmt: skip
_HAPPENS_DAILY = frozenset(("open", "close", "leave", "land", "finish"))
_ONE_OF = {
    ("live", "in"), ("live", "at"), ("reside", "in"), ("bear", "in"), ("base", "in"), ("locate", "in"),
    ("headquarter", "in"), ("headquartered", "in"), ("marry", "to"), ("report", "to"), ("die", "in"),
}  # fmt: skip
_LISTED_LINE_BY_LINE = frozenset(("author", "founder"))
_BOUNDS = ("about", "around", "from", "between", "within", "near")


class Slot(NamedTuple):
    frame: list[str]  # the statement without the value
    terms: list[Term]  # the value


def slots_of(statement: Statement) -> Iterator[Slot]:
    clause, stems = statement.clause, statement.stems
    if clause.negated or clause.mode in ("can", "may") or (clause.indefinite and clause.is_copula):
        return
    terms = clause.terms
    for index in range(clause.subject_length, len(terms)):
        if (value := terms[index].value) and _has_one_value(clause, index, value):
            kind = "time" if value.kind == "time" else "number"
            # Opening hours on one weekday say nothing about another.
            weekday = dict(value.fields).get("weekday", "") if stems[index - 1] in _HAPPENS_DAILY else ""
            yield Slot([*stems[:index], f"#{kind}", weekday, *stems[index + 1 :]], [terms[index]])
    if span := _named_value(clause, stems):
        start, end = span
        yield Slot([*stems[:start], f"#{terms[start].link}", *stems[end:]], terms[start:end])


def _has_one_value(clause: Clause, index: int, value: Value) -> bool:
    between = [term.stem for term in clause.terms[clause.subject_length : index]]
    link = clause.terms[index].link
    if link in _BOUNDS or (not clause.subject_length and not clause.existential):
        return False
    if value.kind != "time":
        if not between:
            return clause.is_copula
        if between[-1] in _NUMBERED:  # "is in room 4", "runs on port 80", but not "supports version 2"
            return len(between) <= 2 and (clause.is_copula or bool(clause.terms[index - 1].link))
        return between[-1] in _MEASURES or between[0] == "owe"
    if clause.existential or link in ("since", "until"):
        return False
    if not between:
        return clause.is_copula and not (clause.verb == "are" and "weekday" in dict(value.fields))
    return between[-1] in _HAPPENS_ONCE or (between[-1] in _HAPPENS_DAILY and link == "at")


def _named_value(clause: Clause, stems: list[str]) -> tuple[int, int] | None:
    terms, verb_at = clause.terms, clause.subject_length
    if not 0 < verb_at < len(terms) or clause.existential:
        return None
    if verb_at + 1 < len(terms) and (stems[verb_at], terms[verb_at + 1].link) in _ONE_OF:
        is_open = clause.tense != "past" or stems[verb_at] != "live"
        return _phrase(terms, verb_at + 1, names_only=True) if is_open else None
    if clause.verb not in ("is", "are", "am", ":"):
        return None
    if clause.verb == ":" and stems[verb_at - 1] in _LISTED_LINE_BY_LINE:
        return None
    if terms[verb_at].link:  # "The office is in Oslo", but not "Ana is in Oslo", who travels
        is_thing = not terms[verb_at - 1].stem.startswith("@") and terms[verb_at - 1].word.islower()
        is_fixed = terms[verb_at].link == "from" or (terms[verb_at].link == "in" and is_thing)
        return _phrase(terms, verb_at, names_only=True) if is_fixed and clause.verb != ":" else None
    single = word_set("single_valued")
    if clause.verb != "are" and not single.isdisjoint(stems[:verb_at]):
        takes_any_word = not {"favourite", "colour", "password", "blood", "name"}.isdisjoint(stems[:verb_at])
        is_about_it = stems[verb_at - 1] in single or terms[verb_at - 1].link or takes_any_word
        return _phrase(terms, verb_at, names_only=not takes_any_word) if is_about_it else None
    if stems[verb_at] in single and any(term.link == "of" for term in terms[verb_at:]):
        return (0, verb_at) if all(is_name(term.word) for term in terms[:verb_at]) else None
    return None


def _phrase(terms: list[Term], start: int, names_only: bool) -> tuple[int, int] | None:
    end = next((index for index in range(start + 1, len(terms)) if terms[index].link), len(terms))
    phrase = terms[start:end]
    is_timed = len(phrase) > 1 and any(term.stem in word_set("timing") for term in phrase)
    if is_timed or any(term.word in word_set("stop") for term in phrase):
        return None
    if all(term.value for term in phrase) or len(phrase) > 4:
        return None
    if all(term.value or not term.word.islower() or not look_up(term.word).kinds for term in phrase):
        return start, end
    is_thing = "n" in look_up(phrase[-1].word.lower()).kinds[: 1 if terms[start - 1].stem != "colour" else 4]
    return (start, end) if is_thing and not names_only else None


@cache
def _region_levels() -> dict[str, str]:
    return {name: level for level, _, name in (line.partition(" ") for line in word_lines("regions"))}


def shown(slot: Slot) -> str:
    return " ".join(term.word for term in slot.terms)


def exclude_each_other(a: Slot, b: Slot) -> bool:
    if a.frame != b.frame:
        return False
    first, second = a.terms[0].value, b.terms[0].value
    if first and second and len(a.terms) == len(b.terms) == 1:
        return first.excludes(second)
    stems_a, stems_b = ({term.stem for term in slot.terms} for slot in (a, b))
    if stems_a <= stems_b or stems_b <= stems_a:
        return False
    # Someone can live in both Berlin and Germany.
    return _region_levels().get(shown(a).lower()) == _region_levels().get(shown(b).lower())

"""Facts in plain words."""

from fractions import Fraction

from graphnosis.reasoning import facts, nouns
from graphnosis.reasoning.facts import Fact
from graphnosis.reasoning.terms import head_index, is_only_adjective

_PHRASES = {
    facts.HAS_PROPERTY: ("is", "is not"),
    facts.LEADS_TO: ("leads to", "does not lead to"),
    facts.DEPENDS_ON: ("depends on", "does not depend on"),
    facts.PART_OF: ("is part of", "is not part of"),
    facts.INSIDE_OF: ("is inside", "is not inside"),
    facts.BEFORE: ("is before", "is not before"),
    facts.LESS_THAN: ("is less than", "is not less than"),
}
_SOUNDS_LIKE_CONSONANT = ("uni", "use", "usu", "uti", "eu", "one")
_SOUNDS_LIKE_VOWEL = ("a", "e", "i", "o", "u", "é", "hour", "honest", "heir")


def describe(fact: Fact) -> str:
    """One sentence, such as "Every dog is a mammal." """
    sentence = _clause(fact)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _clause(fact: Fact) -> str:
    start, end = fact.start, fact.end
    if fact.predicate == facts.MEMBER:
        return f"{start} {'is not' if fact.negated else 'is'} {_one(end)}"
    if fact.predicate == facts.SUBSET:
        return f"{'no' if fact.negated else 'every'} {start} is {_one(end)}"
    if fact.predicate in _PHRASES:
        return f"{start} {_PHRASES[fact.predicate][fact.negated]} {end}"
    has = f"{start} {'does not have' if fact.negated else 'has'}"
    unit, amount = fact.arguments[-2], Fraction(fact.arguments[-1])
    counted = unit if amount == 1 else _several(unit)
    if fact.predicate == facts.QUANTITY:
        return f"{has} {_number(amount)} {counted}"
    if fact.predicate == facts.MORE_THAN:
        return f"{has} {_number(amount)} more {counted} than {end}"
    factor = {"1": "", "2": "twice ", "1/2": "half "}.get(str(amount), f"{_number(amount)} times ")
    return f"{has} {factor}as many {_several(unit)} as {end}"


def _one(kind: str) -> str:
    if is_only_adjective(kind):
        return kind
    takes_an = kind.startswith(_SOUNDS_LIKE_VOWEL) and not kind.startswith(_SOUNDS_LIKE_CONSONANT)
    return f"{'an' if takes_an else 'a'} {kind}"


def _several(unit: str) -> str:
    words = unit.split()
    head = head_index(words)
    words[head] = nouns.plural(words[head])
    return " ".join(words)


def _number(amount: Fraction) -> str:
    is_short_decimal = amount.denominator > 1 and Fraction(f"{float(amount):f}") == amount
    return f"{float(amount):f}".rstrip("0") if is_short_decimal else str(amount)

"""One tick of the deductive closure."""

from bisect import insort
from collections.abc import Container, Iterable
from itertools import chain
from typing import NamedTuple

from graphnosis.reasoning.facts import Fact
from graphnosis.reasoning.rules import EXTENDED_BY, RULE_NAMES, Conclusion, chains, is_blocked
from graphnosis.reasoning.verifier import verify

# Told facts by predicate, then by the term that they start from.
Steps = dict[str, dict[str, list[Fact]]]


class Tick(NamedTuple):
    conclusions: list[Conclusion]
    """New and verified, in order of subject. They join the next frontier."""
    unfinished: list[Fact]
    """What the budget left unextended. These join the next frontier too."""
    rejected: list[Conclusion]
    """What the verifier refused, which must not be stored. Empty unless a rule is faulty."""

    @property
    def budget_reached(self) -> bool:
        return bool(self.unfinished)

    @property
    def fixed_point(self) -> bool:
        return not self.conclusions and not self.unfinished


def tick(
    frontier: Iterable[Fact],
    extenders: Iterable[Fact],
    known: Container[Fact],
    *,
    newly_told: Iterable[Fact] = (),
    joining: Iterable[Fact] = (),
    blocked: Container[str] = frozenset(),
    budget: int | None = None,
) -> Tick:
    """Add one layer, within one engram. Order and surplus in the arguments change nothing.

    frontier: the last tick's conclusions and unfinished facts.
    newly_told: facts told since the last tick.
    joining: known facts that end where a newly told one starts.
    extenders: told facts that start where any of those three end.
    known: the told and derived facts that share a subject with any of those three.
    blocked: the keys marked "do not infer".
    budget: the most conclusions to draw.
    """
    steps = _by_start(fact for fact in extenders if chains(fact) and not is_blocked(fact, blocked))
    waiting = _in_order(chain(frontier, newly_told, joining), steps)
    drawn: dict[Fact, Conclusion] = {}
    rejected: list[Conclusion] = []
    for position, premise in enumerate(waiting):
        if blocked and premise.key in blocked:
            continue
        predicate, (subject, middle), _ = premise
        rule = RULE_NAMES[predicate]
        for told in steps[EXTENDED_BY[predicate]][middle]:
            end = told.arguments[1]
            fact = Fact(predicate, (subject, end))
            if end == subject or fact in known or fact in drawn or (blocked and fact.key in blocked):
                continue
            if budget is not None and len(drawn) >= budget:
                return Tick(list(drawn.values()), waiting[position:], rejected)
            if verify(fact, rule, (premise, told)):
                drawn[fact] = Conclusion(fact, rule, premise, told)
            else:
                rejected.append(Conclusion(fact, rule, premise, told))
    return Tick(list(drawn.values()), [], rejected)


def _by_start(told: Iterable[Fact]) -> Steps:
    steps: Steps = {predicate: {} for predicate in EXTENDED_BY}
    for fact in told:
        siblings = steps[fact.predicate].setdefault(fact.arguments[0], [])
        insort(siblings, fact)
    return steps


def _in_order(facts: Iterable[Fact], steps: Steps) -> list[Fact]:
    """Those that can be extended, by subject. Joined text sorts several times faster than nested tuples."""
    extendable = {
        "\0".join((*fact.arguments, fact.predicate)): fact
        for fact in facts
        if chains(fact) and fact.arguments[1] in steps[EXTENDED_BY[fact.predicate]]
    }
    return [extendable[name] for name in sorted(extendable)]

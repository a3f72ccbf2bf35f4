"""One tick of the deductive closure."""

from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

from graphnosis.reasoning.facts import Fact
from graphnosis.reasoning.rules import EXTENDED_BY, RULE_NAMES, Conclusion, chains, is_blocked
from graphnosis.reasoning.verifier import verify


class Tick(NamedTuple):
    conclusions: list[Conclusion]
    """New and verified, sorted by their `known` premise. They join the next frontier."""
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
    starts = {*frontier, *newly_told, *joining}
    waiting = sorted(fact for fact in starts if chains(fact) and not is_blocked(fact, blocked))
    steps = _by_start(extenders, blocked)
    drawn: dict[Fact, Conclusion] = {}
    rejected: list[Conclusion] = []
    for position, premise in enumerate(waiting):
        predicate, (subject, middle), _ = premise
        for told in steps.get((EXTENDED_BY[predicate], middle), ()):
            end = told.arguments[1]
            fact = Fact(predicate, (subject, end))
            if end == subject or fact in drawn or fact in known or is_blocked(fact, blocked):
                continue
            if budget is not None and len(drawn) >= budget:
                return Tick(list(drawn.values()), waiting[position:], rejected)
            conclusion = Conclusion(fact, RULE_NAMES[predicate], premise, told)
            if verify(fact, conclusion.rule, (premise, told)):
                drawn[fact] = conclusion
            else:
                rejected.append(conclusion)
    return Tick(list(drawn.values()), [], rejected)


def _by_start(told: Iterable[Fact], blocked: Container[str]) -> dict[tuple[str, str], list[Fact]]:
    steps = defaultdict(list)
    for fact in told:
        if chains(fact) and not is_blocked(fact, blocked):
            steps[fact.predicate, fact.start].append(fact)
    for facts in steps.values():
        facts.sort()
    return steps

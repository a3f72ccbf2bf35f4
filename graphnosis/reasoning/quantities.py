"""Solves told amounts and the equations between them, in exact fractions."""

from collections import deque
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from graphnosis.reasoning.facts import EQUATIONS, MORE_THAN, QUANTITY, Fact


class Solution(NamedTuple):
    """`amount` is None when the facts leave it open, or when `consistent` is false."""

    amount: Fraction | None
    grounds: tuple[Fact, ...]
    consistent: bool = True
    steps: tuple[Fact, ...] = ()
    """The amount of each owner that the grounds pass through."""


class _Line(NamedTuple):
    """An owner's amount as `slope * x + offset`, where x is the amount asked for."""

    slope: Fraction
    offset: Fraction

    def at(self, x: Fraction) -> Fraction:
        return self.slope * x + self.offset


def unit_of(fact: Fact) -> str | None:
    return fact.arguments[-2] if fact.predicate in (QUANTITY, *EQUATIONS) else None


def solve(owner: str, unit: str, facts_about: Callable[[str], Iterable[Fact]]) -> Solution:
    """Every fact bound to the owner is weighed, so one clash anywhere among them leaves no answer."""
    lines = {owner: _Line(Fraction(1), Fraction(0))}
    reached_by: dict[str, Fact] = {}
    seen: dict[Fact, None] = {}
    amount: Fraction | None = None
    grounds: tuple[Fact, ...] = ()
    queue = deque([owner])
    while queue:
        name = queue.popleft()
        facts = [fact for fact in facts_about(name) if unit_of(fact) == unit]
        # A told amount comes first, as it is the shortest proof.
        for fact in sorted(facts, key=lambda fact: (fact.predicate != QUANTITY, fact)):
            if fact in seen or (fact.predicate == QUANTITY and fact.start != name):
                continue
            seen[fact] = None
            if fact.negated:
                continue
            if fact.predicate != QUANTITY and (other := _other(fact, name)) not in lines:
                lines[other] = _across(fact, name, lines[name])
                reached_by[other] = fact
                queue.append(other)
            elif amount is None and (gap := _gap(fact, lines)).slope:
                amount = -gap.offset / gap.slope
                grounds = _proof(fact, reached_by)
    for fact in seen:
        if all(name in lines for name in _owners(fact)) and _clashes(fact, _gap(fact, lines), amount):
            return Solution(None, tuple(dict.fromkeys((*grounds, *_proof(fact, reached_by)))), False)
    if amount is None:
        return Solution(None, ())
    if any(line.at(amount) < 0 for line in lines.values()):
        return Solution(None, tuple(seen), False)
    names = dict.fromkeys(name for fact in grounds for name in _owners(fact))
    steps = tuple(Fact(QUANTITY, (name, unit, str(lines[name].at(amount)))) for name in names)
    return Solution(amount, grounds, True, steps)


def _owners(fact: Fact) -> tuple[str, ...]:
    return fact.arguments[:-2]


def _other(equation: Fact, name: str) -> str:
    return equation.end if name == equation.start else equation.start


def _across(equation: Fact, name: str, line: _Line) -> _Line:
    """The line of the equation's other owner."""
    number = Fraction(equation.arguments[-1])
    forwards = name == equation.end
    if equation.predicate == MORE_THAN:
        return _Line(line.slope, line.offset + (number if forwards else -number))
    factor = number if forwards else 1 / number
    return _Line(line.slope * factor, line.offset * factor)


def _gap(fact: Fact, lines: dict[str, _Line]) -> _Line:
    """The difference between the fact's two sides, which is zero where it holds."""
    if fact.predicate == QUANTITY:
        stated = _Line(Fraction(0), Fraction(fact.arguments[-1]))
    else:
        stated = _across(fact, fact.end, lines[fact.end])
    return _Line(lines[fact.start].slope - stated.slope, lines[fact.start].offset - stated.offset)


def _clashes(fact: Fact, gap: _Line, amount: Fraction | None) -> bool:
    if amount is None and gap.slope:
        return False
    holds = gap.at(amount or Fraction(0)) == 0
    return holds == fact.negated


def _proof(fact: Fact, reached_by: dict[str, Fact]) -> tuple[Fact, ...]:
    """From the fact back to the owner who was asked about."""
    proof = [fact]
    for name in _owners(fact):
        while name in reached_by:
            proof.append(reached_by[name])
            name = _other(reached_by[name], name)
    return tuple(dict.fromkeys(proof))

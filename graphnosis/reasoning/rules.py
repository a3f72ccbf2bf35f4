"""The rules of inference, and the search for chains that `ask` and withdrawal share."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

from graphnosis.reasoning.facts import MEMBER, SUBSET, TRANSITIVE, Fact

# For each predicate that chains: the predicate of the told fact that extends it, and the rule's name.
EXTENDED_BY = {MEMBER: SUBSET, SUBSET: SUBSET} | {relation: relation for relation in TRANSITIVE}
RULE_NAMES = {MEMBER: "member_subset", SUBSET: "subset_subset"} | dict.fromkeys(TRANSITIVE, "transitive")


class Conclusion(NamedTuple):
    """`known` has the conclusion's subject and is told or derived; `told` extends it by one step."""

    fact: Fact
    rule: str
    known: Fact
    told: Fact

    @property
    def premises(self) -> tuple[str, str]:
        return self.known.key, self.told.key


def chains(fact: Fact) -> bool:
    """Whether the fact can be a premise at all."""
    return not fact.negated and fact.predicate in EXTENDED_BY


def is_blocked(fact: Fact, blocked: Container[str]) -> bool:
    # Nearly always nothing is blocked, and then no key need be hashed.
    return bool(blocked) and fact.key in blocked


def follow(
    predicate: str, subject: str, told_from: Callable[[str], Iterable[Fact]], blocked: Container[str]
) -> Iterator[tuple[Fact, Conclusion | None]]:
    """Every `predicate(subject, ...)` that holds, nearest first, with its last step unless it is told."""

    def premises(term: str, wanted: str) -> list[Fact]:
        found = (fact for fact in told_from(term) if fact.predicate == wanted and not fact.negated)
        return sorted(fact for fact in found if not is_blocked(fact, blocked))

    queue = deque(fact for fact in premises(subject, predicate) if fact.end != subject)
    reached = {subject, *(fact.end for fact in queue)}
    yield from [(fact, None) for fact in queue]
    while queue:
        known = queue.popleft()
        for told in premises(known.end, EXTENDED_BY[predicate]):
            if told.end in reached:
                continue
            reached.add(told.end)
            fact = Fact(predicate, (subject, told.end))
            if not is_blocked(fact, blocked):
                queue.append(fact)
                yield fact, Conclusion(fact, RULE_NAMES[predicate], known, told)

"""What a fact is, how it is identified, and how it reads in plain words."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple, Protocol

MEMBER = "member"
SUBSET = "subset"
HAS_PROPERTY = "has_property"
LEADS_TO = "leads_to"
DEPENDS_ON = "depends_on"
PART_OF = "part_of"
INSIDE_OF = "inside_of"
BEFORE = "before"
LESS_THAN = "less_than"
# Amounts are exact fractions written as text: "3", "5/2".
QUANTITY = "quantity"  # (owner, unit, amount)
MORE_THAN = "more_than"  # (owner, other, unit, amount): owner = other + amount
TIMES_AS_MANY = "times_as_many"  # (owner, other, unit, amount): owner = other * amount

TRANSITIVE = (LEADS_TO, DEPENDS_ON, PART_OF, INSIDE_OF, BEFORE, LESS_THAN)
EQUATIONS = (MORE_THAN, TIMES_AS_MANY)
PREDICATES = (MEMBER, SUBSET, HAS_PROPERTY, *TRANSITIVE, QUANTITY, *EQUATIONS)


class Fact(NamedTuple):
    """A tuple, so that hundreds of thousands are cheap to make, compare and sort."""

    predicate: str
    arguments: tuple[str, ...]
    negated: bool = False

    @property
    def key(self) -> str:
        """The structure key: the same wherever, whenever and however the fact was told or derived."""
        structure = "\x1f".join((self.predicate, "-" if self.negated else "+", *self.arguments))
        return blake2b(structure.encode(), digest_size=12).hexdigest()

    @property
    def start(self) -> str:
        return self.arguments[0]

    @property
    def end(self) -> str:
        return self.arguments[1]

    def opposite(self) -> "Fact":
        return Fact(self.predicate, self.arguments, not self.negated)


class Told(NamedTuple):
    """A told fact. It is disputed when every live memory that tells it is, and particular when each
    tells it of "the" one: "The dog is brown" says nothing of dogs."""

    fact: Fact
    disputed: bool = False
    particular: bool = False


class ToldFacts(Protocol):
    """The told facts of one engram, negated and blocked ones included, each once and in any order."""

    def starting_at(self, term: str) -> Iterable[Told]:
        """Those whose first argument is the term."""

    def ending_at(self, term: str) -> Iterable[Told]:
        """Those whose second argument is the term."""


def content_hash(sentence: str) -> str:
    """Identifies the wording that a fact was read from."""
    return blake2b(sentence.encode(errors="surrogatepass"), digest_size=12).hexdigest()

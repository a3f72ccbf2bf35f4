"""One engram in memory, driven as the package's docstring says a store should drive it."""

from graphnosis.reasoning import Derivation, Told, ask, read_facts, tick, withdraw


class Engram:
    def __init__(self, *texts):
        self.told = {}
        self.derived = {}
        self.frontier = set()
        self.newly_told = set()
        self.blocked = set()
        self.looked_up = set()
        for text in texts:
            self.remember(text)

    def starting_at(self, term):
        self.looked_up.add(term)
        return [Told(fact, disputed) for fact, disputed in self.told.items() if fact.start == term]

    def ending_at(self, term):
        self.looked_up.add(term)
        return [Told(fact, disputed) for fact, disputed in self.told.items() if fact.end == term]

    @property
    def known(self):
        return {*self.told, *self.derived}

    def find(self, key):
        return next((fact for fact in self.known if fact.key == key and key not in self.blocked), None)

    def remember(self, text, disputed=False):
        for fact in read_facts(text).facts:
            self.tell(fact, disputed)

    def tell(self, fact, disputed=False):
        self.told[fact] = disputed
        self.derived.pop(fact, None)
        self.newly_told.add(fact)

    def ask(self, question):
        return ask(question, self, self.blocked)

    def tick(self, budget=None):
        """Returns what it derived."""
        starts = {fact.start for fact in self.newly_told}
        joining = {fact for fact in self.known if fact.end in starts}
        result = tick(self.frontier | self.newly_told | joining, self.told, blocked=self.blocked)
        assert not result.rejected
        new = [step for step in result.conclusions if step.fact not in self.known]
        drawn = new[:budget]
        self._store(drawn)
        self.frontier = {step.fact for step in drawn} | {step.known for step in new[len(drawn) :]}
        self.newly_told = set()
        return drawn

    def close(self):
        while self.tick():
            pass

    def untell(self, fact):
        del self.told[fact]
        self.newly_told.discard(fact)
        return self._settle(fact, [fact])

    def block(self, fact):
        self.blocked.add(fact.key)
        return self._settle(fact, [])

    def unblock(self, fact):
        self.blocked.discard(fact.key)
        self.frontier |= {known for known in self.known if known.start == fact.start}
        if fact in self.told:
            self.newly_told.add(fact)

    def _settle(self, lost, untold):
        subjects = {lost.start} | {fact.start for fact, how in self.derived.items() if lost.key in how.premises}
        touched = [how for fact, how in self.derived.items() if fact.start in subjects]
        result = withdraw(touched, self, untold=untold, blocked=self.blocked)
        self._store(result.reproved + result.added)
        self.frontier |= set(untold) | {step.fact for step in result.added}
        for fact in result.fallen:
            self.derived.pop(fact, None)
            self.frontier.discard(fact)
        return result

    def _store(self, conclusions):
        for step in conclusions:
            self.derived[step.fact] = Derivation(step.fact.key, step.fact, step.rule, step.premises)

"""Changing what opens the cortex, with what must be checked first."""

from graphnosis.cortex import passphrase
from graphnosis.cortex.core import Core
from graphnosis.model.errors import InvalidInputError
from graphnosis.ui.presenters.gate import NewPhrase, passphrase_problem


def change_passphrase(core: Core, current: str, new: str, again: str) -> None:
    if problem := passphrase_problem(new, again):
        raise InvalidInputError(problem)
    passphrase.verify(core, current)
    passphrase.change(core, new)


def replace_phrase(core: Core, phrase: NewPhrase, typed: list[str]) -> None:
    if problem := phrase.problem_with(typed):
        raise InvalidInputError(problem)
    passphrase.replace_recovery_phrase(core, " ".join(phrase.words))


def enable_keychain(core: Core, current: str) -> None:
    passphrase.verify(core, current)
    passphrase.set_keychain(core, True)

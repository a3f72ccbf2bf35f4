"""Unlocking, by passphrase or by recovery phrase."""

from contextlib import closing
from pathlib import Path

from graphnosis.cortex import core as cortex
from graphnosis.cortex.passphrase import recover
from graphnosis.ui.gate.page import Open, OpeningPage
from graphnosis.ui.presenters.gate import passphrase_problem
from graphnosis.ui.widgets.basics import Button, field, labelled
from graphnosis.ui.widgets.text import TextEditor


class Unlock(OpeningPage):
    def __init__(self, path: Path, open_with: Open) -> None:
        super().__init__(open_with)
        self._path = path
        self._ask_passphrase()

    def _ask_passphrase(self) -> None:
        passphrase = field("Passphrase", "Passphrase", secret=True)

        def unlock() -> None:
            path, typed = self._path, passphrase.text()
            self.attempt(lambda: closing(cortex.unlock(path, typed)))

        self.show_step(
            "Graphnosis",
            "Your cortex is locked.",
            passphrase,
            submit=Button("Unlock", unlock, "primary"),
            others=(Button("Use recovery phrase", self._ask_phrase, "link"),),
            focus=passphrase,
            width=420,
        )

    def _ask_phrase(self) -> None:
        phrase = TextEditor("Recovery phrase", hint="The 24 words, in order")
        phrase.setFixedHeight(84)
        first, again = field("New passphrase", secret=True), field("New passphrase again", secret=True)

        def unlock() -> None:
            path, words, typed = self._path, phrase.written(), first.text()
            if problem := passphrase_problem(typed, again.text()):
                self.problem.say(problem)
            else:
                self.attempt(lambda: closing(recover(path, words, typed)))

        self.show_step(
            "Recover your cortex",
            "Type the words that you wrote down, and choose a new passphrase.",
            phrase,
            labelled("New passphrase", first),
            labelled("Once more", again),
            submit=Button("Recover", unlock, "primary"),
            others=(Button("Use passphrase", self._ask_passphrase, "link"),),
            focus=phrase,
            width=500,
        )

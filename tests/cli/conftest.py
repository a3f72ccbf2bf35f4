import json
import sys

import pytest

from graphnosis.__main__ import main
from tests.support import PASSPHRASE


class Shell:
    """Runs the real command line in this process."""

    def __init__(self, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def run(self, *arguments):
        self._monkeypatch.setattr(sys, "argv", ["graphnosis", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *self._capsys.readouterr()

    def text(self, *arguments):
        code, out, err = self.run(*arguments)
        assert (code, err) == (0, "")
        return out

    def __call__(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))


@pytest.fixture
def cli(core, capsys, monkeypatch):
    monkeypatch.setenv("GRAPHNOSIS_CORTEX", str(core.folder))
    monkeypatch.setenv("GRAPHNOSIS_PASSPHRASE", PASSPHRASE)
    return Shell(capsys, monkeypatch)

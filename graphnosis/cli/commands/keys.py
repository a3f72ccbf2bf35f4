"""Making a cortex, and changing what opens it."""

import os
from contextlib import closing

from graphnosis.cli.invocation import PASSPHRASE, Invocation, ask_secret, new_secret
from graphnosis.cli.output import Output
from graphnosis.cli.registry import command
from graphnosis.cortex import core as cortex
from graphnosis.cortex import passphrase

NEW_PASSPHRASE = "GRAPHNOSIS_NEW_PASSPHRASE"
RECOVERY_PHRASE = "GRAPHNOSIS_RECOVERY_PHRASE"


@command("init")
def init(invocation: Invocation) -> Output:
    """Make a cortex, and print its recovery phrase once."""
    phrase = cortex.recovery_phrase()
    cortex.create(invocation.folder, new_secret("Passphrase", PASSPHRASE), phrase).close()
    advice = "Write this recovery phrase down. It is shown only now, and is the only other way in:"
    return Output({"recovery_phrase": phrase}, [f"Made a cortex in {invocation.folder}.", advice, "", phrase])


@command("recover")
def recover(invocation: Invocation) -> Output:
    """Set a new passphrase with the recovery phrase."""
    phrase = os.environ.get(RECOVERY_PHRASE) or ask_secret("Recovery phrase", RECOVERY_PHRASE)
    with closing(passphrase.recover(invocation.folder, phrase, new_secret("New passphrase", NEW_PASSPHRASE))):
        return Output({"recovered": True}, ["The new passphrase is set."])

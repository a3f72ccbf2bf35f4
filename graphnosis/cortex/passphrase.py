"""Changing what opens a cortex."""

import time
from pathlib import Path

from graphnosis.cortex.core import Core, open_with_key
from graphnosis.model.times import Clock
from graphnosis.store.files import KEY_FILE, naming_disk_errors
from graphnosis.store.folder import read_keys
from graphnosis.store.keys import write_key_file


def change(core: Core, passphrase: str) -> None:
    with naming_disk_errors("change the passphrase"), core.lock("keys"):
        keys = read_keys(core.folder).with_passphrase(core.database.data_key, passphrase)
        keys.unlock(passphrase)
        write_key_file(core.folder / KEY_FILE, keys)


def recover(path: Path, phrase: str, new_passphrase: str, clock: Clock = time.time) -> Core:
    """Opens a cortex by its recovery phrase, and sets a new passphrase."""
    core = open_with_key(path, read_keys(path).recover(phrase), clock)
    try:
        change(core, new_passphrase)
    except BaseException:
        core.close()
        raise
    return core

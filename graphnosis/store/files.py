"""The files of a cortex folder, and writing them so that only their owner can read them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphnosis.model.errors import StorageError

DATABASE = "cortex.db"
KEY_FILE = "cortex.key"


def holds_cortex(folder: Path) -> bool:
    return (folder / DATABASE).exists() or (folder / KEY_FILE).exists()


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)


def write_private(path: Path, content: bytes) -> None:
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Makes a rename durable. Windows cannot open a folder, and needs no such step."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def naming_disk_errors(doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"Could not {doing}: {error.strerror or error}.") from error

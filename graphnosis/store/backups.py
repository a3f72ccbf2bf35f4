"""Encrypted copies of the database, each with its key file."""

from datetime import UTC, datetime
from pathlib import Path

from graphnosis.store.database import Database, connect
from graphnosis.store.files import DATABASE, KEY_FILE, make_private_folder, naming_disk_errors, write_private


def back_up(database: Database, now: float, reason: str) -> Path:
    cortex = database.path.parent
    folder = cortex / "backups" / f"{datetime.fromtimestamp(now, UTC):%Y%m%dT%H%M%S%f}-{reason}"
    with naming_disk_errors("make a backup"):
        make_private_folder(folder.parent)
        make_private_folder(folder)
        write_private(folder / KEY_FILE, (cortex / KEY_FILE).read_bytes())
        write_private(folder / DATABASE, b"")
    copy = connect(folder / DATABASE, database.data_key)
    try:
        with database.read() as conn:
            conn.backup(copy)
    finally:
        copy.close()
    return folder

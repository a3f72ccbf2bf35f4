"""Erasing facts. What was derived from them has been withdrawn by then."""

from graphnosis.store.database import EACH, id_list
from graphnosis.store.journal import Write


def scrub(write: Write, memories: set[int]) -> None:
    write.conn.execute(f"DELETE FROM told_facts WHERE memory_id IN {EACH}", (id_list(memories),))
    # A mark goes when one of its terms is no longer in any memory.
    write.conn.execute(
        """WITH terms AS (SELECT subject FROM told_facts UNION SELECT object FROM told_facts)
           DELETE FROM blocked_facts WHERE subject NOT IN terms OR object NOT IN terms"""
    )


def scrub_engram(write: Write, engram: int) -> None:
    for table in ("derived_facts", "frontier", "blocked_facts"):
        write.conn.execute(f"DELETE FROM {table} WHERE engram_id = ?", (engram,))

"""Engram rows."""

from typing import NamedTuple

from graphnosis.store.database import Connection


class EngramRow(NamedTuple):
    id: int
    name: str
    archived: bool
    private: bool
    stands_for: str | None


def every(conn: Connection) -> list[EngramRow]:
    rows = conn.execute(
        "SELECT id, name, archived, private, stands_for FROM engrams WHERE name IS NOT NULL ORDER BY name"
    )
    return [EngramRow(row, name, bool(archived), bool(private), alias) for row, name, archived, private, alias in rows]


def create(conn: Connection, name: str, stands_for: str | None = None) -> int:
    return conn.execute("INSERT INTO engrams (name, stands_for) VALUES (?, ?)", (name, stands_for)).lastrowid or 0


def live_counts(conn: Connection) -> dict[int, int]:
    return dict(conn.execute("SELECT engram_id, count(*) FROM memories WHERE state = 'live' GROUP BY engram_id"))

"""The full-text index. A query reaches it only as quoted words, so it is never syntax."""

from collections.abc import Sequence

from graphnosis.store.database import Connection


def matches(conn: Connection, terms: Sequence[str], *, prefix: bool = False) -> list[tuple[int, float]]:
    """Every memory with any of the terms, and its BM25 score. With `prefix`, the last may be unfinished."""
    quoted = ['"{}"'.format(term.replace('"', '""')) for term in terms]
    if prefix and quoted:
        quoted.append(f"{quoted[-1]}*")
    if not quoted:
        return []
    return conn.execute("SELECT rowid, -rank FROM search WHERE search MATCH ?", (" OR ".join(quoted),)).fetchall()

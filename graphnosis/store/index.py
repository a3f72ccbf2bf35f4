"""The cortex as arrays in memory. Each part loads when first asked for, then catches up by revision."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from graphnosis.model.links import MAKERS, RELATIONS, link_weight
from graphnosis.model.tables import KeyTable, LinkTable, MemoryTable, Ragged
from graphnosis.store.database import Connection, Database, scalar
from graphnosis.store.features import RAGGED_FIELDS, VECTOR_BYTES

# Small enough that converting one chunk never holds the interpreter for long.
_CHUNK = 10_000
_MEMORY_FIELDS = {"engram": "i4", "root": "i4", "version": "i8", "rank": "i8", "confidence": "f8"}
_LINK_FIELDS = {
    "start": "i4", "end": "i4", "relation": "i1", "maker": "i1",
    "weight": "f8", "standing": "?", "undone": "?", "created": "i8", "version": "i8",
}  # fmt: skip


class _Growing:
    """An append-only array. Views that were handed out stay valid."""

    def __init__(self, dtype: DTypeLike, rows: int, *width: int) -> None:
        self._buffer = np.zeros((rows, *width), dtype)
        self.size = rows

    def reserve(self, rows: int) -> None:
        if rows > len(self._buffer):
            grown = np.zeros((rows + rows // 4, *self._buffer.shape[1:]), self._buffer.dtype)
            grown[: self.size] = self.view()
            self._buffer = grown

    def extend(self, rows: Any) -> None:
        self.reserve(self.size + len(rows))
        self._buffer[self.size : self.size + len(rows)] = rows
        self.size += len(rows)

    def view(self, rows: int | None = None) -> NDArray[Any]:
        return self._buffer[: self.size if rows is None else rows]


class Index:
    """Tables that are handed out never change, so a pass or a search may keep reading them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._state_lock, self._vector_lock, self._key_lock = (threading.Lock() for _ in range(3))
        self.clear()

    def clear(self) -> None:
        with self._state_lock, self._vector_lock, self._key_lock:
            self._memories = MemoryTable(-1, **_empty(_MEMORY_FIELDS))
            self._links = LinkTable(**_empty(_LINK_FIELDS))
            self._links_revision = -1
            self._vectors = _Growing(np.int8, 1, VECTOR_BYTES)
            self._scalars = {name: _Growing(np.int64, 1) for name in ("normal", "template", "opening")}
            self._ragged = {name: (_Growing(np.int64, 2), _Growing(dtype, 0)) for name, dtype in RAGGED_FIELDS.items()}

    def memories(self) -> MemoryTable:
        with self._state_lock, self._database.read() as conn:
            return self._catch_up_memories(conn)

    def memories_and_links(self) -> tuple[MemoryTable, LinkTable]:
        with self._state_lock, self._database.read() as conn:
            memories = self._catch_up_memories(conn)
            if self._links_revision != memories.revision:
                rows = conn.execute(
                    """SELECT id, start_id, end_id, relation, maker, base, strengthened,
                              NOT undone AND NOT withdrawn AND retired = '', undone, created, version
                       FROM links WHERE version > ?""",
                    (self._links_revision,),
                )
                size = scalar(conn, "SELECT coalesce(max(id), 0) + 1 FROM links")
                self._links = _patched(self._links, _LINK_FIELDS, size, map(_link_columns, _chunks(rows)))
                self._links_revision = memories.revision
            return memories, self._links

    def vectors(self, memories: MemoryTable) -> NDArray[np.int8]:
        size = len(memories.root)
        with self._vector_lock:
            self._vectors.reserve(size)
            for (blobs,) in self._new_rows("vectors", [f"coalesce(vector, zeroblob({VECTOR_BYTES}))"],
                                           self._vectors.size, size):  # fmt: skip
                self._vectors.extend(np.frombuffer(b"".join(blobs), np.int8).reshape(-1, VECTOR_BYTES))
            return self._vectors.view(size)

    def keys(self, memories: MemoryTable) -> KeyTable:
        size = len(memories.root)
        fields = [f"coalesce({name}, 0)" for name in self._scalars]
        fields += [f"coalesce({name}, x'')" for name in self._ragged]
        with self._key_lock:
            for columns in self._new_rows("features", fields, self._scalars["normal"].size, size):
                for array, values in zip(self._scalars.values(), columns, strict=False):
                    array.extend(values)
                for (name, (offsets, items)), blobs in zip(self._ragged.items(), columns[3:], strict=True):
                    dtype = np.dtype(RAGGED_FIELDS[name])
                    sizes = np.fromiter(map(len, blobs), np.int64, len(blobs)) // dtype.itemsize
                    offsets.extend(items.size + np.cumsum(sizes))
                    items.extend(np.frombuffer(b"".join(blobs), dtype))
            tables: dict[str, Any] = {name: array.view(size) for name, array in self._scalars.items()}
            for name, (offsets, items) in self._ragged.items():
                bounds = offsets.view(size + 1)
                tables[name] = Ragged(bounds, items.view(int(bounds[-1])))
            return KeyTable(**tables)

    def _new_rows(self, table: str, fields: list[str], first: int, size: int) -> Iterator[Sequence[Any]]:
        """One row for every memory id from `first`: an erased memory reads as empty."""
        if first < size:
            with self._database.read() as conn:
                yield from _chunks(
                    conn.execute(
                        f"""WITH RECURSIVE ids(id) AS (SELECT ? UNION ALL SELECT id + 1 FROM ids WHERE id < ?)
                            SELECT {", ".join(fields)} FROM ids LEFT JOIN {table} ON memory_id = id""",
                        (first, size - 1),
                    )
                )

    def _catch_up_memories(self, conn: Connection) -> MemoryTable:
        revision = scalar(conn, "SELECT revision FROM cortex")
        if revision != self._memories.revision:
            rows = conn.execute(
                "SELECT id, engram_id, coalesce(root, 0), version, rank, confidence FROM memories WHERE revised > ?",
                (self._memories.revision,),
            )
            size = scalar(conn, "SELECT coalesce(max(id), 0) + 1 FROM memories")
            patched = _patched(self._memories, _MEMORY_FIELDS, size, _chunks(rows))
            self._memories = replace(patched, revision=revision)
        return self._memories


def _empty(fields: dict[str, str]) -> dict[str, Any]:
    return {name: np.zeros(1, dtype) for name, dtype in fields.items()}


def _chunks(cursor: Any) -> Iterator[Sequence[Any]]:
    """The rows of a query as columns, a chunk at a time."""
    while rows := cursor.fetchmany(_CHUNK):
        yield list(zip(*rows, strict=True))


def _link_columns(columns: Sequence[Any]) -> Sequence[Any]:
    ids, start, end, relation, maker, base, strengthened, *flags = columns
    weight = list(map(link_weight, base, strengthened))
    return (
        ids,
        start,
        end,
        list(map(RELATIONS.index, relation)),
        list(map(MAKERS.index, maker)),
        weight,
        *flags,
    )


def _patched(table: Any, fields: dict[str, str], size: int, chunks: Iterator[Sequence[Any]]) -> Any:
    """A copy of `table` with the changed rows written in, or `table` itself when there are none."""
    arrays: dict[str, NDArray[Any]] = {}
    for ids, *columns in chunks:
        if not arrays:
            arrays = {name: np.pad(old := getattr(table, name), (0, size - len(old))) for name in fields}
        rows = np.array(ids)
        for array, values in zip(arrays.values(), columns, strict=True):
            array[rows] = values
    return replace(table, **arrays) if arrays else table

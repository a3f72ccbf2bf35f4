-- The journal holds ids and codes, and never memory text.
CREATE TABLE operations (
    id        INTEGER PRIMARY KEY,
    kind      TEXT NOT NULL,
    actor     TEXT NOT NULL,
    time      REAL NOT NULL,
    why       TEXT NOT NULL,
    undoable  INTEGER NOT NULL,
    undone_by INTEGER REFERENCES operations
) STRICT;

CREATE TABLE operation_memories (
    op_id     INTEGER NOT NULL REFERENCES operations,
    memory_id INTEGER NOT NULL,
    PRIMARY KEY (op_id, memory_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX operations_by_memory ON operation_memories (memory_id);

-- 'created': rows row_id..after were made. 'set': a cell went from before to after. 'added': it grew by after.
CREATE TABLE effects (
    id      INTEGER PRIMARY KEY,
    op_id   INTEGER NOT NULL REFERENCES operations,
    action  TEXT NOT NULL,
    "table" TEXT NOT NULL,
    row_id  INTEGER NOT NULL,
    field   TEXT NOT NULL,
    before  ANY,
    after   ANY
) STRICT;
CREATE INDEX effects_by_operation ON effects (op_id);
CREATE INDEX effects_by_cell ON effects ("table", row_id, field) WHERE action = 'set';

-- The access log: one row for each call of an assistant.
CREATE TABLE calls (
    id        INTEGER PRIMARY KEY,
    time      REAL NOT NULL,
    actor     TEXT NOT NULL,
    tool      TEXT NOT NULL,
    engram_id INTEGER REFERENCES engrams,  -- the one that it named
    query     TEXT NOT NULL,
    outcome   TEXT NOT NULL,               -- counts and codes, or the error
    failed    INTEGER NOT NULL,
    memories  TEXT NOT NULL,               -- JSON: the rows that it was served, or that it wrote about
    others    TEXT NOT NULL                -- JSON: the public ids of beliefs, goals, links and cards
) STRICT;

-- What each assistant has seen, so that saving it back is known for what it is.
CREATE TABLE served (
    actor     TEXT NOT NULL,
    memory_id INTEGER NOT NULL REFERENCES memories,
    time      REAL NOT NULL,
    own       INTEGER NOT NULL,  -- it only saved this memory, and was never served it
    PRIMARY KEY (actor, memory_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX served_by_time ON served (actor, time);

-- What a card of kind 'proposal' asks for. Its cause is 'correct' or 'forget'.
CREATE TABLE proposals (
    card_id INTEGER PRIMARY KEY REFERENCES cards ON DELETE CASCADE,
    author  TEXT NOT NULL,
    text    TEXT NOT NULL,
    reason  TEXT NOT NULL
) STRICT;

CREATE TABLE insights (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    kind       TEXT NOT NULL,
    text       TEXT NOT NULL,
    model      TEXT NOT NULL,
    created_at REAL NOT NULL,
    state      TEXT NOT NULL DEFAULT 'new',  -- 'dismissed' or 'kept'
    belief_id  INTEGER,                      -- the hypothesis that it was kept as
    undone     INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Every memory in the prompt, since an insight may quote one that it does not cite.
CREATE TABLE insight_memories (
    insight_id INTEGER NOT NULL REFERENCES insights ON DELETE CASCADE,
    memory_id  INTEGER NOT NULL REFERENCES memories,
    cited      INTEGER NOT NULL,
    PRIMARY KEY (insight_id, memory_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX insight_memories_by_memory ON insight_memories (memory_id);

-- The memories, or merges, that each model pass has put to the model.
CREATE TABLE model_looks (
    pass     TEXT NOT NULL,
    row_id   INTEGER NOT NULL,
    failures INTEGER NOT NULL,  -- unusable replies so far; 0 once there was a usable one
    PRIMARY KEY (pass, row_id)
) STRICT, WITHOUT ROWID;

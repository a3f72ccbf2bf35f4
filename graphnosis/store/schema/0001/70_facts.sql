-- One row for each time that a memory tells a fact. `rest` is a JSON array of any further arguments.
CREATE TABLE told_facts (
    memory_id    INTEGER NOT NULL REFERENCES memories,
    span_start   INTEGER NOT NULL,
    span_end     INTEGER NOT NULL,
    content_hash TEXT NOT NULL,
    key          TEXT NOT NULL,
    predicate    TEXT NOT NULL,
    subject      TEXT NOT NULL,
    object       TEXT NOT NULL,
    rest         TEXT NOT NULL,
    negated      INTEGER NOT NULL,
    particular   INTEGER NOT NULL,  -- told of "the" one, and not of its kind
    -- derived
    engram_id    INTEGER,           -- null while the memory does not vouch for it
    PRIMARY KEY (memory_id, span_start, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX told_by_subject ON told_facts (engram_id, subject, predicate, object, rest, negated);
CREATE INDEX told_by_object ON told_facts (engram_id, object);
CREATE INDEX told_by_key ON told_facts (key);

-- One for each journaled run of the closure.
CREATE TABLE fact_layers (id INTEGER PRIMARY KEY AUTOINCREMENT, undone INTEGER NOT NULL DEFAULT 0) STRICT;

CREATE TABLE derived_facts (
    engram_id      INTEGER NOT NULL,
    subject        TEXT NOT NULL,
    predicate      TEXT NOT NULL,
    object         TEXT NOT NULL,
    key            TEXT NOT NULL,
    rule           TEXT NOT NULL,
    first_premise  TEXT NOT NULL,  -- has the same subject
    second_premise TEXT NOT NULL,  -- is told
    verified       INTEGER NOT NULL CHECK (verified),
    layer          INTEGER,
    PRIMARY KEY (engram_id, subject, predicate, object)
) STRICT, WITHOUT ROWID;
CREATE INDEX derived_by_object ON derived_facts (engram_id, object);

-- The facts that the next tick extends.
CREATE TABLE frontier (
    engram_id  INTEGER NOT NULL,
    subject    TEXT NOT NULL,
    predicate  TEXT NOT NULL,
    object     TEXT NOT NULL,
    newly_told INTEGER NOT NULL,
    PRIMARY KEY (engram_id, subject, predicate, object)
) STRICT, WITHOUT ROWID;

-- "Do not infer", for a fact.
CREATE TABLE blocked_facts (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    engram_id INTEGER NOT NULL REFERENCES engrams,
    key       TEXT NOT NULL,
    predicate TEXT NOT NULL,
    subject   TEXT NOT NULL,
    object    TEXT NOT NULL,
    undone    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX blocked_facts_by_key ON blocked_facts (engram_id, key);

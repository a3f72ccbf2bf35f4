CREATE TABLE passes (
    name      TEXT PRIMARY KEY,
    watermark INTEGER NOT NULL DEFAULT -1,  -- it has seen every change up to this revision
    completed REAL,
    attempted REAL,
    failures  INTEGER NOT NULL DEFAULT 0,
    result    TEXT NOT NULL DEFAULT ''
) STRICT, WITHOUT ROWID;

CREATE TABLE activity (
    id      INTEGER PRIMARY KEY,
    time    REAL NOT NULL,
    subject TEXT NOT NULL,
    message TEXT NOT NULL,  -- counts and causes, never memory text
    failed  INTEGER NOT NULL
) STRICT;

CREATE TABLE health_scores (time REAL NOT NULL, score INTEGER NOT NULL) STRICT;

-- A near neighbour that weaving found and could not link.
CREATE TABLE unlinked_neighbours (
    memory_id    INTEGER NOT NULL REFERENCES memories,
    neighbour_id INTEGER NOT NULL REFERENCES memories,
    PRIMARY KEY (memory_id, neighbour_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE community_members (
    memory_id INTEGER PRIMARY KEY REFERENCES memories,
    community INTEGER NOT NULL  -- the id of its member of lowest rank
) STRICT;

CREATE TABLE recalls (
    id         INTEGER PRIMARY KEY,
    time       REAL NOT NULL,
    actor      TEXT NOT NULL,
    memories   TEXT NOT NULL,  -- JSON arrays of row ids, best first
    beliefs    TEXT NOT NULL,
    reinforced INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX recalls_by_time ON recalls (time);
CREATE INDEX recalls_waiting ON recalls (id) WHERE NOT reinforced;

-- How often two unlinked memories have come back together.
CREATE TABLE co_recalls (
    low_id  INTEGER NOT NULL REFERENCES memories,
    high_id INTEGER NOT NULL REFERENCES memories,
    times   INTEGER NOT NULL,
    PRIMARY KEY (low_id, high_id)
) STRICT, WITHOUT ROWID;

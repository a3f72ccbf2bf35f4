CREATE TABLE beliefs (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    engram_id     INTEGER NOT NULL REFERENCES engrams,
    text          TEXT NOT NULL,
    normal        INTEGER NOT NULL,
    vector        BLOB NOT NULL,
    kind          TEXT NOT NULL,
    author        TEXT NOT NULL,
    created_at    REAL NOT NULL,
    memory_id     INTEGER REFERENCES memories,  -- the memory that its text was taken from
    due           TEXT,                         -- YYYY-MM-DD, for a prediction
    outcome       TEXT NOT NULL DEFAULT '',     -- 'true' or 'false'
    retracted     INTEGER NOT NULL DEFAULT 0,
    superseded_by INTEGER,                      -- 0 when nothing is known to replace it
    undone        INTEGER NOT NULL DEFAULT 0,
    -- kept by the grounding beat
    history       TEXT NOT NULL DEFAULT '',     -- JSON: the ring of events, and its counters
    grading       TEXT NOT NULL DEFAULT '',     -- the outcome of the last grading
    turn          INTEGER NOT NULL,             -- the beat that last graded it, or that it was made after
    graded_inputs TEXT NOT NULL DEFAULT '',
    -- derived
    confidence    REAL NOT NULL DEFAULT 0,
    status        TEXT NOT NULL DEFAULT '',
    families      TEXT NOT NULL DEFAULT '[]',   -- JSON: what each family contributes
    inputs        TEXT NOT NULL DEFAULT ''      -- a digest of what can pull on it
) STRICT;
CREATE INDEX beliefs_by_text ON beliefs (normal);
CREATE INDEX beliefs_by_turn ON beliefs (turn);
CREATE INDEX beliefs_by_memory ON beliefs (memory_id);

-- A row that cites a memory or a belief takes its ancestry from that, whenever it is read.
CREATE TABLE evidence (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    belief_id    INTEGER NOT NULL REFERENCES beliefs ON DELETE CASCADE,
    direction    TEXT NOT NULL,
    weight       REAL NOT NULL,
    credibility  REAL,  -- null: that of each source of what it cites
    derivation   TEXT,  -- null: that of what it cites
    family       TEXT,
    memory_id    INTEGER REFERENCES memories,
    cited_belief INTEGER REFERENCES beliefs ON DELETE CASCADE,
    note         TEXT NOT NULL,
    author       TEXT NOT NULL,
    created_at   REAL NOT NULL,
    card_id      INTEGER,  -- the conflict that made it counter-evidence
    strengthened INTEGER NOT NULL DEFAULT 0,
    undone       INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX evidence_by_belief ON evidence (belief_id);
CREATE INDEX evidence_by_memory ON evidence (memory_id);
CREATE INDEX evidence_by_cited_belief ON evidence (cited_belief);

CREATE TABLE belief_links (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    start_id INTEGER NOT NULL REFERENCES beliefs ON DELETE CASCADE,
    end_id   INTEGER NOT NULL REFERENCES beliefs ON DELETE CASCADE,
    relation TEXT NOT NULL,
    weight   REAL NOT NULL,
    card_id  INTEGER,
    undone   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX belief_links_by_start ON belief_links (start_id);
CREATE INDEX belief_links_by_end ON belief_links (end_id);

CREATE TABLE alternatives (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    belief_id INTEGER NOT NULL REFERENCES beliefs ON DELETE CASCADE,
    text      TEXT NOT NULL,
    undone    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX alternatives_by_belief ON alternatives (belief_id);

CREATE TABLE belief_versions (
    id         INTEGER PRIMARY KEY,
    belief_id  INTEGER NOT NULL REFERENCES beliefs ON DELETE CASCADE,
    time       REAL NOT NULL,
    confidence REAL NOT NULL,
    status     TEXT NOT NULL,
    families   TEXT NOT NULL
) STRICT;
CREATE INDEX belief_versions_by_belief ON belief_versions (belief_id);

-- What a conflict card made. The beliefs are those of its first and second member.
CREATE TABLE conflicts (
    card_id       INTEGER PRIMARY KEY REFERENCES cards ON DELETE CASCADE,
    link_id       INTEGER NOT NULL REFERENCES links,
    first_belief  INTEGER REFERENCES beliefs ON DELETE SET NULL,
    second_belief INTEGER REFERENCES beliefs ON DELETE SET NULL,
    was_settled   INTEGER NOT NULL DEFAULT 0  -- evidence settles a conflict once, so that an undo lasts
) STRICT;

-- "Do not infer", for a proposition.
CREATE TABLE refused_beliefs (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    belief_id INTEGER NOT NULL REFERENCES beliefs ON DELETE CASCADE,
    undone    INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The memory of a correction quotes what was corrected, and so is erased with it.
CREATE TABLE quotations (
    memory_id     INTEGER NOT NULL REFERENCES memories,
    quoted_memory INTEGER REFERENCES memories,
    quoted_belief INTEGER REFERENCES beliefs ON DELETE CASCADE
) STRICT;
CREATE INDEX quotations_by_memory ON quotations (memory_id);

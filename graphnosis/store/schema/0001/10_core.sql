-- Operations change base columns, and the journal records how. Columns marked "derived" are recomputed
-- from those in the same transaction (store/derived/), so an undo only has to put the base back.
-- A row that an operation created is never deleted by its undo: it is marked `undone`.

CREATE TABLE cortex (
    revision INTEGER NOT NULL,  -- counts write transactions
    secret   BLOB NOT NULL      -- keys the hashes of erased text
) STRICT;
INSERT INTO cortex VALUES (0, randomblob(32));

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE engrams (
    id         INTEGER PRIMARY KEY,
    name       TEXT UNIQUE,  -- null once deleted
    archived   INTEGER NOT NULL DEFAULT 0,
    private    INTEGER NOT NULL DEFAULT 0,
    stands_for TEXT          -- the private name under which assistants know this engram
) STRICT;

-- What an import reads as a whole: a file, a page, a chat or a feed item.
CREATE TABLE scopes (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    locator     TEXT NOT NULL,
    engram      TEXT NOT NULL,             -- the name that it was imported under
    fingerprint TEXT NOT NULL DEFAULT '',  -- of the content last read to its end
    UNIQUE (locator, engram)
) STRICT;

CREATE TABLE sources (
    id          INTEGER PRIMARY KEY,
    engram_id   INTEGER NOT NULL REFERENCES engrams,
    scope_id    INTEGER REFERENCES scopes ON DELETE SET NULL,
    key         TEXT,
    name        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    family      TEXT NOT NULL,
    fingerprint TEXT,
    forgotten   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX sources_by_scope ON sources (scope_id);
CREATE INDEX sources_named ON sources (id) WHERE kind != 'clip' OR family GLOB 'source:*';
CREATE INDEX sources_by_fingerprint ON sources (fingerprint) WHERE fingerprint IS NOT NULL;

-- An erased memory stays as an empty row, so that ids in the journal keep their meaning.
CREATE TABLE memories (
    id            INTEGER PRIMARY KEY,
    engram_id     INTEGER NOT NULL REFERENCES engrams,
    source_id     INTEGER NOT NULL REFERENCES sources,
    position      INTEGER NOT NULL,
    text          TEXT NOT NULL,
    heading       TEXT NOT NULL,
    speaker       TEXT NOT NULL,
    ref           TEXT NOT NULL,
    said_at       TEXT NOT NULL,
    saved_at      REAL NOT NULL,
    family        TEXT NOT NULL,
    credibility   REAL NOT NULL,     -- the confidence that it started with
    by_assistant  INTEGER NOT NULL,
    echo_of       INTEGER REFERENCES memories,  -- an assistant reworded this memory after being served it
    rank          INTEGER NOT NULL,
    undone        INTEGER NOT NULL DEFAULT 0,
    forgotten     TEXT NOT NULL DEFAULT '',  -- 'itself' or 'source'
    superseded    TEXT NOT NULL DEFAULT '',  -- 'corrected', 'lost' or 'conflict'
    superseded_by INTEGER REFERENCES memories,
    erased        INTEGER NOT NULL DEFAULT 0,
    recalled      INTEGER NOT NULL DEFAULT 0,  -- reinforcement passes that saw it recalled
    -- derived
    state         TEXT NOT NULL DEFAULT 'live',
    root          INTEGER,                     -- the live memory that stands for it; null when it is gone
    whole         INTEGER NOT NULL DEFAULT 1,  -- it says all that its root says
    proven        INTEGER NOT NULL DEFAULT 1,  -- its root says all that it says
    grounded      REAL NOT NULL,               -- confidence without what recall added
    confidence    REAL NOT NULL,
    disputed      INTEGER NOT NULL DEFAULT 0,
    version       INTEGER NOT NULL,            -- the revision that last changed state, root or engram
    revised       INTEGER NOT NULL             -- the revision that last changed anything derived
) STRICT;
CREATE INDEX memories_by_source ON memories (source_id, position);
CREATE INDEX memories_by_engram ON memories (engram_id, state);
CREATE INDEX memories_by_revision ON memories (revised);
CREATE INDEX memories_merged ON memories (root) WHERE state = 'merged';
CREATE INDEX memories_by_successor ON memories (superseded_by) WHERE superseded_by IS NOT NULL;

-- Read from the text when it is saved. Arrays are little-endian.
CREATE TABLE features (
    memory_id INTEGER PRIMARY KEY REFERENCES memories,
    normal    INTEGER NOT NULL,
    template  INTEGER NOT NULL,
    opening   INTEGER NOT NULL,
    tokens    BLOB NOT NULL,
    parts     BLOB NOT NULL,
    names     BLOB NOT NULL,
    holds     BLOB NOT NULL,
    seeks     BLOB NOT NULL
) STRICT;
CREATE TABLE vectors (memory_id INTEGER PRIMARY KEY REFERENCES memories, vector BLOB NOT NULL) STRICT;

CREATE TABLE erased_hashes (hash BLOB PRIMARY KEY) STRICT, WITHOUT ROWID;

-- A merge holds while both ends are present and in one engram. An undone one keeps the pair apart.
CREATE TABLE merges (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    redundant_id INTEGER NOT NULL REFERENCES memories,
    survivor_id  INTEGER NOT NULL REFERENCES memories,
    proof        TEXT NOT NULL,  -- 'identical', 'contained' or 'chosen'
    op_id        INTEGER,
    undone       INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX merges_by_redundant ON merges (redundant_id);
CREATE INDEX merges_by_survivor ON merges (survivor_id);

CREATE TABLE witnesses (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    memory_id INTEGER NOT NULL UNIQUE REFERENCES memories,
    normal    INTEGER NOT NULL,
    undone    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX witnesses_by_text ON witnesses (normal);

CREATE TABLE links (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    start_id     INTEGER NOT NULL REFERENCES memories,
    end_id       INTEGER NOT NULL REFERENCES memories,
    relation     TEXT NOT NULL,
    maker        TEXT NOT NULL,
    base         REAL NOT NULL,
    strengthened INTEGER NOT NULL DEFAULT 0,
    undone       INTEGER NOT NULL DEFAULT 0,
    retired      TEXT NOT NULL DEFAULT '',  -- 'gone', 'folded' or 'moved'
    folded_into  INTEGER,
    created      INTEGER NOT NULL DEFAULT 0,  -- the revision that made it
    -- derived
    withdrawn    INTEGER NOT NULL DEFAULT 0,
    version      INTEGER NOT NULL
) STRICT;
CREATE INDEX links_by_start ON links (start_id);
CREATE INDEX links_by_end ON links (end_id);
CREATE INDEX links_by_version ON links (version);
CREATE INDEX links_folded ON links (folded_into) WHERE folded_into IS NOT NULL;

CREATE TABLE link_premises (
    link_id    INTEGER NOT NULL REFERENCES links,
    step       INTEGER NOT NULL,
    premise_id INTEGER NOT NULL REFERENCES links,
    PRIMARY KEY (link_id, step)
) STRICT, WITHOUT ROWID;
CREATE INDEX link_premises_by_premise ON link_premises (premise_id);

CREATE TABLE source_titles (
    title     TEXT NOT NULL,
    source_id INTEGER NOT NULL REFERENCES sources,
    PRIMARY KEY (title, source_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX source_titles_by_source ON source_titles (source_id);

CREATE TABLE wiki_references (
    memory_id INTEGER NOT NULL REFERENCES memories,
    target    TEXT NOT NULL,
    linked_to INTEGER REFERENCES memories,
    PRIMARY KEY (memory_id, target)
) STRICT, WITHOUT ROWID;

CREATE TABLE cards (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    kind    TEXT NOT NULL,
    cause   TEXT NOT NULL,
    reason  TEXT NOT NULL,  -- empty for look-alikes, whose reason is read from their texts
    score   INTEGER NOT NULL,
    subject TEXT,
    answer  TEXT NOT NULL DEFAULT '',
    undone  INTEGER NOT NULL DEFAULT 0,
    -- derived
    engram_id INTEGER REFERENCES engrams,
    pending INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX cards_pending ON cards (kind, score) WHERE pending;
CREATE INDEX cards_by_subject ON cards (subject) WHERE subject IS NOT NULL;

CREATE TABLE card_members (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,  -- the lowest of a card is its first
    card_id   INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories,
    settled   INTEGER NOT NULL DEFAULT 0,
    undone    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX card_members_by_card ON card_members (card_id);
CREATE INDEX card_members_by_memory ON card_members (memory_id);

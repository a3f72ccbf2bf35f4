-- The rowid is the memory's id. Marks are part of a word, or Indic and Thai words would fall apart.
CREATE VIRTUAL TABLE search USING fts5(
    body, context, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
);
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);
-- A view of that index: one row for each use of each stem.
CREATE VIRTUAL TABLE search_uses USING fts5vocab(search, instance);

-- The optional sentence encoder's vectors. They serve recall only, and are never compared with `vectors`.
CREATE TABLE encodings (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    memory_id INTEGER NOT NULL UNIQUE REFERENCES memories,
    vector    BLOB NOT NULL
) STRICT;

-- The rowid is the memory's id.
CREATE VIRTUAL TABLE search USING fts5(body, context, tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);

-- Feeds and watched folders.
CREATE TABLE subscriptions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    kind        TEXT NOT NULL,  -- 'feed' or 'folder'
    location    TEXT NOT NULL,
    title       TEXT NOT NULL,
    engram_id   INTEGER NOT NULL REFERENCES engrams,
    imported_as TEXT NOT NULL,  -- the engram's name at the last check, which its scopes are filed under
    paused      INTEGER NOT NULL DEFAULT 0,  -- it came in an export, and the user has not yet asked for it here
    etag        TEXT NOT NULL DEFAULT '',
    modified    TEXT NOT NULL DEFAULT '',
    checked     REAL,
    failures    INTEGER NOT NULL DEFAULT 0,
    retry_after REAL NOT NULL DEFAULT 0,  -- seconds that the server asked for at the last check
    result      TEXT NOT NULL DEFAULT '',
    UNIQUE (kind, location, engram_id)
) STRICT;

CREATE TABLE watched_files (
    subscription_id INTEGER NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    name            TEXT NOT NULL,  -- its path inside the folder
    stamp           TEXT NOT NULL,  -- its size and times when it was last read
    failed          INTEGER NOT NULL,
    vanished        INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (subscription_id, name)
) STRICT, WITHOUT ROWID;

-- Beliefs that came in an export whose record of their history is still to be read.
CREATE TABLE awaiting_history (belief_id INTEGER PRIMARY KEY REFERENCES beliefs ON DELETE CASCADE) STRICT;

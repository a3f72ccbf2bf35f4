CREATE TABLE goals (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    engram_id INTEGER NOT NULL REFERENCES engrams,
    title     TEXT NOT NULL,
    plan      TEXT NOT NULL,
    deadline  TEXT,  -- YYYY-MM-DD
    done      INTEGER NOT NULL DEFAULT 0,
    undone    INTEGER NOT NULL DEFAULT 0,
    announced TEXT NOT NULL DEFAULT 'on track'  -- the status that the goal check last saw
) STRICT;

CREATE TABLE milestones (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    goal_id INTEGER NOT NULL REFERENCES goals ON DELETE CASCADE,
    title   TEXT NOT NULL,
    done    INTEGER NOT NULL DEFAULT 0,
    undone  INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX milestones_by_goal ON milestones (goal_id);

CREATE TABLE goal_memories (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    goal_id   INTEGER NOT NULL REFERENCES goals ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories,
    undone    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX goal_memories_by_goal ON goal_memories (goal_id);

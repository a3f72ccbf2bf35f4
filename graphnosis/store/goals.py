"""Goal rows."""

from collections.abc import Iterable
from typing import NamedTuple

from graphnosis.store.database import EACH, Connection, column, id_list
from graphnosis.store.journal import Write


class GoalRow(NamedTuple):
    id: int
    engram: int
    title: str
    plan: str
    deadline: str | None
    done: bool
    announced: str


def in_engrams(conn: Connection, engrams: Iterable[int]) -> list[GoalRow]:
    """The most pressing first."""
    rows = conn.execute(
        f"""SELECT id, engram_id, title, plan, deadline, done, announced FROM goals
            WHERE NOT undone AND engram_id IN {EACH} ORDER BY done, deadline IS NULL, deadline, id""",
        (id_list(engrams),),
    )
    return list(map(GoalRow._make, rows))


def milestones(conn: Connection, goal: int) -> list[tuple[int, str, int]]:
    sql = "SELECT id, title, done FROM milestones WHERE goal_id = ? AND NOT undone ORDER BY id"
    return conn.execute(sql, (goal,)).fetchall()


def attached(conn: Connection, goal: int, engrams: Iterable[int]) -> list[int]:
    return column(
        conn,
        f"""SELECT DISTINCT m.root FROM goal_memories g JOIN memories m ON m.id = g.memory_id
            WHERE g.goal_id = ? AND NOT g.undone AND m.root AND m.engram_id IN {EACH} ORDER BY g.id""",
        goal,
        id_list(engrams),
    )


def announce(conn: Connection, statuses: Iterable[tuple[int, str]]) -> None:
    conn.executemany("UPDATE goals SET announced = ?2 WHERE id = ?1", statuses)


def scrub_engram(write: Write, engram: int) -> None:
    goals = id_list(column(write.conn, "SELECT id FROM goals WHERE engram_id = ?", engram))
    write.conn.execute(f"DELETE FROM effects WHERE \"table\" = 'goals' AND row_id IN {EACH}", (goals,))
    write.conn.execute(f"DELETE FROM goals WHERE id IN {EACH}", (goals,))

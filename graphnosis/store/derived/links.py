"""Links come back with their memories, and an inferred link stands only while its premises do."""

from itertools import groupby, pairwise

from graphnosis.store.database import EACH, column, id_list
from graphnosis.store.derived.states import MOVED
from graphnosis.store.journal import Write


def derive(write: Write) -> None:
    conn, touched = write.conn, write.touched
    moved = id_list(touched[MOVED])
    at_moved = column(conn, f"SELECT id FROM links WHERE start_id IN {EACH} OR end_id IN {EACH}", moved, moved)
    touched["links"].update(at_moved)
    if touched["engrams.private"]:
        touched["links"].update(column(conn, "SELECT DISTINCT link_id FROM link_premises"))
    if not touched["links"]:
        return
    _withdraw_unsupported(write)
    _bring_back(write, at_moved)
    conn.execute(f"UPDATE links SET version = ? WHERE id IN {EACH}", (write.revision, id_list(touched["links"])))


def _bring_back(write: Write, at_moved: list[int]) -> None:
    """Cleanup's reason for retiring a link may have lapsed. If it still holds, cleanup retires it again."""
    lapsed = column(
        write.conn,
        f"""SELECT l.id FROM links l JOIN memories s ON s.id = l.start_id JOIN memories e ON e.id = l.end_id
            WHERE l.id IN {EACH} AND (l.retired = 'folded' OR (l.retired = 'gone' AND s.root AND e.root))
            UNION
            SELECT l.id FROM links l JOIN links kept ON kept.id = l.folded_into
            WHERE l.folded_into IN {EACH} AND l.retired = 'folded'
              AND (kept.undone OR kept.withdrawn OR kept.id IN {EACH}
                   OR link_weight(kept.base, kept.strengthened) < link_weight(l.base, l.strengthened))""",
        id_list(at_moved),
        id_list(write.touched["links"]),
        id_list(at_moved),
    )
    write.conn.execute(f"UPDATE links SET retired = '', folded_into = NULL WHERE id IN {EACH}", (id_list(lapsed),))
    write.touched["links"].update(lapsed)


def _withdraw_unsupported(write: Write) -> None:
    links = id_list(write.touched["links"])
    steps = write.conn.execute(
        f"""SELECT p.link_id, NOT l.undone AND l.retired != 'moved', s.root, e.root,
                   iif(sg.private, sg.id, 0) = iif(eg.private, eg.id, 0)
            FROM link_premises p JOIN links l ON l.id = p.premise_id
            JOIN memories s ON s.id = l.start_id JOIN engrams sg ON sg.id = s.engram_id
            JOIN memories e ON e.id = l.end_id JOIN engrams eg ON eg.id = e.engram_id
            WHERE p.link_id IN (SELECT link_id FROM link_premises WHERE premise_id IN {EACH} OR link_id IN {EACH})
            ORDER BY p.link_id, p.step""",
        (links, links),
    ).fetchall()
    for link, group in groupby(steps, key=lambda step: step[0]):
        chain = list(group)
        holds = all(all(step[1:]) for step in chain) and all(a[3] == b[2] for a, b in pairwise(chain))
        write.conn.execute("UPDATE links SET withdrawn = ? WHERE id = ?", (not holds, link))
        write.touched["links"].add(link)

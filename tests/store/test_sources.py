from graphnosis.cortex import importing
from graphnosis.store import sources


def test_listing_named_sources_does_not_walk_the_clips(core, tmp_path):
    (tmp_path / "note.md").write_text("The oldest source has a name.")
    (tmp_path / "clips.jsonl").write_text("".join(f'{{"text": "Clip {number}"}}\n' for number in range(1000)))
    importing.import_from(core, [tmp_path / "note.md", tmp_path / "clips.jsonl"])
    steps = []
    with core.read() as conn:
        conn.set_progress_handler(lambda: steps.append(1), 1)
        listed = sources.page(conn, [1], clips=False, offset=0, limit=50)
        conn.set_progress_handler(None, 1)
    assert len(listed) == 1
    assert len(steps) < 1000

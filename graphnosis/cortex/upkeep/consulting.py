"""One run's dealings with the local model: a bounded number of questions, none asked inside a transaction."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from graphnosis.cortex import local_model
from graphnosis.cortex.upkeep.running import Outcome, Run, counted
from graphnosis.llm.client import Model
from graphnosis.llm.errors import BadReplyError, ModelError
from graphnosis.model.utterance import Utterance
from graphnosis.store import engrams, looks, memories, settings
from graphnosis.store.database import Connection
from graphnosis.store.journal import Write

_UNREACHABLE = "model failure"

Writer = Callable[[Write], int]


class Matter(NamedTuple):
    """What one question is about."""

    looked_at: tuple[int, ...]  # the rows that need no second look once it is answered
    memories: tuple[int, ...]  # shown to the model; with none, there is nothing to ask
    revision: int  # at which they were chosen


# Puts a matter to the model, and returns what writes the answer and counts its changes.
Question = Callable[[Model, Matter, list[Utterance]], Writer]


def consult(run: Run, name: str, matters: Iterable[Matter], question: Question, most: int, noun: str) -> Outcome:
    """Fails if the model is missing or slow, or if none of its replies was usable."""
    model = local_model.chosen(run.core, run.job)
    try:
        changes, asked, bad = _ask_each(run, name, model, matters, question, most)
    except ModelError as error:
        run.shared[_UNREACHABLE] = error  # so that the sweep's other passes do not wait for it too
        local_model.note_outcome(run.core, name, model.name, str(error))
        raise
    if not asked:
        return Outcome(0, "nothing new")
    local_model.note_outcome(run.core, name, model.name, str(bad[-1]) if bad else None)
    if len(bad) == asked:
        raise bad[-1]
    dropped = f", {counted(len(bad), 'unusable reply', 'unusable replies')} dropped" if bad else ""
    return Outcome(changes, f"{counted(changes, noun)} from {counted(asked, 'question')}{dropped}")


def _ask_each(
    run: Run, name: str, model: Model, matters: Iterable[Matter], question: Question, most: int
) -> tuple[int, int, list[BadReplyError]]:
    changes, asked, bad, passed_over = 0, 0, list[BadReplyError](), list[int]()
    for matter in matters:
        run.job.check()
        if not matter.memories:
            passed_over += matter.looked_at
            continue
        with run.core.read() as conn:
            if settings.get(conn, "model") != model.name:
                break
            if not _still_holds(conn, matter):
                continue
            said = memories.utterances(conn, matter.memories)
        if _UNREACHABLE in run.shared:
            raise run.shared[_UNREACHABLE]
        run.job.report(f"Asking {model.name}", asked, most)
        asked += 1
        try:
            writer = question(model, matter, [said[memory] for memory in matter.memories])
        except BadReplyError as error:
            bad.append(error)
            with run.core.write() as write:
                looks.mark_failed(write.conn, name, matter.looked_at)
        else:
            with run.core.write() as write:
                if _still_holds(write.conn, matter):
                    changes += writer(write)
                    looks.mark_done(write.conn, name, matter.looked_at)
        if asked == most:
            break
    if passed_over:
        with run.core.write() as write:
            looks.mark_done(write.conn, name, passed_over)
    return changes, asked, bad


def _still_holds(conn: Connection, matter: Matter) -> bool:
    """A reply takes long enough for the user to have forgotten a memory, or made its engram private."""
    if memories.moved_since(conn, matter.memories, matter.revision):
        return False
    homes = {row.engram for row in memories.rows(conn, matter.memories).values()}
    involved = [engram for engram in engrams.every(conn) if engram.id in homes]
    return not any(engram.archived or (engram.private and len(homes) > 1) for engram in involved)

"""Undoing decisions, by adding to the log."""

from typing import NamedTuple

from lexforge.curation.cards import hold
from lexforge.curation.reverting import is_reversible, reverse
from lexforge.curation.turns import in_turns
from lexforge.curation.verdicts import update_state
from lexforge.errors import LexforgeError
from lexforge.project import Project
from lexforge.store import Connection, decisions, queue
from lexforge.store.decisions import Action, Decision, Manner

_DECISIONS_PER_TRANSACTION = 20
_LOOKED_BACK = 10


class Undone(NamedTuple):
    count: int  # type: ignore[assignment]
    kept: int  # decisions on which a later one builds


def last_undoable(project: Project, reviewer: str, manner: Manner) -> Decision | None:
    """The reviewer's latest decision of this manner on which no later one builds."""
    mine = decisions.having(reviewer=reviewer, manner=manner)
    with project.store.reading() as db:
        recent = decisions.load(db, mine, decisions.STANDING, last=_LOOKED_BACK)
        return next((each for each in reversed(recent) if _is_undoable(db, each)), None)


def undo(project: Project, reviewer: str, batch: int) -> Undone:
    """Undo a batch; a single decision is a batch of one. Its items return to the queue."""
    with project.store.reading() as db:
        members = decisions.load(db, decisions.having(batch=batch), decisions.STANDING)
    count = 0
    for some in in_turns(reversed(members), _DECISIONS_PER_TRANSACTION):
        with project.store.writing() as db:
            for decision in some:
                if _is_undoable(db, decision):
                    _revert(db, reviewer, decision)
                    count += 1
            queue.reopen_known(db)
    if not count:
        reason = "later decisions build on it" if members else "it is undone, or never was made"
        raise LexforgeError(f"Batch {batch} cannot be undone: {reason}. See: lexforge decisions")
    return Undone(count, len(members) - count)


def _is_undoable(db: Connection, decision: Decision) -> bool:
    stands_alone = decisions.load(db, decisions.having(id=decision.id), decisions.UNDOABLE)
    return bool(stands_alone) and is_reversible(db, decision)


def _revert(db: Connection, reviewer: str, decision: Decision) -> None:
    undoing = Decision(
        reviewer,
        Action.UNDO,
        decision.manner,
        word=decision.word,
        detail=f"{decision.action} {decision.detail}".strip(),
        undoes=decision.id,
    )
    decisions.append(db, undoing, reverse(db, decision))
    if decision.word:
        update_state(db, decision.word)
        if decision.manner is Manner.CARD and decision.reviewer == reviewer:
            hold(db, reviewer, decision.word)

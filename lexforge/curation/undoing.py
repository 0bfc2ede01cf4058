"""Undoing decisions, by adding to the log."""

from typing import NamedTuple

from lexforge.curation.cards import CARD_KINDS, hold
from lexforge.curation.reverting import is_reversible, reverse
from lexforge.curation.turns import in_turns
from lexforge.curation.verdicts import update_state
from lexforge.errors import LexforgeError, first_few
from lexforge.project import Project
from lexforge.store import Connection, decisions, queue
from lexforge.store.decisions import Action, Decision, Manner, Stage

_DECISIONS_PER_TRANSACTION = 20
_REPAIR = decisions.having(manner=Manner.EDIT, stage=Stage.FIRST) & ~decisions.having(word="")


class Undone(NamedTuple):
    count: int  # type: ignore[assignment]
    kept: list[str]  # the words of the decisions on which a later one builds


class NotUndoneError(LexforgeError):
    """No decision of the batch could be undone."""


def last_decision(
    project: Project, reviewer: str, manner: Manner, before: int | None = None
) -> Decision | None:
    """The reviewer's latest standing decision of this manner, of all or `before` some batch."""
    of_manner = decisions.having(manner=manner)
    if manner is Manner.CARD:  # a card may also end in the repair of a known lexeme
        of_manner |= _REPAIR
    mine = decisions.having(reviewer=reviewer) & of_manner
    earlier = decisions.between(0, before and before - 1)
    with project.store.reading() as db:
        return next(iter(decisions.load(db, mine, earlier, decisions.STANDING, last=1)), None)


def undo(project: Project, reviewer: str, batch: int) -> Undone:
    """Undo a batch; a single decision is a batch of one. Its items return to the queue."""
    with project.store.reading() as db:
        members = decisions.load(db, decisions.having(batch=batch), decisions.STANDING)
    kept: list[str] = []
    for some in in_turns(reversed(members), _DECISIONS_PER_TRANSACTION):
        with project.store.writing() as db:
            for decision in some:
                if _is_undoable(db, decision):
                    _revert(db, reviewer, decision)
                else:
                    kept.insert(0, decision.word or decision.detail)
            queue.reopen_known(db)
    if len(kept) == len(members):
        reason = "it is undone, or never was made"
        if kept:
            reason = f"later decisions build on it ({first_few(kept)})"
        raise NotUndoneError(f"Batch {batch} cannot be undone: {reason}. See: lexforge decisions")
    return Undone(len(members) - len(kept), kept)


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
    if decision.action is Action.QUEUE:
        queue.withdraw_request(db, decision.word)
    elif decision.word:
        update_state(db, decision.word)
        item = queue.find(db, decision.word)
        was_card = decision.manner in (Manner.CARD, Manner.EDIT) and decision.stage != Stage.FINAL
        if was_card and item and item.kind in CARD_KINDS and decision.reviewer == reviewer:
            hold(db, reviewer, decision.word)

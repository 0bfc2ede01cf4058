"""Looking at the conflicts that imports and merges have left, and settling them."""

from collections.abc import Sequence
from typing import NamedTuple

from lexforge.curation.adding import describe
from lexforge.curation.edits import name_forms
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme
from lexforge.lexicon.edits import RowChanges, rows_between
from lexforge.project import Project, lexicon_of
from lexforge.store import Connection, conflicts, decisions, lexemes, queue
from lexforge.store.conflicts import Conflict, Side
from lexforge.store.decisions import Action, Decision, Manner
from lexforge.store.records import Choice


class Comparison(NamedTuple):
    """The two sides of a conflict."""

    ours: list[Lexeme]
    theirs: list[Lexeme]
    changes: RowChanges  # from ours to theirs


def list_conflicts(project: Project) -> list[Conflict]:
    """The conflicts that wait for a person, oldest first."""
    with project.store.reading() as db:
        return conflicts.waiting(db)


def compare_sides(project: Project, conflict: Conflict) -> Comparison:
    with project.store.reading() as db:
        ours, theirs = lexemes.by_ids(db, conflict.ours), lexemes.by_ids(db, conflict.theirs)
        return Comparison(ours, theirs, _between(db, ours, theirs))


def settle_conflicts(
    project: Project, some: Sequence[Conflict], keep: Side | str, *, reviewer: str = "script"
) -> list[Decision]:
    """Keep "ours", "theirs" or "both" in each conflict, as one batch."""
    if keep not in list(Side):
        raise LexforgeError(f"Keep ours, theirs or both, not {keep!r}.")
    made: list[Decision] = []
    with project.store.writing() as db:
        waiting = set(conflicts.waiting(db))
        for conflict in some:
            if conflict not in waiting:
                raise LexforgeError(f"The conflict on {conflict.lemma} was settled meanwhile.")
            decision = Decision(
                reviewer, Action.CHANGE, Manner.EDIT, batch=made[0].id if made else 0
            )
            made.append(_settle(db, conflict, Side(keep), decision))
        queue.reopen_known(db)
    return made


def conflict_row(project: Project, conflict: Conflict) -> dict[str, str]:
    """A line of a listing: each side, and a few of the forms that only it has in their cells."""
    ours, theirs, (only_ours, only_theirs) = compare_sides(project, conflict)
    shared = {row[:3] for row in only_ours} & {row[:3] for row in only_theirs}
    return {
        "lemma": conflict.lemma,
        "conflict": conflict.reason,
        "holds": conflict.prevailing.value,
        "only_ours": name_forms(row for row in only_ours if row[:3] not in shared),
        "only_theirs": name_forms(row for row in only_theirs if row[:3] not in shared),
        "ours": describe_side(ours),
        "theirs": describe_side(theirs),
        "source": conflict.source,
    }


def describe_side(side: Sequence[Lexeme]) -> str:
    return " and ".join(map(describe, side)) or "no such word"


def _settle(db: Connection, conflict: Conflict, side: Side, decision: Decision) -> Decision:
    wanted = conflict.states(side)
    changed = sorted(wanted.items() - lexemes.states(db, wanted).items())
    for id_, state in changed:
        lexemes.set_state(db, [id_], state)
    gone, come = lexemes.retired_and_added(db, dict(changed))
    detail = f"{conflict.lemma}: kept {side}, in a conflict with {conflict.source}"
    choice = Choice(None, *_between(db, gone, come))
    decision = decisions.append(db, decision._replace(detail=detail, choice=choice), changed)
    conflicts.mark_settled(db, conflict, decision.id)
    return decision


def _between(db: Connection, old: list[Lexeme], new: list[Lexeme]) -> RowChanges:
    lexicon = lexicon_of(db, [*old, *new])
    return rows_between(*([row for x in side for row in lexicon.inflect(x)] for side in (old, new)))

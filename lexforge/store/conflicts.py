"""Conflicts: words on which a source or a colleague disagrees with a decision made here.

Both sides are stored as lexemes. One side prevails, and is in use, until a person settles it.
"""

import json
from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from lexforge.store import decisions, lexemes, schema
from lexforge.store.lexemes import State

conflicts = sa.Table(
    "conflicts",
    schema.metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("lemma", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("ours", schema.JsonText, nullable=False),
    sa.Column("theirs", schema.JsonText, nullable=False),
    sa.Column("prevailing", sa.Text, nullable=False),
    sa.Column("decision_id", sa.ForeignKey("decisions.id")),  # the last that settled it
)


class Side(StrEnum):
    OURS = "ours"
    THEIRS = "theirs"
    BOTH = "both"


class Conflict(NamedTuple):
    lemma: str
    reason: str  # "retired here, changed there"
    source: str  # the file or store that disagrees
    ours: tuple[int, ...]  # ids of lexemes; none if that side is without the word
    theirs: tuple[int, ...]
    prevailing: Side = Side.OURS
    id: int = 0

    def states(self, side: Side) -> dict[int, State]:
        """The state of each of its lexemes, if this side has its way."""
        losers = self.theirs if side is Side.OURS else self.ours
        winners = {Side.OURS: self.ours, Side.THEIRS: self.theirs}.get(
            side, self.ours + self.theirs
        )
        return dict.fromkeys(losers, State.RETIRED) | dict.fromkeys(winners, State.ACTIVE)


def add(db: sa.Connection, conflict: Conflict) -> Conflict:
    conflict = conflict._replace(id=schema.next_id(db, conflicts))
    sides = {"ours": json.dumps(conflict.ours), "theirs": json.dumps(conflict.theirs)}
    db.execute(sa.insert(conflicts), conflict._asdict() | sides)
    return conflict


def waiting(db: sa.Connection) -> list[Conflict]:
    """Those that nobody has settled, either outright or by editing one of their lexemes."""
    standing = sa.select(decisions.decisions.c.id).where(decisions.STANDING)
    is_unsettled = conflicts.c.decision_id.is_(None) | conflicts.c.decision_id.not_in(standing)
    query = sa.select(*conflicts.c[Conflict._fields]).where(is_unsettled).order_by(conflicts.c.id)
    found = [
        Conflict(*row)._replace(
            ours=tuple(json.loads(row.ours)),
            theirs=tuple(json.loads(row.theirs)),
            prevailing=Side(row.prevailing),
        )
        for row in db.execute(query)
    ]
    now = lexemes.states(db, {id_ for each in found for id_ in each.ours + each.theirs})
    return [x for x in found if x.states(x.prevailing).items() <= now.items()]


def mark_settled(db: sa.Connection, conflict: Conflict, decision_id: int) -> None:
    this = sa.update(conflicts).where(conflicts.c.id == conflict.id)
    db.execute(this.values(decision_id=decision_id))


def withdraw(db: sa.Connection, conflict_id: int, source: str) -> None:
    """Delete a conflict whose cause was taken back."""
    this = (conflicts.c.id == conflict_id) & (conflicts.c.source == source)
    db.execute(sa.delete(conflicts).where(this))


def forget(db: sa.Connection, lemmas: Collection[str], ids: Collection[int]) -> None:
    """Delete the conflicts about these lexemes, which newer events have overtaken."""
    query = sa.select(*conflicts.c["id", "ours", "theirs"]).where(conflicts.c.lemma.in_(lemmas))
    stale = [id_ for id_, *x in db.execute(query) if any(set(json.loads(y)) & set(ids) for y in x)]
    db.execute(sa.delete(conflicts).where(conflicts.c.id.in_(stale)))

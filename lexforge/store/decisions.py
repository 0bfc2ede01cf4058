"""The log of decisions. Rows are only ever added: an undo is a row that names another."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from lexforge.store import records, schema
from lexforge.store.lexemes import Condition, State
from lexforge.store.records import Choice
from lexforge.store.rounds import rounds

decisions = sa.Table(
    "decisions",
    schema.metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("batch", sa.Integer, nullable=False, index=True),
    sa.Column("made_at", sa.DateTime, nullable=False),
    sa.Column("reviewer", sa.Text, nullable=False, index=True),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("manner", sa.Text, nullable=False),
    sa.Column("stage", sa.Text, nullable=False),
    sa.Column("word", sa.Text, nullable=False, index=True),
    sa.Column("forms", schema.JsonText, nullable=False),
    sa.Column("detail", sa.Text, nullable=False),
    sa.Column("choice", schema.JsonText, nullable=False),
    sa.Column("rank", sa.Integer),
    sa.Column("undoes", sa.Integer, unique=True),
)

effects = sa.Table(
    "effects",
    schema.metadata,
    sa.Column("decision_id", sa.ForeignKey("decisions.id"), primary_key=True),
    sa.Column("lexeme_id", sa.ForeignKey("lexemes.id"), primary_key=True, index=True),
    sa.Column("state", sa.Text, nullable=False),  # in which the decision left the lexeme
)


class Action(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    FLAG = "flag"
    SKIP = "skip"
    QUEUE = "queue"  # a list asked for a card
    CHANGE = "change"
    RETIRE = "retire"
    UNDO = "undo"


class Manner(StrEnum):
    CARD = "card"
    BULK = "bulk"
    EDIT = "edit"
    AUTOMATIC = "automatic"


class Stage(StrEnum):
    FIRST = "first"
    SECOND = "second"  # an opinion, which changes nothing
    FINAL = "final"  # settles a disagreement or resolves a flag


class Decision(NamedTuple):
    reviewer: str
    action: Action
    manner: Manner
    stage: Stage = Stage.FIRST
    word: str = ""  # the item's; empty for an edit that no item led to
    forms: tuple[str, ...] = ()  # those that rounds must not queue again
    detail: str = ""  # the lexeme in words, or the reason for a rejection or flag
    choice: Choice = Choice()
    rank: int | None = None  # the accepted candidate's place in the round's ranking, from 1
    undoes: int | None = None
    batch: int = 0  # the id of the first decision that was made with it
    id: int = 0
    made_at: datetime = datetime.min


@dataclass(frozen=True)
class ClosedForms:
    """Forms that rounds must not queue again."""

    accepted: set[str]  # as written: the name Višnja says nothing of the noun višnja
    refused: set[str]  # rejected or flagged, in lower case

    def __contains__(self, form: str) -> bool:
        return form in self.accepted or form.lower() in self.refused


def _standing(table: sa.FromClause) -> Condition:
    undo = decisions.alias()
    return table.c.undoes.is_(None) & ~sa.exists().where(undo.c.undoes == table.c.id)


def _verdict(table: sa.FromClause) -> Condition:
    return _standing(table) & table.c.action.not_in([Action.SKIP.value, Action.QUEUE.value])


def _overtaken() -> Condition:
    """Whether a later decision that still stands is about the same word or lexeme.

    A word's two opinions are independent: only its settlement builds on them.
    """
    later, mine, theirs = decisions.alias(), effects.alias(), effects.alias()
    stands = _verdict(later) & (later.c.id > decisions.c.id)
    builds = (later.c.stage == Stage.FINAL.value) | (later.c.stage == decisions.c.stage)
    same_word = sa.exists().where(stands, builds, _same_word(later))
    same_lexeme = sa.exists().where(
        stands,
        mine.c.decision_id == decisions.c.id,
        theirs.c.lexeme_id == mine.c.lexeme_id,
        later.c.id == theirs.c.decision_id,
    )
    return same_word | same_lexeme


def _in_force() -> Condition:
    """Whether a verdict is more than an opinion, and the last word on its item."""
    later = decisions.alias()
    settles = _verdict(later) & (later.c.id > decisions.c.id) & (later.c.stage == Stage.FINAL.value)
    binding = _verdict(decisions) & (decisions.c.stage != Stage.SECOND.value)
    return binding & ~sa.exists().where(settles, _same_word(later))


def _same_word(other: sa.FromClause) -> Condition:
    return (other.c.word == decisions.c.word) & (other.c.word != "")


STANDING = _standing(decisions)
VERDICT = _verdict(decisions)
IN_FORCE = _in_force()
UNDOABLE = STANDING & ~_overtaken()
DECIDED_ON = schema.lexemes.c.id.in_(sa.select(effects.c.lexeme_id).join(decisions).where(STANDING))


def append(
    db: sa.Connection, decision: Decision, changed: Iterable[tuple[int, State]] = ()
) -> Decision:
    """Log a decision with the lexemes that it changed, and return it with its id and time."""
    id_ = schema.next_id(db, decisions)
    made_at = schema.now() if decision.made_at == datetime.min else decision.made_at
    decision = decision._replace(id=id_, batch=decision.batch or id_, made_at=made_at)
    forms = json.dumps(decision.forms, ensure_ascii=False)
    encoded = {"forms": forms, "choice": records.dumps(decision.choice)}
    db.execute(sa.insert(decisions), decision._asdict() | encoded)
    schema.insert_many(db, effects, [(id_, lexeme, state.value) for lexeme, state in changed])
    return decision


def load(db: sa.Connection, *conditions: Condition, last: int | None = None) -> list[Decision]:
    """The decisions that meet all conditions, or only the last few of them; oldest first."""
    query = sa.select(*decisions.c[Decision._fields]).where(*conditions)
    rows = db.execute(query.order_by(decisions.c.id.desc()).limit(last)).all()
    return [
        Decision(*row)._replace(
            action=Action(row.action),
            manner=Manner(row.manner),
            stage=Stage(row.stage),
            forms=tuple(json.loads(row.forms)),
            choice=records.loads(Choice, row.choice),
        )
        for row in reversed(rows)
    ]


def on_lexeme(*ids: int) -> Condition:
    changers = sa.select(effects.c.decision_id).where(effects.c.lexeme_id.in_(ids))
    return decisions.c.id.in_(changers)


def between(after: int, up_to: int | None = None) -> Condition:
    return decisions.c.id > after if up_to is None else decisions.c.id.between(after + 1, up_to)


def having(**values: str | int) -> Condition:
    return sa.and_(sa.true(), *(decisions.c[name] == value for name, value in values.items()))


def reviewed_twice() -> Condition:
    second = decisions.alias()
    words = sa.select(second.c.word).where(_verdict(second), second.c.stage == Stage.SECOND.value)
    return decisions.c.word.in_(words)


def skips_of(reviewer: str) -> Condition:
    """A card's skip lasts until the next round."""
    before_round = sa.select(sa.func.coalesce(sa.func.max(rounds.c.last_decision), 0))
    is_recent = decisions.c.id > before_round.scalar_subquery()
    return having(reviewer=reviewer, action=Action.SKIP, manner=Manner.CARD) & is_recent & STANDING


def skipped(word: sa.ColumnElement[str], reviewer: str) -> Condition:
    return word.in_(sa.select(decisions.c.word).where(skips_of(reviewer)))


def about(words: sa.Select[str]) -> Condition:
    return decisions.c.word.in_(words)


def seconded_by(word: sa.ColumnElement[str], reviewer: str) -> Condition:
    own = having(reviewer=reviewer, stage=Stage.SECOND) & VERDICT
    return word.in_(sa.select(decisions.c.word).where(own))


def effects_of(db: sa.Connection, decision: Decision) -> dict[int, State]:
    """The state in which the decision left each lexeme that it changed, by id."""
    query = sa.select(*effects.c["lexeme_id", "state"]).where(effects.c.decision_id == decision.id)
    return {lexeme: State(state) for lexeme, state in db.execute(query)}


def retired_by(db: sa.Connection, which: Condition) -> set[int]:
    """The lexemes that these decisions retired."""
    query = sa.select(effects.c.lexeme_id).join(decisions)
    return set(db.scalars(query.where(which, effects.c.state == State.RETIRED.value)))


def closed_forms(db: sa.Connection, *conditions: Condition) -> ClosedForms:
    """The forms about which a decision stands. Of those on one item, only the last counts."""
    binding = decisions.c.stage != Stage.SECOND.value
    query = sa.select(*decisions.c["word", "action", "forms"]).where(VERDICT, binding, *conditions)
    last = {row.word: row for row in db.execute(query.order_by(decisions.c.id))}
    closed = ClosedForms(set(), set())
    for _, action, forms in last.values():
        if action in (Action.REJECT, Action.FLAG):
            closed.refused.update(map(str.lower, json.loads(forms)))
        else:
            closed.accepted.update(json.loads(forms))
    return closed


def passed_over_forms(db: sa.Connection) -> set[str]:
    """In lower case, the forms of all items that were ever skipped, or had a decision undone."""
    query = sa.select(decisions.c.forms).where(~VERDICT)
    return {form.lower() for forms in db.scalars(query) for form in json.loads(forms)}


def count_by_action(db: sa.Connection, *conditions: Condition) -> dict[str, int]:
    query = sa.select(decisions.c.action, sa.func.count()).where(*conditions)
    return dict(db.execute(query.group_by(decisions.c.action).order_by(decisions.c.action)).all())


def last_id(db: sa.Connection) -> int:
    return schema.next_id(db, decisions) - 1

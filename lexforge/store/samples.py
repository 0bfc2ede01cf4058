"""Queued words in a random order, as they were ranked when a sample was drawn from them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from lexforge.store import schema

samples = sa.Table(
    "samples",
    schema.metadata,
    sa.Column("word", sa.Text, primary_key=True),
    sa.Column("pool", sa.Text, nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("round", sa.Integer, nullable=False),
    sa.Column("probability", sa.Float, nullable=False),
    sa.Column("candidate", sa.Text, nullable=False),
    sa.Column("is_asked", sa.Boolean, nullable=False, index=True),  # its card comes first
)

ASKED = sa.select(samples.c.word).where(samples.c.is_asked == sa.true())


class Drawn(NamedTuple):
    word: str
    round: int
    probability: float  # of the first candidate, its tags included
    candidate: str  # as the log describes it


def load(db: sa.Connection, pool: str) -> list[Drawn]:
    query = sa.select(*samples.c[Drawn._fields]).where(samples.c.pool == pool)
    return [Drawn(*row) for row in db.execute(query.order_by(samples.c.position))]


def replace(db: sa.Connection, pool: str, drawn: Sequence[Drawn]) -> None:
    db.execute(sa.delete(samples).where(samples.c.pool == pool))
    for words in schema.batches(each.word for each in drawn):  # a round may change a word's kind
        db.execute(sa.delete(samples).where(samples.c.word.in_(words)))
    rows = ((word, pool, position, *rest, False) for position, (word, *rest) in enumerate(drawn))
    schema.insert_many(db, samples, rows)


def ask_for(db: sa.Connection, pool: str, words: Collection[str]) -> None:
    own = sa.update(samples).where(samples.c.pool == pool)
    db.execute(own.values(is_asked=samples.c.word.in_(words)))


def words_of(pool: str) -> sa.Select[str]:
    return sa.select(samples.c.word).where(samples.c.pool == pool)

"""Lexemes' segmentations, and the roots and simplexes that join lexemes into families.

A lexeme may have a model's segmentation, an imported one and any number of corrections. None
overwrites another: `_best_id` chooses among them, so taking one away uncovers the next.
"""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from lexforge.store import schema
from lexforge.store.lexemes import IN_USE, Condition, State
from lexforge.store.schema import batches, lexemes

segmentations = sa.Table(
    "segmentations",
    schema.metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("lexeme_id", sa.ForeignKey("lexemes.id"), nullable=False, index=True),
    sa.Column("origin", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("confidence", sa.Float, index=True),
    sa.Column("content", schema.JsonText, nullable=False),
)

families = sa.Table(
    "families",
    schema.metadata,
    sa.Column("segmentation_id", sa.ForeignKey("segmentations.id"), primary_key=True),
    sa.Column("base", sa.Text, primary_key=True, index=True),  # a root or a simplex
    sqlite_with_rowid=False,
)

_column = segmentations.c


class MorphOrigin(StrEnum):
    UNSUPERVISED = "unsupervised"
    PREDICTED = "predicted"
    IMPORTED = "imported"
    REVIEWED = "reviewed"


class Stored(NamedTuple):
    lexeme_id: int
    origin: str
    author: str  # the model, the file or the reviewer
    confidence: float | None  # None unless a model made it
    content: str  # JSON


BY_PEOPLE = _column.confidence.is_(None)
REVIEWED = _column.origin == MorphOrigin.REVIEWED.value
_RANKS = {MorphOrigin.IMPORTED.value: 1, MorphOrigin.REVIEWED.value: 2}


def _best_id() -> sa.ScalarSelect[int]:
    """The id of the segmentation that stands for the outer query's lexeme.

    A repair or a new import makes a new lexeme, so those of its predecessors compete too.
    """
    rival, owner = segmentations.alias(), lexemes.alias()
    is_own = owner.c.id == lexemes.c.id
    is_gone = (owner.c.state != State.ACTIVE.value) | (owner.c.exclusion != "")
    # A repair may change the word class, but a homonym that stood beside the owner is no heir.
    came_after = (owner.c.state == State.RETIRED.value) & (owner.c.revision < lexemes.c.revision)
    is_heir = (owner.c.word_class == lexemes.c.word_class) | came_after
    rank = sa.case(_RANKS, value=rival.c.origin, else_=0)
    return (
        sa.select(rival.c.id)
        .join_from(owner, rival)
        .where(owner.c.lemma == lexemes.c.lemma, is_own | (is_gone & is_heir))
        .order_by(rank.desc(), is_gone, rival.c.id.desc())
        .limit(1)
        .correlate(lexemes)
        .scalar_subquery()
    )


_owner = lexemes.alias()
_STANDING = (
    sa.select(lexemes.c.id, *_column["origin", "author", "confidence", "content"])
    .join_from(segmentations, _owner)
    .join(lexemes, lexemes.c.lemma == _owner.c.lemma)
    .where(IN_USE, _column.id == _best_id())
)


def load(db: sa.Connection, *conditions: Condition) -> list[Stored]:
    """For each lexeme in use, the one that stands."""
    return [Stored(*row) for row in db.execute(_STANDING.where(*conditions).order_by(lexemes.c.id))]


def of_lexeme(db: sa.Connection, lexeme_id: int) -> list[Stored]:
    return load(db, lexemes.c.id == lexeme_id)


def with_bases(db: sa.Connection, bases: Collection[str]) -> list[Stored]:
    members = sa.select(families.c.segmentation_id).where(families.c.base.in_(bases))
    return load(db, _column.id.in_(members))


def least_confident(db: sa.Connection, limit: int) -> list[Stored]:
    query = _STANDING.where(~BY_PEOPLE).order_by(_column.confidence, _column.id)
    return [Stored(*row) for row in db.execute(query.limit(limit))]


def last_correction(db: sa.Connection, reviewer: str) -> list[Stored]:
    query = _STANDING.where(REVIEWED, _column.author == reviewer).order_by(_column.id.desc())
    return [Stored(*row) for row in db.execute(query.limit(1))]


def count_by_origin(db: sa.Connection) -> dict[str, int]:
    query = _STANDING.with_only_columns(_column.origin, sa.func.count())
    return dict(db.execute(query.group_by(_column.origin).order_by(_column.origin)).all())


def add(db: sa.Connection, new: Sequence[tuple[Stored, Collection[str]]]) -> None:
    """Store each with its bases."""
    numbered = list(enumerate(new, schema.next_id(db, segmentations)))
    schema.insert_many(db, segmentations, ((id_, *each) for id_, (each, _) in numbered))
    rows = ((id_, base) for id_, (_, bases) in numbered for base in set(bases))
    schema.insert_many(db, families, rows)


def delete_guesses(db: sa.Connection) -> None:
    _delete(db, ~BY_PEOPLE)


def delete_imported(db: sa.Connection, lexeme_ids: Collection[int]) -> None:
    for batch in batches(lexeme_ids):
        _delete(db, _column.origin == MorphOrigin.IMPORTED.value, _column.lexeme_id.in_(batch))


def delete_standing(db: sa.Connection, lexeme_id: int) -> None:
    _delete(db, _column.id == db.scalar(sa.select(_best_id()).where(lexemes.c.id == lexeme_id)))


def _delete(db: sa.Connection, *conditions: Condition) -> None:
    ids = sa.select(_column.id).where(*conditions)
    db.execute(sa.delete(families).where(families.c.segmentation_id.in_(ids)))
    db.execute(sa.delete(segmentations).where(*conditions))

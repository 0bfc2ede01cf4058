"""Lineages. A lexeme never changes: an edit stores its successor, and the two share a lineage."""

from collections.abc import Iterable

import sqlalchemy as sa

from lexforge.store import lexemes, schema
from lexforge.store.lexemes import Condition

_lexeme = schema.lexemes.c


def join(db: sa.Connection, old: int, new: Iterable[int]) -> None:
    """Make these lexemes successors of `old`."""
    lineage = db.scalar(sa.select(_lexeme.lineage).where(_lexeme.id == old)) or old
    lexemes.update(db, [old, *new], lineage=lineage)


def of(db: sa.Connection) -> dict[int, int]:
    """The lineage of each lexeme that has replaced another or been replaced, by id."""
    query = sa.select(*_lexeme["id", "lineage"]).where(_lexeme.lineage > 0)
    return dict(db.execute(query).all())


def relatives(lexeme_id: int) -> Condition:
    """The lexeme, with all that came before and after it."""
    one = schema.lexemes.alias()
    lineage = sa.select(one.c.lineage).where(one.c.id == lexeme_id).scalar_subquery()
    return (_lexeme.id == lexeme_id) | (_lexeme.lineage == lineage)


def ids(db: sa.Connection, *conditions: Condition) -> list[int]:
    return list(db.scalars(sa.select(_lexeme.id).where(*conditions).order_by(_lexeme.id)))


def latest(db: sa.Connection, lexeme_id: int) -> int:
    """Of a lexeme's lineage, the one that is active, or else the last to have been."""
    is_active = _lexeme.state == lexemes.State.ACTIVE.value
    is_itself = is_active & (_lexeme.id == lexeme_id)
    order = (each.desc() for each in (is_itself, is_active, _lexeme.revision, _lexeme.id))
    query = sa.select(_lexeme.id).where(relatives(lexeme_id)).order_by(*order)
    return db.scalar(query.limit(1)) or lexeme_id


def hand_down_details(db: sa.Connection, old: int, new: Iterable[int]) -> None:
    """Give successors the frequencies, ids and accents. Those of a lost row are never asked for."""
    for _, content in list(lexemes.details(db, [old])):
        rows = dict.fromkeys(new, content)
        db.execute(sa.delete(schema.details).where(schema.details.c.lexeme_id.in_(rows)))
        schema.insert_many(db, schema.details, rows.items())

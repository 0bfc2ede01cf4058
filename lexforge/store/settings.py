"""The store's own facts: its language, its tagset, and which state its lexicon is in."""

from typing import NamedTuple
from uuid import uuid4

import sqlalchemy as sa

from lexforge.store import schema

_STAMPS_KEPT, _STAMP_DIGITS = 500, 10


class Version(NamedTuple):
    """A state of the lexicon."""

    revision: int  # counts changes
    stamp: str  # differs between any two states, also across restored backups
    import_stamp: str  # the stamp of the last import


def read(db: sa.Connection) -> dict[str, str]:
    return dict(db.execute(sa.select(schema.settings)).all())


def write(db: sa.Connection, **values: str) -> None:
    remove(db, *values)
    schema.insert_many(db, schema.settings, values.items())


def remove(db: sa.Connection, *names: str) -> None:
    db.execute(sa.delete(schema.settings).where(schema.settings.c.name.in_(names)))


def version(db: sa.Connection) -> Version:
    values = read(db)
    return Version(int(values["revision"]), values["stamp"], values["import_stamp"])


def descends_from(db: sa.Connection, earlier: Version) -> bool:
    """Whether the lexicon is in that state, or has lately come from it, and not by an import.

    A restored backup may have the same revision by another road.
    """
    return earlier == version(db) or earlier.stamp[:_STAMP_DIGITS] in _earlier_stamps(db)


def next_revision(db: sa.Connection, *, importing: bool = False) -> int:
    """Record that the lexicon changes in this transaction."""
    last, stamp = version(db), uuid4().hex
    import_stamp = stamp if importing else last.import_stamp
    earlier = [] if importing else [*_earlier_stamps(db), last.stamp[:_STAMP_DIGITS]]
    write(
        db,
        revision=str(last.revision + 1),
        stamp=stamp,
        import_stamp=import_stamp,
        earlier_stamps=" ".join(earlier[-_STAMPS_KEPT:]),
    )
    return last.revision + 1


def _earlier_stamps(db: sa.Connection) -> list[str]:
    return read(db).get("earlier_stamps", "").split()

"""Reading and writing lexemes."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from sys import intern
from typing import Any, NamedTuple

import sqlalchemy as sa

from lexforge.lexicon import Entry, Lexeme
from lexforge.lexicon.details import Details, decode_details
from lexforge.store import paradigms, schema, settings
from lexforge.store.schema import batches, entries, lexemes

Condition = sa.ColumnElement[bool]


class Origin(StrEnum):
    IMPORTED = "imported"
    REVIEWED = "reviewed"
    AUTOMATIC = "automatic"


class State(StrEnum):
    ACTIVE = "active"
    RETIRED = "retired"  # taken out here
    WITHDRAWN = "withdrawn"  # a newer version of its source no longer has it
    COVERED = "covered"  # set aside for as long as another source has all its forms


class Provenance(NamedTuple):
    origin: Origin
    state: State
    source: str | None  # the file that has it
    added_at: datetime | None  # None if it was imported


NOT_REMOVED = lexemes.c.state == State.ACTIVE.value
SET_ASIDE = lexemes.c.state == State.COVERED.value
NOT_WITHDRAWN = lexemes.c.state != State.WITHDRAWN.value
IN_USE = NOT_REMOVED & (lexemes.c.exclusion == "")
EXCLUDED = NOT_REMOVED & (lexemes.c.exclusion != "")
REVIEWED = IN_USE & (lexemes.c.origin == Origin.REVIEWED.value)


def load(db: sa.Connection, *conditions: Condition) -> list[Lexeme]:
    """The lexemes that meet all conditions, in the order in which they were stored."""
    query = (
        sa.select(
            *lexemes.c["id", "lemma", "word_class", "exclusion"],
            *entries.c["stem", "lemma_stem", "paradigm", "rest"],
        )
        .join(entries)
        .where(*conditions)
        .order_by(lexemes.c.id, entries.c.position)
    )
    return [
        Lexeme(lemma, word_class, tuple([_entry(row) for row in rows]), id_, exclusion)
        for (id_, lemma, word_class, exclusion), rows in groupby(
            db.execute(query).all(), itemgetter(slice(4))
        )
    ]


def by_ids(db: sa.Connection, ids: Iterable[int]) -> list[Lexeme]:
    """These lexemes, whatever their state."""
    return [each for batch in batches(sorted(ids)) for each in load(db, lexemes.c.id.in_(batch))]


def by_lemmas(db: sa.Connection, lemmas: Collection[str], among: Condition) -> list[Lexeme]:
    return [
        each for batch in batches(lemmas) for each in load(db, among, lexemes.c.lemma.in_(batch))
    ]


def by_stems(db: sa.Connection, stems: Collection[str], among: Condition) -> list[Lexeme]:
    """The lexemes that have an entry with one of these stems."""
    owners = sa.select(entries.c.lexeme_id).join(lexemes).where(among)
    ids = {
        id_
        for batch in batches(stems)
        for id_ in db.scalars(owners.where(entries.c.stem.in_(batch)))
    }
    return by_ids(db, ids)


def changed_since(db: sa.Connection, revision: int) -> tuple[list[Lexeme], list[Lexeme]]:
    """The lexemes changed after this revision: those now in use, and all of them."""
    # As a subquery, or SQLite scans every lexeme in the order of ids.
    changed = lexemes.c.id.in_(sa.select(lexemes.c.id).where(lexemes.c.revision > revision))
    return load(db, changed, IN_USE), load(db, changed)


def added_since(db: sa.Connection, moment: datetime) -> list[Lexeme]:
    """The lexemes in use that were added here, not imported, at this UTC time or later."""
    return load(db, IN_USE, lexemes.c.added_at >= moment)


def provenance(db: sa.Connection, lexeme_id: int) -> Provenance:
    query = (
        sa.select(lexemes.c.origin, lexemes.c.state, schema.sources.c.name, lexemes.c.added_at)
        .outerjoin(schema.sources)
        .where(lexemes.c.id == lexeme_id)
    )
    origin, state, source, added_at = db.execute(query).one()
    return Provenance(Origin(origin), State(state), source, added_at)


def states(db: sa.Connection, ids: Iterable[int]) -> dict[int, State]:
    query = sa.select(*lexemes.c["id", "state"])
    found = (
        row for batch in batches(ids) for row in db.execute(query.where(lexemes.c.id.in_(batch)))
    )
    return {id_: State(state) for id_, state in found}


def active_among(db: sa.Connection, ids: Iterable[int]) -> list[int]:
    ids = list(ids)
    now = states(db, ids)
    return [id_ for id_ in ids if now[id_] is State.ACTIVE]


def retired_and_added(db: sa.Connection, effects: Mapping[int, State]) -> list[list[Lexeme]]:
    """The lexemes that a decision has taken out, and those that it has put in."""
    sides = State.RETIRED, State.ACTIVE
    return [by_ids(db, (id_ for id_ in effects if effects[id_] is side)) for side in sides]


def details(db: sa.Connection, ids: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    """What the source said beyond forms and tags, for those of the lexemes that have any."""
    for batch in batches(ids):
        query = sa.select(schema.details).where(schema.details.c.lexeme_id.in_(batch))
        yield from db.execute(query)


def details_of(db: sa.Connection, lexeme_id: int) -> Details:
    return decode_details(dict(details(db, [lexeme_id])).get(lexeme_id))


def headings(db: sa.Connection) -> Iterator[tuple[int, str, str, str]]:
    """The id, lemma, word class and origin of each lexeme in use."""
    yield from db.execute(
        sa.select(*lexemes.c["id", "lemma", "word_class", "origin"]).where(IN_USE)
    )


def word_classes(db: sa.Connection) -> set[str]:
    return set(db.scalars(sa.select(lexemes.c.word_class).where(IN_USE).distinct()))


def imported_from(source_id: int) -> Condition:
    """The lexemes in use that came from this source."""
    is_imported = lexemes.c.origin == Origin.IMPORTED.value
    return IN_USE & is_imported & (lexemes.c.source_id == source_id)


def count_by_origin(db: sa.Connection, among: Condition = IN_USE) -> dict[str, int]:
    query = sa.select(lexemes.c.origin, sa.func.count()).where(among).group_by(lexemes.c.origin)
    return dict(db.execute(query).all())


def count_entries(db: sa.Connection) -> int:
    query = sa.select(sa.func.count()).select_from(entries.join(lexemes)).where(IN_USE)
    return db.execute(query).scalar_one()


def add(db: sa.Connection, new: Sequence[Lexeme], origin: Origin) -> list[Lexeme]:
    """Store lexemes made here, and return them with their ids. `editing` checks them first."""
    paradigms.add_retagged(db, {entry.paradigm for lexeme in new for entry in lexeme.entries})
    ids = insert(db, new, origin, settings.next_revision(db), source_id=None)
    db.execute(sa.update(lexemes).where(lexemes.c.id >= ids.start).values(added_at=schema.now()))
    return [lexeme._replace(id=id_) for lexeme, id_ in zip(new, ids, strict=True)]


def set_state(db: sa.Connection, ids: Iterable[int], state: State) -> None:
    """Retire lexemes or bring them back. Entries never change: retire, and add the new ones."""
    update(db, ids, state=state.value, revision=settings.next_revision(db))


def insert(
    db: sa.Connection, new: Sequence[Lexeme], origin: Origin, revision: int, source_id: int | None
) -> range:
    first = schema.next_id(db, lexemes)
    shared = (State.ACTIVE.value, origin.value, source_id, None, revision, None, "")
    lexeme_rows = (
        (id_, lexeme.lemma, lexeme.word_class, lexeme.exclusion, *shared)
        for id_, lexeme in enumerate(new, first)
    )
    # Into empty tables, it is faster to insert first and to index afterwards.
    indexes = [*lexemes.indexes, *entries.indexes] if first == 1 else []
    for index in indexes:
        index.drop(db)
    schema.insert_many(db, lexemes, lexeme_rows)
    schema.insert_many(db, entries, _entry_rows(enumerate(new, first)))
    for index in indexes:
        index.create(db)
    return range(first, first + len(new))


def update(db: sa.Connection, ids: Iterable[int], **values: object) -> None:
    for batch in batches(ids):
        db.execute(sa.update(lexemes).where(lexemes.c.id.in_(batch)).values(values))


def rewrite_entries(db: sa.Connection, lexeme: Lexeme) -> None:
    """Only for an import that renames paradigms. Any other change makes a new lexeme."""
    db.execute(sa.delete(entries).where(entries.c.lexeme_id == lexeme.id))
    schema.insert_many(db, entries, _entry_rows([(lexeme.id, lexeme)]))


def _entry_rows(numbered: Iterable[tuple[int, Lexeme]]) -> Iterator[tuple[object, ...]]:
    return (
        (id_, position, entry.stem, entry.lemma_stem, entry.paradigm, _encode_rest(entry[3:]))
        for id_, lexeme in numbered
        for position, entry in enumerate(lexeme.entries)
    )


def _entry(row: Sequence[Any]) -> Entry:
    _, _, _, _, stem, lemma_stem, paradigm, rest = row
    # A million entries share a few thousand paradigms and middles.
    return Entry._make((stem, lemma_stem, intern(paradigm), *_decode_rest(rest)))


@lru_cache(maxsize=10_000)
def _decode_rest(rest: str | None) -> tuple[object, ...]:
    return Entry.from_lists(("", "", "", *json.loads(rest or "[[]]")))[3:]


@lru_cache(maxsize=10_000)
def _encode_rest(rest: tuple[object, ...]) -> str | None:
    return None if rest == ((), True, True) else json.dumps(rest, ensure_ascii=False)

"""Reading and writing paradigms and patterns."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence

import sqlalchemy as sa

from lexforge.lexicon import Paradigm, Pattern, Row
from lexforge.lexicon.compiled import EncodedParadigms
from lexforge.lexicon.retagging import Retagging
from lexforge.lexicon.source import DIX
from lexforge.store import records, schema, settings
from lexforge.store.records import Derivation
from lexforge.store.schema import batches, paradigms


def load(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> EncodedParadigms:
    query = sa.select(*paradigms.c["name", "endings"]).where(*conditions)
    # Sorted here, because databases collate differently.
    return EncodedParadigms(sorted(map(tuple, db.execute(query))))


def by_names(db: sa.Connection, wanted: Collection[str]) -> EncodedParadigms:
    """Those that are stored, and the bases of those that are made by retagging."""
    query = sa.select(*paradigms.c["name", "endings"])
    bases = {each.base for each in map(Retagging.named, wanted) if each}
    return EncodedParadigms(
        row
        for batch in batches(bases.union(wanted))
        for row in db.execute(query.where(paradigms.c.name.in_(batch)))
    )


def of_sources(db: sa.Connection, source_ids: Collection[int]) -> EncodedParadigms:
    return load(db, paradigms.c.source_id.in_(source_ids))


def changed_since(db: sa.Connection, revision: int) -> EncodedParadigms:
    return load(db, paradigms.c.revision > revision)


def names(db: sa.Connection) -> list[str]:
    return list(db.scalars(sa.select(paradigms.c.name)))


def from_sources(db: sa.Connection) -> set[str]:
    """The names of those that a dix defines. Those of a table are induced, and named by chance."""
    query = sa.select(paradigms.c.name).join(schema.sources).where(schema.sources.c.format == DIX)
    return set(db.scalars(query))


def derivations(db: sa.Connection) -> dict[str, Derivation]:
    """How the paradigms that were edited here came about, by name."""
    query = sa.select(*paradigms.c["name", "derivation"]).where(paradigms.c.derivation.is_not(None))
    return {name: records.loads(Derivation, text) for name, text in sorted(db.execute(query))}


def originals(db: sa.Connection) -> Mapping[str, Paradigm]:
    """All paradigms, without the endings that were added to them here."""
    stored = load(db)
    shorn = {
        name: Paradigm(name, tuple(row for row in stored[name].endings if row not in each.added))
        for name, each in derivations(db).items()
        if each.base == name
    }
    return {**stored, **shorn} if shorn else stored


def add(db: sa.Connection, paradigm: Paradigm, derivation: Derivation | None = None) -> None:
    """Store a paradigm made here, under a name that is free."""
    insert(db, [paradigm], settings.next_revision(db), source_id=None)
    if derivation:
        update(db, paradigm, derivation)


def add_retagged(db: sa.Connection, wanted: Collection[str]) -> None:
    """Store those of the named paradigms that are new and made by retagging."""
    retaggings = {name: found for name in wanted if (found := Retagging.named(name))}
    stored = by_names(db, retaggings)
    for name, retagging in sorted(retaggings.items()):
        if name not in stored:
            add(db, retagging.applied(stored[retagging.base]))


def insert(
    db: sa.Connection, new: Iterable[Paradigm], revision: int, source_id: int | None
) -> None:
    rows = ((each.name, _encoded(each), source_id, revision, None) for each in new)
    schema.insert_many(db, paradigms, rows)


def update(db: sa.Connection, paradigm: Paradigm, derivation: Derivation | None) -> None:
    values = {"endings": _encoded(paradigm), "derivation": derivation and records.dumps(derivation)}
    db.execute(sa.update(paradigms).where(paradigms.c.name == paradigm.name).values(values))


def extend(db: sa.Connection, name: str, endings: Sequence[Row]) -> None:
    """Give a paradigm, and those derived from it, endings that it lacks."""
    old = derivations(db).get(name, Derivation(name))
    grown = Paradigm(name, (*by_names(db, [name])[name].endings, *endings))
    _revise(db, grown, old._replace(added=(*old.added, *endings)))


def extended_with(db: sa.Connection, name: str, endings: Collection[Row]) -> str | None:
    """The present name of a paradigm that `extend` gave these; None if an import has ended that."""
    for now, each in derivations(db).items():
        if name in (now, *each.former_names) and not set(each.added).isdisjoint(endings):
            return now
    return None


def retract(db: sa.Connection, name: str, endings: Collection[Row]) -> None:
    """Undo `extend`, but for endings that the source has taken over."""
    if now := extended_with(db, name, endings):
        old = derivations(db)[now]
        gone = set(old.added).intersection(endings)
        shrunk = Paradigm(now, tuple(x for x in by_names(db, [now])[now].endings if x not in gone))
        _revise(db, shrunk, old._replace(added=tuple(x for x in old.added if x not in gone)))


def follow_bases(db: sa.Connection) -> None:
    """Bring each derived paradigm up to date with its base."""
    for name, derivation in derivations(db).items():
        if (base := derivation.base) != name:
            update(db, Paradigm(name, derivation.applied(by_names(db, [base])[base])), derivation)


def _revise(db: sa.Connection, paradigm: Paradigm, derivation: Derivation) -> None:
    # Like an import, this changes lexemes that it does not name, so all is read again.
    settings.next_revision(db, importing=True)
    update(
        db, paradigm, derivation if derivation.added or derivation.base != paradigm.name else None
    )
    follow_bases(db)


def _encoded(paradigm: Paradigm) -> str:
    return json.dumps(paradigm.endings, ensure_ascii=False)


def load_patterns(db: sa.Connection) -> list[Pattern]:
    return [
        Pattern(regex, Row._make(ending))
        for content in db.scalars(sa.select(schema.patterns.c.content))
        for regex, ending in json.loads(content)
    ]


def replace_patterns(db: sa.Connection, source_id: int, patterns: list[Pattern]) -> None:
    db.execute(sa.delete(schema.patterns).where(schema.patterns.c.source_id == source_id))
    schema.insert_many(db, schema.patterns, [(source_id, json.dumps(patterns))])

"""Imported sources: the files, their paradigms, and how the lexicon differs from a dix."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from lexforge.lexicon import Lexeme, Paradigm
from lexforge.lexicon.edits import paradigm_names
from lexforge.lexicon.source import DIX, Source
from lexforge.store import lexemes, lineages, paradigms, schema, settings
from lexforge.store.database import Store
from lexforge.store.lexemes import State
from lexforge.store.schema import sources

_lexeme = schema.lexemes.c
_ANY = sa.true()


class StoredSource(NamedTuple):
    id: int
    name: str
    format: str
    checksum: str
    imported_at: datetime
    path: str  # absolute; empty if it came through a pipe


class DixEdits(NamedTuple):
    """How the lexicon differs from the stored dix, or from none."""

    added: list[Lexeme]
    retired: list[Lexeme]
    paradigms: Mapping[str, Paradigm]  # those that they use, and those that were extended
    bases: dict[str, str]  # of these, the edited ones, each with what it derives from
    lineages: dict[int, int]  # by lexeme: one that was added replaces a retired relative
    left_out: set[int]  # the retired lexemes that other varieties keep

    @property
    def extended(self) -> list[str]:
        return [name for name, base in self.bases.items() if name == base]

    @property
    def size(self) -> int:
        """How many lexemes and paradigms are changed."""
        changed = {self.lineages.get(x.id, x.id) for x in (*self.added, *self.retired)}
        return len(changed) + len(self.extended)


def listed(db: sa.Connection) -> list[StoredSource]:
    query = sa.select(*sources.c[StoredSource._fields]).order_by(sources.c.id)
    return [StoredSource(*row) for row in db.execute(query)]


def dix(db: sa.Connection) -> StoredSource | None:
    """A store has at most one."""
    return next((each for each in listed(db) if each.format == DIX), None)


def digests(paths: Iterable[Path]) -> dict[str, str]:
    """Of these files and of the XML files in these folders, by name. A pipe has none."""
    found = {}
    for path in paths:
        for file in filter(Path.is_file, path.glob("*.xml") if path.is_dir() else [path]):
            with file.open("rb") as stream:
                found[file.resolve().name] = hashlib.file_digest(stream, "sha256").hexdigest()
    return found


def mark_seen(db: sa.Connection, found: Mapping[str, str]) -> None:
    """Note the `digests` of files in which there is nothing that the store lacks."""
    settings.write(db, **{f"seen {name}": digest for name, digest in found.items()})


def has_seen(db: sa.Connection, path: Path) -> bool:
    [(name, digest)] = digests([path]).items()
    # A store of 0.1.0 has no such notes, but the checksum of a dix is that of its bytes.
    return digest in (settings.read(db).get(f"seen {name}"), *(x.checksum for x in listed(db)))


def dix_content(db: sa.Connection) -> bytes | None:
    packed = db.scalar(sa.select(sources.c.content).where(sources.c.format == DIX))
    return zlib.decompress(packed) if packed else None


def dix_edits(db: sa.Connection, among: lexemes.Condition = _ANY) -> DixEdits:
    dix_id = found.id if (found := dix(db)) else 0
    is_retired = (_lexeme.state == State.RETIRED.value) & (_lexeme.source_id == dix_id)
    added = lexemes.load(db, among, lexemes.IN_USE, _lexeme.source_id.is_distinct_from(dix_id))
    retired = lexemes.load(db, among, is_retired)
    of_added = {name for each in added for name in paradigm_names(each)}
    used = of_added.union(*map(paradigm_names, retired))
    bases = {
        name: each.base
        for name, each in paradigms.derivations(db).items()
        if name in of_added or name == each.base
    }
    left_out = lineages.ids(db, among, is_retired, _lexeme.variety != "")
    stored = paradigms.by_names(db, {*used, *bases})
    return DixEdits(added, retired, stored, bases, lineages.of(db), set(left_out))


def sizes(db: sa.Connection) -> dict[int, int]:
    """How many lexemes each source lists."""
    query = sa.select(_lexeme.source_id, sa.func.count()).where(lexemes.NOT_WITHDRAWN)
    return dict(db.execute(query.group_by(_lexeme.source_id)).all())


def has_details(db: sa.Connection, source_id: int) -> bool:
    query = sa.select(_lexeme.id).join(schema.details).where(_lexeme.source_id == source_id)
    return db.scalar(query.limit(1)) is not None


def save_file(db: sa.Connection, source: Source, replacing: StoredSource | None) -> int:
    values = {
        "name": source.name,
        "format": source.format,
        "checksum": source.checksum,
        "content": source.content and zlib.compress(source.content, level=1),
        "imported_at": schema.now(),
        "path": source.path,
    }
    if replacing:
        db.execute(sa.update(sources).where(sources.c.id == replacing.id).values(values))
        return replacing.id
    source_id = schema.next_id(db, sources)
    db.execute(sa.insert(sources).values(id=source_id, **values))
    return source_id


def discard_if_empty(store: Store) -> None:
    """Take back a store that was created for an import that failed."""
    with store.writing() as db:
        if listed(db):  # another import came in between
            return
        if not store.path:
            tables = sa.MetaData()
            tables.reflect(db)
            tables.drop_all(db)
    store.close()
    if store.path:
        store.path.unlink()

"""Which corpus files were added, and how they are read. Their counts are rebuilt from this."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from lexforge.store import schema

corpus_files = sa.Table(
    "corpus_files",
    schema.metadata,
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("options", schema.JsonText, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("modified", sa.BigInteger, nullable=False),  # nanoseconds
    sa.Column("format", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("words", sa.BigInteger, nullable=False),
    sa.Column("skipped", schema.JsonText, nullable=False),
    sa.Column("problem", sa.Text, nullable=False),
    sa.Column("counts", sa.LargeBinary),  # Parquet; only of a pipe, which cannot be read again
)


class CorpusFile(NamedTuple):
    """A file as it was when it was last read."""

    path: str  # absolute; for a pipe, a name such as "stdin:1f0c2a9e"
    options: str
    size: int
    modified: int
    format: str
    digest: str
    words: int
    skipped: dict[str, int]  # passages left out, by reason
    problem: str  # why a file that was once counted now adds nothing
    piped: bool = False
    remark: str = ""  # which columns were read; only for the report


def listed(db: sa.Connection) -> list[CorpusFile]:
    *names, _, _ = CorpusFile._fields
    query = sa.select(*corpus_files.c[tuple(names)], corpus_files.c.counts.is_not(None))
    rows = db.execute(query)
    files = (CorpusFile(*row)._replace(skipped=json.loads(row.skipped)) for row in rows)
    return sorted(files, key=lambda file: file.path)


def save(db: sa.Connection, files: Sequence[CorpusFile], counts: bytes | None = None) -> None:
    """Add or replace these files. `counts` are those of a pipe."""
    remove(db, (file.path for file in files))
    rows = [
        file._asdict() | {"skipped": json.dumps(file.skipped), "counts": counts} for file in files
    ]
    if rows:
        db.execute(sa.insert(corpus_files), rows)


def remove(db: sa.Connection, paths: Iterable[str]) -> None:
    for batch in schema.batches(paths):
        db.execute(sa.delete(corpus_files).where(corpus_files.c.path.in_(batch)))


def piped_counts(db: sa.Connection, path: str) -> bytes:
    query = sa.select(corpus_files.c.counts).where(corpus_files.c.path == path)
    return bytes(db.execute(query).scalar_one())

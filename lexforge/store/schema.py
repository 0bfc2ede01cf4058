"""The lexicon's tables. Other topics define theirs beside their queries, on the same metadata."""

import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa

Item = TypeVar("Item")

_ROWS_PER_INSERT = 500

metadata = sa.MetaData()


class JsonText(sa.Text):
    """JSON, which its queries encode and decode themselves, when and as far as they need it."""


settings = sa.Table(
    "settings",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("format", sa.Text, nullable=False),
    sa.Column("checksum", sa.Text, nullable=False),
    sa.Column("content", sa.LargeBinary),  # a dix, byte for byte, under zlib
    sa.Column("imported_at", sa.DateTime, nullable=False),
    sa.Column("path", sa.Text, nullable=False, server_default=""),
)

paradigms = sa.Table(
    "paradigms",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("endings", JsonText, nullable=False),
    sa.Column("source_id", sa.ForeignKey("sources.id")),  # null if it was made here
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("derivation", JsonText),  # null unless it was edited here
)

patterns = sa.Table(
    "patterns",
    metadata,
    sa.Column("source_id", sa.ForeignKey("sources.id"), primary_key=True),
    sa.Column("content", JsonText, nullable=False),
)

lexemes = sa.Table(
    "lexemes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("lemma", sa.Text, nullable=False, index=True),
    sa.Column("word_class", sa.Text, nullable=False),
    sa.Column("exclusion", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("origin", sa.Text, nullable=False),
    sa.Column("source_id", sa.ForeignKey("sources.id")),  # null while no source has it
    sa.Column("added_at", sa.DateTime),  # null if it was imported
    sa.Column("revision", sa.Integer, nullable=False, index=True),  # of its last change
    sa.Column("lineage", sa.Integer, index=True),  # shared by lexemes that replaced each other
    # The one variety from which it was retired, if the others keep it.
    sa.Column("variety", sa.Text, nullable=False, server_default=""),
)

entries = sa.Table(
    "entries",
    metadata,
    sa.Column("lexeme_id", sa.ForeignKey("lexemes.id"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("stem", sa.Text, nullable=False, index=True),
    sa.Column("lemma_stem", sa.Text, nullable=False),
    sa.Column("paradigm", sa.Text, nullable=False),
    sa.Column("rest", JsonText),  # middle and direction, for the few that have either
    sqlite_with_rowid=False,
)

details = sa.Table(
    "details",
    metadata,
    sa.Column("lexeme_id", sa.ForeignKey("lexemes.id"), primary_key=True, autoincrement=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
)


def all_tables() -> list[sa.Table]:
    """Every table, parents first."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    return metadata.sorted_tables


def now() -> datetime:
    """The time as tables hold it: UTC, without a zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def next_id(db: sa.Connection, table: sa.Table) -> int:
    """Writers take turns, so ids need no sequence, and copy between databases as they are."""
    return (db.scalar(sa.select(sa.func.max(table.c.id))) or 0) + 1


def batches(items: Iterable[Item], size: int = 10_000) -> Iterator[list[Item]]:
    """Cut items into lists that stay within the databases' limits on parameters."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert_many(db: sa.Connection, table: sa.Table, rows: Iterable[Sequence[Any]]) -> None:
    """Insert tuples in column order, several times as fast as dictionaries through Core."""
    mark = "?" if db.dialect.name == "sqlite" else "%s"
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    one_row = f"({', '.join([mark] * len(table.c))})"
    for batch in batches(rows, _ROWS_PER_INSERT):
        statement = f"INSERT INTO {table.name} ({names}) VALUES {', '.join([one_row] * len(batch))}"
        db.exec_driver_sql(statement, tuple(chain.from_iterable(batch)))

"""Copying a whole store, within one kind of database or between the two."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import sqlalchemy as sa

from lexforge import progress
from lexforge.files.targets import check_target
from lexforge.files.writing import replacing, replacing_by_name
from lexforge.store import rounds, schema, settings, sqlite
from lexforge.store.database import Store, StoreError, build_folder_of
from lexforge.store.locations import sqlite_path

_ROWS_AT_ONCE = 5000


def copy_store(source: Store, target: str) -> dict[str, int]:
    """Copy one consistent state to a new file or an empty database; return each table's rows.

    The source stays in use. The copy appears whole, with its counts and models, or not at all.
    """
    path, store_id = sqlite_path(target), uuid4().hex
    build_folder = build_folder_of(path or store_id)
    is_filled = False

    def remove_unused_products() -> None:
        # An interruption can come after the rename or the commit, when the copy already stands.
        if not (path.exists() if path else is_filled):
            shutil.rmtree(build_folder, ignore_errors=True)

    with ExitStack() as stack:
        if not build_folder.exists():
            stack.callback(remove_unused_products)
        location = stack.enter_context(_drafting(path)) if path else target
        copy = stack.enter_context(closing(Store(location, create=True)))
        copy.name = target if path else copy.name
        with copy.writing() as writing:
            if settings.version(writing).revision:
                raise StoreError(f"{copy.name} already has a lexicon. A copy needs an empty one.")
            with source.reading() as reading:
                counts = _copy_tables(reading, writing)
            # The id names the build folder, which two stores must not share.
            settings.write(writing, store_id=store_id)
            _copy_products(source.build_folder, build_folder)
            is_filled = True
    return counts


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    if path.exists():
        raise StoreError(f"{path} already exists. A copy needs a new file.")
    if (log := sqlite.log_of(path)).exists():
        raise StoreError(
            f"{log} is left from an earlier store, and would spoil the copy. Move it away too."
        )
    check_target(path)
    with replacing_by_name(path) as temporary:
        yield temporary
        if sqlite.log_of(temporary).exists():  # closing is silent if the log does not fit the disk
            raise StoreError(f"Cannot write {path}: the disk is full. Make room, and copy again.")


def _copy_products(source: Path, target: Path) -> None:
    """The counts of corpus files that are gone exist nowhere else."""
    for name in progress.track(_products(source), "Copying counts and models"):
        # A running round may replace one at any moment.
        with suppress(FileNotFoundError), (source / name).open("rb") as product:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            with replacing(target / name) as temporary:
                shutil.copyfileobj(product, temporary)


def _products(folder: Path) -> list[Path]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return [
        name
        for name in names
        if name.name != rounds.LOCK_FILE and not any(part.startswith(".") for part in name.parts)
    ]


def _copy_tables(source: sa.Connection, target: sa.Connection) -> dict[str, int]:
    counts = {}
    target.execute(sa.delete(schema.settings))
    for table in progress.track(tables := schema.all_tables(), "Copying tables", len(tables)):
        counts[table.name] = 0
        rows = source.execute(sa.select(table).execution_options(yield_per=_ROWS_AT_ONCE))
        for some in rows.partitions():
            target.execute(sa.insert(table), [row._asdict() for row in some])
            counts[table.name] += len(some)
    return counts

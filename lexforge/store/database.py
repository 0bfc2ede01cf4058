"""Opening a store, on SQLite or PostgreSQL, and keeping its schema current."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import sqlalchemy as sa

from lexforge.errors import LexforgeError, require
from lexforge.store import locations, settings, sqlite

_PACKAGED = Path(__file__).parents[1] / "_migrations"
MIGRATIONS = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "alembic"
_POSTGRES_WRITER_LOCK = 0x4C455846
_POSTGRES_ADVICE = "Check the URL and the server, and try again. What was saved before is safe."
_INSUFFICIENT_PRIVILEGE = "42501"
_IF_DENIED = (
    "Ask the server's administrator to make your role the owner of the database, or to grant it "
    "USAGE and CREATE on the schema public and all rights on its tables and sequences."
)
_LONGEST_REASON = 300


class StoreError(LexforgeError):
    """The store is missing, unreachable, damaged or too new."""


class MissingStoreError(StoreError):
    """There is no store at this location yet."""


class Store:
    """One lexicon project's database. Threads may share it."""

    def __init__(self, location: str | Path, *, create: bool = False) -> None:
        self.url = locations.url_of(location)
        self.path = locations.sqlite_path(location)
        self.name = str(location) if self.path else locations.without_secrets(self.url)
        if self.path and not self.path.exists() and not create:
            raise self._missing()
        self._is_unlocked = bool(self.path and sqlite.cannot_lock(self.path))
        self._engine = (
            sqlite.create_engine(self.path, unlocked=self._is_unlocked)
            if self.path
            else _postgres_engine(self.url)
        )
        try:
            self._migrate(create)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """A transaction that sees one consistent state, and never waits for a writer."""
        before = self._unlocked_state()
        with self.connecting() as db, db.begin():
            db.exec_driver_sql(
                "BEGIN" if self.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield db
        if self._unlocked_state() != before:
            raise StoreError(f"Someone changed {self.name} while it was read. Run this again.")

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """A transaction that commits if the block succeeds. Writers take turns: do not nest."""
        with self.connecting() as db:
            with db.begin():
                db.exec_driver_sql(
                    "BEGIN IMMEDIATE"
                    if self.path
                    else f"SELECT pg_advisory_xact_lock({_POSTGRES_WRITER_LOCK})"
                )
                yield db
            if self.path:
                sqlite.empty_log(db)

    @contextmanager
    def connecting(self) -> Iterator[sa.Connection]:
        """A connection, on which a failure of the database becomes a message."""
        try:
            with self._engine.connect() as db:
                yield db
        except sa.exc.DBAPIError as error:
            is_denied = getattr(error.orig, "sqlstate", "") == _INSUFFICIENT_PRIVILEGE
            is_our_fault = isinstance(error, sa.exc.IntegrityError | sa.exc.ProgrammingError)
            if is_our_fault and not is_denied:
                raise
            reason = str(error.orig).partition("\n")[0][:_LONGEST_REASON].rstrip(".")
            advice = sqlite.advice_on(error.orig) if self.path else _POSTGRES_ADVICE
            raise StoreError(
                f"Cannot use the store {self.name}: {reason}. {_IF_DENIED if is_denied else advice}"
            ) from None

    @cached_property
    def build_folder(self) -> Path:
        """Where counts and models lie. All in it can be rebuilt."""
        if self.path:
            return build_folder_of(self.path)
        with self.reading() as db:
            return build_folder_of(settings.read(db)["store_id"])

    def close(self) -> None:
        self._engine.dispose()

    def _unlocked_state(self) -> int | None:
        """Where we may only read, no lock keeps the file's owner from writing meanwhile."""
        return self.path.stat().st_mtime_ns if self.path and self._is_unlocked else None

    def _migrate(self, create: bool) -> None:
        # File names give the revisions, which spares each command the import of Alembic.
        known = sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/*.py"))
        with self.reading() as db:
            tables = sa.inspect(db).get_table_names()
            current = None
            if "alembic_version" in tables:
                current = db.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if current == known[-1]:
            return
        if tables and not (current and "lexemes" in tables):
            raise StoreError(f"{self.name} is some other database. Name another with --store.")
        if current is None and not create:
            raise self._missing()
        if current is not None and current not in known:
            raise StoreError(
                f"{self.name} was written by a newer lexforge (schema {current}; this one knows "
                f"up to {known[-1]}). Upgrade lexforge."
            )

        from alembic import command
        from alembic.config import Config

        if current is None:
            self._prepare()
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with self.writing() as db:
            config.attributes["connection"] = db
            command.upgrade(config, "head")

    def _prepare(self) -> None:
        """Make an empty database ready for a store, or refuse one that cannot hold it."""
        with self.connecting() as db:
            if self.path:
                if not sqlite.is_on_a_share(self.path):
                    db.exec_driver_sql("PRAGMA journal_mode = WAL")
            elif (encoding := db.scalar(sa.text("SHOW server_encoding"))) != "UTF8":
                raise StoreError(
                    f"The database {self.name} is in {encoding}, and a store needs UTF8. Make one "
                    "with: createdb --encoding UTF8 --template template0 NAME"
                )
            elif not db.scalar(sa.text("SELECT current_schema()")):
                raise StoreError(f"Cannot use the store {self.name}: no schema. {_IF_DENIED}")

    def _missing(self) -> StoreError:
        return MissingStoreError(
            f"There is no store at {self.name}. Create one with `lexforge import FILE --language "
            "CODE`, name another with --store, or try `lexforge demo`."
        )


def build_folder_of(store: Path | str) -> Path:
    """For a SQLite file, or for the id of a PostgreSQL store."""
    if isinstance(store, Path):
        return store.with_name(f"{store.name}.build")
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "lexforge"
    return Path(os.environ.get("LEXFORGE_BUILD", cache)) / store


def _postgres_engine(url: sa.URL) -> sa.Engine:
    require("postgres", "psycopg")
    options = {"connect_timeout": 10, "client_encoding": "utf8"}
    return sa.create_engine(url, pool_pre_ping=True, connect_args=options)

"""Finished rounds, and the lock that lets only one run at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from lexforge.errors import LexforgeError
from lexforge.store import schema
from lexforge.store.database import Store

LOCK_FILE = "round.lock"
_POSTGRES_ROUND_LOCK = 0x4C455852

rounds = sa.Table(
    "rounds",
    schema.metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("finished_at", sa.DateTime, nullable=False),
    sa.Column("tokens", sa.BigInteger, nullable=False),
    sa.Column("known_tokens", sa.BigInteger, nullable=False),
    sa.Column("last_decision", sa.Integer, nullable=False),
    sa.Column("inputs", sa.Text, nullable=False),
)


class Round(NamedTuple):
    number: int
    finished_at: datetime
    tokens: int
    known_tokens: int
    last_decision: int  # the id of the last one that was made before it began
    inputs: str  # stamps of all that its queue was made from

    @property
    def coverage(self) -> float:
        return self.known_tokens / self.tokens if self.tokens else 0.0


class RoundRunningError(LexforgeError):
    """Another process is running a round on this store."""


def listed(db: sa.Connection) -> list[Round]:
    return [Round(*row) for row in db.execute(sa.select(rounds).order_by(rounds.c.number))]


def latest(db: sa.Connection) -> Round | None:
    return max(listed(db), default=None)


def add(db: sa.Connection, finished: Round) -> None:
    # The lock is lost with a restart of the server, or with the build folder.
    if (last := latest(db)) and last.number >= finished.number:
        raise RoundRunningError(f"Another process has finished round {last.number} meanwhile.")
    db.execute(sa.insert(rounds), finished._asdict())


@contextmanager
def exclusive(store: Store) -> Iterator[None]:
    """Hold the store's round lock. It ends with the process, so a killed round leaves none."""
    busy = RoundRunningError(f"A round is already running on {store.name}. Let it finish.")
    if store.path:
        from filelock import FileLock, Timeout

        try:
            with FileLock(store.build_folder / LOCK_FILE, blocking=False):
                yield
        except Timeout:
            raise busy from None
        return
    with store.connecting() as db:
        try:
            db.execution_options(isolation_level="AUTOCOMMIT")
            if not db.scalar(sa.select(sa.func.pg_try_advisory_lock(_POSTGRES_ROUND_LOCK))):
                raise busy
            yield
        finally:
            db.invalidate()  # ends the session, and with it the lock, even if the server is gone

"""What a store in a SQLite file needs: its connections, its write-ahead log and its failures."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

SECONDS_TO_WAIT_FOR_A_WRITER = 120
IF_DAMAGED = "Restore a backup, and keep this file: the sqlite3 program's .recover may save more."

_NO_ROOM = "Make room on the disk, and run this again. What was saved before is safe."
_NO_LOCKS = (
    "Its folder may be on a network share that cannot lock files. Move the store to a local "
    "disk; a team can share one on PostgreSQL."
)
_SHARES = ("nfs", "cifs", "smb", "afp", "sshfs", "dav", "9p", "vboxsf", "lustre", "gpfs", "ceph")
_ADVICE = {
    **dict.fromkeys(
        (
            sqlite3.SQLITE_IOERR_LOCK,
            sqlite3.SQLITE_IOERR_RDLOCK,
            sqlite3.SQLITE_IOERR_SHMMAP,
            sqlite3.SQLITE_IOERR_SHMLOCK,
            sqlite3.SQLITE_PROTOCOL,
        ),
        _NO_LOCKS,
    ),
    sqlite3.SQLITE_BUSY: "Another command is writing to it. Run this again when that has ended.",
    sqlite3.SQLITE_CANTOPEN: "Check that its folder exists, and that you may write there.",
    sqlite3.SQLITE_CORRUPT: IF_DAMAGED,
    sqlite3.SQLITE_FULL: _NO_ROOM,
    sqlite3.SQLITE_IOERR: f"The disk may be full. {_NO_ROOM}",
    sqlite3.SQLITE_NOTADB: "Name another with --store, or restore a backup if it was a store.",
    sqlite3.SQLITE_READONLY: "Make the file and its folder writable, or see: lexforge copy",
}


def create_engine(path: Path, *, unlocked: bool = False) -> sa.Engine:
    uri = path.as_uri() + ("?immutable=1" if unlocked else "")
    is_shared = is_on_a_share(path)

    def connect() -> sqlite3.Connection:
        # With no isolation level, BEGIN is left to us, so reads and DDL are transactional too.
        connection = sqlite3.connect(
            uri,
            SECONDS_TO_WAIT_FOR_A_WRITER,
            uri=True,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA cache_size = -65536")
        if is_shared:
            # A write-ahead log needs memory that all its users share, which two machines lack.
            # Only a connection that has the file to itself can leave that mode without it.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("PRAGMA journal_mode = DELETE")
            connection.execute("PRAGMA locking_mode = NORMAL")
            connection.execute("PRAGMA schema_version")  # a read, which gives up the lock
            connection.execute("PRAGMA cache_spill = OFF")  # or a long write locks out readers
        return connection

    # Without locks, a connection would never notice that its cache is out of date.
    pool = sa.NullPool if unlocked else sa.QueuePool
    return sa.create_engine("sqlite://", creator=connect, poolclass=pool)


def is_on_a_share(path: Path) -> bool:
    if path.drive.startswith("\\\\"):
        return True
    if _is_on_the_system_disk(path.parent):
        return False  # which spares most commands the import
    from psutil import disk_partitions

    above = [each for each in disk_partitions(all=True) if path.is_relative_to(each.mountpoint)]
    mount = max(reversed(above), key=lambda each: len(each.mountpoint), default=None)
    return bool(mount and any(kind in mount.fstype for kind in _SHARES))


def _is_on_the_system_disk(folder: Path) -> bool:
    return not folder.exists() or folder.stat().st_dev == Path(os.sep).stat().st_dev


def cannot_lock(path: Path) -> bool:
    """Even a reader needs the log beside the file, and in a read-only place cannot make one."""
    is_writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return path.exists() and not is_writable and not log_of(path).exists()


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def empty_log(db: sa.Connection) -> None:
    """Move what is committed from the log into the file, as far as that needs no wait or room.

    Else a user who moves or copies the file alone would leave the latest decisions behind, and
    one who puts a backup in its place would get the old log replayed on it.
    """
    db.exec_driver_sql("PRAGMA busy_timeout = 0")
    with suppress(sa.exc.OperationalError):  # all is safe in the log
        db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
    db.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * SECONDS_TO_WAIT_FOR_A_WRITER}")


def advice_on(error: BaseException | None) -> str:
    code = getattr(error, "sqlite_errorcode", 0)
    return _ADVICE.get(code) or _ADVICE.get(code & 0xFF, f"It may be damaged. {IF_DAMAGED}")

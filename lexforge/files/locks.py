"""Locks between processes that end with their holder, so that a killed one leaves none."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path


@contextmanager
def trying_lock(path: Path) -> Iterator[bool]:
    """Hold the lock at `path` and yield True, or yield False at once if another has it."""
    # An empty database serves as a lock file wherever SQLite itself works.
    if path.exists() and path.stat().st_size:
        os.truncate(path, 0)
    with ExitStack() as held:
        is_ours = True
        try:
            lock = held.enter_context(closing(sqlite3.connect(path, timeout=0)))
            lock.execute("PRAGMA journal_mode = MEMORY")  # so that it also works on a full disk
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise OSError(f"Cannot lock {path}: {error}") from None
            is_ours = False
        yield is_ours

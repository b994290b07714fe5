"""Locks between processes, which the system releases when their holder dies.

They are SQLite's locks on empty files: those work alike on every platform, and unlike a lock
library's can be tested without being taken.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def hold(path: Path, wait_seconds: float) -> Iterator[bool]:
    """Hold the lock for the block. Yields False if another process still has it after the wait."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path, wait_seconds, isolation_level=None)) as connection:
        yield _succeeds(connection, "PRAGMA journal_mode = OFF", "BEGIN EXCLUSIVE")


def is_held(path: Path) -> bool:
    if not path.exists():
        return False
    with closing(sqlite3.connect(path, 0)) as connection:
        return not _succeeds(connection, "PRAGMA schema_version")


def _succeeds(connection: sqlite3.Connection, *statements: str) -> bool:
    try:
        for statement in statements:
            connection.execute(statement)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True

"""Opening an SQLite file, and telling SQLite's failures apart."""

import sqlite3
from pathlib import Path

from reshelf.store.migrations import version_of

BUSY_SECONDS = 30


class Frozen(sqlite3.Connection):
    """Reads the file as it is now, where a full or read-only disk allows nothing more."""


def connect(
    path: Path, options: str, kind: type[sqlite3.Connection] = sqlite3.Connection
) -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?{options}",
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        factory=kind,
        uri=True,
    )


def connect_or_freeze(path: Path, mode: str) -> sqlite3.Connection:
    """Even to read, SQLite must create a file beside the store. If it cannot, do without."""
    connection = connect(path, f"mode={mode}")
    try:
        version_of(connection)
    except sqlite3.Error as error:
        connection.close()
        log_file = Path(f"{path}-wal")
        has_unwritten_changes = log_file.exists() and log_file.stat().st_size > 0
        if not is_unwritable(error) or has_unwritten_changes:
            raise
        return connect(path, "immutable=1", Frozen)
    return connection


def is_damaged(error: sqlite3.Error) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_unwritable(error: sqlite3.Error) -> bool:
    return _code(error) in (
        sqlite3.SQLITE_FULL,
        sqlite3.SQLITE_IOERR,
        sqlite3.SQLITE_READONLY,
        sqlite3.SQLITE_CANTOPEN,
    )


def is_busy(error: sqlite3.Error) -> bool:
    return _code(error) == sqlite3.SQLITE_BUSY


def _code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF  # without the extended part

"""Copying the reader's own rows out of a damaged store."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from reshelf.store.connection import connect
from reshelf.store.migrations import FORMAT_VERSION, migrate, version_of

# Whatever is not listed here can be fetched or worked out again.
READERS_TABLES = (
    "history",
    "labels",
    "corrections",
    "rules",
    "rule_versions",
    "browser_fetching",
    "clients",
    "feeds_off",
    "packs",
)


log = logging.getLogger(__name__)


def set_aside(path: Path) -> Path:
    aside = path.with_name(f"{path.name}.damaged-{time.time_ns()}")
    for ending in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{aside}{ending}")
    return aside


def salvage(damaged: Path, target: sqlite3.Connection) -> None:
    """Fill an empty store, in the damaged one's own format, for the caller to migrate."""
    saved = 0
    with closing(connect(damaged, "mode=ro")) as source:
        try:
            source.execute("PRAGMA writable_schema = ON")  # reads a file cut short, too
            version = min(version_of(source), FORMAT_VERSION)
        except sqlite3.Error:
            version = 0
        if version > 0:
            migrate(target, version)
            saved = sum(_copy_table(source, target, table) for table in READERS_TABLES)
    log.warning(
        "The store was damaged, and is kept as %s. A new one holds the %d rows of history, "
        "rules and labels that could be read; `reshelf restore` brings back a backup.",
        damaged,
        saved,
    )


def _copy_table(source: sqlite3.Connection, target: sqlite3.Connection, table: str) -> int:
    copied = 0
    for row in _readable_rows(source, target, table):
        with suppress(sqlite3.IntegrityError, sqlite3.OperationalError):  # a garbled row
            target.execute(f"REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)
            copied += 1
    return copied


def _readable_rows(
    source: sqlite3.Connection, sound: sqlite3.Connection, table: str
) -> Iterator[tuple[object, ...]]:
    """A scan stops at the first bad page, so rows are read one by one, by their keys.

    The keys are gathered from both ends of the table and of each of its indexes. `sound` has the
    same schema as `source`, and can be asked about it safely.
    """
    primary = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
    key = [f'"{name}"' for (name,) in sound.execute(primary, [table])] or ["rowid"]
    scans = [("NOT INDEXED", key)]
    for (index,) in sound.execute("SELECT name FROM pragma_index_list(?)", [table]).fetchall():
        columns = sound.execute("SELECT name FROM pragma_index_info(?)", [index])
        scans.append((f"INDEXED BY {index}", [f'"{name}"' for (name,) in columns]))

    # Collected as SQLite steps, because a cursor drops its last good row when it meets an error.
    keys: dict[tuple[object, ...], None] = {}
    source.create_function("collect", len(key), lambda *values: keys.setdefault(values))
    for access, columns_in_order in scans:
        for direction in ("ASC", "DESC"):
            order = ", ".join(f"{column} {direction}" for column in columns_in_order)
            with suppress(sqlite3.Error):
                query = f"SELECT collect({', '.join(key)}) FROM {table} {access} ORDER BY {order}"
                source.execute(query).fetchall()

    by_key = f"SELECT * FROM {table} WHERE {' AND '.join(f'{column} = ?' for column in key)}"
    for values in keys:
        with suppress(sqlite3.Error):
            yield from source.execute(by_key, values).fetchall()

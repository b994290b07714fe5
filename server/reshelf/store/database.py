"""The SQLite file and its transactions."""

import copy
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from reshelf.errors import StoreError
from reshelf.store.connection import (
    BUSY_SECONDS,
    Frozen,
    connect,
    connect_or_freeze,
    is_busy,
    is_damaged,
    is_unwritable,
)
from reshelf.store.migrations import FORMAT_VERSION, migrate, version_of
from reshelf.store.salvage import salvage, set_aside

IDLE_CONNECTIONS = 8
BULK_CACHE_KB = 64_000
_UNWIPED = (
    "That is forgotten, but traces may remain in the store's file, because {}. "
    "Reshelf will try again each time it starts."
)


class ReadOnly(StoreError):
    """A write through a private window's view of the store."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.writable = True
        # These two files ask the next start to check for damage, and to finish an erasure.
        self._suspect = path.with_name(path.name + ".suspect")
        self._unwiped = path.with_name(path.name + ".unwiped")
        self._idle: list[sqlite3.Connection] = []
        self._writing = threading.RLock()
        self._local = threading.local()
        with self._as_store_errors():
            version = self._inspect()
            damaged = set_aside(path) if version is None else None
            with suppress(OSError):
                self._suspect.unlink()
            if version != FORMAT_VERSION:
                self._create(damaged)
        if self._unwiped.exists():
            with suppress(StoreError):
                self._wipe()

    def read_only_view(self) -> "Database":
        view = copy.copy(self)
        view.writable = False
        return view

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """A connection; inside a transaction, that transaction's."""
        if current := getattr(self._local, "transaction", None):
            yield current
            return
        with self._as_store_errors():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                if len(self._idle) < IDLE_CONNECTIONS and not isinstance(connection, Frozen):
                    self._idle.append(connection)
                else:
                    connection.close()

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """One transaction. Nested calls join the outer one."""
        if not self.writable:
            raise ReadOnly("nothing is stored for a private window")
        with self._writing, self.read() as connection:
            if connection.in_transaction:
                yield connection
                return
            with self._process_lock():
                connection.execute("BEGIN IMMEDIATE")
                self._local.transaction = connection
                try:
                    with connection:
                        yield connection
                finally:
                    self._local.transaction = None

    @contextmanager
    def _process_lock(self) -> Iterator[None]:
        """Keep other processes from writing until a commit's checkpoint has ended too.

        SQLite's own lock ends earlier, and before 3.51.3 a write during a checkpoint can corrupt
        the file (sqlite.org/wal.html#walresetbug). An empty database is a portable file lock.
        """
        path = self.path.with_name(self.path.name + ".lock")
        with suppress(OSError):
            path.touch(0o600)
        with closing(connect(path, "mode=rw")) as lock:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def bulk_write(self) -> Iterator[sqlite3.Connection]:
        """A transaction with enough memory to keep the indexes that it adds to."""
        with self.write() as connection:
            [usual] = connection.execute("PRAGMA cache_size").fetchone()
            connection.execute(f"PRAGMA cache_size = -{BULK_CACHE_KB}")
            try:
                yield connection
            finally:
                connection.execute(f"PRAGMA cache_size = {usual}")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads in this block see the store as it was at one moment. Nothing is written."""
        with self.read() as connection:
            connection.execute("BEGIN")
            self._local.transaction = connection
            try:
                yield
            finally:
                self._local.transaction = None
                connection.rollback()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """A transaction that is rolled back, to see what its changes would be."""
        with self.write() as connection:
            yield
            connection.rollback()

    @contextmanager
    def erasing(self) -> Iterator[None]:
        """A transaction that leaves no copy of its deleted rows in the file or its log."""
        with self.write():
            yield
            self._unwiped.touch(0o600)
        self._wipe()

    def _wipe(self) -> None:
        with self._writing, self.read() as connection, self._process_lock():
            try:
                try:
                    connection.execute("VACUUM")
                finally:  # even with no room for VACUUM, this overwrites the rows themselves
                    busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            except sqlite3.Error as error:
                if not is_unwritable(error):
                    raise
                raise StoreError(_UNWIPED.format("the disk has no room to rewrite it")) from error
        if busy:
            raise StoreError(_UNWIPED.format("another program is reading it"), "store_busy")
        self._unwiped.unlink(missing_ok=True)

    def problems(self) -> list[str]:
        """What SQLite's own check finds. Damage is dealt with at the next start."""
        with self.read() as connection:
            found = [row[0] for row in connection.execute("PRAGMA quick_check(5)")]
        if found == ["ok"]:
            return []
        self._suspect.touch(0o600)
        return found

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _connect(self) -> sqlite3.Connection:
        connection = connect_or_freeze(self.path, "rwc")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    @contextmanager
    def _as_store_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if is_damaged(error):
                self._suspect.touch(0o600)
                raise StoreError(
                    f"{self.path} is damaged. Start Reshelf again: it will keep that file aside "
                    "and carry over the history, rules and labels that can still be read.",
                    "store_damaged",
                ) from error
            if is_unwritable(error):
                raise StoreError(
                    f"cannot write to {self.path}, so nothing was changed. The disk may be full or "
                    f"read-only ({error})."
                ) from error
            if is_busy(error):
                raise StoreError(f"cannot use {self.path}: {error}") from error
            raise

    def _inspect(self) -> int | None:
        """The file's format version, or None if it is damaged. Changes nothing."""
        if not self.path.exists():
            return 0
        try:
            with closing(connect_or_freeze(self.path, "ro")) as connection:
                version = version_of(connection)
                if version > FORMAT_VERSION:
                    raise StoreError(
                        f"{self.path} is from a newer Reshelf (format {version}; this release "
                        f"reads up to {FORMAT_VERSION}). It was left untouched: upgrade Reshelf.",
                        "store_newer",
                    )
                connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
                # The full check reads the whole file, so it runs only once damage was met.
                if self._suspect.exists():
                    verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
                    return version if verdict == "ok" else None
                return version
        except sqlite3.Error as error:
            if is_damaged(error):
                return None
            raise

    def _create(self, damaged: Path | None) -> None:
        self.path.touch(0o600)  # SQLite gives its log files the same mode
        with self.write() as connection:
            if damaged:
                salvage(damaged, connection)
            migrate(connection)
        # Changing the journal mode does not wait for other processes, as statements do.
        for _ in range(BUSY_SECONDS * 20):
            with self.read() as connection, suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA journal_mode = WAL")
                return
            time.sleep(0.05)

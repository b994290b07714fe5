"""The SQLite file: connections, transactions, and what happens when it cannot be used."""

import copy
import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from reshelf.errors import StoreError
from reshelf.store.migrations import FORMAT_VERSION, migrate, version_of

BUSY_SECONDS = 30
IDLE_CONNECTIONS = 8
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_OUT_OF_REACH = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
)
_READERS_OWN = ("history", "labels", "rules", "browser_fetching", "clients")

log = logging.getLogger(__name__)


def _kind(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


class ReadOnly(StoreError):
    """A write through a private window's view of the store."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.writable = True
        self._suspect = path.with_name(path.name + ".suspect")
        self._idle: list[sqlite3.Connection] = []
        self._writing = threading.RLock()
        self._local = threading.local()
        with self._explained():
            version = self._inspect()
            damaged = self._set_aside() if version is None else None
            self._suspect.unlink(missing_ok=True)
            if version != FORMAT_VERSION:
                self._create()
        if damaged:
            self._salvage(damaged)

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
        with self._explained():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                if len(self._idle) < IDLE_CONNECTIONS:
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
            connection.execute("BEGIN IMMEDIATE")
            self._local.transaction = connection
            try:
                with connection:
                    yield connection
            finally:
                self._local.transaction = None

    def scrub(self) -> None:
        """Leave no copy of deleted rows in the file or its log."""
        with self._writing, self.read() as connection:
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise StoreError("another program is reading the store; try again", "store_busy")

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
        connection = sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if _kind(error) in _DAMAGE:
                self._suspect.touch(0o600)
                raise StoreError(
                    f"{self.path} is damaged. Start Reshelf again: it will keep that file aside "
                    "and carry over the history, rules and labels that can still be read.",
                    "store_damaged",
                ) from error
            if _kind(error) in _OUT_OF_REACH:
                raise StoreError(f"cannot use {self.path}: {error}") from error
            raise

    def _inspect(self) -> int | None:
        """The file's format version, or None if it is damaged. Changes nothing."""
        if not self.path.exists():
            return 0
        try:
            with closing(self._open_read_only(self.path)) as connection:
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
            if _kind(error) in _DAMAGE:
                return None
            raise

    @staticmethod
    def _open_read_only(path: Path) -> sqlite3.Connection:
        return sqlite3.connect(
            f"{path.absolute().as_uri()}?mode=ro", timeout=BUSY_SECONDS, uri=True
        )

    def _create(self) -> None:
        self.path.touch(0o600)  # SQLite gives its log files the same mode
        with self.write() as connection:
            migrate(connection)
        # Changing the journal mode does not wait for other processes, as statements do.
        for _ in range(BUSY_SECONDS * 20):
            with self.read() as connection, suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA journal_mode = WAL")
                return
            time.sleep(0.05)

    def _set_aside(self) -> Path:
        aside = self.path.with_name(f"{self.path.name}.damaged-{time.time_ns()}")
        for ending in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                Path(f"{self.path}{ending}").rename(f"{aside}{ending}")
        return aside

    def _salvage(self, damaged: Path) -> None:
        saved = 0
        with closing(self._open_read_only(damaged)) as source, self.write() as connection:
            for table in _READERS_OWN:
                with suppress(sqlite3.Error):
                    source.execute("PRAGMA writable_schema = ON")  # reads a file cut short, too
                    for row in source.execute(f"SELECT * FROM {table}"):
                        slots = ",".join("?" * len(row))
                        connection.execute(f"INSERT INTO {table} VALUES ({slots})", row)
                        saved += 1
        log.warning(
            "The store was damaged, and is kept as %s. A new one holds the %d rows of history, "
            "rules and labels that could be read; `reshelf restore` brings back a backup.",
            damaged,
            saved,
        )

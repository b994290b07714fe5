"""The store's format. Version N is reached by running every `schema/N-*.sql`."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from reshelf.rules.text import fold
from reshelf.store.titles import series_key, title_key

FORMAT_VERSION = 2
_SCHEMA = Path(__file__).with_name("schema")


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, up_to: int = FORMAT_VERSION) -> None:
    """Bring the store up to date, inside the caller's transaction."""
    # For the schema files, which must fold text just as the code does.
    connection.create_function("fold", 1, fold)
    connection.create_function("title_key", 1, lambda title: title and title_key(title))
    connection.create_function("series_key", 1, lambda title: title and series_key(title))
    for version in range(version_of(connection) + 1, up_to + 1):
        for path in sorted(_SCHEMA.glob(f"{version}-*.sql")):
            for statement in _statements(path.read_text(encoding="utf-8")):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {version}")


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit first, and let two processes migrate at once.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""

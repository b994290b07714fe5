"""Reading and writing rows of the history table."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

import orjson

from reshelf.store.entry import Entry
from reshelf.store.titles import series_key

AMONG = "IN (SELECT value FROM json_each(?))"

# In the order of Entry's fields.
_FIELDS = (
    "site, id, url, title, state, watchlist, rating, at, attributes, rated_at, state_at, marked"
)


@dataclass(slots=True)
class Row:
    n: int | None  # None until it is saved
    name: str | None  # the title's key
    entry: Entry


def rows_where(db: sqlite3.Connection, clause: str, *values: object) -> list[Row]:
    return list(each_row(db, clause, *values))


def each_row(db: sqlite3.Connection, clause: str, *values: object) -> Iterable[Row]:
    for n, name, *fields in db.execute(
        f"SELECT n, name, {_FIELDS} FROM history WHERE {clause}", values
    ):
        entry = Entry(*fields)
        entry.watchlist, entry.marked = bool(entry.watchlist), bool(entry.marked)
        entry.attributes = orjson.loads(fields[8])
        yield Row(n, name, entry)


def save(db: sqlite3.Connection, rows: Iterable[Row]) -> None:
    db.executemany(
        f"INSERT INTO history (n, name, series, {_FIELDS}) VALUES ({', '.join('?' * 15)})"
        " ON CONFLICT (n) DO UPDATE SET name = ?2, id = ?5, url = ?6, title = ?7, state = ?8,"
        " watchlist = ?9, rating = ?10, at = ?11, attributes = ?12, rated_at = ?13,"
        " state_at = ?14, marked = ?15",
        map(_values, rows),
    )


def delete(db: sqlite3.Connection, rows: Iterable[Row]) -> None:
    db.executemany("DELETE FROM history WHERE n = ?", [(row.n,) for row in rows])


def _values(row: Row) -> tuple[object, ...]:
    entry = row.entry
    has_only_a_title = entry.id is None and not entry.attributes
    return (
        row.n,
        row.name,
        series_key(entry.title) if has_only_a_title and entry.title else None,
        entry.site,
        entry.id,
        entry.url,
        entry.title,
        entry.state,
        int(entry.watchlist),
        entry.rating,
        entry.at,
        orjson.dumps(entry.attributes).decode(),
        entry.rated_at or (0 if entry.rating is None else entry.at),
        entry.state_at,
        int(entry.marked),
    )

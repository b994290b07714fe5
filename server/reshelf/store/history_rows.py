"""Finding, merging and saving rows of the history table."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import orjson

from reshelf.store.entry import Entry, fold
from reshelf.store.site_cache import as_json
from reshelf_scrapers import Item

_AMONG = "IN (SELECT value FROM json_each(?))"
_NAMESAKES = 100


@dataclass(slots=True)
class Row:
    n: int
    entry: Entry
    rated_at: int


def rows_where(db: sqlite3.Connection, clause: str, *values: object) -> list[Row]:
    found = db.execute(
        "SELECT n, rated_at, site, id, url, title, state, watchlist, rating, at, attributes"
        f" FROM history WHERE {clause}",
        values,
    )
    return [
        Row(
            n,
            Entry(site, id, url, title, state, bool(listed), rating, at, orjson.loads(known)),
            rated,
        )
        for n, rated, site, id, url, title, state, listed, rating, at, known in found
    ]


def matching(db: sqlite3.Connection, site: str, items: Sequence[Item]) -> list[tuple[Item, Row]]:
    by_id = {item.id: item for item in items}
    rows = rows_where(db, f"site = ? AND id {_AMONG}", site, as_json(by_id))
    matches = [(by_id[str(row.entry.id)], row) for row in rows]
    by_name = defaultdict(list)
    for item in items:
        by_name[fold(item.title or "")].append(item)
    # By title too: for want of an id, or because a book has one for each edition.
    by_title = f"""site = ? AND name {_AMONG} AND (+id IS NULL OR instr(attributes, '"author"'))"""
    for row in rows_where(db, by_title, site, as_json(by_name)):
        matches += [
            (item, row)
            for item in by_name[fold(row.entry.title or "")]
            if item.id != row.entry.id and row.entry.is_namesake(item.attributes)
        ]
    return matches


def tells_more(item: Item, entry: Entry) -> bool:
    if entry.id != item.id:
        return entry.id is None
    return bool(
        (item.title and not entry.title) or item.attributes.keys() - entry.attributes.keys()
    )


def holding(db: sqlite3.Connection, entry: Entry) -> list[Row]:
    """The rows that hold this entry: one, or two if it was both opened and imported by title."""
    site, year = entry.site, entry.attributes.get("year")
    named = "site = ? AND name = ?"
    if entry.id:
        rows = rows_where(db, "site = ? AND id = ?", site, entry.id)
        unbound = (
            rows_where(db, f"{named} AND id IS NULL", site, fold(entry.title))
            if entry.title
            else []
        )
        return rows + [row for row in unbound if row.entry.is_namesake(entry.attributes)]
    if not entry.title:
        return rows_where(db, "site = ? AND id IS NULL AND url = ?", site, entry.url)
    return [
        row
        for row in rows_where(
            db, f"{named} ORDER BY id LIMIT {_NAMESAKES}", site, fold(entry.title)
        )
        if row.entry.attributes.get("year") == year or (year is None and row.entry.id)
    ][:1]


def merge(db: sqlite3.Connection, rows: Sequence[Row], told: Entry) -> bool:
    """Joins the rows and what is told of them into one. True if that changed anything."""
    # An imported row keeps its title, so that the same export finds it again.
    kept, *others = sorted(rows, key=lambda row: row.entry.id is not None)
    merged, rated_at = replace(kept.entry), kept.rated_at
    for entry, when in [*((row.entry, row.rated_at) for row in others), (told, told.at)]:
        merged.absorb(entry)
        if entry.rating is not None and (merged.rating is None or when >= rated_at):
            merged.rating, rated_at = entry.rating, when
    if merged == kept.entry and not others:
        return False
    db.executemany("DELETE FROM history WHERE n = ?", [(row.n,) for row in others])
    save(db, kept.n, merged, rated_at)
    return True


def save(db: sqlite3.Connection, n: int | None, entry: Entry, rated_at: int) -> None:
    db.execute(
        "INSERT INTO history"
        " (n, site, id, name, url, title, state, watchlist, rating, at, attributes, rated_at)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)"
        " ON CONFLICT (n) DO UPDATE SET id = ?3, name = ?4, url = ?5, title = ?6,"
        " state = ?7, watchlist = ?8, rating = ?9, at = ?10, attributes = ?11, rated_at = ?12",
        (
            *(
                n,
                entry.site,
                entry.id,
                entry.title and fold(entry.title),
                entry.url,
                entry.title,
                entry.state,
            ),
            *(entry.watchlist, entry.rating, entry.at, orjson.dumps(entry.attributes).decode()),
            rated_at,
        ),
    )

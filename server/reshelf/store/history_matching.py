"""Which rows of the history are about an item on a page, or about an entry that is being added."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence

from reshelf.store.entry import Entry
from reshelf.store.history_rows import AMONG, Row, each_row, rows_where
from reshelf.store.site_cache import as_json
from reshelf.store.titles import prefix_keys, series_key, title_key, year_in
from reshelf_scrapers import Item


def certain_rows(db: sqlite3.Connection, site: str, items: Sequence[Item]) -> dict[str, list[Row]]:
    """By item id: its own row, and the row with no id that can only be about it."""
    found = defaultdict(list)
    for item, row in _namesakes(db, site, items):
        if row.entry.id is None and row.entry.is_namesake(item.attributes):
            found[item.id].append(row)
    found = defaultdict(list, {id: rows for id, rows in found.items() if len(rows) == 1})
    for row in _by_id(db, site, items):
        found[str(row.entry.id)].append(row)
    return found


def likely_rows(
    db: sqlite3.Connection, site: str, items: Sequence[Item]
) -> Iterator[tuple[str, Row]]:
    """Each item's id with every row that may be about it, as far as its card shows."""
    for row in _by_id(db, site, items):
        yield str(row.entry.id), row
    for item, row in _namesakes(db, site, items):
        year = item.attributes.get("year") or year_in(item.title or "")
        if row.entry.is_namesake({**item.attributes, "year": year or row.entry.year or 0}):
            yield item.id, row
    yield from _episodes(db, site, items)


def _by_id(db: sqlite3.Connection, site: str, items: Sequence[Item]) -> list[Row]:
    return rows_where(db, f"site = ? AND id {AMONG}", site, as_json({item.id for item in items}))


def _by_title(items: Sequence[Item]) -> dict[str, list[Item]]:
    by_title = defaultdict(list)
    for item in {item.id: item for item in items if item.title}.values():
        by_title[title_key(item.title or "")].append(item)
    return by_title


def _namesakes(db: sqlite3.Connection, site: str, items: Sequence[Item]) -> list[tuple[Item, Row]]:
    """Rows with an item's title that have no id, or are books, which have an id an edition."""
    by_title = _by_title(items)
    clause = f"""site = ? AND name {AMONG} AND (+id IS NULL OR instr(attributes, '"author"'))"""
    rows = rows_where(db, clause, site, as_json(by_title))
    return [(item, row) for row in rows for item in by_title[str(row.name)]]


def _episodes(
    db: sqlite3.Connection, site: str, items: Sequence[Item]
) -> Iterator[tuple[str, Row]]:
    """Rows such as "Show: Episode", each with the card that has the longest start of its title."""
    if not db.execute(
        "SELECT 1 FROM history WHERE site = ? AND series NOT NULL", [site]
    ).fetchone():
        return
    by_title = _by_title(items)
    series = {series_key(item.title) or title_key(item.title) for item in items if item.title}
    rows = rows_where(db, f"site = ? AND series {AMONG}", site, as_json(series))
    prefixes = {row.n: prefix_keys(row.entry.title or "") for row in rows}
    is_whole_title = {row.n: bool(row.entry.id) or row.name in by_title for row in rows}
    # Once "Saga: Dawn" is known to be a film, "Saga: Dusk" is no episode of "Saga" either.
    film_series = {prefixes[n][-1] for n, whole in is_whole_title.items() if whole and prefixes[n]}
    for row in rows:
        own = prefixes[row.n]
        if not is_whole_title[row.n] and own and own[-1] not in film_series:
            longest = next((key for key in reversed(own) if key in by_title), "")
            yield from ((item.id, row) for item in by_title.get(longest, ()))


class Holders:
    """Finds the stored rows that hold each of a batch of entries, all about different items."""

    def __init__(self, db: sqlite3.Connection, site: str, batch: Sequence[Row]) -> None:
        self._by_id: dict[str | None, Row] = {}
        self._by_name: dict[str | None, list[Row]] = defaultdict(list)
        self._taken: set[int | None] = set()
        # Two works may share a title and a year. Then only their addresses tell them apart.
        self._urls = {row.entry.url for row in batch if row.entry.id is None}
        if not db.execute("SELECT 1 FROM history WHERE site = ?", [site]).fetchone():
            return
        ids = as_json(row.entry.id for row in batch if row.entry.id)
        self._by_id = {
            row.entry.id: row for row in each_row(db, f"site = ? AND id {AMONG}", site, ids)
        }
        names = as_json({row.name for row in batch if row.name})
        named = f"site = ? AND name {AMONG}" + ("" if self._urls else " AND id IS NULL")
        for row in each_row(db, named, site, names):
            row = self._by_id.get(row.entry.id, row)
            self._by_name[row.name].append(row)
        if any(row.entry.id is None and row.name is None for row in batch):
            self._by_name[None] = rows_where(db, "site = ? AND name IS NULL AND id IS NULL", site)

    def take(self, new: Row) -> list[Row]:
        """One row, or two if the item was both opened and imported by title, or none."""
        entry, rows = new.entry, []
        if (new.name or not entry.id) and new.name in self._by_name:
            rows = self._namesakes(entry, self._by_name[new.name])
        if entry.id in self._by_id:
            rows.append(self._by_id[entry.id])
        if rows:
            self._taken.update(row.n for row in rows)
        return rows

    def _namesakes(self, entry: Entry, named: list[Row]) -> list[Row]:
        free = [
            row
            for row in named
            if row.n not in self._taken and (row.entry.id or row.entry.url not in self._urls)
        ]
        if entry.id:
            rows = [r for r in free if not r.entry.id and r.entry.is_namesake(entry.attributes)]
            return rows if len(rows) == 1 else []
        linked = [
            row
            for row in named
            if row.entry.url == entry.url and (row.entry.id or row.entry.year == entry.year)
        ]
        alike = [
            row
            for row in sorted(free, key=lambda row: row.entry.id is not None)
            if entry.title and (row.entry.year == entry.year or (not entry.year and row.entry.id))
        ]
        return [*linked, *alike][:1]

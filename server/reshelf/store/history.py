"""What the reader has opened, finished, rated or means to see. Never evicted."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import orjson

from reshelf.engine.given import Seen
from reshelf.store.database import Database
from reshelf.store.entry import Entry, fold
from reshelf.store.rows import validated
from reshelf.store.site_cache import as_json
from reshelf_scrapers import Item

_AMONG = "IN (SELECT value FROM json_each(?))"
_NAMESAKES = 100


@dataclass(slots=True)
class _Row:
    n: int
    entry: Entry
    rated_at: int


class History:
    def __init__(self, db: Database) -> None:
        self._db = db

    def latest(self, site: str, limit: int) -> list[Seen]:
        """Oldest first. An entry with no id yet has a stand-in that begins with "?"."""
        with self._db.read() as db:
            rows = _rows(
                db, "site = ? AND state NOT NULL ORDER BY at DESC, n DESC LIMIT ?", site, limit
            )
        return [Seen(row.entry.item(f"?{row.n}"), row.entry.weight) for row in reversed(rows)]

    def seen(self, site: str, items: Sequence[Item], finished_only: bool) -> set[str]:
        states = ("finished",) if finished_only else ("finished", "opened")
        with self._db.read() as db:
            return {item.id for item, row in _matches(db, site, items) if row.entry.state in states}

    def watchlist(self, site: str, limit: int) -> list[Item]:
        """Newest first, and only those whose id is known."""
        with self._db.read() as db:
            rows = _rows(
                db, "site = ? AND watchlist AND +id NOT NULL ORDER BY at DESC LIMIT ?", site, limit
            )
        return [row.entry.item() for row in rows]

    def meet(self, items: Iterable[Item]) -> None:
        """Gives entries the ids, titles and attributes of these items, as their site gave them."""
        by_site = defaultdict(list)
        for item in items:
            by_site[item.site].append(item)
        with self._db.read() as db:
            news = [
                item
                for site, met in by_site.items()
                for item, row in _matches(db, site, met)
                if _tells_more(item, row.entry)
            ]
        if not news:
            return
        with self._db.write() as db:
            for item in news:
                # Matched again, as the history may have changed since it was read.
                rows = [row for _, row in _matches(db, item.site, [item])]
                if own := [row for row in rows if row.entry.id in (None, item.id)]:
                    told = Entry(item.site, item.id, item.url, item.title, None)
                    _merge(db, own, replace(told, attributes=item.attributes))

    def add(self, entries: Iterable[Entry]) -> Counter[str]:
        """Merges entries in, and counts them as "added", "updated" or "unchanged"."""
        counts: Counter[str] = Counter()
        with self._db.write() as db:
            for entry in entries:
                if rows := _same(db, entry):
                    counts["updated" if _merge(db, rows, entry) else "unchanged"] += 1
                else:
                    _save(db, None, entry, entry.at)
                    counts["added"] += 1
        return counts

    def put(self, entry: Entry, exactly: bool) -> Entry:
        """Merges one entry in. With `exactly`, its state and rating may be less than before."""
        with self._db.write() as db:
            self.add([entry])
            row = _same(db, entry)[0]
            if exactly:
                row.entry.state, row.entry.rating = entry.state, entry.rating
                _save(db, row.n, row.entry, entry.at)
        return row.entry

    def get(self, site: str, id: str) -> Entry | None:
        with self._db.read() as db:
            return next((row.entry for row in _rows(db, "site = ? AND id = ?", site, id)), None)

    def at_url(self, url: str) -> Entry | None:
        with self._db.read() as db:
            return next((row.entry for row in _rows(db, "url = ? LIMIT 1", url)), None)

    def search(
        self, site: str | None, words: str, limit: int, offset: int = 0, watchlist: bool = False
    ) -> list[Entry]:
        """Newest first. A negative limit is none."""
        clause = (
            f"{'site = ?1' if site else '1'} AND {'watchlist' if watchlist else 'state NOT NULL'}"
            " AND (?2 = '' OR instr(name, ?5) OR instr(url, ?2))"
            " ORDER BY at DESC, n DESC LIMIT ?3 OFFSET ?4"
        )
        with self._db.read() as db:
            rows = _rows(db, clause, site, words, limit, offset, fold(words))
        return [row.entry for row in rows]

    def counts(self) -> dict[str, int]:
        """How many entries each site has, its watchlist aside."""
        with self._db.read() as db:
            found = db.execute("SELECT site, count(state) FROM history GROUP BY site")
            return {site: count for site, count in found}  # noqa: C416

    def not_looked_up(self, site: str, among_latest: int) -> list[Entry]:
        """Newest first: the recent entries whose own page has not been asked for."""
        latest = "SELECT n FROM history WHERE site = ? ORDER BY at DESC, n DESC LIMIT ?"
        clause = f"n IN ({latest}) AND NOT looked_up ORDER BY at DESC, n DESC"
        with self._db.read() as db:
            return [row.entry for row in _rows(db, clause, site, among_latest)]

    def mark_looked_up(self, entry: Entry) -> bool:
        """False if the entry is no longer there."""
        with self._db.write() as db:
            rows = [(row.n,) for row in _same(db, entry)]
            db.executemany("UPDATE history SET looked_up = 1 WHERE n = ?", rows)
        return bool(rows)

    def remove(self, entry: Entry) -> None:
        with self._db.write() as db:
            for row in _same(db, entry):
                db.execute("DELETE FROM history WHERE n = ?", (row.n,))

    def clear(self, site: str | None) -> int:
        with self._db.write() as db:
            return db.execute("DELETE FROM history WHERE ?1 IS NULL OR site = ?1", (site,)).rowcount

    def entries(self) -> Iterator[Entry]:
        with self._db.read() as db:
            return (row.entry for row in _rows(db, "1 ORDER BY n"))

    def dump(self) -> list[dict[str, Any]]:
        return [asdict(entry) for entry in self.entries()]

    def restore(self, rows: object) -> int:
        entries = validated(Entry, rows, "history")
        self.add(entries)
        return len(entries)


def _rows(db: sqlite3.Connection, clause: str, *values: object) -> list[_Row]:
    found = db.execute(
        "SELECT n, rated_at, site, id, url, title, state, watchlist, rating, at, attributes"
        f" FROM history WHERE {clause}",
        values,
    )
    return [
        _Row(
            n,
            Entry(site, id, url, title, state, bool(listed), rating, at, orjson.loads(known)),
            rated,
        )
        for n, rated, site, id, url, title, state, listed, rating, at, known in found
    ]


def _matches(db: sqlite3.Connection, site: str, items: Sequence[Item]) -> list[tuple[Item, _Row]]:
    by_id = {item.id: item for item in items}
    rows = _rows(db, f"site = ? AND id {_AMONG}", site, as_json(by_id))
    matches = [(by_id[str(row.entry.id)], row) for row in rows]
    by_name = defaultdict(list)
    for item in items:
        by_name[fold(item.title or "")].append(item)
    # By title too: for want of an id, or because a book has one for each edition.
    by_title = f"""site = ? AND name {_AMONG} AND (+id IS NULL OR instr(attributes, '"author"'))"""
    for row in _rows(db, by_title, site, as_json(by_name)):
        matches += [
            (item, row)
            for item in by_name[fold(row.entry.title or "")]
            if item.id != row.entry.id and row.entry.is_namesake(item.attributes)
        ]
    return matches


def _tells_more(item: Item, entry: Entry) -> bool:
    if entry.id != item.id:
        return entry.id is None
    return bool(
        (item.title and not entry.title) or item.attributes.keys() - entry.attributes.keys()
    )


def _same(db: sqlite3.Connection, entry: Entry) -> list[_Row]:
    """The rows that hold this entry: one, or two if it was both opened and imported by title."""
    site, year = entry.site, entry.attributes.get("year")
    named = "site = ? AND name = ?"
    if entry.id:
        rows = _rows(db, "site = ? AND id = ?", site, entry.id)
        unbound = (
            _rows(db, f"{named} AND id IS NULL", site, fold(entry.title)) if entry.title else []
        )
        return rows + [row for row in unbound if row.entry.is_namesake(entry.attributes)]
    if not entry.title:
        return _rows(db, "site = ? AND id IS NULL AND url = ?", site, entry.url)
    return [
        row
        for row in _rows(db, f"{named} ORDER BY id LIMIT {_NAMESAKES}", site, fold(entry.title))
        if row.entry.attributes.get("year") == year or (year is None and row.entry.id)
    ][:1]


def _merge(db: sqlite3.Connection, rows: Sequence[_Row], told: Entry) -> bool:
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
    _save(db, kept.n, merged, rated_at)
    return True


def _save(db: sqlite3.Connection, n: int | None, entry: Entry, rated_at: int) -> None:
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

"""What the reader has opened, finished, rated or means to see. Never evicted."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import orjson

from reshelf.engine.inputs import Seen
from reshelf.rules.text import Search, words
from reshelf.store.database import Database
from reshelf.store.entry import Entry
from reshelf.store.history_matching import Holders, certain_rows, likely_rows
from reshelf.store.history_rows import Row, delete, each_row, rows_where, save
from reshelf.store.rows import validated
from reshelf.store.titles import title_key
from reshelf_scrapers import Item

# "you" is not meant to find every youtube.com, but "watch?v=" and "tt0101" are parts of addresses.
_PART_OF_ADDRESS = re.compile(r"(?=\S*[\d/=.])\S{5,}")


class History:
    def __init__(self, db: Database) -> None:
        self._db = db

    def latest(self, site: str, limit: int) -> list[Seen]:
        """Oldest first. An entry with no id yet has a stand-in that begins with "?"."""
        with self._db.read() as db:
            rows = rows_where(
                db, "site = ? AND state NOT NULL ORDER BY at DESC, n DESC LIMIT ?", site, limit
            )
        return [Seen(row.entry.item(f"?{row.n}"), row.entry.weight) for row in reversed(rows)]

    def seen(self, site: str, items: Sequence[Item], finished_only: bool) -> set[str]:
        states = ("finished",) if finished_only else ("finished", "opened")
        with self._db.read() as db:
            return {id for id, row in likely_rows(db, site, items) if row.entry.state in states}

    def watchlist(self, site: str, limit: int) -> list[Item]:
        """Newest first, and only those whose id is known."""
        clause = "site = ? AND watchlist AND +id NOT NULL ORDER BY at DESC LIMIT ?"
        return [entry.item() for entry in self._entries(clause, site, limit)]

    def meet(self, items: Iterable[Item]) -> None:
        """Fill in entries' ids, titles and attributes from items that were seen on a page."""
        by_site = defaultdict(list)
        for item in items:
            by_site[item.site].append(item)
        with self._db.read() as db:
            sites = [site for site, met in by_site.items() if _informative(db, site, met)]
        if not sites:
            return
        with self._db.write() as db:
            for site in sites:
                # Matched again for each, as the history has changed since it was read.
                for item in _informative(db, site, by_site[site]):
                    if rows := certain_rows(db, site, [item]).get(item.id):
                        mention = Entry(site, item.id, item.url, item.title, None)
                        mention.attributes = item.attributes
                        _merge(db, rows, mention)
                        save(db, rows[:1])

    def add(self, entries: Iterable[Entry]) -> Counter[str]:
        """Merges in entries about different items, and counts them as "added", "updated" or
        "unchanged". Those that end up only on the watchlist also count as "watchlist"."""
        by_site = defaultdict(list)
        for entry in entries:
            by_site[entry.site].append(_row(entry))
        counts: Counter[str] = Counter()
        with self._db.write() as db:
            for site, batch in by_site.items():
                holders, added, updated = Holders(db, site, batch), [], []
                for new in batch:
                    held = holders.take(new)
                    if not held:
                        added.append(new)
                    elif _merge(db, held, new.entry):
                        updated.append(held[0])
                    if (held[0] if held else new).entry.state is None:
                        counts["watchlist"] += 1
                save(db, updated + added)
                unchanged = len(batch) - len(added) - len(updated)
                counts.update(added=len(added), updated=len(updated), unchanged=unchanged)
        return counts

    def put(self, entry: Entry) -> None:
        """Stores the entry just as it is, in place of the one about the same item."""
        with self._db.write() as db:
            row, held = _row(entry), _holding(db, entry)
            row.n = held[-1].n if held else None
            save(db, [row])

    def find(self, entry: Entry) -> Entry | None:
        """What is stored about the same item."""
        with self._db.read() as db:
            return next((row.entry for row in reversed(_holding(db, entry))), None)

    def get(self, site: str, id: str) -> Entry | None:
        return next(iter(self._entries("site = ? AND id = ?", site, id)), None)

    def at_url(self, url: str) -> Entry | None:
        return next(iter(self._entries("url = ? LIMIT 1", url)), None)

    def titled(self, site: str, title: str) -> list[Entry]:
        return self._entries("site = ? AND name = ?", site, title_key(title))

    def search(
        self, site: str | None, text: str, limit: int, offset: int = 0, watchlist: bool = False
    ) -> list[Entry]:
        """Newest first. A negative limit is none."""
        text, search = text.strip(), Search(text)
        address = text if _PART_OF_ADDRESS.fullmatch(text) else None

        def is_found(entry: Entry) -> bool:
            in_address = entry.id == text or (address is not None and address in entry.url)
            return not text or in_address or search.finds(entry.title or entry.id or "")

        # SQL passes over most rows quickly. `name` lacks what a title has in brackets at its end.
        clause = (
            f"{'site = ?1' if site else '1'} AND {'watchlist' if watchlist else 'state NOT NULL'}"
            " AND (instr(name, ?2) OR name IS NULL OR title LIKE '%)' OR instr(url, ?3) OR id = ?4)"
            " ORDER BY at DESC, n DESC LIMIT ?5"
        )
        longest = max(words(text), key=len, default="")
        end = None if limit < 0 else offset + limit
        with self._db.read() as db:
            most = -1 if text or end is None else end
            rows = each_row(db, clause, site, longest, address, text, most)
            return list(islice(filter(is_found, (row.entry for row in rows)), offset, end))

    def size(self, site: str | None) -> int:
        """How many entries there are, with the watchlist's."""
        with self._db.read() as db:
            query = "SELECT count(*) FROM history WHERE ?1 IS NULL OR site = ?1"
            return int(db.execute(query, [site]).fetchone()[0])

    def counts(self) -> dict[str, int]:
        """How many entries each site has, its watchlist aside."""
        with self._db.read() as db:
            found = db.execute("SELECT site, count(state) FROM history GROUP BY site")
            return dict(found.fetchall())

    def not_looked_up(self, site: str, among_latest: int) -> list[Entry]:
        """Newest first: the recent entries whose own page has not been asked for."""
        latest = "SELECT n FROM history WHERE site = ? ORDER BY at DESC, n DESC LIMIT ?"
        clause = f"n IN ({latest}) AND NOT looked_up ORDER BY at DESC, n DESC"
        return self._entries(clause, site, among_latest)

    def mark_looked_up(self, entry: Entry) -> bool:
        """False if the entry is no longer there."""
        with self._db.write() as db:
            rows = [(row.n,) for row in _holding(db, entry)]
            db.executemany("UPDATE history SET looked_up = 1 WHERE n = ?", rows)
        return bool(rows)

    def remove(self, entry: Entry) -> None:
        with self._db.write() as db:
            delete(db, _holding(db, entry)[-1:])

    def clear(self, site: str | None) -> int:
        with self._db.write() as db:
            return db.execute("DELETE FROM history WHERE ?1 IS NULL OR site = ?1", (site,)).rowcount

    def entries(self) -> list[Entry]:
        return self._entries("1 ORDER BY n")

    def dump(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = orjson.loads(orjson.dumps(self.entries()))
        return rows

    def restore(self, rows: object) -> Counter[str]:
        entries = validated(Entry, rows, "history")
        distinct = {(e.site, e.id or (e.url, e.title, str(e.year))): e for e in entries}
        return self.add(distinct.values())

    def _entries(self, clause: str, *values: object) -> list[Entry]:
        with self._db.read() as db:
            return [row.entry for row in each_row(db, clause, *values)]


def _row(entry: Entry) -> Row:
    return Row(None, title_key(entry.title) if entry.title else None, entry)


def _holding(db: sqlite3.Connection, entry: Entry) -> list[Row]:
    """The last is the entry's own row. One before it would be a namesake with no id."""
    row = _row(entry)
    return Holders(db, entry.site, [row]).take(row)


def _informative(db: sqlite3.Connection, site: str, items: Sequence[Item]) -> list[Item]:
    """The items that would add something to their entries."""
    rows = certain_rows(db, site, items)
    return [
        item
        for item in items
        for entry in (row.entry for row in rows.get(item.id, ())[:1])
        if entry.id is None
        or (item.title and not entry.title)
        or item.attributes.keys() - entry.attributes.keys()
    ]


def _merge(db: sqlite3.Connection, rows: Sequence[Row], mention: Entry) -> bool:
    """Merge the rows, and a new mention of their item, into the first. True if it changed."""
    # An imported row comes first and keeps its title, so that the same export finds it again.
    kept, *others = rows
    if mention == kept.entry and not others:
        return False
    before = replace(kept.entry)
    for entry in [*(row.entry for row in others), mention]:
        kept.entry.absorb(entry)
    if kept.name is None:
        kept.name = _row(kept.entry).name
    if others:
        delete(db, others)
    return bool(others) or kept.entry != before

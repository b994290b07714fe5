"""What the reader has opened, finished, rated or means to see. Never evicted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from reshelf.engine.inputs import Seen
from reshelf.store.database import Database
from reshelf.store.entry import Entry, fold
from reshelf.store.history_rows import holding, matching, merge, rows_where, save, tells_more
from reshelf.store.rows import validated
from reshelf_scrapers import Item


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
            return {item.id for item, row in matching(db, site, items) if row.entry.state in states}

    def watchlist(self, site: str, limit: int) -> list[Item]:
        """Newest first, and only those whose id is known."""
        with self._db.read() as db:
            rows = rows_where(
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
                for item, row in matching(db, site, met)
                if tells_more(item, row.entry)
            ]
        if not news:
            return
        with self._db.write() as db:
            for item in news:
                # Matched again, as the history may have changed since it was read.
                rows = [row for _, row in matching(db, item.site, [item])]
                if own := [row for row in rows if row.entry.id in (None, item.id)]:
                    told = Entry(item.site, item.id, item.url, item.title, None)
                    merge(db, own, replace(told, attributes=item.attributes))

    def add(self, entries: Iterable[Entry]) -> Counter[str]:
        """Merges entries in, and counts them as "added", "updated" or "unchanged"."""
        counts: Counter[str] = Counter()
        with self._db.write() as db:
            for entry in entries:
                if rows := holding(db, entry):
                    counts["updated" if merge(db, rows, entry) else "unchanged"] += 1
                else:
                    save(db, None, entry, entry.at)
                    counts["added"] += 1
        return counts

    def put(self, entry: Entry, exactly: bool) -> Entry:
        """Merges one entry in. With `exactly`, its state and rating may be less than before."""
        with self._db.write() as db:
            # A correction is no new visit, so it leaves the date alone.
            self.add([replace(entry, at=0) if exactly and holding(db, entry) else entry])
            row = holding(db, entry)[0]
            if exactly:
                row.entry.state, row.entry.rating = entry.state, entry.rating
                save(db, row.n, row.entry, entry.at)
        return row.entry

    def get(self, site: str, id: str) -> Entry | None:
        with self._db.read() as db:
            return next(
                (row.entry for row in rows_where(db, "site = ? AND id = ?", site, id)), None
            )

    def at_url(self, url: str) -> Entry | None:
        with self._db.read() as db:
            return next((row.entry for row in rows_where(db, "url = ? LIMIT 1", url)), None)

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
            rows = rows_where(db, clause, site, words, limit, offset, fold(words))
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
            return [row.entry for row in rows_where(db, clause, site, among_latest)]

    def mark_looked_up(self, entry: Entry) -> bool:
        """False if the entry is no longer there."""
        with self._db.write() as db:
            rows = [(row.n,) for row in holding(db, entry)]
            db.executemany("UPDATE history SET looked_up = 1 WHERE n = ?", rows)
        return bool(rows)

    def remove(self, entry: Entry) -> None:
        with self._db.write() as db:
            for row in holding(db, entry):
                db.execute("DELETE FROM history WHERE n = ?", (row.n,))

    def clear(self, site: str | None) -> int:
        with self._db.write() as db:
            return db.execute("DELETE FROM history WHERE ?1 IS NULL OR site = ?1", (site,)).rowcount

    def entries(self) -> Iterator[Entry]:
        with self._db.read() as db:
            return (row.entry for row in rows_where(db, "1 ORDER BY n"))

    def dump(self) -> list[dict[str, Any]]:
        return [asdict(entry) for entry in self.entries()]

    def restore(self, rows: object) -> int:
        entries = validated(Entry, rows, "history")
        self.add(entries)
        return len(entries)

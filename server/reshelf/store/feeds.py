"""The items met in feeds, and which feeds the reader has switched off."""

import time
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import orjson

from reshelf.store.database import Database
from reshelf.store.pages import Pages
from reshelf.store.site_cache import as_json
from reshelf_scrapers import Item

MAX_ITEMS = 1_000  # of one site; the latest are kept


class Met(NamedTuple):
    """Enough of an item to tell whether it is related. `source` is the page that it was on."""

    id: str
    title: str | None
    source: str | None


class FeedItems:
    """They expire when the cache's `pages` do."""

    def __init__(self, db: Database, pages: Pages) -> None:
        self._db, self._pages = db, pages

    def put(self, site: str, items: Sequence[Item], source: str | None) -> None:
        """Store the items, and remove those of any site that have expired."""
        now = time.time()
        rows = [
            (site, i.id, i.url, i.title, i.image, orjson.dumps(i.attributes).decode(), source, now)
            for i in items
        ]
        with self._db.write() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO feed_items VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows
            )
            connection.execute("DELETE FROM feed_items WHERE met_at < ?", [self._since()])
            connection.execute(
                "DELETE FROM feed_items WHERE rowid IN (SELECT rowid FROM feed_items "
                "WHERE site = ? ORDER BY met_at DESC LIMIT -1 OFFSET ?)",
                (site, MAX_ITEMS),
            )

    def met(self, site: str) -> list[Met]:
        """The site's items that have not expired, latest first."""
        with self._db.read() as connection:
            rows = connection.execute(
                "SELECT id, title, source FROM feed_items WHERE site = ? AND met_at >= ? "
                "ORDER BY met_at DESC",
                (site, self._since()),
            )
            return list(map(Met._make, rows))

    def items(self, site: str, ids: Collection[str]) -> dict[str, Item]:
        found = self._select(site, "AND id IN (SELECT value FROM json_each(?))", as_json(ids))
        return {item.id: item for item in found}

    def latest(self, site: str, limit: int) -> list[Item]:
        return self._select(site, "ORDER BY met_at DESC LIMIT ?", limit)

    def _select(self, site: str, clause: str, value: object) -> list[Item]:
        with self._db.read() as connection:
            rows = connection.execute(
                "SELECT id, url, title, image, attributes FROM feed_items "
                f"WHERE site = ? AND met_at >= ? {clause}",
                (site, self._since(), value),
            )
            return [Item(site, r[0], r[1], r[2], r[3], orjson.loads(r[4])) for r in rows]

    def _since(self) -> float:
        return time.time() - self._pages.expiry_seconds


class FeedSwitches:
    def __init__(self, db: Database) -> None:
        self._db = db

    def off(self, site: str) -> set[str]:
        with self._db.read() as connection:
            rows = connection.execute("SELECT name FROM feeds_off WHERE site = ?", [site])
            return {name for (name,) in rows}

    def switch(self, site: str, name: str, on: bool) -> None:
        with self._db.write() as connection:
            connection.execute(
                "DELETE FROM feeds_off WHERE site = ? AND name = ?"
                if on
                else "INSERT OR IGNORE INTO feeds_off VALUES (?, ?)",
                (site, name),
            )

    def dump(self) -> dict[str, list[str]]:
        """The names of the feeds that are off, by site."""
        names: dict[str, list[str]] = {}
        with self._db.read() as connection:
            for site, name in connection.execute("SELECT site, name FROM feeds_off"):
                names.setdefault(site, []).append(name)
        return names

    def restore(self, names: Mapping[str, Sequence[str]]) -> None:
        for site, feeds in names.items():
            for name in feeds:
                self.switch(site, name, on=False)

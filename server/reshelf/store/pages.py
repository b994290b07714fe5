"""The cache of extracted pages: writing, evicting and forgetting. Never the pages themselves."""

import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import orjson

from reshelf.engine.memory import merged
from reshelf.store.database import Database
from reshelf.store.site_cache import SiteCache, as_json
from reshelf_scrapers import Item, Page

Via = Literal["browser", "service"]

DEFAULT_CAP_BYTES = 1000 * 2**20
DEFAULT_EXPIRY_SECONDS = 7 * 86400
_ROW_BYTES = 120  # what rows and index entries add to an item's own text


@dataclass(frozen=True, slots=True)
class Kept:
    """A page, with when and how it came."""

    page: Page
    via: Via
    fetched_at: float
    scraper: str = ""


def items_of(page: Page) -> list[Item]:
    return [page.item, *page.related] if page.item else page.related


class Pages:
    def __init__(
        self,
        db: Database,
        cap_bytes: float = DEFAULT_CAP_BYTES,
        expiry_seconds: float = DEFAULT_EXPIRY_SECONDS,
    ) -> None:
        self._db = db
        self.cap_bytes = cap_bytes
        self.expiry_seconds = expiry_seconds

    def site(self, site: str, revision: str | None = None) -> SiteCache:
        """All cached pages or, given the scraper's revision, those that have not expired."""
        if revision is None:
            return SiteCache(self._db, site)
        return SiteCache(self._db, site, time.time() - self.expiry_seconds, revision)

    def expired(self, kept: Kept, revision: str) -> bool:
        return kept.scraper != revision or kept.fetched_at < time.time() - self.expiry_seconds

    def has_expired(self, site: str, revision: str) -> bool:
        """Whether any of the site's pages has. The oldest would be the first."""
        with self._db.read() as connection:
            oldest = connection.execute(
                "SELECT fetched_at, scraper FROM pages WHERE site = ? ORDER BY fetched_at LIMIT 1",
                [site],
            ).fetchone()
        return bool(oldest) and self.expired(Kept(Page(None, []), "service", *oldest), revision)

    def get(self, site: str, id: str) -> Kept | None:
        cache = self.site(site)
        id = cache.aliases([id]).get(id, id)
        with self._db.read() as connection:
            row = connection.execute(
                "SELECT related, via, fetched_at, scraper FROM pages WHERE site = ? AND id = ?",
                (site, id),
            ).fetchone()
        if row is None:
            return None
        related = orjson.loads(row[0])
        items = cache.items([id, *related])
        if id not in items:  # evicted between the two reads
            return None
        return Kept(Page(items[id], [items[each] for each in related if each in items]), *row[1:])

    def completed(self, site: str, page: Page) -> Page:
        """The page with aliases resolved, and with all that is already known of its items."""
        cache = self.site(site)
        aliases = cache.aliases([item.id for item in page.related])
        known = cache.items([*(item.id for item in items_of(page)), *aliases.values()])
        related: dict[str, Item] = {}
        for item in page.related:
            if target := known.get(aliases.get(item.id, "")):
                item = merged(item, target)
            related.setdefault(item.id, merged(known.get(item.id), item))
        if page.item is None:
            return Page(None, list(related.values()))
        related.pop(page.item.id, None)
        return Page(merged(known.get(page.item.id), page.item), list(related.values()))

    def put(self, kept: Kept, facts: Mapping[str, str] | None = None) -> None:
        """Keep a page. An empty list never replaces a good one, nor ours the browser's."""
        own = kept.page.item
        if own is None:
            return
        with self._db.write() as connection:
            size = self._put_items(connection, own.site, items_of(kept.page), facts or {})
            old = connection.execute(
                "SELECT related, via, fetched_at, scraper FROM pages WHERE site = ? AND id = ?",
                (own.site, own.id),
            ).fetchone()
            ids = [item.id for item in kept.page.related]
            if old and old[0] != "[]":
                preferred = (old[1], kept.via) == ("browser", "service") and not self.expired(
                    Kept(kept.page, *old[1:]), kept.scraper
                )
                if not ids or preferred or old[2] > kept.fetched_at:
                    return
            row = (own.site, own.id, as_json(ids), kept.via, kept.fetched_at, kept.scraper, size)
            if old and old[0] == row[2]:
                connection.execute(
                    "UPDATE pages SET via = ?, fetched_at = ?, scraper = ? "
                    "WHERE site = ? AND id = ?",
                    (*row[3:6], *row[:2]),
                )
                return
            connection.execute("DELETE FROM pages WHERE site = ? AND id = ?", row[:2])
            connection.execute("DELETE FROM aliases WHERE site = ? AND alias = ?", row[:2])
            connection.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            if old:
                self._drop_orphans(connection, own.site, orjson.loads(old[0]))
            self._evict(connection)

    def add_alias(self, site: str, alias: str, id: str) -> None:
        """Note that one id leads to another, and mend the lists that hold the first."""
        with self._db.write() as connection:
            connection.execute("INSERT OR REPLACE INTO aliases VALUES (?, ?, ?)", (site, alias, id))
            for source in self._listing(connection, site, [alias]):
                if kept := self.get(site, source):
                    self.put(replace(kept, page=self.completed(site, kept.page)))
            self.drop(site, [alias])

    def note_shelf(self, site: str, offered: Sequence[str], shown: Sequence[str]) -> None:
        with self._db.write() as connection:
            for column, ids in (("offered", offered), ("shown", shown)):
                connection.execute(
                    f"UPDATE items SET {column} = {column} + 1 "
                    "WHERE site = ? AND id IN (SELECT value FROM json_each(?))",
                    (site, as_json(ids)),
                )

    def counts(self) -> dict[str, int]:
        with self._db.read() as connection:
            return dict(connection.execute("SELECT site, count(*) FROM pages GROUP BY site"))

    def count(self, site: str) -> int:
        with self._db.read() as connection:
            query = "SELECT count(*) FROM pages WHERE site = ?"
            return int(connection.execute(query, [site]).fetchone()[0])

    def size(self) -> int:
        with self._db.read() as connection:
            return int(connection.execute("SELECT bytes FROM cache_size").fetchone()[0])

    def browse(self, site: str | None, limit: int = -1, offset: int = 0) -> Iterator[Kept]:
        """Cached pages, newest first."""
        with self._db.read() as connection:
            keys = connection.execute(
                f"SELECT site, id FROM pages WHERE {'site = ?1' if site else '?1 IS NULL'} "
                "ORDER BY fetched_at DESC LIMIT ?2 OFFSET ?3",
                (site or None, limit, offset),
            ).fetchall()
        return filter(None, (self.get(*key) for key in keys))

    def drop(self, site: str | None, ids: Collection[str] | None = None) -> None:
        """Remove these pages, or a site's, or all."""
        with self._db.write() as connection:
            if site is None or ids is None:
                for table in ("links", "pages", "items", "aliases", "facts"):
                    connection.execute(f"DELETE FROM {table} WHERE ?1 IS NULL OR site = ?1", [site])
                return
            lists = self.site(site).lists(ids)
            connection.executemany(
                "DELETE FROM pages WHERE site = ? AND id = ?", [(site, id) for id in ids]
            )
            self._drop_orphans(connection, site, set(ids).union(*lists.values()))

    def forget(self, site: str | None, ids: Collection[str] | None = None) -> None:
        """Remove all that would give away a visit to these items, or to a site, or to any."""
        with self._db.write() as connection:
            if site is None or ids is None:
                self.drop(site)
                connection.execute("DELETE FROM site_notes WHERE ?1 IS NULL OR site = ?1", [site])
                return
            # Pages read because of the visit, and pages that name the item.
            followed = self.site(site).lists(ids).values()
            self.drop(site, {*ids, *self._listing(connection, site, ids)}.union(*followed))

    @staticmethod
    def _listing(connection: sqlite3.Connection, site: str, ids: Collection[str]) -> list[str]:
        rows = connection.execute(
            "SELECT DISTINCT source FROM links "
            "WHERE site = ? AND target IN (SELECT value FROM json_each(?))",
            (site, as_json(ids)),
        )
        return [source for (source,) in rows]

    def _put_items(
        self,
        connection: sqlite3.Connection,
        site: str,
        items: Sequence[Item],
        facts: Mapping[str, str],
    ) -> int:
        """Merge the items in, and return about how many bytes they take."""
        known = self.site(site).items([item.id for item in items])
        size, changed = 0, []
        for item in items:
            item = merged(known.get(item.id), item)
            row = (site, item.id, item.url, item.title, item.image, _json(item.attributes))
            size += _ROW_BYTES + sum(len(text or "") for text in row)
            if item != known.get(item.id):
                changed.append(row)
        connection.executemany(
            "INSERT INTO items (site, id, url, title, image, attributes) "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (site, id) "
            "DO UPDATE SET url = ?3, title = ?4, image = ?5, attributes = ?6",
            changed,
        )
        connection.executemany(
            "INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?, ?)",
            [
                (site, name, str(item.attributes[owner]), _json(item.attributes[name]), item.id)
                for name, owner in facts.items()
                for item in items
                if name in item.attributes and owner in item.attributes
            ],
        )
        return size

    @staticmethod
    def _drop_orphans(connection: sqlite3.Connection, site: str, ids: Iterable[str]) -> None:
        orphans = connection.execute(
            "SELECT ?1, value FROM json_each(?2) AS wanted "
            "WHERE NOT EXISTS (SELECT 1 FROM links WHERE site = ?1 AND target = wanted.value) "
            "AND NOT EXISTS (SELECT 1 FROM pages WHERE site = ?1 AND pages.id = wanted.value)",
            (site, as_json(ids)),
        ).fetchall()
        for table, column in (("items", "id"), ("aliases", "id"), ("facts", "source")):
            connection.executemany(f"DELETE FROM {table} WHERE site = ? AND {column} = ?", orphans)

    def _evict(self, connection: sqlite3.Connection) -> None:
        while self.size() > self.cap_bytes:
            oldest = "SELECT site, id FROM pages ORDER BY fetched_at LIMIT 1"
            site, id = connection.execute(oldest).fetchone()
            self.drop(site, [id])


def _json(value: object) -> str:
    return orjson.dumps(value).decode()

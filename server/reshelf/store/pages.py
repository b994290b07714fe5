"""The cache of extracted pages: writing, evicting and forgetting. Never the pages themselves."""

import math
import sqlite3
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import orjson

from reshelf.store import pruning
from reshelf.store.database import Database
from reshelf.store.exposure import ExposureLog
from reshelf.store.site_cache import SiteCache, as_json
from reshelf_scrapers import Item, Page
from reshelf_scrapers.model import merged

Via = Literal["browser", "service"]

DEFAULT_CAP_BYTES = 1000 * 2**20
DEFAULT_EXPIRY_SECONDS = 7 * 86400
BARE_PAGE_SECONDS = 600  # a page with no shelf may be a passing fault of the site's
_ROW_BYTES = 120  # what rows and index entries add to an item's own text


@dataclass(frozen=True, slots=True)
class CachedPage:
    """A page, with when and how it came."""

    page: Page
    via: Via
    fetched_at: float
    scraper: str = ""  # the revision that read it
    visit: str | None = None  # the item for whose shelf it was fetched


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
        return SiteCache(self._db, site, revision, self._since(False), self._since(True))

    def expired(self, kept: CachedPage, revision: str) -> bool:
        return kept.scraper != revision or kept.fetched_at < self._since(not kept.page.related)

    def _since(self, bare: bool) -> float:
        return time.time() - min(self.expiry_seconds, BARE_PAGE_SECONDS if bare else math.inf)

    def has_expired(self, site: str, revision: str) -> bool:
        """Whether any of the site's pages has. The oldest would be the first."""
        with self._db.read() as connection:
            oldest = connection.execute(
                "SELECT fetched_at, scraper FROM pages WHERE site = ? ORDER BY fetched_at LIMIT 1",
                [site],
            ).fetchone()
        return bool(oldest) and (oldest[0] < self._since(False) or oldest[1] != revision)

    def get(self, site: str, id: str) -> CachedPage | None:
        cache = self.site(site)
        id = cache.aliases([id]).get(id, id)
        with self._db.read() as connection:
            row = connection.execute(
                "SELECT related, via, fetched_at, scraper, visit FROM pages "
                "WHERE site = ? AND id = ?",
                (site, id),
            ).fetchone()
        if row is None:
            return None
        related = orjson.loads(row[0])
        items = cache.items([id, *related])
        if id not in items:  # evicted between the two reads
            return None
        return CachedPage(
            Page(items[id], [items[each] for each in related if each in items]), *row[1:]
        )

    def completed(self, site: str, page: Page, revision: str) -> Page:
        """The page with aliases resolved, and with what this scraper has read of its items."""
        cache = self.site(site)
        aliases = cache.aliases([item.id for item in page.related])
        known = cache.items([*(item.id for item in items_of(page)), *aliases.values()], revision)
        related: dict[str, Item] = {}
        for item in page.related:
            if target := known.get(aliases.get(item.id, "")):
                item = merged(item, target)
            related.setdefault(item.id, merged(known.get(item.id), item))
        if page.item is None:
            return Page(None, list(related.values()))
        related.pop(page.item.id, None)
        return Page(merged(known.get(page.item.id), page.item), list(related.values()))

    def put(self, kept: CachedPage, facts: Mapping[str, str] | None = None) -> None:
        own = kept.page.item
        if own is None:
            return
        key, ids = (own.site, own.id), [item.id for item in kept.page.related]
        with self._db.write() as connection:
            old = self.get(*key)
            old = old if old and old.page.item and old.page.item.id == own.id else None
            old_ids = [item.id for item in old.page.related] if old else []
            stays = old is not None and self._outlives(old, old_ids, kept, ids)
            size = self._put_items(connection, own.site, kept, facts or {})
            if stays:
                pruning.drop_orphans(connection, own.site, ids)
            elif old and old_ids == ids:
                connection.execute(
                    "UPDATE pages SET via = ?, fetched_at = ?, scraper = ? "
                    "WHERE site = ? AND id = ?",
                    (kept.via, kept.fetched_at, kept.scraper, *key),
                )
            else:
                connection.execute("DELETE FROM pages WHERE site = ? AND id = ?", key)
                connection.execute("DELETE FROM aliases WHERE site = ? AND alias = ?", key)
                connection.execute(
                    "INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (*key, as_json(ids), kept.via, kept.fetched_at, kept.scraper, kept.visit, size),
                )
                pruning.drop_orphans(connection, own.site, old_ids)
                pruning.evict(connection, self.cap_bytes)

    def _outlives(
        self, old: CachedPage, old_ids: list[str], new: CachedPage, ids: list[str]
    ) -> bool:
        """A good list is never replaced by an empty one, nor while fresh by a half-drawn one.
        Nor is the browser's replaced by ours, since it is what the reader sees."""
        if not old_ids:
            return False
        if not ids or old.fetched_at > new.fetched_at:
            return True
        half_drawn = len(ids) < len(old_ids) and old_ids[: len(ids)] == ids
        lesser = half_drawn if new.via == "browser" else old.via == "browser"
        return lesser and not self.expired(old, new.scraper)

    def add_alias(self, site: str, alias: str, id: str) -> None:
        """Note that one id leads to another, and mend the lists that hold the first."""
        with self._db.write() as connection:
            row = (site, alias, id, time.time() + self.expiry_seconds)
            connection.execute("INSERT OR REPLACE INTO aliases VALUES (?, ?, ?, ?)", row)
            for source in pruning.listing(connection, site, [alias]):
                if kept := self.get(site, source):
                    page = self.completed(site, kept.page, kept.scraper)
                    connection.execute(
                        "DELETE FROM pages WHERE site = ? AND id = ?", (site, source)
                    )
                    self.put(replace(kept, page=page))
            pruning.drop_pages(connection, site, [alias])

    def counts(self) -> dict[str, int]:
        with self._db.read() as connection:
            return dict(connection.execute("SELECT site, count(*) FROM pages GROUP BY site"))

    def count(self, site: str) -> int:
        with self._db.read() as connection:
            query = "SELECT count(*) FROM pages WHERE site = ?"
            return int(connection.execute(query, [site]).fetchone()[0])

    def size(self) -> int:
        with self._db.read() as connection:
            return pruning.size(connection)

    def browse(self, site: str | None, limit: int = -1, offset: int = 0) -> Iterator[CachedPage]:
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
                pruning.drop_site(connection, site)
            else:
                pruning.drop_pages(connection, site, ids)

    def forget(self, site: str | None, ids: Collection[str] | None = None) -> None:
        """Remove all that would give away a visit to these items, or to a site, or to any."""
        with self._db.write() as connection:
            connection.execute("UPDATE cache_state SET forgotten_at = ?", [time.time()])
            ExposureLog(self._db).forget(site, ids)
            if site is None or ids is None:
                pruning.drop_site(connection, site)
                connection.execute("DELETE FROM site_notes WHERE ?1 IS NULL OR site = ?1", [site])
            else:
                pruning.drop_traces(connection, site, ids)

    def forgotten_at(self) -> float:
        with self._db.read() as connection:
            return float(connection.execute("SELECT forgotten_at FROM cache_state").fetchone()[0])

    def _put_items(
        self, connection: sqlite3.Connection, site: str, kept: CachedPage, facts: Mapping[str, str]
    ) -> int:
        """Merge the page's items in, and return about how many bytes they take."""
        items = items_of(kept.page)
        known = self.site(site).items([item.id for item in items], kept.scraper)
        size, changed = 0, []
        for item in items:
            item = merged(known.get(item.id), item)
            row = (site, item.id, item.url, item.title, item.image, _json(item.attributes))
            size += _ROW_BYTES + sum(len(text or "") for text in row)
            if item != known.get(item.id):
                changed.append((*row, kept.scraper))
        connection.executemany(
            "INSERT INTO items (site, id, url, title, image, attributes, scraper) "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (site, id) "
            "DO UPDATE SET url = ?3, title = ?4, image = ?5, attributes = ?6, scraper = ?7",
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


def _json(value: object) -> str:
    return orjson.dumps(value).decode()

"""The cache of extracted pages: writing, evicting and forgetting. Never the pages themselves."""

import math
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import orjson

from reshelf.store import pruning
from reshelf.store.ages import LASTING, DatedItem, in_future, newest
from reshelf.store.database import Database
from reshelf.store.exposure import ExposureLog
from reshelf.store.item_rows import save_facts, save_items
from reshelf.store.site_cache import Freshness, SiteCache, as_json
from reshelf_scrapers import Item, Page
from reshelf_scrapers.model import is_advert, merged, placed

Via = Literal["browser", "service"]

DEFAULT_CAP_BYTES = 1000 * 2**20
DEFAULT_EXPIRY_SECONDS = 7 * 86400
BARE_PAGE_SECONDS = 600  # a page with no shelf may be a passing fault of the site's


@dataclass(frozen=True, slots=True)
class CachedPage:
    """A page, with when and how it came."""

    page: Page
    via: Via
    fetched_at: float
    scraper: str = ""  # the revision that read it
    visit: str | None = None  # the item for whose shelf it was fetched
    # When each value was read, by item and attribute, for those that came from other pages.
    read_at: Mapping[str, dict[str, float]] = field(default_factory=dict)


def items_of(page: Page) -> list[Item]:
    return [page.item, *page.related] if page.item else page.related


class Pages:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.cap_bytes: float = DEFAULT_CAP_BYTES
        self.expiry_seconds: float = DEFAULT_EXPIRY_SECONDS

    def site(self, site: str, revision: str | None = None) -> SiteCache:
        """All that is cached or, given the scraper's revision, what has not expired."""
        if revision is None:
            return SiteCache(self._db, site, Freshness())
        since = self._since(False)
        return SiteCache(self._db, site, Freshness(revision, since, self._since(True), since))

    def fallback(self, site: str) -> SiteCache:
        """Expired pages too, but no expired value that may have changed, such as a price."""
        freshness = Freshness(values_since=self._since(False), lasting=LASTING)
        return SiteCache(self._db, site, freshness)

    def expired(self, cached: CachedPage, revision: str) -> bool:
        too_old = cached.fetched_at < self._since(not cached.page.related)
        return cached.scraper != revision or too_old or in_future(cached.fetched_at)

    def _since(self, bare: bool) -> float:
        return time.time() - min(self.expiry_seconds, BARE_PAGE_SECONDS if bare else math.inf)

    def has_expired(self, site: str, revision: str) -> bool:
        """Whether any of the site's pages has. It would be the oldest, or one dated ahead."""
        query = "SELECT fetched_at, scraper FROM pages WHERE site = ? ORDER BY fetched_at"
        with self._db.read() as connection:
            return any(
                at < self._since(False) or in_future(at) or scraper != revision
                for order in ("ASC", "DESC")
                for at, scraper in connection.execute(f"{query} {order} LIMIT 1", [site]).fetchall()
            )

    def get(self, site: str, id: str, expired_values: bool = False) -> CachedPage | None:
        """A page of any age. Unless `expired_values`, its items have only those to be trusted."""
        cache = self.site(site)
        id = cache.aliases([id]).get(id, id)
        with self._db.read() as connection:
            row = connection.execute(
                "SELECT adverts, via, fetched_at, scraper, visit FROM pages "
                "WHERE site = ? AND id = ?",
                (site, id),
            ).fetchone()
        if row is None:
            return None
        related = cache.lists([id]).get(id, [])
        dated = cache.dated_items([id, *related])
        if id not in dated:  # evicted between the two reads
            return None
        adverts, fetched_at = set(orjson.loads(row[0])), row[2]
        adverts.update(cache.aliases(adverts).values())
        since = 0 if expired_values else self._since(False)
        keep = LASTING if fetched_at < since or in_future(fetched_at) else frozenset()
        cards = [
            placed(dated[each].since(since, keep), as_advert=each in adverts)
            for each in related
            if each in dated
        ]
        ages = {key: each.dated_from(fetched_at).earlier for key, each in dated.items()}
        page = Page(dated[id].since(since, keep), cards)
        return CachedPage(page, row[1], fetched_at, row[3], row[4], ages)

    def resolved(self, site: str, page: Page) -> Page:
        """The page with each card that links to an alias turned into a card of its target."""
        cache = self.site(site)
        aliases = cache.aliases([item.id for item in page.related])
        targets = cache.items(aliases.values())
        related: dict[str, Item] = {}
        for item in page.related:
            if target := targets.get(aliases.get(item.id, "")):
                item = replace(item, id=target.id, url=target.url)
            related.setdefault(item.id, item)
        if page.item:
            related.pop(page.item.id, None)
        return Page(page.item, list(related.values()))

    def completed(self, site: str, page: Page, revision: str) -> Page:
        """The page, with its gaps filled from what this scraper has lately read of its items."""
        known = self.site(site, revision).items([item.id for item in items_of(page)], revision)
        cards = [
            placed(merged(known.get(card.id), card), as_advert=is_advert(card))
            for card in page.related
        ]
        return Page(page.item and merged(known.get(page.item.id), page.item), cards)

    def put(self, cached: CachedPage, facts: Mapping[str, str] | None = None) -> None:
        """Cache a page as it was read. Its values replace only older ones."""
        own = cached.page.item
        if own is None:
            return
        key, ids = (own.site, own.id), [item.id for item in cached.page.related]
        adverts = as_json(card.id for card in cached.page.related if is_advert(card))
        given = [
            DatedItem(item, cached.fetched_at, cached.read_at.get(item.id, {}))
            for item in items_of(cached.page)
        ]
        with self._db.write() as connection:
            old = self.get(*key)
            old = old if old and old.page.item and old.page.item.id == own.id else None
            old_ids = [item.id for item in old.page.related] if old else []
            known = self.site(own.site).dated_items([own.id, *ids], cached.scraper)
            items = [newest(known.get(each.item.id), each) for each in given]
            size = save_items(connection, items, cached.scraper)
            save_facts(connection, items, facts or {})
            if old and self._outlives(old, old_ids, cached, ids):
                pruning.drop_orphans(connection, own.site, ids)
                return
            listed = pruning.listed_on(connection, own.site, [own.id])
            connection.execute("DELETE FROM pages WHERE site = ? AND id = ?", key)
            connection.execute("DELETE FROM aliases WHERE site = ? AND alias = ?", key)
            visit = old.visit if old and old_ids == ids else cached.visit
            connection.execute(
                "INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    *key,
                    as_json(ids),
                    cached.via,
                    cached.fetched_at,
                    cached.scraper,
                    visit,
                    size,
                    adverts,
                ),
            )
            pruning.drop_orphans(connection, own.site, set(listed).difference(ids))
            pruning.evict(connection, self.cap_bytes)

    def _outlives(
        self, old: CachedPage, old_ids: list[str], new: CachedPage, ids: list[str]
    ) -> bool:
        """A good list is never replaced by an empty one, nor while fresh by a half-drawn one.
        Nor is the browser's replaced by ours, since it is what the reader sees."""
        if not old_ids:
            return False
        if not ids or (old.fetched_at > new.fetched_at and not in_future(old.fetched_at)):
            return True
        half_drawn = len(ids) < len(old_ids) and old_ids[: len(ids)] == ids
        lesser = half_drawn if new.via == "browser" else old.via == "browser"
        return lesser and not self.expired(old, new.scraper)

    def add_alias(self, site: str, alias: str, id: str, revision: str) -> None:
        """Note that one id leads to another, which inherits what was known of the first."""
        with self._db.write() as connection:
            row = (site, alias, id, time.time() + self.expiry_seconds, time.time())
            connection.execute("INSERT OR REPLACE INTO aliases VALUES (?, ?, ?, ?, ?)", row)
            connection.execute("UPDATE aliases SET id = ?3 WHERE site = ?1 AND id = ?2", row[:3])
            known = self.site(site).dated_items([alias, id], revision)
            if len(known) == 2:
                save_items(connection, [newest(known[alias], known[id])], revision)
            pruning.drop_pages(connection, site, [alias])

    def counts(self) -> dict[str, int]:
        with self._db.read() as connection:
            return dict(connection.execute("SELECT site, count(*) FROM pages GROUP BY site"))

    def any_read_by(self, revision: str, site: str) -> bool:
        with self._db.read() as connection:
            query = "SELECT 1 FROM pages WHERE site = ? AND scraper = ? LIMIT 1"
            return connection.execute(query, (site, revision)).fetchone() is not None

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
        return filter(None, (self.get(site, id, expired_values=True) for site, id in keys))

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
            if site is not None and ids is not None:
                ids = {*ids, *self.site(site).former_ids(ids)}
            ExposureLog(self._db).forget(site, ids)
            if site is None or ids is None:
                pruning.drop_site(connection, site)
                connection.execute("DELETE FROM site_notes WHERE ?1 IS NULL OR site = ?1", [site])
            else:
                pruning.drop_traces(connection, site, ids)

    def forgotten_at(self) -> float:
        with self._db.read() as connection:
            return float(connection.execute("SELECT forgotten_at FROM cache_state").fetchone()[0])

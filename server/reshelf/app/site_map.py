"""The map of a site's cached lists."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from reshelf.app.service import Service
from reshelf.app.site_data import SiteData
from reshelf.app.site_profile import site_at
from reshelf.engine.embedding import Embedding, embed
from reshelf.errors import TooLarge
from reshelf.map import Leak
from reshelf.map.leaks import leak_report
from reshelf.rules import Rules
from reshelf.rules.text import Search
from reshelf_scrapers import Item

MAX_PAGES = 25_000
MAX_LINKS = 400_000
MAX_ITEMS = 100_000
MAPS_KEPT = 4

# The map and its leak report are asked for together; the second waits for the first's work.
_turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


@dataclass(frozen=True, slots=True)
class SiteMap:
    embedding: Embedding
    items: list[Item]
    seen: set[str]
    flags: set[str]
    dates: set[str]

    def as_data(self) -> dict[str, list[dict[str, Any]]]:
        places = self.embedding.points.round(3).tolist()
        parts = self.embedding.parts
        points = [
            {"id": item.id, "url": item.url, "title": item.title, "x": place[0], "y": place[1]}
            | {"part": part, "seen": item.id in self.seen, "attributes": item.attributes}
            for item, place, part in zip(self.items, places, parts.tolist(), strict=True)
        ]
        sizes = enumerate(np.bincount(parts).tolist())
        return {"points": points, "parts": [{"part": part, "size": size} for part, size in sizes]}

    def find(self, typed: str) -> list[str]:
        search = Search(typed)
        return [item.id for item in self.items if search.finds(item.title or item.id)]

    def leaks(self) -> list[Leak]:
        return leak_report(self.embedding.points, self.items, self.flags, self.dates)


def site_map(
    service: Service, host: str, latest: int | None = None, dimensions: int = 2
) -> SiteMap:
    """Map the site's cached pages, or its latest. Positions last until those lists change."""
    ref = site_at(service, host)
    store, cache = service.store, service.store.pages.site(ref.site)
    pages = cache.latest(min(latest or MAX_PAGES + 1, MAX_PAGES + 1))
    _check(len(pages), MAX_PAGES, "pages")
    lists = cache.lists(pages)
    _check(sum(map(len, lists.values())), MAX_LINKS, "links")
    _check(len(set(lists).union(*lists.values())), MAX_ITEMS, "items")
    with _turns[ref.site]:
        embedding = _embedded(tuple(sorted((id, *ids) for id, ids in lists.items())), dimensions)
    known = SiteData(store, service.home, ref, Rules()).items(embedding.ids)
    items = [known.get(id) or Item(ref.site, id, ref.of(id).url) for id in embedding.ids]
    # Flags that are false wherever they are absent.
    flags = {
        *ref.scraper.flags,
        *(name for name, flag in store.labels.names(ref.site).items() if flag),
    }
    dates = {name for name, kind in ref.scraper.attributes.items() if kind == "date"}
    return SiteMap(embedding, items, store.history.seen(ref.site, items, False), flags, dates)


@lru_cache(MAPS_KEPT)
def _embedded(lists: tuple[tuple[str, ...], ...], dimensions: int) -> Embedding:
    return embed({ids[0]: ids[1:] for ids in lists}, dimensions)


def _check(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise TooLarge(f"a map holds at most {limit:,} {things}; name fewer pages with `latest`")

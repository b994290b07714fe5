"""Recording and forgetting what the reader has seen."""

import time

from reshelf.errors import BadInput, NotFound
from reshelf.labels.naming import site_named
from reshelf.store import Store
from reshelf.store.entry import Entry, State
from reshelf_scrapers import Registry


def record(
    store: Store,
    scrapers: Registry,
    url: str,
    state: State,
    rating: float | None,
    title: str | None = None,
    exactly: bool = False,
) -> tuple[Entry, Entry | None]:
    """The entry, and what it was before. Unless `exactly`, nothing already known is lowered."""
    found = scrapers.find(url)
    if found and found[1].id:
        site, id = found[1].site, found[1].id
        cache = store.pages.site(site)
        id = cache.aliases([id]).get(id, id)
        entry = Entry(site, id, found[1].url, title)
        if item := cache.items([id]).get(id):
            store.history.meet([item])
            entry = Entry(site, id, item.url, item.title or title, attributes=item.attributes)
        previous = store.history.get(site, id)
    elif previous := store.history.at_url(url):
        entry = Entry(previous.site, None, url, previous.title, attributes=previous.attributes)
    else:
        raise NotFound("no scraper knows that address as an item", "no_scraper")
    entry.state, entry.rating, entry.at = state, rating, int(time.time())
    return store.history.put(entry, exactly), previous if previous and previous.state else None


def forget(
    store: Store, scrapers: Registry, url: str | None, host: str | None, everything: bool
) -> int:
    """Erases one item, one site or all, with the cached pages that would give it away."""
    site = site_named(scrapers, host or "")
    if sum(map(bool, (url, site, everything))) != 1:
        raise BadInput("say what to forget: one of url, site and all")
    with store.db.erasing():
        if url:
            count = _forget_item(store, scrapers, url)
        else:
            count = store.history.clear(site or None)
            store.pages.forget(site or None)
    return count


def _forget_item(store: Store, scrapers: Registry, url: str) -> int:
    found = scrapers.find(url)
    if found and found[1].id:
        cache, id = store.pages.site(found[1].site), found[1].id
        id = cache.aliases([id]).get(id, id)
        store.history.meet(cache.items([id]).values())  # it may be known by title alone
        entry = store.history.get(found[1].site, id) or store.history.at_url(url)
        store.pages.forget(found[1].site, {id, found[1].id})
    elif (entry := store.history.at_url(url)) is None:
        raise NotFound("the history has nothing at that address")
    if entry:
        store.history.remove(entry)
        store.pages.forget(entry.site, [entry.id] if entry.id else [])
    return int(entry is not None)

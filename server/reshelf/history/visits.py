"""Recording what the reader has seen, and taking that back."""

import time
from dataclasses import dataclass, replace
from typing import Literal

from reshelf.catalogues.installed import item_at
from reshelf.errors import BadInput, Changed, NotFound
from reshelf.store import Store
from reshelf.store.entry import Entry, State
from reshelf_scrapers import Registry


@dataclass(frozen=True, slots=True)
class Change:
    """An entry before and after a change, which is all that it takes to undo it."""

    before: Entry | None
    after: Entry


def entry_at(store: Store, scrapers: Registry, url: str) -> Entry:
    """The item at an address, as an entry with no state that `History.find` can look for."""
    found = scrapers.find(url)
    if not (found and found[1].id):
        if (stored := store.history.at_url(url)) is None:
            if added := item_at(store, scrapers, url):
                return Entry(added.site, None, url, added.title, None, attributes=added.attributes)
            raise NotFound("no scraper knows that address as an item", "no_scraper")
        return Entry(stored.site, stored.id, url, stored.title, None, attributes=stored.attributes)
    site, id = found[1].site, found[1].id
    cache = store.pages.site(site)
    # If the item has moved, an entry under the id that was asked for is still the one meant.
    if store.history.get(site, id) is None:
        id = cache.aliases([id]).get(id, id)
    if item := cache.items([id]).get(id) or store.feed_items.items(site, [id]).get(id):
        store.history.meet([item])  # it may be in the history by its title alone
        return Entry(site, id, item.url, item.title, None, attributes=item.attributes)
    return Entry(site, id, found[1].url, None, None)


def record(
    store: Store,
    scrapers: Registry,
    url: str,
    state: State | Literal["watchlist"],
    rating: float | None,
    title: str | None = None,
    exactly: bool = False,
) -> Change:
    """Unless `exactly`, this is a visit: it moves the date, and lowers nothing already known."""
    with store.db.write():
        item = entry_at(store, scrapers, url)
        item.title = item.title or title
        before = store.history.find(item)
        after = replace(before or item)
        after.absorb(item)
        now = int(time.time())
        # Later than all that the entry says, even if an export's date is ahead of our clock.
        edited_at = max(now, after.at + 1, after.state_at + 1, after.rated_at + 1)
        wanted = None if state == "watchlist" else state
        is_news = before is None or wanted != after.state
        if is_news and (exactly or wanted == "finished" or after.state is None):
            after.state = wanted
            if exactly or after.state_at:
                after.state_at = edited_at
        after.watchlist = (after.watchlist or not wanted) and after.state != "finished"
        if rating != after.rating and (exactly or rating is not None):
            after.rating, after.rated_at = rating, edited_at
        if before is None or (wanted and not exactly):
            after.at, after.marked = now, False
        store.history.put(after)
    return Change(before, after)


def undo(store: Store, change: Change) -> None:
    """Put the entry back as it was. The cache is left alone."""
    before, after = change.before, change.after
    if before and (before.site != after.site or before.id not in (None, after.id)):
        raise BadInput("`before` and `after` are about different items")
    with store.db.write():
        current = store.history.find(after)
        if current is None or (current.state, current.rating) != (after.state, after.rating):
            raise Changed("that entry has changed since, so it was left as it is", status=409)
        restored = replace(before, id=current.id, url=current.url) if before else None
        if current.at > after.at:  # it has been opened since
            visit = replace(current, state="opened", rating=None, rated_at=0, state_at=0)
            restored = restored or visit
            restored.absorb(visit)
        if restored:
            store.history.put(restored)
        else:
            store.history.remove(current)

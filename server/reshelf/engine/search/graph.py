"""The items and lists that one search has seen: the open page, cached pages and fetched ones."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from reshelf.engine.inputs import Cache, Reader, Site
from reshelf.engine.scoring.arrays import GraphArrays
from reshelf_scrapers import Item, Page
from reshelf_scrapers.model import is_advert, merged_cards, placed

PLACEHOLDER = "?"  # starts the id of an imported entry whose address is not known


class Graph:
    def __init__(self, seed: Page, cache: Cache, reader: Reader, site: Site) -> None:
        self.cache, self._reader, self._facts = cache, reader, site.facts
        self.seed_id = seed.item.id if seed.item else ""
        self.host = next((item.site for item in (seed.item, *seed.related) if item), None)
        self.items: dict[str, Item] = {}
        self.lists: dict[str, Sequence[str]] = {}  # of the pages read
        self.hidden = {self.seed_id}  # the reader has seen these already
        self.requested = {self.seed_id}  # pages that we asked the driver for
        self.failed: set[str] = set()
        self.version = 0  # goes up with each change
        self._expired: set[str] = set()  # pages whose list we use, but not their lack of a value
        self._seed_adverts = {card.id for card in seed.related if is_advert(card)}
        self._tried_cache = {self.seed_id}
        self._arrays, self._arrays_version = GraphArrays(site.flags), -1
        self.add(self.seed_id, seed)

    def add(self, id: str, page: Page | None) -> None:
        self.version += 1
        if page is None:
            self.failed.add(id)
            return
        if id != self.seed_id and self.cache.expired([id]):
            self._expired.add(id)
            self.failed.add(id)
        own = page.item
        if own and own.id != id:  # one item under two ids, so hide one of them
            met = own.id in self.items or own.id in self.hidden
            self.hidden.add(id if met or self._reader.hidden([own]) else own.id)
            own = replace(own, id=id)
        self._merge([own, *page.related] if own else page.related)
        listed = list(dict.fromkeys(item.id for item in page.related if item.id != id))
        if id in self.items or id == self.seed_id:
            self.lists[id] = listed or self.lists.get(id, [])

    def load_cached(self, ids: Iterable[str]) -> bool:
        """Adds those of these pages that are cached, and says whether there were any."""
        fresh = [id for id in ids if id not in self._tried_cache and id not in self.lists]
        self._tried_cache.update(fresh)
        lists = self.cache.lists(fresh) if fresh else {}
        if not lists:
            return False
        self.version += 1
        found = [id for id in fresh if id in lists]
        self._expired.update(self.cache.expired(found))
        named = dict.fromkeys(each for id in found for each in (id, *lists[id]))
        new = [id for id in named if id not in self.items or id in lists]
        items = self.cache.items(new)
        self._merge([items[id] for id in new if id in items])
        for id in found:
            if id in self.items:
                self.lists[id] = [each for each in lists[id] if each in self.items and each != id]
        return True

    def add_unlinked(self, items: Sequence[Item]) -> None:
        """Adds items from another source. What the site has said of them wins."""
        self.version += 1
        self._merge([item for item in items if item.id not in self.items])

    def arrays(self) -> GraphArrays:
        if self._arrays_version != self.version:
            self._arrays.update(self.items, self.lists)
            self._arrays_version = self.version
        return self._arrays

    def is_unread(self, item: Item) -> bool:
        """Whether the item has a page on this site that we have not read."""
        is_here = item.site == (self.host or item.site) and not item.id.startswith(PLACEHOLDER)
        return is_here and (item.id not in self.lists or item.id in self._expired)

    def _merge(self, items: Collection[Item]) -> None:
        # Check looked-up items again: the history may know one only by the title on its page.
        unchecked = [i.id for i in items if i.id not in self.items or i.id in self.requested]
        for item in items:
            item = merged_cards(self.items.get(item.id), item)
            stays_advert = item.id in self._seed_adverts
            self.items[item.id] = placed(item, as_advert=True) if stays_advert else item
        if unchecked:
            self.hidden.update(self._reader.hidden([self.items[id] for id in unchecked]))
        for fact, owner in self._facts.items():
            self._share(fact, owner)

    def _share(self, fact: str, owner: str) -> None:
        """Copy a fact, such as subscribers, to all items of the same owner, such as a channel."""
        owned = defaultdict(list)
        for item in self.items.values():
            if owner in item.attributes:
                owned[str(item.attributes[owner])].append(item)
        for items in owned.values():
            source = next((item for item in items if fact in item.attributes), None)
            for item in items:
                if source and fact not in item.attributes:
                    attributes = item.attributes | {fact: source.attributes[fact]}
                    self.items[item.id] = replace(item, attributes=attributes)

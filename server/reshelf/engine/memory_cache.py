"""A cache held in memory, for experiments and tests."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from reshelf_scrapers import Item, Page
from reshelf_scrapers.model import is_advert, merged_cards, placed


class MemoryCache:
    def __init__(self) -> None:
        self._lists: dict[str, list[str]] = {}
        self._listers: dict[str, dict[str, None]] = defaultdict(dict)
        self._items: dict[str, Item] = {}

    def add(self, page: Page) -> Page:
        """Keeps the page, and returns it with all that is known of its items."""
        for item in filter(None, [*page.related, page.item]):
            self._items[item.id] = merged_cards(self._items.get(item.id), item)
        if page.item:
            for listed in self._lists.pop(page.item.id, ()):
                self._listers[listed].pop(page.item.id, None)
            self._lists[page.item.id] = [item.id for item in page.related]
            for item in page.related:
                self._listers[item.id][page.item.id] = None
        own = page.item and self._items[page.item.id]
        cards = [placed(self._items[card.id], as_advert=is_advert(card)) for card in page.related]
        return Page(own, cards)

    def lists(self, ids: Collection[str]) -> Mapping[str, Sequence[str]]:
        return {id: self._lists[id] for id in ids if id in self._lists}

    def expired(self, ids: Collection[str]) -> Collection[str]:
        return ()

    def listed_by(self, ids: Collection[str], each: int) -> Mapping[str, Sequence[str]]:
        return {
            id: list(islice(reversed(self._listers[id]), each)) for id in ids if id in self._listers
        }

    def items(self, ids: Collection[str]) -> Mapping[str, Item]:
        return {id: self._items[id] for id in ids if id in self._items}

    def latest(self, limit: int) -> Sequence[str]:
        return list(islice(reversed(self._lists), limit))

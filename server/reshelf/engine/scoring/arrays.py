"""A search's graph as arrays of indices, for scoring all its items at once."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import chain, count, islice

import numpy as np

from reshelf.engine.attributes.columns import Columns, Floats, Ints, Mask
from reshelf.engine.scoring.relevance import Lists, Trait, links_of, traits
from reshelf_scrapers import Item

TITLE = "title"
# Words of three letters or more; in Chinese and Japanese, which have no spaces, each character.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]{3,}")
_COMMON_WORDS = frozenset(
    _WORD.findall("the and for with you your how why what this that from are not was all its new")
)


def among(keys: Ints, others: Ints) -> Mask:
    """Like `np.isin`, which takes many times as long for a few thousand keys that lie far apart."""
    ordered = np.append(np.sort(others), -1)
    return np.asarray(ordered[ordered[:-1].searchsorted(keys)] == keys)


class GraphArrays:
    """Link i leads from item `pages[i]` to item `listed[i]`. Item `owners[j]` has `traits[j]`.

    A title's words are traits too. `attribute_of` gives each trait's attribute, 0 for the title.
    """

    def __init__(self, flags: Collection[str] = ()) -> None:
        self._flags = flags
        self.items: list[Item] = []
        self.places: dict[str, int] = {}
        self._trait_ids: dict[Trait, int] = defaultdict(count().__next__)
        self._attribute_ids: dict[str, int] = defaultdict(count(1).__next__, {TITLE: 0})
        self._attribute_of: list[int] = []
        self._traits: list[list[int]] = []

    def update(self, items: Mapping[str, Item], lists: Lists) -> None:
        for id, item in items.items():
            place = self.places.setdefault(id, len(self.items))
            if place == len(self.items):
                self.items.append(item)
                self._traits.append(self._traits_of(item))
            elif item is not (old := self.items[place]):
                self.items[place] = item
                if (item.title, item.attributes) != (old.title, old.attributes):
                    self._traits[place] = self._traits_of(item)
        self.size = len(self.items) + 1  # the last place is the seed's, if the page has no item
        new = islice(self._trait_ids, len(self._attribute_of), None)
        self._attribute_of += [self._attribute_ids[name] for name, _ in new]
        self.attribute_of = np.array(self._attribute_of, np.intp)
        self.traits = np.fromiter(chain.from_iterable(self._traits), np.intp)
        self.owners = np.repeat(np.arange(self.size - 1), list(map(len, self._traits)))
        self.pages, self.listed, self.weights = links_of(lists, self.places, self.size - 1)
        self.columns = Columns.of_items(self.items, self._flags)
        self.lengths = np.bincount(self.pages, minlength=self.size)
        self.times_listed = np.bincount(self.listed, minlength=self.size)

    def place(self, id: str) -> int:
        return self.places.get(id, self.size - 1)

    def to_listed(self, of_links: Floats) -> Floats:
        """For each item, the sum over the links that lead to it."""
        return np.asarray(np.bincount(self.listed, of_links, self.size), np.float64)

    def to_pages(self, of_links: Floats) -> Floats:
        """For each item, the sum over the links on its own page."""
        return np.asarray(np.bincount(self.pages, of_links, self.size), np.float64)

    def over_lists(self, of_items: Floats) -> Floats:
        """For each page, the mean over the items that it lists."""
        return self.to_pages(of_items[self.listed]) / np.maximum(self.lengths, 1)

    def over_listers(self, of_pages: Floats) -> Floats:
        """For each item, the mean over the pages that list it."""
        return self.to_listed(of_pages[self.pages]) / np.maximum(self.times_listed, 1)

    def _traits_of(self, item: Item) -> list[int]:
        found = _WORD.findall((item.title or "").casefold())
        words = ((TITLE, word) for word in found if word not in _COMMON_WORDS)
        return [self._trait_ids[trait] for trait in dict.fromkeys(chain(traits(item), words))]

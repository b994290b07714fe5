"""Which unread page is likeliest to list new items that the rules need.

A site lists items that are alike. So a page's list will resemble its own card and the lists that
the card was met in; and it will be new so far as those are unlike what has been seen.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, islice

import numpy as np

from reshelf.engine.columns import Floats, Ints, Mask
from reshelf.engine.conditions import TRUE, UNKNOWN
from reshelf.engine.score import Trait, traits
from reshelf.engine.search.known import Known
from reshelf.engine.search.needs import Need
from reshelf_scrapers import Item

# Weights on the logarithm of a page's expected yield.
FITS = 1.0
NEAR_CUT = 2.0
COMPANY = 1.0
LIKENESS = 0.3
REPEATS = -1.2
RARE_TRAITS = 2.0
FRESH_COMPANY = 0.7
UNTOLD = 3.0


class Prospects:
    def __init__(self, known: Known) -> None:
        self._known = known
        self._places: dict[str, int] = {}
        self._trait_ids: dict[Trait, int] = defaultdict(count().__next__)
        self._owners: list[int] = []
        self._traits: list[int] = []
        self._pages: list[int] = []
        self._listed: list[int] = []
        self._pages_read = 0

    def ranked(self, needs: Sequence[Need], lists: bool = True) -> list[Item]:
        """Unread items, best first. Without `lists`, only those whose look-up could help."""
        known = self._known
        self._catch_up()
        items = list(known.items.values())
        if not (items and needs):
            return []
        columns = known.columns(items)
        evidence = _Evidence(len(items), self._pages, self._listed, self._owners, self._traits)
        newness = evidence.newness()
        promise = np.full(len(items), -np.inf)
        for need in needs:
            fits = need.fits(columns)
            untold = np.zeros(len(items), np.bool_)
            for at in np.flatnonzero(fits == UNKNOWN):
                untold[at] = known.page_may_tell(items[at], need.attributes)
            aptness = evidence.aptness(fits == TRUE, fits != UNKNOWN, need.margin(columns))
            # Where the cards do not tell, the fetch is a look-up, and yields the item alone.
            yields = aptness + np.where(untold, -0.1 * newness, newness)
            if not lists:
                yields[~untold] = -np.inf
            promise = np.logaddexp(promise, np.log(need.size) + yields)
        # Where only a browser sees shelves, an item that was looked up is still worth opening.
        to_open = lists and not known.site.lists_fetchable
        read = [id for id, listed in known.lists.items() if id and (listed or not to_open)]
        promise[[self._places[id] for id in read]] = -np.inf
        order = np.argsort(-promise, kind="stable")[: np.isfinite(promise).sum()]
        return [items[at] for at in order.tolist()]

    def _catch_up(self) -> None:
        known, places = self._known, self._places
        for item in islice(known.items.values(), len(places), None):
            ids = [self._trait_ids[trait] for trait in traits(item)]
            self._traits += ids
            self._owners += [len(places)] * len(ids)
            places[item.id] = len(places)
        for listed in islice(known.lists.values(), self._pages_read, None):
            self._pages += [self._pages_read] * len(listed)
            self._listed += map(places.__getitem__, listed)
            self._pages_read += 1


class _Evidence:
    """The lists read and the cards' traits, as pairs of indices."""

    def __init__(
        self, size: int, pages: list[int], listed: list[int], owners: list[int], traits: list[int]
    ) -> None:
        self._size = size
        self._pages, self._listed, self._owners, self._traits = (
            np.array(each, np.intp) for each in (pages, listed, owners, traits)
        )
        self._times_listed = np.maximum(np.bincount(self._listed, minlength=size), 1)

    def newness(self) -> Floats:
        rarity = 1 / np.sqrt(np.bincount(self._traits))
        return np.asarray(
            REPEATS * np.log(self._times_listed)
            + RARE_TRAITS * self._over_traits(rarity)
            + FRESH_COMPANY * self._company(1 / self._times_listed)
        )

    def aptness(self, fits: Mask, told: Mask, margin: Floats | None) -> Floats:
        base = (fits.sum() + 0.5) / (told.sum() + 1)
        fitting = np.bincount(self._traits, fits[self._owners])
        lift = (fitting + 2 * base) / (np.bincount(self._traits, told[self._owners]) + 2) / base
        chance = np.where(told, fits, base)
        aptness = FITS * chance + COMPANY * self._company(chance)
        aptness += LIKENESS * self._over_traits(np.log(lift))
        if margin is not None:
            aptness += NEAR_CUT * _quantiles(margin)
        return np.asarray(aptness)

    def _company(self, values: Floats) -> Floats:
        """For each item, the mean value over the lists that hold it."""
        of_page = _means(self._pages, values[self._listed], 0)
        return _means(self._listed, of_page[self._pages], self._size)

    def _over_traits(self, values: Floats) -> Floats:
        return _means(self._owners, values[self._traits], self._size)


def _means(groups: Ints, values: Floats, size: int) -> Floats:
    counts = np.maximum(np.bincount(groups, minlength=size), 1)
    return np.asarray(np.bincount(groups, values, size) / counts)


def _quantiles(values: Floats) -> Floats:
    told = np.sort(values[~np.isnan(values)])
    places = told.searchsorted(values) + told.searchsorted(values, "right")
    return np.where(np.isnan(values), 0.5, places / (2 * len(told) or 1))

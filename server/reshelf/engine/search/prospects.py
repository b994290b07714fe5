"""Which unread page is likeliest to list new items that the rules need.

A site lists similar items together. So we expect a page's list to resemble the page's own card and
the lists that the card appeared in, and to hold more new items the less those resemble the rest.
"""

from collections.abc import Sequence

import numpy as np

from reshelf.engine.attributes.columns import Floats, Ints, Mask
from reshelf.engine.attributes.conditions import TRUE, UNKNOWN
from reshelf.engine.scoring.arrays import GraphArrays
from reshelf.engine.search.needs import Need
from reshelf.engine.search.policy import Context
from reshelf_scrapers import Item

# Weights on the logarithm of a page's expected yield.
FITS = 1.3  # the card itself is in the needed group
NEAR_CUT = 2.5  # the quantile of its number, counted toward the group
NEAREST_CUT = 0.7  # which matters most among the top few
COMPANY = 1.0  # the needed share of the lists that hold it
COMPANY_NEAR_CUT = 2.0
LIKENESS = 0.5  # cards with its traits are more often in the group
REPEATS = -1.75  # each further page that lists it makes its own list less new
RARE_TRAITS = 4.5
COMMON_TRAITS = -0.7
FRESH_COMPANY = 1.0  # the lists that hold it hold little else that is known
# Where cards do not tell, a fetch is a look-up, and yields the item alone.
LISTERS_FIT = 3.0
LOOK_UP_RANK = -1.5
LIKELY_SHARE = 0.3  # of the lists that hold a card; with this many in the group, so may its own be


class Prospects:
    def __init__(self, context: Context) -> None:
        self._context = context

    def ranked(
        self,
        needs: Sequence[Need],
        order: Sequence[str],
        lists: bool = True,
        bonus: Floats | None = None,
    ) -> list[Item]:
        """Unread items, best first. Without `lists`, only those whose look-up could help.

        `order` holds the items linked to the seed, by relevance. `bonus` is added to
        each item's promise, in the order of the graph's arrays.
        """
        query, graph, policy = self._context
        if not (graph.items and needs):
            return []
        arrays = graph.arrays()
        items, places = arrays.items, arrays.places
        columns = arrays.columns
        evidence = _Evidence(arrays)
        newness = evidence.newness()
        promise = np.full(len(items), -np.inf)
        ranks = np.full(len(items), np.inf)
        ranks[[places[id] for id in order]] = np.arange(1, len(order) + 1)
        for need in needs:
            fits = need.fits(columns)
            untold = np.zeros(len(items), np.bool_)
            for at in np.flatnonzero(fits == UNKNOWN):
                untold[at] = policy.page_may_tell(items[at], need.attributes)
            margin = need.margin(columns)
            yields = evidence.aptness(fits == TRUE, fits != UNKNOWN, margin)
            if untold.any():
                near = 1.0 * (fits == TRUE) + (0 if margin is None else quantiles(margin))
                look_up = LISTERS_FIT * evidence.over_listers(near)
                yields += np.where(untold, look_up + LOOK_UP_RANK * np.log(ranks), newness)
            else:
                yields += newness
            if not lists:
                yields[~untold] = -np.inf
            promise = np.logaddexp(promise, np.log(need.size) + yields)
        if bonus is not None:
            promise += bonus[:-1]
        # Where only a browser sees shelves, an item that was looked up is still worth opening.
        to_open = lists and not query.site.lists_fetchable
        read = [id for id, listed in graph.lists.items() if listed or not to_open]
        promise[[places[id] for id in (graph.seed_id, *read) if id in places]] = -np.inf
        promise[np.isinf(ranks)] = -np.inf  # no link leads there
        best = np.argsort(-promise, kind="stable")[: np.isfinite(promise).sum()]
        return [items[at] for at in best.tolist()]

    def likely(self, needs: Sequence[Need], pages: Sequence[Item]) -> list[Item]:
        """Those of these pages for which there is some sign that they would meet a need."""
        _, graph, policy = self._context
        arrays = graph.arrays()
        columns, signs = arrays.columns, np.zeros(len(arrays.items), np.bool_)
        for need in needs:
            fits = need.fits(columns)
            signs |= fits == TRUE
            signs |= (
                arrays.over_listers(arrays.over_lists(1.0 * (fits == TRUE)))[:-1] >= LIKELY_SHARE
            )
            for at in np.flatnonzero(fits == UNKNOWN).tolist():
                signs[at] |= policy.page_may_tell(arrays.items[at], need.attributes)
            if (margin := need.margin(columns)) is not None and np.isfinite(margin).any():
                signs |= margin >= -np.nanstd(margin)
        return [
            page for page in pages if page.id not in arrays.places or signs[arrays.places[page.id]]
        ]


class _Evidence:
    """What the lists and the cards' attributes say about each item's own list."""

    def __init__(self, arrays: GraphArrays) -> None:
        self._arrays, self._size = arrays, len(arrays.items)
        not_words = arrays.attribute_of[arrays.traits] > 0
        self._owners = arrays.owners[not_words]
        self._traits = np.unique(arrays.traits[not_words], return_inverse=True)[1]
        self._times_listed = np.maximum(arrays.times_listed[:-1], 1)

    def newness(self) -> Floats:
        counts = np.bincount(self._traits)
        return np.asarray(
            REPEATS * np.log(self._times_listed)
            + self._over_traits(
                RARE_TRAITS / np.sqrt(counts) + COMMON_TRAITS * np.log(counts / self._size)
            )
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
            near = quantiles(margin)
            aptness += NEAR_CUT * near - NEAREST_CUT * np.log(1 - near + 0.5 / self._size)
            aptness += COMPANY_NEAR_CUT * self._company(near)
        return np.asarray(aptness)

    def _company(self, values: Floats) -> Floats:
        """For each item, the mean value over the lists that hold it."""
        return self._arrays.over_listers(self._arrays.over_lists(values))[:-1]

    def over_listers(self, of_pages: Floats) -> Floats:
        return self._arrays.over_listers(np.append(of_pages, 0))[:-1]

    def _over_traits(self, values: Floats) -> Floats:
        return _means(self._owners, values[self._traits], self._size)


def _means(groups: Ints, values: Floats, size: int) -> Floats:
    counts = np.maximum(np.bincount(groups, minlength=size), 1)
    return np.asarray(np.bincount(groups, values, size) / counts)


def quantiles(values: Floats) -> Floats:
    told = np.sort(values[~np.isnan(values)])
    places = told.searchsorted(values) + told.searchsorted(values, "right")
    return np.where(np.isnan(values), 0.5, places / (2 * len(told) or 1))

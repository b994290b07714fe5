"""A simulated site with a hidden ranking, and the loop that drives a search over it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TypeAlias

import numpy as np

from reshelf.engine.attributes.columns import Floats, Ints
from reshelf.engine.inputs import Reader, Seen, Site
from reshelf.engine.memory_cache import MemoryCache
from reshelf.engine.outcome import Outcome, StopReason
from reshelf.engine.search import Search
from reshelf.lab.datasets import Dataset
from reshelf.lab.factors import fit_bpr
from reshelf.rules import Rules
from reshelf_scrapers import Page

K = 10
Pages: TypeAlias = Callable[[int], Page]


@dataclass(frozen=True, slots=True)
class Case:
    """A reader on the seed's page, and the item that they went to next."""

    seed: int
    history: Sequence[int] = ()
    target: int | None = None


class SimulatedSite:
    """Serves the data set's real lists, or else the K nearest items by features or BPR factors."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._orders: dict[int, list[int]] = {}

    @cached_property
    def _factors(self) -> Floats:
        seen = [history[:-1] for history in self.data.histories]
        return fit_bpr(seen, len(self.data.items))[1].astype(np.float64)

    def cases(self, count: int | None = None, seed: int = 0) -> list[Case]:
        """A random sample. Seeds are users' second-to-last items, or any item if no users exist."""
        cases = [
            Case(each[-2], each[:-2], each[-1]) for each in self.data.histories if len(each) > 1
        ] or [Case(index) for index in range(len(self.data.items))]
        return [cases[at] for at in np.random.default_rng(seed).permutation(len(cases))[:count]]

    def similarities(self, index: int) -> Floats:
        """The site's hidden score of every item for this one's list."""
        features = self.data.features
        if features is None:
            return np.asarray(self._factors @ self._factors[index])
        # Many census rows are alike, and without this would all list the same few.
        jitter = np.random.default_rng(index).random(len(features)) * 1e-9
        return np.asarray(-((features - features[index]) ** 2).sum(1) - jitter)

    def hidden_order(self, index: int) -> Ints:
        """All other items, as the site would rank them."""
        order = (-self.similarities(index)).argsort()
        return np.asarray(order[order != index])

    def page(self, index: int, without: Collection[int] = ()) -> Page:
        if self.data.lists is not None:
            listed = self.data.lists[index]
        else:
            if len(self._orders.get(index, ())) < K + len(without):
                self._orders[index] = self.hidden_order(index)[: K + 2 * len(without)].tolist()
            unseen = (each for each in self._orders[index] if each not in without)
            listed = list(islice(unseen, K))
        return Page(self.data.items[index], [self.data.items[each] for each in listed])

    def reader(self, history: Sequence[int]) -> Reader:
        seen = set(map(str, history))
        return Reader(
            [Seen(self.data.items[index]) for index in history],
            lambda items: [item.id for item in items if item.id in seen],
        )


def halves(group: Mapping[str, object]) -> dict[str, object]:
    """Rules for a list that is half in the group and half out of it."""
    quota = {**group, "at_least": K // 2}
    return {"k": K, "quotas": [quota, quota | {"negate": True}]}


def drive(
    pages: Pages, seed: int, rules: Rules, cache: MemoryCache, reader: Reader, site: Site
) -> tuple[Outcome, int]:
    """Run a search, caching its pages. Return the outcome and the fetches besides the seed's."""
    search = Search(cache.add(pages(seed)), rules, cache, reader, site)
    fetches = 0
    while (id := search.want()) is not None:
        if fetches == rules.budget:
            return search.outcome(StopReason.BUDGET), fetches
        fetches += 1
        search.give(id, cache.add(pages(int(id))))
    return search.outcome(None), fetches

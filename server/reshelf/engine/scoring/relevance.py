"""Relevance: it flows from the seed along the site's lists, and more weakly against them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count
from typing import TypeAlias

import numpy as np

from reshelf.engine.attributes.columns import Floats, Ints
from reshelf_scrapers import Item

Lists: TypeAlias = Mapping[str, Sequence[str]]
Trait: TypeAlias = tuple[str, object]

HOP = 0.15  # the part of an item's relevance that passes to its first pick
BACKWARD = 0.7


@lru_cache(maxsize=128)
def rank_weights(length: int) -> tuple[float, ...]:
    return tuple(1 / math.log2(rank + 1) for rank in range(1, length + 1))


def links_of(
    lists: Lists, places: Mapping[str, int], otherwise: int = 0
) -> tuple[Ints, Ints, Floats]:
    """For each link: the places of its page and of the item listed, and its rank's weight.

    `otherwise` is the place of a page that is no item.
    """
    lengths = list(map(len, lists.values()))
    pages = np.array([places.get(id, otherwise) for id in lists], np.intp).repeat(lengths)
    listed = np.fromiter(map(places.__getitem__, chain(*lists.values())), np.intp)
    return pages, listed, np.fromiter(chain(*map(rank_weights, lengths)), np.float64)


@dataclass(slots=True)
class Flow:
    """The items linked to the sources, most relevant first, and how each was reached."""

    order: list[str]
    totals: dict[str, float]
    parents: dict[str, str]

    def path(self, id: str) -> list[str]:
        path = [id]
        while path[-1] in self.parents:
            path.append(self.parents[path[-1]])
        return path[::-1]


def flow(
    lists: Lists, seed: str, votes: Mapping[str, float] | None = None, both_ways: bool = True
) -> Flow:
    """Without `votes`, the weights of further sources, the seed's own list leads in its order."""
    sources = {**(votes or {}), seed: 1.0}
    ids = list(dict.fromkeys(chain(sources, lists, *lists.values())))
    places = dict(zip(ids, count(), strict=False))
    tails, heads, weights = links_of(lists, places)
    if both_ways:
        # To be listed by many pages says little about any one of them.
        back = BACKWARD / np.sqrt(np.bincount(heads)[heads]) * weights
        tails, heads = np.append(tails, heads), np.append(heads, tails)
        weights = np.append(weights, back)

    # Breadth first. An item's turn is its place in the order of discovery, which settles ties.
    never = len(ids)
    totals, parents, turns = np.zeros(never), np.full(never, -1), np.full(never, never)
    shares = np.zeros(never)
    shares[: len(sources)], turns[: len(sources)] = list(sources.values()), range(len(sources))
    first, last, met = 0, len(sources), []
    while first < last:
        turn = turns[tails]
        links = np.flatnonzero((first <= turn) & (turn < last))
        links = links[turn[links].argsort(kind="stable")]
        ends, passed = heads[links], shares[tails[links]] * HOP * weights[links]
        np.add.at(totals, ends, passed)
        met += ends.tolist()
        is_new = turns[ends] == never
        # Of several links to one item, `put` keeps the last, which is then the strongest.
        strongest_last = np.flatnonzero(is_new)[(-passed[is_new]).argsort(kind="stable")][::-1]
        parents.put(ends[strongest_last], tails[links[strongest_last]])
        found = list(dict.fromkeys(ends[is_new].tolist()))
        first, last = last, last + len(found)
        shares[found], turns[found] = totals[found], range(first, last)

    amounts = totals.tolist()
    total_of = {ids[at]: amounts[at] for at in dict.fromkeys(met)}
    total_of.pop(seed, None)
    order = sorted(total_of, key=total_of.__getitem__, reverse=True)
    parent_of = {id: ids[at] for id, at in zip(ids, parents.tolist(), strict=True) if at >= 0}
    parent_of.update(dict.fromkeys(lists[seed], seed))
    order = order if votes else list(dict.fromkeys([*lists[seed], *order]))
    return Flow(order, defaultdict(float, total_of), parent_of)


def scores_by_rank(size: int, shown: int) -> Floats:
    """The site's rank weights for as many places as it shows, then a steep decline."""
    ranks = np.arange(1, size + 1)
    shown = max(shown, 1)
    return np.asarray(np.minimum(1, shown / ranks) / np.log2(np.minimum(ranks, shown) + 1))


def traits(item: Item) -> Iterator[Trait]:
    """The item's attribute values, with numbers and dates in bands so that near ones match."""
    for name, value in item.attributes.items():
        if isinstance(value, list):
            for part in value:
                yield name, part
        elif isinstance(value, str):
            yield name, value[:4] if value[4:8:3] == "--" else value
        elif isinstance(value, bool):
            yield name, value
        else:
            is_year = 1800 < value < 2100 and "year" in name
            yield name, value // 5 if is_year else int(2 * math.log2(1 + abs(value)))


def by_likeness(items: Sequence[Item], models: Sequence[Item]) -> list[Item]:
    """Those first that share most with the models, a rare trait counting for more."""
    owned = [list(traits(item)) for item in items]
    counts = Counter(trait for each in owned for trait in each)
    wanted = Counter(trait for model in models for trait in traits(model))
    worth = {trait: wanted[trait] * math.log(1 + len(items) / n) for trait, n in counts.items()}
    likeness = [sum(worth[trait] for trait in each) / math.sqrt(len(each) or 1) for each in owned]
    return [items[index] for index in sorted(range(len(items)), key=lambda i: -likeness[i])]

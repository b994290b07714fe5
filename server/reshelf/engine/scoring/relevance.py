"""Relevance: it flows from the seed along the site's lists, and more weakly against them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from reshelf.engine.attributes.columns import Floats
from reshelf_scrapers import Item

Lists: TypeAlias = Mapping[str, Sequence[str]]
Trait: TypeAlias = tuple[str, object]

HOP = 0.15  # the part of an item's relevance that passes to its first pick
BACKWARD = 0.7


@lru_cache(maxsize=128)
def rank_weights(length: int) -> tuple[float, ...]:
    return tuple(1 / math.log2(rank + 1) for rank in range(1, length + 1))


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
    listers = defaultdict(list)
    for page, listed in lists.items() if both_ways else ():
        for id, weight in zip(listed, rank_weights(len(listed)), strict=True):
            listers[id].append((page, weight))
    layer = {**(votes or {}), seed: 1.0}
    reached = set(layer)
    totals: dict[str, float] = defaultdict(float)
    parents: dict[str, str] = {}
    while layer:
        further: dict[str, float] = defaultdict(float)
        strongest: dict[str, float] = {}
        for node, share in layer.items():
            listed = lists.get(node, ())
            links = list(zip(listed, rank_weights(len(listed)), strict=True))
            if pages := listers.get(node):
                # To be listed by many pages says little about any one of them.
                back = BACKWARD / math.sqrt(len(pages))
                links += [(page, back * weight) for page, weight in pages]
            for id, weight in links:
                passed = share * HOP * weight
                totals[id] += passed
                if id not in reached:
                    further[id] += passed
                    if passed > strongest.get(id, -1):
                        strongest[id], parents[id] = passed, node
        reached.update(further)
        layer = further
    totals.pop(seed, None)
    order = sorted(totals, key=totals.__getitem__, reverse=True)
    parents.update(dict.fromkeys(lists[seed], seed))
    return Flow(order if votes else list(dict.fromkeys([*lists[seed], *order])), totals, parents)


def scores_by_rank(count: int, shown: int) -> Floats:
    """The site's rank weights for as many places as it shows, then a steep decline."""
    ranks = np.arange(1, count + 1)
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

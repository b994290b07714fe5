"""How much the shelves of the reader's history count beside the seed's.

Some readers move from one item to a similar one, so their last few pages predict the next best.
Others have a settled taste and browse it in any order, so all pages predict equally well. We tell
which by testing whether successive shelves in the history overlap more than any two do.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from reshelf.engine.inputs import Seen
from reshelf.engine.scoring.relevance import Lists, Trait, rank_weights, traits
from reshelf_scrapers import Item

STEEPEST_FADE = 2.5  # a page n visits back counts (n + 1) to the power of minus this
LIFT_IN_ORDER = 2.0  # how much more alike successive pages are, for a reader who moves on
ODDS_IN_ORDER = 3.0  # before any evidence
SMOOTHING = 2  # added to both counts of a trait, so that a few choices count for little


class Taste:
    """`votes` holds each history item's weight as a source of relevance, where the seed's is 1."""

    def __init__(
        self, history: Sequence[Seen], seed: str, lists: Lists, items: Mapping[str, Item]
    ) -> None:
        liked = [seen for seen in history if seen.weight > 0 and seen.item.id != seed]
        visits = [*(seen.item.id for seen in liked), seed]
        # Squared, because even half the steepest fade leaves most of the history with no weight.
        in_order = _chance_in_order([id for id in visits if lists.get(id)], lists) ** 2
        self._settled = 1 - in_order
        visited = set(visits)

        def trust(page: str) -> float:
            """A shelf that names other items of the history is likelier to name the next too."""
            ranked = zip(lists[page], rank_weights(len(lists[page])), strict=True)
            return 1 + self._settled * sum(weight for id, weight in ranked if id in visited)

        unit = max((seen.weight for seen in liked), default=1) * trust(seed)
        self.votes = {
            id: seen.weight * trust(id) / unit * (1 + age) ** (-STEEPEST_FADE * in_order)
            for age, seen in enumerate(reversed(liked), 1)
            if lists.get(id := seen.item.id)
        }
        self._items = items
        self._leanings = _leanings(
            [items[id] for id in self.votes], [items[id] for at in self.votes for id in lists[at]]
        )
        self._favour: dict[str, float] = {}

    def favour(self, id: str) -> float:
        """Above 1 for an item of a kind that the reader chose more often than it was offered."""
        if id not in self._favour:
            by_attribute = defaultdict(list)
            for trait in traits(self._items[id]):
                by_attribute[trait[0]].append(self._leanings.get(trait, 0))
            means = [sum(each) / len(each) for each in by_attribute.values()]
            # Attributes are correlated, so together they count for less than their sum.
            leaning = sum(means) / math.sqrt(len(means) or 1)
            self._favour[id] = math.exp(self._settled * leaning)
        return self._favour[id]


def _leanings(chosen: Sequence[Item], offered: Sequence[Item]) -> dict[Trait, float]:
    """For each trait, the log of how often it was chosen over how often chance would have it."""
    taken, shown = (Counter(chain(*map(traits, side))) for side in (chosen, offered))
    told_taken, told_shown = (
        Counter(name for item in side for name in item.attributes) for side in (chosen, offered)
    )
    return {
        trait: math.log(
            (taken[trait] + SMOOTHING)
            / (count * told_taken[trait[0]] / told_shown[trait[0]] + SMOOTHING)
        )
        for trait, count in shown.items()
    }


def _chance_in_order(visits: Sequence[str], lists: Lists) -> float:
    evidence = 0.0
    if len(visits) > 2:
        places: dict[str, int] = {}
        rows = [[places.setdefault(id, len(places)) for id in (at, *lists[at])] for at in visits]
        shelves = np.zeros((len(visits), len(places)))
        for shelf, row in zip(shelves, rows, strict=True):
            shelf[row] = 1, *rank_weights(len(row) - 1)
        shelves = shelves[:, np.count_nonzero(shelves, axis=0) > 1]
        overlaps = shelves @ shelves.T
        any_two = overlaps[np.triu_indices(len(visits), 1)]
        if error := any_two.std() / math.sqrt(len(visits) - 1):
            # The log-likelihood ratio of two normal means, in standard errors.
            found = (overlaps.diagonal(1).mean() - any_two.mean()) / error
            expected = (LIFT_IN_ORDER - 1) * any_two.mean() / error
            evidence = expected * (found - expected / 2)
    return (1 + math.tanh((evidence + math.log(ODDS_IN_ORDER)) / 2)) / 2

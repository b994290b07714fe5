"""How much the shelves of the reader's history count beside the seed's.

Some readers move from one item to a like one, and then the last few pages say most about the next.
Others dip into a settled taste in any order, and then every page says as much. The reader's own
past tells which: did each page foretell the next better than it did any other?
"""

import math
from collections.abc import Sequence

import numpy as np

from reshelf.engine.given import Seen
from reshelf.engine.score import Lists, rank_weights

STEEPEST_FADE = 2.5  # a page n visits back counts (n + 1) to the power of minus this
LIFT_IN_ORDER = 2.0  # how much more alike successive pages are, for a reader who moves on
ODDS_IN_ORDER = 3.0  # before any evidence


def history_votes(history: Sequence[Seen], lists: Lists, seed: str) -> dict[str, float]:
    """Each history item's weight as a source of relevance, where the seed's is 1."""
    liked = [seen for seen in history if seen.weight > 0 and seen.item.id != seed]
    visits = [*(seen.item.id for seen in liked), seed]
    # Squared, as a fade of even half the steepest would silence most of the history.
    in_order = _chance_in_order([id for id in visits if lists.get(id)], lists) ** 2
    heaviest = max((seen.weight for seen in liked), default=1)
    visited = set(visits)

    def trust(page: str) -> float:
        """A shelf that names other items of the history is likelier to name the next one too."""
        ranked = zip(lists[page], rank_weights(len(lists[page])), strict=True)
        return 1 + (1 - in_order) * sum(weight for id, weight in ranked if id in visited)

    unit = heaviest * trust(seed)
    return {
        id: seen.weight * trust(id) / unit * (1 + age) ** (-STEEPEST_FADE * in_order)
        for age, seen in enumerate(reversed(liked), 1)
        if lists.get(id := seen.item.id)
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

"""Exact calibration for one category an item.

The min-cost flow of Abdollahpouri et al. (2023) collapses to one assignment of slots to items: a
list always takes a category's best items, so its t-th best can be charged the t-th marginal cost.
"""

import numpy as np
import scipy  # loads its parts on first use

from reshelf.engine.attributes.columns import Ints
from reshelf.engine.scoring.repair import places_in_group
from reshelf.engine.select.objective import Objective


def calibrated(objective: Objective, categories: Ints, k: int) -> Ints:
    places = places_in_group(categories)
    ranks = (places < k).nonzero()[0]
    weights = objective.weights(k)
    relevance = objective.relevance[ranks]
    # The last term gives a tie to the earlier candidate.
    charges = objective.charges(categories[ranks], places[ranks], k) + ranks * (1e-13 / len(places))
    if len(ranks) > 12 * k:
        # Gain is linear in a slot's weight: k items that beat another in the first slot and the
        # last beat it in all.
        first, last = weights[0] * relevance - charges, weights[-1] * relevance - charges
        leaders = (first + 3 * last).argpartition(-k)[-k:]
        keep = (first > first[leaders].min()) | (last > last[leaders].min())
        keep[leaders] = True
        ranks, relevance, charges = ranks[keep], relevance[keep], charges[keep]
    chosen = ranks[scipy.optimize.linear_sum_assignment(charges - weights[:, None] * relevance)[1]]
    chosen.sort()
    return np.asarray(chosen)

"""Exact calibration when each item has one category.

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
    costs = objective.marginal_costs(categories[ranks], places[ranks], k)
    costs += ranks * (1e-13 / len(places))  # gives a tie to the earlier candidate
    if len(ranks) > 12 * k:
        # Prune: gain is linear in the slot's weight, so an item that k others beat in both the
        # first and the last slot is beaten in every slot.
        first, last = weights[0] * relevance - costs, weights[-1] * relevance - costs
        leaders = (first + 3 * last).argpartition(-k)[-k:]
        keep = (first > first[leaders].min()) | (last > last[leaders].min())
        keep[leaders] = True
        ranks, relevance, costs = ranks[keep], relevance[keep], costs[keep]
    chosen = ranks[scipy.optimize.linear_sum_assignment(costs - weights[:, None] * relevance)[1]]
    chosen.sort()
    return np.asarray(chosen)

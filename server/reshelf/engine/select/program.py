"""Exact selection when quotas partly overlap each other or the calibration categories.

Column generation: solve the linear relaxation on a few promising (item, slot) pairs, and add the
pairs whose reduced cost is negative. The optimum is usually integral. If not, the reduced costs
rule out most pairs before the integer program runs.
"""

from time import monotonic

import numpy as np

from reshelf.engine.attributes.columns import Floats, Ints
from reshelf.engine.scoring.repair import places_in_group
from reshelf.engine.select.limits import Rows
from reshelf.engine.select.models import SCALE, Model, Problem, Relaxed
from reshelf.engine.select.objective import Objective

MAX_PAIRS = 200_000  # in one program; more would not be solved in time
TOLERANCE = 1e-6


class Program:
    """Finds the best list with the same length as `start`, and no greater shortfall.

    A pair is encoded as item * k + slot. Its reduced cost is its dual prices minus its gain: any
    list that uses the pair is at least that much worse than the relaxation's optimum.
    """

    def __init__(self, objective: Objective, rows: Rows, start: Ints, deadline: float) -> None:
        self._k = k = len(start)
        categories = objective.categories.pairs()[1]
        self._problem = Problem(objective, categories, rows, k, rows.shortfall(start))
        self._objective, self._best, self._deadline = objective, start, deadline
        self._relevance, self._weights = objective.relevance, SCALE * objective.weights(k)

    def best(self) -> tuple[Ints, bool]:
        """The list, and whether it is proven best."""
        k, pairs = self._k, self._promising()
        while len(pairs) <= MAX_PAIRS and (relaxed := self._model(pairs).relax(self._deadline)):
            is_integral = self._keep_if_integral(relaxed)
            slots, least = self._cheapest_slots(relaxed.slot_prices)
            least += relaxed.item_prices
            surplus = np.zeros(len(least))  # what the relaxation gains by each item
            np.maximum.at(surplus, pairs // k, -self._reduced_costs(relaxed, pairs))
            helpful = np.flatnonzero(least + surplus < -TOLERANCE)
            if not len(helpful):
                proven = is_integral or self._branch(relaxed, least, surplus)
                return self._best, proven
            if monotonic() > self._deadline:
                break
            entering = helpful[least[helpful].argsort(kind="stable")[: 2 * k + 10]]
            pairs = np.union1d(pairs, self._around(entering, slots[entering]))
        return self._best, False

    def _promising(self) -> Ints:
        """A first guess, from a relaxation in which an item's slot follows from its relevance."""
        k, start, categories = self._k, self._best, self._problem.categories
        # At these prices, each item of the starting list would choose its own slot.
        between = (self._relevance[start[:-1]] + self._relevance[start[1:]]) / 2
        prices = np.append((-np.diff(self._weights) * between)[::-1].cumsum()[::-1], 0)
        gains = -self._cheapest_slots(prices)[1]
        places = np.minimum(places_in_group(categories), k - 1)
        worth = gains - SCALE * self._objective.marginal_costs(categories, places, k)
        items = np.union1d(start, (-worth).argsort(kind="stable")[: 15 * k])
        model = Model(self._problem, items, gains[items], None)
        pairs = start * k + np.arange(k)
        if rough := model.relax(self._deadline):
            self._keep_if_integral(rough)
            near = (rough.item_prices - gains).argsort(kind="stable")[: k + k // 2 + 5]
            near = np.union1d(near, rough.taken.nonzero()[0])
            slots = (rough.taken.cumsum() - rough.taken)[near].round().astype(np.intp)
            pairs = np.union1d(pairs, self._around(near, slots))
        return pairs

    def _branch(self, relaxed: Relaxed, least: Floats, surplus: Floats) -> bool:
        """Solve over pairs with a reduced cost up to `reach`, widening it until proven optimal."""
        k = self._k
        reach = min(self._gap(relaxed), max(np.sort(least)[: k + 10][-1], 0))
        while True:
            items = np.flatnonzero(least <= reach + TOLERANCE)
            if len(items) * k > 10 * MAX_PAIRS:
                return False
            pairs = (items[:, None] * k + np.arange(k)).ravel()
            costs = self._reduced_costs(relaxed, pairs) + surplus[pairs // k]
            pairs = pairs[costs <= reach + TOLERANCE]
            if len(pairs) > MAX_PAIRS:
                return False
            found, in_time = self._model(pairs).solve(self._deadline)
            if found is not None:
                self._best = max(self._best, found, key=self._objective.value)
            gap = self._gap(relaxed)
            if gap <= reach + TOLERANCE or not in_time:
                return in_time
            reach = min(gap, 4 * reach + gap / 64) if found is None else gap

    def _gap(self, relaxed: Relaxed) -> float:
        return -SCALE * self._objective.value(self._best) - relaxed.cost

    def _keep_if_integral(self, relaxed: Relaxed) -> bool:
        is_integral = bool(np.abs(relaxed.taken - relaxed.taken.round()).max() < TOLERANCE)
        if is_integral:
            found = np.flatnonzero(relaxed.taken > 0.5)
            self._best = max(self._best, found, key=self._objective.value)
        return is_integral

    def _cheapest_slots(self, prices: Floats) -> tuple[Ints, Floats]:
        """For each item, the slot that minimises price minus gain, and that minimum."""
        parts = np.array_split(self._relevance, len(self._relevance) * self._k // MAX_PAIRS + 1)
        slots = np.concatenate([(prices - np.outer(r, self._weights)).argmin(1) for r in parts])
        return slots, prices[slots] - self._weights[slots] * self._relevance

    def _around(self, items: Ints, slots: Ints) -> Ints:
        span = 3 + self._k // 25
        nearby = (slots[:, None] + np.arange(-span, span + 1)).clip(0, self._k - 1)
        return np.asarray(items[:, None] * self._k + nearby).ravel()

    def _reduced_costs(self, relaxed: Relaxed, pairs: Ints) -> Floats:
        items, slots = np.divmod(pairs, self._k)
        gains = self._weights[slots] * self._relevance[items]
        return np.asarray(relaxed.slot_prices[slots] + relaxed.item_prices[items] - gains)

    def _model(self, pairs: Ints) -> Model:
        items, slots = np.divmod(pairs, self._k)
        gains = self._weights[slots] * self._relevance[items]
        return Model(self._problem, items, gains, slots)

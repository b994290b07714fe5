"""Integer programs, for quotas that cut across each other or across the categories.

The linear relaxation is solved on a few promising items, and its prices admit any other that could
help. Its optimum is usually a list. If not, the same prices rule out most pairs of item and slot.
"""

from dataclasses import dataclass
from time import monotonic

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse import coo_array, csr_array

from reshelf.engine.columns import Floats, Ints, Mask
from reshelf.engine.reweight import places_in_group
from reshelf.engine.select.limits import Rows
from reshelf.engine.select.objective import Objective

MAX_PAIRS = 100_000  # of item and slot in one program; more would not be solved in time
SCALE = 1e5  # the solver's tolerances are absolute
TOLERANCE = 1e-6

Block = tuple[Ints | int, Ints, float]  # rows, columns, and the entry at each


def _matrix(blocks: list[Block], shape: tuple[int, int]) -> csr_array:
    rows = np.concatenate([np.broadcast_to(row, len(column)) for row, column, _ in blocks])
    columns = np.concatenate([column for _, column, _ in blocks])
    entries = np.concatenate([np.full(len(column), float(entry)) for _, column, entry in blocks])
    return csr_array(coo_array((entries, (rows, columns)), shape=shape))


def _quota_blocks(rows: Rows) -> tuple[list[Block], Floats]:
    """Caps and minimums as upper bounds, on a column an item and then one a minimum's shortfall."""
    minimums = np.flatnonzero(rows.least)
    needed = rows.least[rows.rows] > 0
    count, slacks = len(rows.least), np.arange(len(minimums))
    blocks: list[Block] = [
        (rows.rows, rows.items, 1),
        (count + minimums.searchsorted(rows.rows[needed]), rows.items[needed], -1),
        (count + slacks, rows.size + slacks, -1),
    ]
    return blocks, np.concatenate([rows.most, -rows.least[minimums]]).astype(np.float64)


def _options(deadline: float) -> dict[str, float]:
    return {"time_limit": max(deadline - monotonic(), 1e-3)}


def nearest(rows: Rows, k: int, start: Ints, deadline: float) -> tuple[Ints, bool]:
    """A list with the least shortfall and then the most items, and whether that is proven."""
    blocks, upper = _quota_blocks(rows)
    slacks = len(upper) - len(rows.least)
    matrix = _matrix(
        [*blocks, (len(upper), np.arange(rows.size), 1)], (len(upper) + 1, rows.size + slacks)
    )
    result = milp(
        np.repeat([-1.0, k + 1.0], [rows.size, slacks]),
        integrality=np.ones(rows.size + slacks, np.uint8),
        bounds=Bounds(0, np.repeat([1, np.inf], [rows.size, slacks])),
        constraints=LinearConstraint(matrix, ub=np.append(upper, k)),
        options={"mip_rel_gap": 0, "presolve": False, **_options(deadline)},
    )
    found = start if result.x is None else np.flatnonzero(result.x[: rows.size] > 0.5)
    best = min(start, found, key=lambda ranks: (rows.shortfall(ranks), -len(ranks)))
    return best, result.status == 0


@dataclass(slots=True)
class _Model:
    """Columns: items, shortfalls, each category's steps, then pairs of item and slot."""

    costs: Floats
    ceilings: Floats
    at_most: csr_array
    upper: Floats
    equal: csr_array
    totals: Floats


class Program:
    """Finds the best list that is as long as `start` and as near the quotas."""

    def __init__(self, objective: Objective, rows: Rows, start: Ints, deadline: float) -> None:
        self._objective, self._rows, self._start, self._deadline = objective, rows, start, deadline
        self._k = len(start)
        self._shortfall = rows.shortfall(start)
        self._categories = objective.categories.pairs()[1]
        self._weights = SCALE * objective.weights(self._k)

    def best(self) -> tuple[Ints, bool]:
        """The list, and whether it is proven best."""
        core = self._promising()
        while True:
            items = np.flatnonzero(core)
            if len(items) * self._k > MAX_PAIRS:
                return self._start, False
            model = self._model(items, np.ones((len(items), self._k), np.bool_))
            result = linprog(
                model.costs,
                model.at_most,
                model.upper,
                model.equal,
                model.totals,
                np.column_stack([np.zeros(len(model.costs)), model.ceilings]),
                method="highs-ds",
                options={"presolve": False, **_options(self._deadline)},
            )
            if result.status != 0:
                return self._start, False
            slot_prices, prices = self._prices(result.eqlin.marginals, result.ineqlin.marginals)
            losses = np.full(len(core), np.inf)
            for weight, slot_price in zip(self._weights, slot_prices, strict=True):
                np.minimum(losses, slot_price - weight * self._objective.relevance, out=losses)
            losses += prices
            entering = np.flatnonzero(~core & (losses < -TOLERANCE))
            if not len(entering):
                break
            core[entering[losses[entering].argsort(kind="stable")[: max(self._k, 10)]]] = True
        taken = result.x[: len(items)]
        if np.abs(taken - taken.round()).max() < TOLERANCE:
            return items[taken > 0.5], True
        return self._branch(result.fun, slot_prices, prices - np.minimum(losses, 0), losses)

    def _promising(self) -> Mask:
        places = np.minimum(places_in_group(self._categories), self._k - 1)
        charges = SCALE * self._objective.charges(self._categories, places, self._k)
        gains = self._weights.mean() * self._objective.relevance - charges
        core = np.zeros(self._rows.size, np.bool_)
        core[self._start] = True
        core[(-gains).argsort(kind="stable")[: self._k + self._k // 2 + 5]] = True
        return core

    def _prices(self, equal: Floats, at_most: Floats) -> tuple[Floats, Floats]:
        """What the relaxation charges for each slot, and for each item's category and quotas."""
        rows, k, count = self._rows, self._k, len(self._objective.target)
        every = np.arange(count)
        # A category with no item in the program has no price of its own yet.
        first = SCALE * self._objective.charges(every, np.zeros(count, np.intp), k)
        by_category = np.maximum(-equal[k : k + count], first)
        by_row = -at_most[: len(rows.least)]
        by_row[rows.least > 0] += at_most[len(rows.least) : -1]
        by_item = np.bincount(rows.items, by_row[rows.rows], rows.size)
        return -equal[:k], by_category[self._categories] + by_item

    def _branch(
        self, bound: float, slot_prices: Floats, prices: Floats, losses: Floats
    ) -> tuple[Ints, bool]:
        """A list that uses a pair is worse than `bound` by at least that pair's loss."""
        best = self._start
        gap = -SCALE * self._objective.value(best) - bound
        reach = min(gap, max(np.sort(losses)[: 2 * self._k + 5][-1], 0))
        while True:
            items = np.flatnonzero(losses <= reach + TOLERANCE)
            if len(items) * self._k > MAX_PAIRS:
                return best, False
            gains = self._objective.relevance[items, None] * self._weights
            model = self._model(
                items, slot_prices + prices[items, None] - gains <= reach + TOLERANCE
            )
            result = milp(
                model.costs,
                integrality=(np.arange(len(model.costs)) < len(items)).astype(np.uint8),
                bounds=Bounds(0, model.ceilings),
                constraints=[
                    LinearConstraint(model.at_most, ub=model.upper),
                    LinearConstraint(model.equal, model.totals, model.totals),
                ],
                options={"mip_rel_gap": 0, **_options(self._deadline)},
            )
            if result.x is not None:
                best = max(best, items[result.x[: len(items)] > 0.5], key=self._objective.value)
            gap = -SCALE * self._objective.value(best) - bound
            if result.status not in (0, 2):  # 2: no list within this reach
                return best, False
            if gap <= reach + TOLERANCE:
                return best, True
            reach = min(gap, 4 * reach + gap / 64) if result.x is None else gap

    def _model(self, items: Ints, pairs: Mask) -> _Model:
        objective, k, size = self._objective, self._k, len(items)
        blocks, upper = _quota_blocks(self._rows.take(items))
        slacks = len(upper) - len(self._rows.least)
        categories, count = self._categories[items], len(objective.target)
        # One step beyond the items at hand keeps a category's price true for those outside.
        sizes = np.bincount(categories, minlength=count)
        stepped = np.repeat(np.arange(count), np.minimum(sizes + (sizes > 0), k))
        pair_items, pair_slots = pairs.nonzero()
        costs = np.concatenate(
            [
                np.zeros(size + slacks),
                SCALE * objective.charges(stepped, places_in_group(stepped), k),
                -self._weights[pair_slots] * objective.relevance[items[pair_items]],
            ]
        )
        own, slack, step, pair = np.split(
            np.arange(len(costs)), np.cumsum([size, slacks, len(stepped)])
        )
        ceilings = np.full(len(costs), np.inf)
        ceilings[own] = ceilings[step] = 1
        balances: list[Block] = [
            (pair_slots, pair, 1),
            (k + categories, own, 1),
            (k + stepped, step, -1),
            (k + count + pair_items, pair, 1),
            (k + count + own, own, -1),
        ]
        return _Model(
            costs,
            ceilings,
            _matrix([*blocks, (len(upper), slack, 1)], (len(upper) + 1, len(costs))),
            np.append(upper, self._shortfall),
            _matrix(balances, (k + count + size, len(costs))),
            np.repeat([1.0, 0.0], [k, count + size]),
        )

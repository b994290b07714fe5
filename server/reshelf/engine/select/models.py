"""Selection written as linear programs for HiGHS, which releases the GIL while it solves."""

from dataclasses import dataclass
from time import monotonic
from typing import Any, TypeAlias

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse import coo_array

from reshelf.engine.attributes.columns import Floats, Ints
from reshelf.engine.scoring.repair import places_in_group
from reshelf.engine.select.limits import Rows
from reshelf.engine.select.objective import Objective

SCALE = 1e5  # multiplies all costs, since the solver's tolerances are absolute

Block: TypeAlias = tuple[Ints | int, Ints, float]  # rows, columns, and the entry at each


def _matrix(blocks: list[Block], shape: tuple[int, int]) -> "coo_array[np.float64, Any]":
    rows = np.concatenate([row + np.zeros_like(column) for row, column, _ in blocks])
    columns = np.concatenate([column for _, column, _ in blocks])
    entries = np.repeat([float(block[2]) for block in blocks], [len(block[1]) for block in blocks])
    return coo_array((entries, (rows, columns)), shape=shape)


def _quota_blocks(rows: Rows) -> tuple[list[Block], Floats]:
    """Caps and minimums as upper bounds, with a column per item and a slack per minimum."""
    minimums = np.flatnonzero(rows.least)
    needed = rows.least[rows.rows] > 0
    count, slacks = len(rows.least), np.arange(len(minimums))
    blocks: list[Block] = [
        (rows.rows, rows.items, 1),
        (count + minimums.searchsorted(rows.rows[needed]), rows.items[needed], -1),
        (count + slacks, rows.size + slacks, -1),
    ]
    return blocks, np.concatenate([rows.most, -rows.least[minimums]]).astype(np.float64)


def _seconds_left(deadline: float) -> float:
    return max(deadline - monotonic(), 1e-3)


def nearest(rows: Rows, k: int, start: Ints, deadline: float) -> tuple[Ints, bool]:
    """A list with the least shortfall and then the most items, and whether that is proven."""
    blocks, upper = _quota_blocks(rows)
    slacks = len(upper) - len(rows.least)
    blocks.append((len(upper), np.arange(rows.size), 1))
    result = milp(
        np.repeat([-1.0, k + 1.0], [rows.size, slacks]),
        integrality=np.ones(rows.size + slacks, np.uint8),
        bounds=Bounds(0, np.repeat([1, np.inf], [rows.size, slacks])),
        constraints=LinearConstraint(
            _matrix(blocks, (len(upper) + 1, rows.size + slacks)), ub=np.append(upper, k)
        ),
        options={"mip_rel_gap": 0, "presolve": False, "time_limit": _seconds_left(deadline)},
    )
    found = start if result.x is None else np.flatnonzero(result.x[: rows.size] > 0.5)
    best = min(start, found, key=lambda ranks: (rows.shortfall(ranks), -len(ranks)))
    return best, result.status == 0


@dataclass(slots=True)
class Relaxed:
    """The optimum of the linear relaxation, with its dual prices for each slot and each item."""

    cost: float
    taken: Floats
    slot_prices: Floats
    item_prices: Floats


@dataclass(slots=True)
class Problem:
    """Choose k items, with one category each, that miss the minimums by `shortfall` at most."""

    objective: Objective
    categories: Ints
    rows: Rows
    k: int
    shortfall: int


class Model:
    """The linear program restricted to some (item, slot) pairs. With no `slots`, an item's gain is
    the same in every slot. Columns: items, shortfalls, each category's marginal costs, pairs."""

    def __init__(self, problem: Problem, items: Ints, gains: Floats, slots: Ints | None) -> None:
        self._problem = problem
        self._items, owners = np.unique(items, return_inverse=True)
        size, count, k = len(self._items), len(problem.objective.target), problem.k
        blocks, upper = _quota_blocks(problem.rows.take(self._items))
        slacks = len(upper) - len(problem.rows.least)
        categories = problem.categories[self._items]
        # An extra step per category keeps its dual price valid for items outside this model.
        sizes = np.bincount(categories, minlength=count)
        stepped = np.repeat(np.arange(count), np.minimum(sizes + (sizes > 0), k))
        costs = SCALE * problem.objective.marginal_costs(stepped, places_in_group(stepped), k)
        ends = np.cumsum([size, slacks, len(stepped), 0 if slots is None else len(slots)])
        own, slack, step, pair = np.split(np.arange(ends[-1]), ends[:-1])
        self._costs, self._upper_bounds = np.zeros(ends[-1]), np.full(ends[-1], np.inf)
        self._costs[step] = costs
        self._upper_bounds[own] = self._upper_bounds[step] = 1
        self._at_most = _matrix([*blocks, (len(upper), slack, 1)], (len(upper) + 1, ends[-1]))
        self._upper = np.append(upper, problem.shortfall)
        balances: list[Block] = [(categories, own, 1), (stepped, step, -1)]
        if slots is None:
            self._costs[owners] = -gains
            balances.append((count, own, 1))
            self._totals = np.repeat([0.0, k], [count, 1])
        else:
            self._costs[pair] = -gains
            balances.append((count + slots, pair, 1))
            balances += [(count + k + owners, pair, 1), (count + k + own, own, -1)]
            self._totals = np.repeat([0.0, 1, 0], [count, k, size])
        self._equal = _matrix(balances, (len(self._totals), ends[-1]))

    def relax(self, deadline: float) -> Relaxed | None:
        """Solve the linear relaxation. Return None if time ran out."""
        result = linprog(  # type: ignore[call-overload]  # the stubs omit sparse matrices
            self._costs,
            self._at_most,
            self._upper,
            self._equal,
            self._totals,
            np.column_stack([np.zeros(len(self._costs)), self._upper_bounds]),
            method="highs-ds",
            options={"presolve": False, "time_limit": _seconds_left(deadline)},
        )
        if result.status != 0:
            return None
        problem, rows = self._problem, self._problem.rows
        equal, at_most = -result.eqlin.marginals, -result.ineqlin.marginals
        every = np.arange(len(problem.objective.target))
        # A category with no item in the model has no price of its own yet.
        first = SCALE * problem.objective.marginal_costs(every, np.zeros_like(every), problem.k)
        by_category = np.maximum(equal[every], first)
        by_row = at_most[: len(rows.least)]
        by_row[rows.least > 0] -= at_most[len(rows.least) : -1]
        by_quota = np.bincount(rows.items, by_row[rows.rows], rows.size)
        taken = np.zeros(rows.size)
        taken[self._items] = result.x[: len(self._items)]
        return Relaxed(
            result.fun,
            taken,
            equal[len(every) :][: problem.k],
            by_category[problem.categories] + by_quota,
        )

    def solve(self, deadline: float) -> tuple[Ints | None, bool]:
        """The best list found, if any, and whether the solver finished in time."""
        result = milp(
            self._costs,
            integrality=(np.arange(len(self._costs)) < len(self._items)).astype(np.uint8),
            bounds=Bounds(0, self._upper_bounds),
            constraints=[
                LinearConstraint(self._at_most, ub=self._upper),
                LinearConstraint(self._equal, self._totals, self._totals),
            ],
            options={"mip_rel_gap": 0, "time_limit": _seconds_left(deadline)},
        )
        found = None if result.x is None else self._items[result.x[: len(self._items)] > 0.5]
        return found, result.status in (0, 2)  # optimal, or infeasible with these pairs

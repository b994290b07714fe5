"""Picks the cheapest method that is exact for the problem at hand.

scipy.optimize is slow to import and most rules do not need it, so it is loaded on first use.
"""

from collections.abc import Callable
from time import monotonic

import numpy as np

from reshelf.engine.attributes.columns import Ints
from reshelf.engine.select.assignment import calibrated
from reshelf.engine.select.greedy import most_relevant
from reshelf.engine.select.limits import Limits
from reshelf.engine.select.objective import Objective
from reshelf.engine.select.swaps import Swaps


def solve(
    limits: Limits, k: int, objective: Callable[[], Objective], calibrating: bool, seconds: float
) -> tuple[list[int], bool]:
    """The ranks of the best list, and whether the search for it ended in time."""
    k = min(k, limits.size)
    if not k:
        return [], True
    goal = objective() if calibrating else None
    if goal and (single := goal.categories.single()) is not None:
        best = calibrated(goal, single, k)
        if not (limits.sets or limits.value_caps) or limits.rows().allow(best, 0):
            return best.tolist(), True
    ranks, is_nearest, is_best = most_relevant(limits, k)
    if is_best and not goal:
        return ranks, True
    best, finished = _search(limits, k, goal or objective(), np.array(ranks), is_nearest, seconds)
    return best.tolist(), finished


def _search(
    limits: Limits, k: int, goal: Objective, start: Ints, is_nearest: bool, seconds: float
) -> tuple[Ints, bool]:
    """Improve a list that obeys the caps. `is_nearest`: its shortfall and length are optimal."""
    rows = limits.rows()
    useful = np.union1d(rows.useful(k, goal.categories.codes), start)
    ranks = useful.searchsorted(start)
    rows, goal = rows.take(useful), goal.take(useful)
    several = goal.categories.single() is None
    if is_nearest and several:
        ranks, in_time = Swaps(goal, rows, monotonic() + seconds).best(ranks)
        return useful[ranks], in_time

    from reshelf.engine.select.models import nearest
    from reshelf.engine.select.program import Program

    began = monotonic()
    if not is_nearest:
        ranks, is_nearest = nearest(rows, k, ranks, began + seconds / 2)
    finished = False
    if not several:
        ranks, finished = Program(goal, rows, ranks, began + seconds * 0.75).best()
    if not finished:
        deadline = max(began + seconds, monotonic() + seconds / 8)
        ranks, in_time = Swaps(goal, rows, deadline).best(ranks)
        finished = several and in_time
    return useful[ranks], is_nearest and finished

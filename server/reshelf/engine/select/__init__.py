"""Choosing the best k candidates that the rules allow."""

import math
from dataclasses import dataclass

import numpy as np

from reshelf.engine.attributes.categories import MIN_HISTORY, Aim, Categories, Cuts, aim_of
from reshelf.engine.attributes.columns import Columns, Floats, Ints, Mask
from reshelf.engine.attributes.conditions import Seed, blocked
from reshelf.engine.outcome import Notice, Unmet
from reshelf.engine.scoring.repair import groups_of, repair_ranking
from reshelf.engine.select.limits import limits_of
from reshelf.engine.select.objective import Objective
from reshelf.engine.select.preference import preferred
from reshelf.engine.select.solve import solve
from reshelf.errors import BadInput
from reshelf.rules import Rules

SOLVER_SECONDS = 2.0


@dataclass(slots=True)
class Selection:
    """`indices` are the chosen candidates, best first."""

    indices: list[int]
    unmet: list[Unmet]
    notices: list[Notice]
    exact: bool = True  # False if the solver ran out of time


def select(
    scores: Floats,
    columns: Columns,
    rules: Rules,
    k: int,
    *,
    seed: Seed = None,
    aim: Aim | None = None,
    cuts: Cuts | None = None,
    seconds: float = SOLVER_SECONDS,
    allowed: Mask | None = None,
) -> Selection:
    """Choose up to k candidates within the caps: first minimise the shortfall from the minimums,
    then maximise the length, then the objective. Ties go to the earlier candidate.

    `aim` is the calibration target from a history. `cuts` replaces `independent_of`'s median.
    """
    notices, rules = [], rules.in_force(k)
    order = _descending(scores)
    low, high = (scores.item(order[-1]), scores.item(order[0])) if len(order) else (0, 0)
    if not (math.isfinite(low) and math.isfinite(high)):
        raise BadInput(f"the score at index {np.isfinite(scores).argmin()} is not a finite number")
    if rules.prefer and len(order):
        scores = preferred(scores, columns, rules.prefer, seed)
        order = _descending(scores)
        low, high = scores.item(order[-1]), scores.item(order[0])
    out = blocked(rules, columns, seed)
    if allowed is not None:
        out = ~allowed if out is None else out | ~allowed
    if out is not None:
        order = order[~out[order]]
    ranked = scores[order]

    independence = rules.independent_of
    if independence and independence.strength and len(order):
        groups = groups_of(independence, columns, cuts, None if out is None else ~out)
        scale = max(-low, high) or 1
        moved, ranked = repair_ranking(ranked / scale, groups.codes[order], independence.strength)
        order, low, high = order[moved], ranked[-1], ranked[0]

    if rules.calibrate and not (aim := aim or aim_of(rules.calibrate)):
        text = (
            f"Your history needs {MIN_HISTORY} or more items that show their "
            f"{rules.calibrate.attribute} before its mix can be matched."
        )
        notices.append(Notice("too_little_history", text))

    def objective() -> Objective:
        shift = min(low, 0) / 2  # halved, so that the subtraction cannot overflow
        relevance = (ranked / 2 - shift) / (high / 2 - shift or 1)
        if aim and aim.strength:
            categories = aim.categories(columns)
            target = aim.smoothed(categories.names)
            return Objective(relevance, categories.take(order), target, aim.strength)
        # The slight slope gives a tie to the earlier candidate.
        relevance -= np.linspace(0, 1e-8, len(order))
        alike = Categories([""], [(0,)], np.zeros(len(order), np.intp))
        return Objective(relevance, alike, np.ones(1), 0)

    limits = limits_of(rules, columns, seed, order)
    ranks, finished = solve(limits, k, objective, bool(aim and aim.strength), seconds)
    if not finished:
        text = "These rules are too hard to solve exactly in time. This is the best list found."
        notices.append(Notice("solver_time", text))
    unmet = limits.unmet(ranks) if limits.sets else []
    return Selection(order.take(ranks).tolist(), unmet, notices, finished)


def _descending(scores: Floats) -> Ints:
    """NaN comes last, and equal scores keep their order."""
    negated = -scores
    if len(scores) > 500:  # the unstable sort is much faster, and correct if there are no ties
        order = negated.argsort()
        ranked = negated[order]
        if not (ranked[1:] == ranked[:-1]).any():
            return order
    return negated.argsort(kind="stable")

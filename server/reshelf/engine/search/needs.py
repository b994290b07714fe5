"""What a list still lacks, as tests that any card can be put to."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from reshelf.engine.attributes.columns import Columns, Floats, day_of, number_of, values_of
from reshelf.engine.attributes.conditions import TRUE, Seed, Truth, holds_value, truth
from reshelf.engine.search.draft import Draft, blocked_attributes
from reshelf.engine.search.lookups import attributes_of
from reshelf.engine.search.obstacles import blocks_everything, obstacle
from reshelf.engine.search.policy import Context
from reshelf.engine.search.query import Query
from reshelf.rules import Condition, Quota, Scalar, many

MOST_NEEDS = 6  # that steer one fetch


@dataclass(frozen=True, slots=True)
class Need:
    """`margin` says how far inside the group each item's number lies; outside, it is negative."""

    size: float
    attributes: list[str]
    fits: Callable[[Columns], Truth]
    margin: Callable[[Columns], Floats | None] = lambda columns: None


def quota_needs(context: Context, draft: Draft) -> list[Need]:
    """The minimums that the list misses, or failing those, the slots that it leaves empty."""
    query = context.query
    needs = []
    picks = query.columns(draft.picks)
    for index in dict.fromkeys(unmet.quota for unmet in draft.selection.unmet):
        quota = query.rules.quotas[index]
        if obstacle(context, draft, index):
            continue
        for value in (None,) if quota.values is None else many(quota.values):
            fits = partial(_counts, quota, value, query.seed)
            if (size := (quota.at_least or 0) - np.count_nonzero(fits(picks) == TRUE)) > 0:
                margin = partial(margin_of, quota, query.seed)
                needs.append(Need(float(size), attributes_of(quota), fits, margin))
    if not needs and (empty := query.k - picks.size) and not blocks_everything(context):
        needs.append(_room(query, draft, empty))
    return sorted(needs, key=lambda need: -need.size)[:MOST_NEEDS]


def _counts(quota: Quota, value: Scalar | None, seed: Seed, columns: Columns) -> Truth:
    holds = truth(quota, columns, seed)
    return holds if value is None else np.minimum(holds, holds_value(quota, value, columns))


def _room(query: Query, draft: Draft, empty: int) -> Need:
    """Items that no block or full cap would shut out."""
    picks = query.columns(draft.picks)
    closed = [
        quota
        for quota in query.rules.quotas
        if quota.at_most is not None
        and (quota.at_most == 0 or not quota.each)
        and np.count_nonzero(truth(quota, picks, query.seed) == TRUE) >= quota.at_most
    ]

    def fits(columns: Columns) -> Truth:
        shut = [truth(quota, columns, query.seed) for quota in closed]
        return TRUE - reduce(np.maximum, shut, np.zeros(columns.size, np.int8))

    def margin(columns: Columns) -> Floats | None:
        margins = (margin_of(quota, query.seed, columns) for quota in closed)
        return next((-each for each in margins if each is not None), None)

    return Need(empty, sorted(blocked_attributes(query.rules)), fits, margin)


def margin_of(condition: Condition, seed: Seed, columns: Columns) -> Floats | None:
    column = columns[condition.attribute or ""]
    margins = []
    for operator, bound in condition.bounds:
        gaps = column.days() - day_of(bound) if isinstance(bound, str) else column.numbers() - bound
        margins.append(operator.sign * gaps)
    if condition.within is not None and (own := values_of((seed or {}).get(column.name))):
        dated = not math.isnan(day_of(own[0]))
        gaps = column.days() - day_of(own[0]) if dated else column.numbers() - number_of(own[0])
        margins.append(condition.within - np.abs(gaps))
    parts = (margin_of(part, seed, columns) for part in condition.all)
    margin = np.min(margins, 0) if margins else next((p for p in parts if p is not None), None)
    return -margin if margin is not None and condition.negate else margin

"""What a list still lacks, as tests that any card can be put to."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from reshelf.engine.attributes.columns import Columns, Floats, day_of, number_of, values_of
from reshelf.engine.attributes.conditions import TRUE, Seed, Truth, groups_counted, truth
from reshelf.engine.search.draft import Draft, checked_attributes
from reshelf.engine.search.obstacles import blocks_everything, obstacle
from reshelf.engine.search.policy import Context, attributes_of
from reshelf.engine.search.query import Query
from reshelf.rules import Condition, Quota, Scalar
from reshelf_scrapers import Item

MOST_NEEDS = 6  # that steer one fetch


@dataclass(frozen=True, slots=True)
class Need:
    """`margin` says how far inside the group each item's number lies; outside, it is negative."""

    size: float
    attributes: list[str]
    fits: Callable[[Columns], Truth]
    margin: Callable[[Columns], Floats | None] = lambda columns: None
    is_minimum: bool = False  # only then may an item be added that is not related to the seed


def quota_needs(context: Context, draft: Draft) -> list[Need]:
    """The minimums that the list misses, or failing those, the slots that it leaves empty."""
    unmet = dict.fromkeys(unmet.quota for unmet in draft.selection.unmet)
    possible = [index for index in unmet if not obstacle(context, draft, index)]
    needs = _minimums(context.query, draft.picks, possible)
    if (
        not needs
        and (empty := context.query.k - len(draft.picks))
        and not blocks_everything(context)
    ):
        return [_room(context.query, draft.picks, empty)]
    return needs


def needs_met_by_additions(context: Context, draft: Draft) -> list[Need]:
    """What the list would lack without the items that we added to the site's own picks."""
    query, graph, _ = context
    own = [item for item in draft.picks if item.site == graph.host and item.id in query.own]
    if not (added := len(draft.picks) - len(own)):
        return []
    unmet = {each.quota for each in draft.selection.unmet}
    met = [index for index in range(len(query.rules.quotas)) if index not in unmet]
    return _minimums(query, own, met) or [_room(query, own, added)]


def _minimums(query: Query, items: list[Item], indexes: list[int]) -> list[Need]:
    needs, picks = [], query.columns(items)
    for quota in (query.rules.quotas[index] for index in indexes):
        groups = groups_counted(quota, truth(quota, picks, query.seed), picks)
        for value, holds in groups.items():
            if (size := (quota.at_least or 0) - np.count_nonzero(holds == TRUE)) > 0:
                fits = partial(_counts, quota, value, query.seed)
                margin = partial(margin_of, quota, query.seed)
                needs.append(Need(float(size), attributes_of(quota), fits, margin, is_minimum=True))
    return sorted(needs, key=lambda need: -need.size)[:MOST_NEEDS]


def _counts(quota: Quota, value: Scalar | None, seed: Seed, columns: Columns) -> Truth:
    alone = quota if value is None else quota.model_copy(update={"values": value})
    return truth(alone, columns, seed)


def _room(query: Query, items: list[Item], empty: int) -> Need:
    """Items that no block or full cap would shut out."""
    picks = query.columns(items)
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

    return Need(empty, sorted(checked_attributes(query.rules)), fits, margin)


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

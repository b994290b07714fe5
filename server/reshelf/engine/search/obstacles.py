"""Quotas that no further page could help, so that no fetch is spent on them."""

import math
from collections.abc import Sequence
from datetime import timedelta
from itertools import combinations

import numpy as np

from reshelf.engine.attributes.columns import Columns, date_of, fold, value_of
from reshelf.engine.attributes.conditions import TRUE, UNKNOWN, needs_seed, truth
from reshelf.engine.outcome import StopReason
from reshelf.engine.search.draft import Draft
from reshelf.engine.search.policy import Context, attributes_of
from reshelf.rules import Quota, Scalar, many
from reshelf.rules.values import LongList

CONFLICT = StopReason.CONFLICT, StopReason.CONFLICT.cause
TEXTS_TO_RULE_OUT = 5  # if this many values are all text, we expect no number among the rest
_COUNTS = {"at_least", "at_most", "unknown"}


def obstacle(context: Context, draft: Draft, index: int) -> tuple[StopReason, str] | None:
    """The reason, with its text, why no page could help a minimum."""
    query = context.query
    quota = query.rules.quotas[index]
    if found := untestable(context, quota):
        return found
    holds = truth(quota, draft.columns, query.seed) == TRUE
    picked = int(holds[draft.selection.indices].sum())
    if picked == query.k and quota.values is None:
        return StopReason.CONFLICT, f"the list has only {query.k} places"
    others = [each for each in query.rules.quotas if each is not quota]
    if any(each.at_most == picked and _covers(each, quota) for each in others):
        return CONFLICT
    return CONFLICT if _minimums_fill_list(context, draft) else None


def untestable(context: Context, quota: Quota) -> tuple[StopReason, str] | None:
    """The reason, with its text, why no item can be known to fit a quota."""
    query, graph, policy = context
    if name := query.seed_lacks(quota):
        return StopReason.SEED_UNKNOWN, f"this page has no {name} to compare with"
    for name in attributes_of(quota):
        if policy.site_lacks(name) and not quota.unless:
            return StopReason.UNKNOWN_ATTRIBUTE, f"no page of this site gives {name}"
    if quota.bounds and quota.attribute and attributes_of(quota) == [quota.attribute]:
        told = [each for each in graph.items.values() if value_of(each, quota.attribute)]
        verdicts = truth(quota, query.columns(told[: 20 * TEXTS_TO_RULE_OUT]), query.seed)
        if len(told) >= TEXTS_TO_RULE_OUT and (verdicts == UNKNOWN).all():
            return (
                StopReason.UNKNOWN_ATTRIBUTE,
                f"{quota.attribute} is not a number or date of that kind",
            )
    return None


def blocks_everything(context: Context) -> bool:
    """Whether a block leaves out unknown items, and every item is unknown to it."""
    return any(
        untestable(context, block)
        for block in context.query.rules.quotas
        if block.fails_safe
        and block.tests
        and not (block.all or isinstance(block.is_, bool))
        and (context.query.seed is not None or not needs_seed(block))
    )


def _covers(cap: Quota, quota: Quota) -> bool:
    """Whether all that fits the quota must count toward one and the same cap."""
    if isinstance(cap.is_, LongList):  # a proof would take longer than the list
        return False
    if cap.each:
        named = quota.is_ if quota.values is None else quota.values
        if named is None or quota.negate or len(set(map(fold, many(named)))) > 1:
            return False
    elif cap.model_dump(exclude=_COUNTS) == quota.model_dump(exclude=_COUNTS):
        return True
    probes = _probes([cap, quota])
    # An item with several values could fit by one, and escape a negated cap by another.
    if probes is None or (cap.negate and not cap.bounds):
        return False
    return bool((truth(cap, probes)[truth(quota, probes) == TRUE] == TRUE).all())


def _minimums_fill_list(context: Context, draft: Draft) -> bool:
    """Whether minimums on groups that no item can share have taken every slot between them."""
    query = context.query
    quotas = [each for each in query.rules.quotas if each.at_least]
    picks = query.columns(draft.picks)
    counts = (int((truth(each, picks, query.seed) == TRUE).sum()) for each in quotas)
    taken = sum(min(count, each.at_least or 0) for count, each in zip(counts, quotas, strict=True))
    if taken < query.k or any(each.each for each in quotas) or (probes := _probes(quotas)) is None:
        return False
    name = quotas[0].attribute or ""
    cells = draft.columns[name].distinct()[0]
    if query.site.attributes.get(name) == "list" or any(cell and len(cell) > 1 for cell in cells):
        return False
    groups = [truth(each, probes) == TRUE for each in quotas]
    return not any(np.any(one & other) for one, other in combinations(groups, 2))


def _probes(quotas: Sequence[Quota]) -> Columns | None:
    """A value of each kind that these quotas tell apart; None if they are not so simple."""
    attribute = quotas[0].attribute
    values: list[Scalar] = ["\0 any other", 0, 1]
    for quota in quotas:
        if quota.attribute != attribute or quota.is_compound:
            return None
        if len(quota.tests) > len(quota.bounds) + ("is_" in quota.tests):
            return None
        for given in (*quota.tests.values(), quota.values):
            for value in () if given is None else many(given):
                values.append(value)
                if (day := date_of(value)) and 1 < day.year < 9999:
                    values += [(day + timedelta(step)).isoformat() for step in (-1, 1)]
                elif not isinstance(value, str):
                    values += [math.nextafter(value, end) for end in (-math.inf, math.inf)]
    return Columns({attribute or "": values}, len(values))

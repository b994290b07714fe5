"""Quotas that no further page could help, so that no fetch is spent on them."""

import math
from collections.abc import Sequence
from datetime import timedelta
from itertools import combinations

import numpy as np

from reshelf.engine.attributes.columns import Columns, date_of, fold, value_of
from reshelf.engine.attributes.conditions import TRUE, UNKNOWN, needs_seed, truth
from reshelf.engine.search.draft import Draft
from reshelf.engine.search.known import Known
from reshelf.engine.search.lookups import attributes_of
from reshelf.rules import Quota, Scalar, many

CONFLICT = "conflict", "the other rules leave no room for more"
TEXTS_TO_RULE_OUT = 5  # values that are all text, and no number is expected among the rest
_COUNTS = {"at_least", "at_most", "unknown"}


def obstacle(known: Known, draft: Draft, index: int) -> tuple[str, str] | None:
    """The reason, with its text, why no page could help a minimum."""
    quota = known.rules.quotas[index]
    if found := untestable(known, quota):
        return found
    holds = truth(quota, draft.columns, known.seed) == TRUE
    picked = int(holds[draft.selection.indices].sum())
    if picked == known.k and quota.values is None:
        return "conflict", f"the list has only {known.k} places"
    others = [each for each in known.rules.quotas if each is not quota]
    if any(each.at_most == picked and _covers(each, quota) for each in others):
        return CONFLICT
    is_full = len(draft.selection.indices) == known.k
    return CONFLICT if is_full and holds.sum() > picked and _rivals(known, draft) else None


def untestable(known: Known, quota: Quota) -> tuple[str, str] | None:
    """The reason, with its text, why no item can be known to fit a quota."""
    if name := known.seed_lacks(quota):
        return "seed_unknown", f"this page has no {name} to compare with"
    for name in attributes_of(quota):
        if known.never_told(name) and not quota.unless:
            return "unknown_attribute", f"no page of this site gives {name}"
    if quota.bounded and quota.attribute and attributes_of(quota) == [quota.attribute]:
        told = [each for each in known.items.values() if value_of(each, quota.attribute)]
        verdicts = truth(quota, known.columns(told[: 20 * TEXTS_TO_RULE_OUT]), known.seed)
        if len(told) >= TEXTS_TO_RULE_OUT and (verdicts == UNKNOWN).all():
            return "unknown_attribute", f"{quota.attribute} is not a number or date of that kind"
    return None


def blocks_everything(known: Known) -> bool:
    """Whether a block that fails safe can be settled for no item."""
    return any(
        untestable(known, block)
        for block in known.rules.quotas
        if block.fails_safe
        and block.has_test
        and not (block.all or isinstance(block.is_, bool))
        and (known.seed is not None or not needs_seed(block))
    )


def _covers(cap: Quota, quota: Quota) -> bool:
    """Whether all that fits the quota must count toward one and the same cap."""
    if cap.each:
        named = quota.is_ if quota.values is None else quota.values
        if named is None or quota.negate or len(set(map(fold, many(named)))) > 1:
            return False
    elif cap.model_dump(exclude=_COUNTS) == quota.model_dump(exclude=_COUNTS):
        return True
    probes = _probes([cap, quota])
    # An item with several values could fit by one, and escape a negated cap by another.
    if probes is None or (cap.negate and not cap.bounded):
        return False
    return bool((truth(cap, probes)[truth(quota, probes) == TRUE] == TRUE).all())


def _rivals(known: Known, draft: Draft) -> bool:
    """Whether the quotas name groups of one attribute that no item can be in two of."""
    quotas = [each for each in known.rules.quotas if each.at_most != 0]
    probes = _probes(quotas)
    if probes is None or any(each.each for each in quotas):
        return False
    if any(
        cell and len(cell) > 1 for cell in draft.columns[quotas[0].attribute or ""].distinct()[0]
    ):
        return False
    groups = [truth(each, probes) == TRUE for each in quotas]
    return not any(np.any(one & other) for one, other in combinations(groups, 2))


def _probes(quotas: Sequence[Quota]) -> Columns | None:
    """A value of each kind that these quotas tell apart; None if they are not so simple."""
    attribute = quotas[0].attribute
    values: list[Scalar] = ["\0 any other", 0, 1]
    for quota in quotas:
        if quota.attribute != attribute or quota.all or quota.unless:
            return None
        if quota.contains is not None or needs_seed(quota):
            return None
        for given in (quota.min, quota.max, quota.above, quota.below, quota.is_, quota.values):
            for value in () if given is None else many(given):
                values.append(value)
                if (day := date_of(value)) and 1 < day.year < 9999:
                    values += [(day + timedelta(step)).isoformat() for step in (-1, 1)]
                elif not isinstance(value, str):
                    values += [math.nextafter(value, end) for end in (-math.inf, math.inf)]
    return Columns({attribute or "": values}, len(values))

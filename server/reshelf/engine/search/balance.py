"""What calibration and independence would gain from further candidates."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from reshelf.engine.attributes.categories import (
    NO_CATEGORY,
    Aim,
    Categories,
    Cuts,
    band_names,
    categorise,
)
from reshelf.engine.attributes.columns import Columns, Floats
from reshelf.engine.attributes.conditions import FALSE, TRUE, UNKNOWN, Truth, blocked
from reshelf.engine.scoring.repair import groups_of
from reshelf.engine.search.draft import Draft
from reshelf.engine.search.needs import MOST_NEEDS, Need, margin_of
from reshelf.engine.search.policy import Context
from reshelf.engine.select.objective import slot_weights, x_log_x
from reshelf.rules import Condition, IndependentOf


def group_needs(context: Context, draft: Draft, rule: IndependentOf) -> Iterator[Need]:
    """The groups of an independence rule that have fewer than k candidates."""
    query, _, policy = context
    cuts = rule.cuts or draft.cuts
    groups = partial(groups_of, rule, cuts=cuts)
    found = groups(draft.columns)
    names = band_names(cuts) if cuts else [name for name in found.names if name != NO_CATEGORY]
    if names and set(names) <= {"true", "false"}:
        names = ["true", "false"]
    if len(names) > query.k or policy.site_lacks(rule.attribute):
        return  # they cannot all have a place
    out = blocked(query.rules, draft.columns, query.seed)
    usable = ~draft.far if out is None else ~(draft.far | out)
    for name in names or [""]:
        fits = partial(_in_category, groups, name)
        if (size := query.k - np.count_nonzero(usable & (fits(draft.columns) == TRUE))) > 0:
            yield Need(
                float(size), [rule.attribute], fits, _band_margin(rule.attribute, cuts, name)
            )


def category_needs(context: Context, draft: Draft, aim: Aim) -> tuple[float, list[Need]]:
    """The list's objective, and the categories whose next item would add to it, by that gain."""
    chosen = draft.selection.indices
    if not chosen or context.policy.site_lacks(aim.attribute):
        return 0, []
    found = aim.categories(draft.columns)
    names = list(dict.fromkeys([*found.names, *aim.shares_as_in(found.names)]))
    log_target = np.log(aim.smoothed(names))
    slots, categories, shares = found.take(np.array(chosen)).pairs()
    each = np.zeros((len(chosen), len(names)))
    each[slots, categories] = shares / len(chosen)
    mix = each.sum(0)
    relevance = draft.scores[chosen] / (draft.scores[0] or 1)
    weights = (1 - aim.strength) * slot_weights(len(chosen))

    def terms(mixes: Floats) -> Floats:
        return x_log_x(mixes) - mixes * log_target

    # Swap each pick for a newcomer of each category, as relevant as the next page's would be.
    newcomer = 0.5 / math.log2(context.query.k + 1)
    without = np.maximum(mix - each, 0)
    swapped = terms(without).sum(1)[:, None] - terms(without) + terms(without + 1 / len(chosen))
    lost = weights * np.maximum(relevance - newcomer, 0)
    gains = (aim.strength * (terms(mix).sum() - swapped) - lost[:, None]).max(0)
    needs = [
        Need(
            float(gains[at]),
            [aim.attribute],
            partial(
                _in_category, partial(categorise, attribute=aim.attribute, cuts=aim.cuts), name
            ),
            _band_margin(aim.attribute, aim.cuts, name),
        )
        for at in np.argsort(-gains, kind="stable")[:MOST_NEEDS]
        if gains[at] > 0 and (name := names[at]) != NO_CATEGORY
    ]
    return float(weights @ relevance - aim.strength * terms(mix).sum()), needs


def _in_category(sort: Callable[[Columns], Categories], name: str, columns: Columns) -> Truth:
    found = sort(columns)
    named = ([found.names[category] for category in kind] for kind in found.kinds)
    verdicts = [
        TRUE if name in each else UNKNOWN if each == [NO_CATEGORY] else FALSE for each in named
    ]
    return np.array(verdicts, np.int8)[found.codes]


def _band_margin(
    attribute: str, cuts: Cuts | None, name: str
) -> Callable[[Columns], Floats | None]:
    bounds: dict[str, Any] = {}
    if cuts and name in (names := band_names(cuts)):
        edges = [None, *cuts, None]
        bounds = {"min": edges[names.index(name)], "below": edges[names.index(name) + 1]}
    elif name[:4].isdecimal() and name[4:] == "s":  # a decade
        bounds = {"min": int(name[:4]), "below": int(name[:4]) + 10}
    return partial(margin_of, Condition.model_construct(attribute=attribute, **bounds), None)

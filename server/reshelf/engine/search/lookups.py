"""Which items' own pages must be read, because their cards say too little."""

from collections.abc import Sequence

import numpy as np

from reshelf.engine.attributes.conditions import TRUE, UNKNOWN, truth
from reshelf.engine.search.draft import Draft
from reshelf.engine.search.policy import Context, attributes_of
from reshelf_scrapers import Item


def due(context: Context, draft: Draft) -> list[Item]:
    """The items to look up: picks that might break a rule, and the site's that might meet one."""
    query, _, policy = context
    rules = query.rules
    picked = np.zeros(len(draft.items), np.bool_)
    picked[draft.selection.indices] = True
    listed = set(query.own)
    own = np.array([item.id in listed for item in draft.items], np.bool_)
    found = {at for at in draft.selection.indices if policy.is_bare(draft.items[at])}

    def add(places: Sequence[int], attributes: Sequence[str]) -> None:
        found.update(at for at in places if policy.page_may_tell(draft.items[at], attributes))

    for quota in rules.quotas:
        holds = truth(quota, draft.columns, query.seed)
        doubtful = np.zeros_like(own)
        if quota.at_most is not None and quota.unknown == "block":
            doubtful |= picked
        values = len(quota.values) if isinstance(quota.values, tuple) else 1
        if np.count_nonzero(picked & own & (holds == TRUE)) < (quota.at_least or 0) * values:
            doubtful |= own
        add(np.flatnonzero(doubtful & (holds == UNKNOWN)).tolist(), attributes_of(quota))
    for rule in (query.aim, rules.independent_of):
        if rule and rule.strength:
            add(np.flatnonzero(picked | own).tolist(), [rule.attribute])
    return [draft.items[at] for at in sorted(found)]

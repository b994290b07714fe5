"""Which items' own pages must be read, because their cards say too little."""

from collections.abc import Sequence

import numpy as np

from reshelf.engine.attributes.conditions import TRUE, UNKNOWN, truth
from reshelf.engine.search.draft import Draft
from reshelf.engine.search.known import Known
from reshelf.rules import Condition
from reshelf_scrapers import Item


def attributes_of(condition: Condition) -> list[str]:
    return list(dict.fromkeys(part.attribute for part in condition.walk() if part.attribute))


def told_first(known: Known, ranked: list[Item]) -> list[Item]:
    """An item of which a cap cannot tell would slip past it, so beyond the site's own it waits."""
    caps = [quota for quota in known.rules.quotas if quota.at_most]
    if not caps:
        return ranked
    columns, own = known.columns(ranked), set(known.own)
    untold = np.any([truth(cap, columns, known.seed) == UNKNOWN for cap in caps], axis=0)
    waits = untold & np.array([item.id not in own for item in ranked], np.bool_)
    return [ranked[at] for at in np.argsort(waits, kind="stable").tolist()]


def due(known: Known, draft: Draft) -> list[Item]:
    """Most relevant first: picks that a rule may yet refuse, and the site's that it may want."""
    rules = known.rules
    picked = np.zeros(len(draft.items), np.bool_)
    picked[draft.selection.indices] = True
    listed = set(known.own)
    own = np.array([item.id in listed for item in draft.items], np.bool_)
    found = {at for at in draft.selection.indices if known.is_bare(draft.items[at])}

    def add(places: Sequence[int], attributes: Sequence[str]) -> None:
        found.update(at for at in places if known.page_may_tell(draft.items[at], attributes))

    for quota in rules.quotas:
        holds = truth(quota, draft.columns, known.seed)
        doubtful = np.zeros_like(own)
        if quota.at_most or quota.fails_safe:
            doubtful |= picked
        values = len(quota.values) if isinstance(quota.values, tuple) else 1
        if np.count_nonzero(picked & own & (holds == TRUE)) < (quota.at_least or 0) * values:
            doubtful |= own
        add(np.flatnonzero(doubtful & (holds == UNKNOWN)).tolist(), attributes_of(quota))
    for rule in (known.aim, rules.independent_of):
        if rule and rule.strength:
            add(np.flatnonzero(picked | own).tolist(), [rule.attribute])
    return [draft.items[at] for at in sorted(found)]

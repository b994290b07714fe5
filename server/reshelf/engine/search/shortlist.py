"""Which of a large source's items the rules could use."""

from collections.abc import Iterator

import numpy as np

from reshelf.engine.attributes.categories import NO_CATEGORY, Categories, categorise
from reshelf.engine.attributes.columns import Columns, Ints, Mask
from reshelf.engine.attributes.conditions import FALSE, TRUE, groups_counted, truth
from reshelf.engine.scoring.repair import groups_of
from reshelf.engine.search.query import Query

SPARE = 10  # beyond what is needed, for those that turn out to be seen
MAX_CATEGORIES = 40


def shortlist(query: Query, columns: Columns, order: Ints) -> Ints:
    """The first in `order` overall, and of each kind that the rules could ask for."""
    rules, seed, k = query.rules, query.seed, query.k
    truths = [truth(quota, columns, seed) for quota in rules.quotas]
    for quota, holds in zip(rules.quotas, truths, strict=True):
        if quota.at_most == 0:
            order = order[holds[order] != TRUE]

    def kinds() -> Iterator[tuple[Mask, int]]:
        ideal = np.ones(columns.size, bool)
        yield ideal, k + SPARE
        for quota, holds in zip(rules.quotas, truths, strict=True):
            if quota.at_least:
                ideal = ideal & (holds == TRUE)
                for group in groups_counted(quota, holds, columns).values():
                    yield group == TRUE, quota.at_least + SPARE
            elif quota.each:
                found = categorise(columns, quota.attribute or "")
                yield from _commonest(found, min(quota.at_most or 0, k))
            elif quota.at_most:
                ideal = ideal & (holds != TRUE)
                yield holds == FALSE, k
        yield ideal, k
        if rules.independent_of:
            yield from _commonest(groups_of(rules.independent_of, columns), k)
        if aim := rules.calibrate:
            yield from _commonest(categorise(columns, aim.attribute, aim.cuts), 4)

    chosen = np.zeros(len(order), bool)
    for members, count in kinds():
        chosen[np.flatnonzero(members[order])[:count]] = True
    return order[chosen]


def _commonest(found: Categories, count: int) -> Iterator[tuple[Mask, int]]:
    """The members of the largest categories. Nobody asks for items that lack the attribute."""
    kinds_of: dict[int, list[int]] = {}
    for kind, categories in enumerate(found.kinds):
        for category in categories:
            if found.names[category] != NO_CATEGORY:
                kinds_of.setdefault(category, []).append(kind)
    sizes = np.bincount(found.codes, minlength=len(found.kinds))
    for kinds in sorted(kinds_of.values(), key=lambda own: -sizes[own].sum())[:MAX_CATEGORIES]:
        holds = np.zeros(len(sizes), bool)
        holds[kinds] = True
        yield holds[found.codes], count

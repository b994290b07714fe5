"""Orders a list so that its quotas hold in proportion from the top, as a carousel shows it."""

import numpy as np

from reshelf.engine.attributes.columns import Columns
from reshelf.engine.attributes.conditions import Seed
from reshelf.engine.select.limits import limits_of
from reshelf.rules import Rules


def in_proportion(picks: list[int], columns: Columns, rules: Rules, seed: Seed) -> list[int]:
    """Each place takes the best remaining pick that keeps every quota nearest to its share."""
    size = len(picks)
    limits = limits_of(rules, columns, seed, np.array(picks, np.intp)).sets
    if not (limits and picks):
        return picks
    members = np.array([[each.members >> at & 1 for each in limits] for at in range(size)])
    least = np.array([each.attainable for each in limits])
    most = np.array([min(each.most, size) for each in limits])
    order, left, counts = [], list(range(size)), np.zeros(len(limits), int)
    for length in range(1, size + 1):
        after = counts + members[left]
        under = np.maximum(length * least // size - after, 0)
        over = np.maximum(after + (-length * most // size), 0)  # the cap's share, rounded up
        order.append(left.pop(int((under + over).sum(axis=1).argmin())))
        counts += members[order[-1]]
    return [picks[at] for at in order]

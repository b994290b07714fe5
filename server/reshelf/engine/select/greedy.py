"""The most relevant list under quotas, by greedy selection.

Greedy is optimal when the limits that affected the result are nested or disjoint, because they
then form a matroid. Sets of candidates are bitsets, as in `limits`.
"""

from collections.abc import Iterator
from itertools import combinations

from reshelf.engine.select.limits import NO_CAP, Limit, Limits


def most_relevant(limits: Limits, k: int) -> tuple[list[int], bool, bool]:
    """Return ranks that obey every cap, and two flags: whether their shortfall and length are
    proven optimal, and whether their relevance is too."""
    # Enforce a minimum only after a list has missed it: each one added may overlap another limit.
    minimums = limits.missed((1 << k) - 1)
    while True:
        ranks, chosen, binding = _fill(limits, minimums, k)
        missed = limits.missed(chosen)
        further = [limit for limit in missed if limit not in minimums]
        if not further:
            break
        minimums += further
    # If minimums compete for slots, greedy may leave the wrong one unmet.
    compete = missed and len(minimums) > 1
    best = not compete and all(a & b in (0, a, b) for a, b in combinations(binding, 2))
    return sorted(ranks), best or (len(ranks) == k and not missed), best


def _fill(limits: Limits, minimums: list[Limit], k: int) -> tuple[list[int], int, list[int]]:
    """Fill minimums, smallest first, then the rest. Return ranks, their bitset, binding sets."""
    all_ranks = free = (1 << limits.size) - 1
    ranks: list[int] = []
    chosen = passed = 0
    caps = _Caps(limits) if limits.capped else None
    closed: list[tuple[int, int]] = []  # each full cap's members, and the items that it excluded
    stages = sorted([(limit.members.bit_count(), limit.members, limit.least) for limit in minimums])
    for _, members, least in [*stages, (0, all_ranks, k)]:
        best = 1
        for _ in range(min(least - (chosen & members).bit_count(), k - len(ranks))):
            pool = free & members
            best = pool & -pool
            if not best:
                break
            ranks.append(best.bit_length() - 1)
            chosen |= best
            free ^= best
            for full in caps.filled_by(ranks[-1], chosen) if caps else ():
                closed.append((full, free & full))
                free &= ~full
        passed |= members & (best - 1)  # members ranked above the last pick; all, if none was left
    binding = [limit.members for limit in minimums]
    for members, excluded in closed:
        if excluded & passed:  # only the cap's members that greedy reached affect the result
            binding.append(members & chosen | excluded & passed)
    return ranks, chosen, binding


class _Caps:
    def __init__(self, limits: Limits) -> None:
        self._sets = [limit for limit in limits.sets if limit.most != NO_CAP]
        self._value_caps = [(cap, [0] * len(cap.values.names)) for cap in limits.value_caps]

    def filled_by(self, rank: int, chosen: int) -> Iterator[int]:
        """Count a newly chosen item, and yield the members of each cap that it fills."""
        for cap in self._sets:
            if cap.members >> rank & 1 and (cap.members & chosen).bit_count() == cap.most:
                yield cap.members
        for value_cap, counts in self._value_caps:
            for value in value_cap.values.kinds[value_cap.values.codes[rank]]:
                counts[value] += 1
                if counts[value] == value_cap.most:
                    yield value_cap.members(value)

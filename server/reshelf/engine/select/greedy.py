"""The most relevant list under quotas, where taking the best item each time is provably right.

That is so when the limits that made a difference are nested or disjoint: they form a matroid, whose
greedy basis is best in every slot.
"""

from collections.abc import Iterator
from itertools import combinations

from reshelf.engine.select.limits import NO_CAP, Limit, Limits


def most_relevant(limits: Limits, k: int) -> tuple[list[int], bool, bool]:
    """Ranks that keep every cap; whether no list is nearer the minimums or longer; and whether,
    beyond that, none is more relevant."""
    # Minimums join only once a list has missed them, since each may cross another limit.
    minimums = limits.missed((1 << k) - 1)
    while True:
        ranks, chosen, decisive = _fill(limits, minimums, k)
        missed = limits.missed(chosen)
        further = [limit for limit in missed if limit not in minimums]
        if not further:
            break
        minimums += further
    # When minimums compete for room, which of them gives way is a question of relevance.
    compete = missed and len(minimums) > 1
    best = not compete and all(a & b in (0, a, b) for a, b in combinations(decisive, 2))
    return sorted(ranks), best or (len(ranks) == k and not missed), best


def _fill(limits: Limits, minimums: list[Limit], k: int) -> tuple[list[int], int, list[int]]:
    """Fills each minimum, narrowest first, then the list. Also gives the sets that mattered."""
    everyone = free = (1 << limits.size) - 1
    ranks: list[int] = []
    chosen = passed = 0
    caps = _Caps(limits) if limits.capped else None
    closed: list[tuple[int, int]] = []  # a full cap's members, and those that it shut out
    stages = sorted([(limit.members.bit_count(), limit.members, limit.least) for limit in minimums])
    for _, members, least in [*stages, (0, everyone, k)]:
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
        passed |= members & (best - 1)  # all of them, if they ran out
    decisive = [limit.members for limit in minimums]
    for members, shut in closed:
        if shut & passed:  # a cap on only the items that were weighed gives the same list
            decisive.append(members & chosen | shut & passed)
    return ranks, chosen, decisive


class _Caps:
    def __init__(self, limits: Limits) -> None:
        self._sets = [limit for limit in limits.sets if limit.most != NO_CAP]
        self._spreads = [(spread, [0] * len(spread.values.names)) for spread in limits.spreads]

    def filled_by(self, rank: int, chosen: int) -> Iterator[int]:
        """Counts an item that has just been chosen. Gives the members of each cap that it fills."""
        for cap in self._sets:
            if cap.members >> rank & 1 and (cap.members & chosen).bit_count() == cap.most:
                yield cap.members
        for spread, counts in self._spreads:
            for value in spread.values.kinds[spread.values.codes[rank]]:
                counts[value] += 1
                if counts[value] == spread.most:
                    yield spread.members(value)

"""The most relevant list under quotas, where taking the best item each time is provably right.

That is so when the limits that made a difference are nested or disjoint: they form a matroid, whose
greedy basis is best in every slot.
"""

from collections import defaultdict
from itertools import combinations

from reshelf.engine.select.limits import NO_CAP, Limit, Limits


def most_relevant(limits: Limits, k: int) -> tuple[int, bool]:
    """A set that keeps every cap, and whether it is known to be the best."""
    # Minimums join only once a list has missed them, since each may cross another limit.
    top = (1 << min(k, limits.size)) - 1
    minimums = [limit for limit in limits.sets if limit.lacks(top)]
    while True:
        chosen, decisive = _fill(limits, minimums, k)
        missed = [limit for limit in limits.sets if limit.lacks(chosen)]
        if all(limit in minimums for limit in missed):
            break
        minimums += [limit for limit in missed if limit not in minimums]
    nested = all(a & b in (0, a, b) for a, b in combinations(decisive, 2))
    # When minimums compete for room, which of them gives way is a question of relevance.
    return chosen, nested and not (missed and len(minimums) > 1)


def _fill(limits: Limits, minimums: list[Limit], k: int) -> tuple[int, list[int]]:
    """Fills each minimum, narrowest first, then the list. Also gives the sets that mattered."""
    everyone = free = (1 << limits.size) - 1
    chosen = passed = 0
    caps = [limit for limit in limits.sets if limit.most != NO_CAP]
    counts: dict[tuple[int, int], int] = defaultdict(int)
    closed: list[tuple[int, int]] = []  # a full cap's members, and those that it shut out
    stages = sorted((limit.members.bit_count(), limit.members, limit.least) for limit in minimums)
    for _, members, least in [*stages, (0, everyone, k)]:
        best = 0
        for _ in range(min(least - (chosen & members).bit_count(), k - chosen.bit_count())):
            pool = free & members
            if not pool:
                passed |= members
                break
            best = pool & -pool
            chosen |= best
            free ^= best
            if not (caps or limits.spreads):
                continue
            full = [
                cap.members
                for cap in caps
                if cap.members & best and (cap.members & chosen).bit_count() == cap.most
            ]
            for index, spread in enumerate(limits.spreads):
                for value in spread.values_of(best.bit_length() - 1):
                    counts[index, value] += 1
                    if counts[index, value] == spread.most:
                        full.append(spread.members(value))
            for cap_members in full:
                closed.append((cap_members, free & cap_members))
                free &= ~cap_members
        if best:
            passed |= members & (best - 1)
    # A cap on only the items that were weighed is looser, yet gives the same list.
    binding = [members & chosen | shut & passed for members, shut in closed if shut & passed]
    return chosen, [limit.members for limit in minimums] + binding

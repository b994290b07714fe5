"""Quotas as limits on sets of ranked candidates. A set is an int whose bit i is rank i."""

from dataclasses import dataclass, replace

import numpy as np

from reshelf.engine.attributes.categories import Categories, by_value
from reshelf.engine.attributes.columns import Columns, Ints, Mask
from reshelf.engine.attributes.conditions import TRUE, Seed, groups_counted, truth
from reshelf.engine.outcome import StopReason, Unmet
from reshelf.engine.scoring.repair import places_in_group
from reshelf.rules import MAX_K, Rules, Scalar, name_of

NO_CAP = MAX_K + 1


def bits_of(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def ranks_of(bits: int) -> Ints:
    packed = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").nonzero()[0]


class Limit:
    """A minimum and a cap on one set. `attainable` is the minimum, or the set's size if smaller."""

    __slots__ = ("attainable", "least", "members", "most", "quota", "value")

    def __init__(
        self, quota: int, members: Mask, least: int, most: int, value: Scalar | None = None
    ) -> None:
        self.quota, self.least, self.most, self.value = quota, least, most, value
        self.members = bits_of(members)
        self.attainable = min(least, self.members.bit_count())


class PerValueCap:
    """A cap on each value of an attribute. Few values reach it, so bitsets are built on demand."""

    def __init__(self, values: Categories, counted: Mask | None, most: int) -> None:
        if counted is not None:
            codes = np.where(counted, values.codes, len(values.kinds))
            values = Categories(values.names, [*values.kinds, ()], codes)
        self.values, self.most = values, most
        self._kinds_with: dict[int, list[int]] = {}
        for index, kind in enumerate(values.kinds):
            for value in kind:
                self._kinds_with.setdefault(value, []).append(index)

    def members(self, value: int) -> int:
        holds = np.zeros(len(self.values.kinds), np.bool_)
        holds.put(self._kinds_with[value], True)
        return bits_of(holds[self.values.codes])


@dataclass(slots=True)
class Rows:
    """Limits as a sparse matrix: item `items[p]` counts towards the limit `rows[p]`."""

    size: int
    items: Ints
    rows: Ints
    least: Ints
    most: Ints

    def counts(self, ranks: Ints) -> Ints:
        chosen = np.zeros(self.size, np.bool_)
        chosen[ranks] = True
        return np.bincount(self.rows[chosen[self.items]], minlength=len(self.least))

    def shortfall(self, ranks: Ints) -> int:
        return int(np.maximum(self.least - self.counts(ranks), 0).sum())

    def allow(self, ranks: Ints, shortfall: int) -> bool:
        return bool((self.counts(ranks) <= self.most).all()) and self.shortfall(ranks) <= shortfall

    def take(self, ranks: Ints) -> "Rows":
        place = np.full(self.size, -1)
        place[ranks] = np.arange(len(ranks))
        items = place[self.items]
        return Rows(len(ranks), items[items >= 0], self.rows[items >= 0], self.least, self.most)

    def useful(self, k: int, kinds: Ints | None) -> Ints:
        """The ranks worth considering: the best few among items with equal limits and kind."""
        salts = np.random.default_rng(0).integers(2**62, size=len(self.least))
        signature = np.zeros(self.size, np.int64) if kinds is None else kinds.astype(np.int64)
        np.add.at(signature, self.items, salts[self.rows])
        room = np.full(self.size, k)
        np.minimum.at(room, self.items, self.most[self.rows])
        alike = np.unique(signature, return_inverse=True)[1]
        return np.flatnonzero(places_in_group(alike) < room)


@dataclass(slots=True)
class Limits:
    size: int
    sets: list[Limit]
    value_caps: list[PerValueCap]
    capped: bool = False

    def missed(self, chosen: int) -> list[Limit]:
        return [one for one in self.sets if (chosen & one.members).bit_count() < one.attainable]

    def rows(self) -> Rows:
        items = [ranks_of(limit.members) for limit in self.sets]
        rows = [np.full(len(members), row) for row, members in enumerate(items)]
        least = [limit.attainable for limit in self.sets]
        most = [limit.most for limit in self.sets]
        for value_cap in self.value_caps:
            holders, values, _ = value_cap.values.pairs()
            over_cap = np.bincount(values) > value_cap.most
            binding = over_cap[values]
            items.append(holders[binding])
            rows.append(len(least) + over_cap.cumsum()[values[binding]] - 1)
            least += [0] * int(over_cap.sum())
            most += [value_cap.most] * int(over_cap.sum())
        none = [np.empty(0, np.intp)]
        bounds = np.array([least, most], np.intp)
        return Rows(self.size, np.concatenate(items + none), np.concatenate(rows + none), *bounds)

    def unmet(self, ranks: list[int]) -> list[Unmet]:
        chosen, found = sum([1 << rank for rank in ranks]), []
        for limit in self.sets:
            got = (chosen & limit.members).bit_count()
            if got < limit.least:
                has_all = got == limit.members.bit_count()
                reason = StopReason.TOO_FEW if has_all else StopReason.CONFLICT
                value = None if limit.value is None else name_of(limit.value)
                unmet = Unmet(limit.quota, limit.least, got, reason, value=value)
                found.append(replace(unmet, text=f"{unmet.count}: {reason.cause}"))
        return found


def limits_of(rules: Rules, columns: Columns, seed: Seed, order: Ints) -> Limits:
    """The quotas over the candidates in `order`, which must already exclude blocked items."""
    limits = Limits(len(order), [], [])
    for index, quota in enumerate(rules.quotas):
        if quota.at_most == 0 or quota.idle:
            continue
        least, most = quota.at_least or 0, quota.at_most or NO_CAP
        limits.capped |= most != NO_CAP
        if not quota.each or quota.values is not None:
            groups = groups_counted(quota, truth(quota, columns, seed), columns)
            for value, holds in groups.items():
                limits.sets.append(Limit(index, holds[order] == TRUE, least, most, value))
        elif most != NO_CAP:
            narrowed = quota.tests or quota.negate or quota.is_compound
            counted = truth(quota, columns, seed)[order] == TRUE if narrowed else None
            values = by_value(columns[quota.attribute or ""], absent=None)
            limits.value_caps.append(PerValueCap(values.take(order), counted, most))
    return limits

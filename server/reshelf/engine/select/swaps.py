"""Calibration for items with several categories: greedy lists, each improved by best swaps."""

from collections.abc import Callable, Iterator
from time import monotonic

import numpy as np

from reshelf.engine.attributes.categories import SMOOTHING
from reshelf.engine.attributes.columns import Floats, Ints, Mask
from reshelf.engine.select.limits import Rows
from reshelf.engine.select.objective import Objective, x_log_x

# What each candidate would add to a partial list, given the list's count in each category.
Gain = Callable[[Ints, Floats], Floats]


class Swaps:
    def __init__(self, objective: Objective, rows: Rows, deadline: float) -> None:
        self._objective, self._rows, self._deadline = objective, rows, deadline
        self._size = len(objective.relevance)
        # Divergence is worked out once for each combination of categories that occurs.
        _, examples, self._kinds = np.unique(
            objective.categories.codes, return_index=True, return_inverse=True
        )
        kinds, self._categories, self._shares = objective.categories.take(examples).pairs()
        self._starts = np.searchsorted(kinds, np.arange(len(examples) + 1))
        self._target = objective.target[self._categories]
        self._cross_entropy = -self._shares * np.log(self._target)
        self._local_optima: set[tuple[bytes, int]] = set()  # each with its shortfall

    def best(self, start: Ints) -> tuple[Ints, bool]:
        """A list as long as `start` with no greater shortfall, and whether it finished in time."""
        shortfall = self._rows.shortfall(start)
        starts = [self._greedy(gain, len(start)) for gain in self._gains(len(start))]
        valid = {
            ranks.tobytes(): ranks
            for ranks in [*starts, start]
            if len(ranks) == len(start) and self._rows.allow(ranks, shortfall)
        }
        value = self._objective.value
        improved = map(self._improve, sorted(valid.values(), key=value)[::-1])
        distinct = {ranks.tobytes(): ranks for ranks in improved}
        return max(distinct.values(), key=value), monotonic() < self._deadline

    def _gains(self, k: int) -> Iterator[Gain]:
        """Three greedy criteria: our objective for the final length k, the same for the current
        length, and Steck's published one. The result is never worse than any of the three."""
        objective = self._objective
        weights = objective.weights(k)

        def as_if_complete(ranks: Ints, counts: Floats) -> Floats:
            return self._gain(ranks, counts, objective.weights(len(ranks) + 1))

        def published(ranks: Ints, counts: Floats) -> Floats:
            scale = (1 - SMOOTHING) / (len(ranks) + 1)
            before = scale * counts[self._categories] + SMOOTHING * self._target
            nearer = self._by_item(self._target * np.log1p(scale * self._shares / before))
            return (1 - objective.strength) * objective.relevance + objective.strength * nearer

        yield lambda ranks, counts: self._gain(ranks, counts, weights[: len(ranks) + 1])
        yield as_if_complete
        yield published

    def _gain(self, ranks: Ints, counts: Floats, weights: Floats) -> Floats:
        """Up to a constant, the objective once each candidate has joined `ranks`."""
        relevance, strength = self._objective.relevance, self._objective.strength
        # An item that enters at slot j moves all from j on down by one.
        pushed = np.zeros(len(weights))
        pushed[:-1] = ((weights[1:] - weights[:-1]) * relevance[ranks])[::-1].cumsum()[::-1]
        edges = np.array([0, *ranks.tolist(), self._size])
        spans = edges[1:] - edges[:-1]
        change = x_log_x(counts[self._categories] + self._shares)
        change -= x_log_x(counts)[self._categories]
        divergence = self._by_item((change + self._cross_entropy) * (strength / len(weights)))
        return weights.repeat(spans) * relevance + pushed.repeat(spans) - divergence

    def _greedy(self, gain: Gain, k: int) -> Ints:
        ranks, counts = np.empty(0, np.intp), np.zeros(len(self._objective.target))
        while len(ranks) < k and monotonic() < self._deadline:
            eligible = self._eligible(ranks, k - len(ranks) - 1)
            gains = np.where(eligible, gain(ranks, counts), -np.inf)
            best = int(gains.argmax())
            if gains[best] == -np.inf:
                break
            ranks = self._add(ranks, counts, best)
        return ranks

    def _improve(self, ranks: Ints) -> Ints:
        k = len(ranks)
        weights, shortfall = self._objective.weights(k), self._rows.shortfall(ranks)
        counts = np.zeros(len(self._objective.target))
        for rank in ranks:
            self._count(counts, rank, 1)
        slot, unchanged = k - 1, 0
        while unchanged < k and monotonic() < self._deadline:
            if (ranks.tobytes(), shortfall) in self._local_optima:  # another start led here
                break
            out = int(ranks[slot])
            rest = ranks[ranks != out]
            self._count(counts, out, -1)
            eligible = self._eligible(rest, shortfall)
            gains = np.where(eligible, self._gain(rest, counts, weights), -np.inf)
            best = int(gains.argmax())
            if gains[best] <= gains[out] + 1e-13:
                best = out
            unchanged = unchanged + 1 if best == out else 0
            ranks, slot = self._add(rest, counts, best), (slot - 1) % k
        self._local_optima.add((ranks.tobytes(), shortfall))
        return ranks

    def _eligible(self, ranks: Ints, shortfall: int) -> Mask:
        """Candidates that break no cap and, if possible, leave at most `shortfall` missing."""
        rows = self._rows
        free = np.ones(self._size, np.bool_)
        free[ranks] = False
        if not len(rows.least):
            return free
        counts = rows.counts(ranks)
        if np.count_nonzero(full := counts >= rows.most):
            free[rows.items[full[rows.rows]]] = False
        missing = np.maximum(rows.least - counts, 0)
        if (needed := sum(missing.tolist()) - shortfall) <= 0:
            return free
        helps = np.bincount(rows.items[(missing > 0)[rows.rows]], minlength=self._size)
        enough: Mask = helps >= min(needed, helps[free].max(initial=0))
        return free & enough

    def _add(self, ranks: Ints, counts: Floats, rank: int) -> Ints:
        self._count(counts, rank, 1)
        return np.array(sorted([*ranks.tolist(), rank]))

    def _count(self, counts: Floats, rank: int, sign: int) -> None:
        kind = self._kinds[rank]
        own = slice(self._starts[kind], self._starts[kind + 1])
        counts[self._categories[own]] += sign * self._shares[own]

    def _by_item(self, terms: Floats) -> Floats:
        return np.add.reduceat(terms, self._starts[:-1])[self._kinds]

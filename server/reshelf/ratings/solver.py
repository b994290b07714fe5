"""Alternating least squares for one set of PMF parameters.

It minimises 0.5 sum (h - r)^2 + 0.5 sum penalty * parameter^2, where h = mean + user's bias +
item's bias + user's factors . item's factors. The published model has one penalty, found by
search. Unless one is given, we learn a penalty for each parameter by variational Bayes (Lim and
Teh 2007): noise / prior variance, plus the uncertainty of the factors that it multiplies.
"""

from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from reshelf.ratings.events import Codes, Floats, Progress, blocks, compact, row_products
from reshelf.ratings.subspace import DAMPING, item_directions

MAX_SWEEPS = 60
TOLERANCE = 2e-3  # the relative fall in noise at which to stop
# A sparse table gets a poor start. It begins with sweeps that have fixed priors and half the noise,
# which keep weak factors from being pruned too early.
WARM_UP = 4
SPARSE = 2  # ratings for each parameter, below which a table is sparse
MIN_SWEEPS = 7  # after any warm-up
OVER_RELAXATION = 1.4  # going this far along each update saves about half of the sweeps
INITIAL_PRIOR = 0.1  # a variance, for ratings of variance 1
INITIAL_NOISE = 0.75  # of the variance that the biases leave
MIN_VARIANCE = 1e-4  # keeps single precision stable on noise-free ratings
GRAM_CELLS = 1 << 21  # the most cells of normal equations held in memory at once


class Side:
    """The users or the items. Arrays have a column for each; row 0 is the bias."""

    def __init__(self, codes: Codes, factors: int) -> None:
        self.present, self.of_event, self.counts = compact(codes)
        shape = (factors + 1, len(self.present))
        self.values = np.zeros(shape, np.float32)
        self.variances = np.zeros(shape, np.float32)
        self.penalties = np.ones(shape, np.float32)
        self.curvatures = np.ones(shape, np.float32)
        self.prior = np.full((factors + 1, 1), INITIAL_PRIOR, np.float32)
        self.ridge = np.ones_like(self.prior)  # the penalties of a row with no ratings
        self.totals = np.zeros(len(self.present))  # the sum of each row's ratings
        self.parts: list[tuple[slice, csr_array[Any], csr_array[Any]]] = []

    def link(self, ratings: "csr_array[Any]") -> None:
        """Store each block of rows as two sparse matrices: the count and the sum of ratings."""
        self.totals = np.add.reduceat(ratings.data, ratings.indptr[:-1], dtype=float)
        for block in blocks(len(self.present), GRAM_CELLS // len(self.values) ** 2):
            starts = ratings.indptr[block.start : block.stop + 1]
            own, shape = slice(starts[0], starts[-1]), (len(starts) - 1, ratings.shape[1])
            times, sums = (
                csr_array((data, ratings.indices[own], starts - starts[0]), shape)
                for data in (np.ones_like(ratings.data[own]), ratings.data[own])
            )
            self.parts.append((block, times, sums))

    def keep_penalties(self, other: "Side") -> None:
        """Note the learnt penalties, for sweeps that do not learn."""
        self.penalties[:] = self.ridge
        for block, times, _ in self.parts:
            self.penalties[1:, block] += (times @ other.variances[1:].T).T

    def inputs(self) -> Floats:
        """What the other side's parameters are multiplied by."""
        inputs = self.values.copy()
        inputs[0] = 1
        return inputs


@cache
def _triangle(size: int) -> tuple[Codes, Codes, Codes]:
    """The rows and columns of a symmetric matrix's distinct cells, and each cell's index there."""
    first, second = np.triu_indices(size)
    place = np.empty((size, size), np.intp)
    place[first, second] = place[second, first] = np.arange(len(first))
    return first, second, place


def _by_user(users: Side, items: Side, ratings: Floats) -> "csr_array[Any]":
    """The ratings as a matrix of users by items, where a pair rated twice keeps two entries."""
    # With a column for each event, scipy groups the events by row and has nothing to sort or sum.
    count, events = len(users.present), np.arange(len(ratings), dtype=np.int32)
    rows = csr_array((ratings.astype(np.float32), (users.of_event, events)), (count, len(events)))
    columns = items.of_event.take(rows.indices)
    return csr_array((rows.data, columns, rows.indptr), (count, len(items.present)))


class Solver:
    """Fits ratings that have been scaled to a variance near 1."""

    def __init__(
        self, users: Codes, items: Codes, ratings: Floats, factors: int, seed: int
    ) -> None:
        self.ratings = ratings
        self.users, self.items = Side(users, factors), Side(items, factors)
        by_user = _by_user(self.users, self.items, ratings)
        self.users.link(by_user)
        self.items.link(by_user.T.tocsr())
        self.mean = float(ratings.mean())
        self._squares = float(ratings @ ratings)
        # The squared error is weight * (h - (r - shift) / weight)^2, as PMF-r needs.
        self.weight, self.shift = 1.0, 0.0
        self._start(by_user, factors, seed)

    def _start(self, ratings: "csr_array[Any]", factors: int, seed: int) -> None:
        """Estimate the biases, and item factors from the singular vectors of what they leave."""
        users, items = self.users, self.items
        items.values[0] = (items.totals - self.mean * items.counts) / (items.counts + DAMPING)
        left = ratings.data - (items.values[0] + self.mean).take(ratings.indices)
        users.values[0] = np.add.reduceat(left, ratings.indptr[:-1]) / (users.counts + DAMPING)
        left -= users.values[0].repeat(users.counts)
        self.noise = max(INITIAL_NOISE * float(left.var()), MIN_VARIANCE)
        residuals = csr_array((left, ratings.indices, ratings.indptr), ratings.shape)
        start = item_directions(residuals, users.counts, items.counts, factors, 4, seed).T
        start = start / np.sqrt(items.counts + DAMPING)
        spread = start**2 @ items.counts / len(left)
        items.values[1:] = start * np.sqrt(INITIAL_PRIOR / np.maximum(spread, 1e-30))[:, None]

    def fit(self, penalty: float | None, progress: Progress) -> None:
        if penalty is not None:
            for side in (self.users, self.items):
                side.penalties[:] = side.ridge[:] = penalty
        parameters = self.users.values.size + self.items.values.size
        warm_up = WARM_UP if len(self.ratings) < SPARSE * parameters else 0
        for sweep in range(MAX_SWEEPS):
            before = self.noise
            if sweep < warm_up:
                self.noise /= 2
            step = OVER_RELAXATION if sweep else 1
            self.noise = max(self.sweep(penalty is None, step), MIN_VARIANCE)
            if sweep >= warm_up:
                for side in (self.users, self.items):
                    spread = (side.values**2 + side.variances).mean(axis=1, keepdims=True)
                    side.prior = np.maximum(spread, MIN_VARIANCE)
            if sweep >= warm_up + MIN_SWEEPS and abs(before - self.noise) < TOLERANCE * before:
                break
            progress((sweep + 1) / MAX_SWEEPS)
        if penalty is None:
            self.users.keep_penalties(self.items)
            self.items.keep_penalties(self.users)
        progress(1.0)

    def sweep(self, learn: bool = False, step: float = 1) -> float:
        """Update the users, then the items. Return the expected mean squared error."""
        users, items = self.users, self.items
        self._improve(users, items, learn, step)
        offsets = users.values[0].astype(float) + self.mean
        error = self._squares - 2 * offsets @ users.totals
        error += users.counts @ (offsets**2 + users.variances[0])
        return float(error + self._improve(items, users, learn, step)) / len(self.ratings)

    def _improve(self, side: Side, other: Side, learn: bool, step: float) -> float:
        """Solve each row's normal equations. Return this side's part of the squared error."""
        inputs = other.inputs()
        size = len(inputs)
        first, second, place = _triangle(size)
        offsets = other.values[0] + np.float32(self.mean + self.shift / self.weight)
        products = inputs[first] * inputs[second]
        if learn:  # a factor's expected square includes its variance
            products[place.diagonal()[1:]] += other.variances[1:]
            side.ridge = side.penalties[:] = self.noise / side.prior
        # One sparse product sums all of these over each row's events.
        summands, by_row = np.concatenate([products, inputs * offsets]).T.copy(), inputs.T.copy()
        added = 0.0
        for block, times, sums in side.parts:
            totals = (times @ summands).T.copy()
            gram, diagonal = totals[place], totals[place.diagonal()]
            target = (sums @ by_row).T / self.weight - totals[len(first) :]
            values, ridge = side.values[:, block], side.penalties[:, block] / self.weight
            curvatures = side.curvatures[:, block] = diagonal + ridge
            old = values.copy()
            # Two Gauss-Seidel passes over all rows at once beat an exact solve for each row.
            for k in 2 * list(range(size)):
                slope = target[k] - np.einsum("kn,kn->n", gram[k], values) - ridge[k] * values[k]
                values[k] += slope / curvatures[k]
            values += (step - 1) * (values - old)
            if learn:
                side.variances[:, block] = self.noise / curvatures
            change = values * (np.einsum("jkn,kn->jn", gram, values) - 2 * target)
            added += (change + side.variances[:, block] * diagonal).sum(dtype=float)
        # The mean is not penalised, so move the biases' average into it.
        common = side.values[0].mean()
        side.values[0] -= common
        self.mean += float(common)
        return added

    def predictions(self) -> Floats:
        users, items = self.users, self.items
        left, right = users.values.T.copy(), items.inputs().T.copy()
        offsets = items.values[0].astype(float) + self.mean
        predictions = row_products(left, users.of_event, right, items.of_event)
        predictions += offsets[items.of_event]
        return predictions

    def held_out(self) -> Floats:
        """Approximate leave-one-out predictions, from each rating's leverage."""
        fitted = self.predictions()
        leverage = np.zeros(len(fitted))
        for side, other in ((self.users, self.items), (self.items, self.users)):
            curvatures, squares = side.curvatures.T.copy(), other.inputs().T.copy() ** 2
            least = side.ridge.T / self.weight
            for block in blocks(len(fitted)):
                own = squares.take(other.of_event[block], axis=0)
                rest = np.maximum(curvatures.take(side.of_event[block], axis=0) - own, least)
                leverage[block] += np.einsum("nk->n", own / rest)
        fitted -= leverage * ((self.ratings - self.shift) / self.weight - fitted)
        return fitted

"""The latent class model (Hofmann and Puzicha 1999) and its types 1 and 2 (Kamishima et al. 2016).

The probability of a rating is a sum over classes z of P(user | set, z) P(item | set, z) R. A set is
one group's parameters; the plain model has a single set. R is P(z) P(r | z) in the plain model and
in type 1, and P(r) P(z | r, set) in type 2. A level is a distinct rating value, or a bin of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from reshelf.ratings.events import Codes, Events, Floats, Progress, blocks, compact, row_products
from reshelf.ratings.settings import Settings

MAX_LEVELS = 11  # a finer scale is cut into this many bins
CLASSES = 10
MAX_STEPS = 100
TOLERANCE = 1e-10  # the relative rise in the objective at which to stop
OWN_LEVEL = 1000.0  # initial weight of the classes assigned to a rating's level; others get 1
FOLD_IN_STEPS = 10


@dataclass(frozen=True, slots=True)
class Classes:
    """The last axis of each table is the class."""

    AXES: ClassVar = {
        "levels": "l",
        "users": "suk",
        "items": "sik",
        "ratings": "slk",
        "user_totals": "sk",
        "item_totals": "sk",
        "alpha": "1",
    }

    levels: Floats
    users: Floats  # 1 for a user or item with no ratings
    items: Floats
    ratings: Floats
    user_totals: Floats  # the counts that the tables were divided by
    item_totals: Floats
    alpha: Floats

    def predict(self, users: Codes, items: Codes, group: int) -> Floats:
        predicted = np.empty(len(users))
        for block in blocks(len(users)):
            pairs = self.users[group, users[block]] * self.items[group, items[block]]
            predicted[block] = self.expect(pairs, group)
        return predicted

    def expect(self, pairs: Floats, group: int) -> Floats:
        by_level = pairs @ self.ratings[group].T
        expected: Floats = by_level @ self.levels / by_level.sum(axis=1)
        return expected

    def for_newcomer(self, items: Codes, ratings: Floats, sets: Codes) -> "Classes":
        """Fold in a new user as the only user. A rating whose set is UNKNOWN counts in all sets."""
        users = np.ones((len(self.users), 1, self.users.shape[2]))
        levels = nearest_level(self.levels, ratings)
        for group, user in enumerate(users):
            counted = (sets == group) | (sets < 0)
            evidence = self.items[group, items[counted]] * self.ratings[group, levels[counted]]
            for _ in range(FOLD_IN_STEPS if counted.any() else 0):
                counts = self.alpha + _normalised(evidence * user, 1).sum(axis=0)
                user[:] = counts / self.user_totals[group]
        return replace(self, users=users)


def nearest_level(levels: Floats, ratings: Floats) -> Codes:
    return np.searchsorted((levels[:-1] + levels[1:]) / 2, ratings)


def levels_of(ratings: Floats) -> Floats:
    """The distinct ratings or, on a fine scale, the means of bins of about equal size."""
    values, counts = np.unique(ratings, return_counts=True)
    if len(values) <= MAX_LEVELS:
        return values
    _, bins, _ = compact(((counts.cumsum() - counts / 2) * MAX_LEVELS / len(ratings)).astype(int))
    return np.bincount(bins, values * counts) / np.bincount(bins, counts)


def fit_classes(events: Events, settings: Settings, progress: Progress) -> tuple[Classes, Floats]:
    """The model, and each event's held-out prediction if there are groups to repair."""
    before = -np.inf
    for step, (classes, objective) in enumerate(islice(em_steps(events, settings), MAX_STEPS)):  # noqa: B007
        progress((step + 1) / MAX_STEPS)
        if objective - before < TOLERANCE * abs(objective):
            break
        before = objective
    progress(1.0)
    repairable = events.group_count > 1
    return classes, _held_out(classes, events) if repairable else np.zeros(len(events))


def em_steps(events: Events, settings: Settings) -> Iterator[tuple[Classes, float]]:
    """Yield each EM step's model and objective: the log-likelihood plus the log prior."""
    levels, alpha = levels_of(events.ratings), settings.penalty or 1.0
    size = settings.factors or len(levels) * -(-CLASSES // len(levels))
    sets = events.groups.astype(int) if settings.by_group else np.zeros(len(events), int)
    set_count = events.group_count if settings.by_group else 1
    level_of = nearest_level(levels, events.ratings)
    by_level = _normalised(np.bincount(level_of, minlength=len(levels)) + alpha, 0)[:, None]

    # Events form a sparse matrix: a row for each set, user and level; a column for set and item.
    user_cells = sets * (events.user_count + 1) + events.users
    keys, rows = np.unique(user_cells * len(levels) + level_of, return_inverse=True)
    order = np.argsort(rows, kind="stable")
    rows, columns = rows[order], (sets * (events.item_count + 1) + events.items)[order]
    starts = np.searchsorted(rows, np.arange(len(keys) + 1))
    user_cell, level = np.divmod(keys, len(levels))
    rating_cell = user_cell // (events.user_count + 1) * len(levels) + level
    to_users = _sum_matrix(user_cell, set_count * (events.user_count + 1))
    to_ratings = _sum_matrix(rating_cell, set_count * len(levels))
    shape = len(keys), set_count * (events.item_count + 1)
    seen_users = np.bincount(events.users, minlength=events.user_count + 1) > 0
    seen_items = np.bincount(events.items, minlength=events.item_count + 1) > 0

    # Initialise each rating's responsibilities at random, favouring the classes of its level.
    random = np.random.default_rng(settings.seed)
    owns = np.arange(size) % len(levels) == np.arange(len(levels))[:, None]
    left = random.gamma(np.where(owns, OWN_LEVEL, 1.0)[level])
    right = random.gamma(OWN_LEVEL, size=(shape[1], size))
    likelihoods = row_products(left, rows, right, columns)
    while True:
        # Responsibilities are left * right / likelihood, summed here without being formed.
        inverse = csr_array((1 / likelihoods, columns, starts), shape)
        items, item_totals = _smooth(right * (inverse.T @ left), alpha, seen_items)
        left *= inverse @ right
        users, user_totals = _smooth(np.asarray(to_users @ left), alpha, seen_users)
        counts = np.asarray(to_ratings @ left).reshape(set_count, len(levels), size)
        if settings.model == "lcm-2":
            given_level = _normalised(counts + alpha, 2)
            ratings, cells = by_level * given_level, [given_level]
        else:
            shares = _normalised(counts.sum(axis=(0, 1)) + alpha, 0)
            given_class = _normalised(counts.sum(axis=0) + alpha, 0)
            ratings, cells = np.tile(shares * given_class, (set_count, 1, 1)), [shares, given_class]
        for block in blocks(len(left)):
            left[block] = users.reshape(-1, size)[user_cell[block]]
            left[block] *= ratings.reshape(-1, size)[rating_cell[block]]
        right = items.reshape(-1, size)
        likelihoods = row_products(left, rows, right, columns)
        prior = alpha * sum(np.log(table).sum() for table in (users, items, *cells))
        model = Classes(levels, users, items, ratings, user_totals, item_totals, np.array([alpha]))
        yield model, float(np.log(likelihoods).sum() + prior)


def _sum_matrix(targets: Codes, count: int) -> "csr_array[np.float64]":
    sources = np.arange(len(targets))
    return csr_array((np.ones(len(targets)), (targets, sources)), (count, len(targets)))


def _normalised(table: Floats, axis: int) -> Floats:
    normalised: Floats = table / table.sum(axis=axis, keepdims=True)
    return normalised


def _smooth(counts: Floats, alpha: float, seen: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Smooth and normalise counts in place. Return each set's probabilities and the totals."""
    table = counts.reshape(-1, len(seen), counts.shape[1])
    table += alpha
    totals = seen.astype(float) @ table
    table /= totals[:, None]
    table[:, ~seen] = 1
    return table, totals


def _held_out(model: Classes, events: Events) -> Floats:
    """Leave-one-out predictions, made by subtracting each rating's own share of the counts."""
    predicted = np.empty(len(events))
    for group in range(len(model.users)):
        members = np.flatnonzero((events.groups == group) | (len(model.users) == 1))
        for block in blocks(len(members)):
            own = events.take(members[block])
            users, items = model.users[group, own.users], model.items[group, own.items]
            rated = model.ratings[group, nearest_level(model.levels, own.ratings)]
            shares = _normalised(users * items * rated, 1)
            users = np.maximum(users * model.user_totals[group] - shares, model.alpha)
            items = np.maximum(items * model.item_totals[group] - shares, model.alpha)
            totals = model.user_totals[group] * model.item_totals[group]
            predicted[members[block]] = model.expect(users * items / totals, group)
    return predicted

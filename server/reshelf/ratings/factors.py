"""PMF and PMF-r: biases and factors, in one set or in one for each group."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from reshelf.ratings.events import Codes, Events, Floats, Progress, row_products, stage
from reshelf.ratings.independence import TERMS, make_independent
from reshelf.ratings.settings import Settings
from reshelf.ratings.solver import Solver

FACTORS = 12  # factors that the data does not support shrink to zero


@dataclass(frozen=True, slots=True)
class Factors:
    """Parameters that predict (rating - centre) / unit. The first axis is the parameter set."""

    AXES: ClassVar = {
        "scale": "2",
        "means": "s",
        "users": "suk",
        "items": "sik",
        "doubts": "sik",
        "ridges": "sk",
        "losses": "s2",
    }

    scale: Floats  # centre and unit
    means: Floats
    users: Floats  # the bias, then the factors; zero for a user or item with no ratings
    items: Floats
    # For folding in a new user:
    doubts: Floats  # the item factors' variances; rating an item adds these to the penalties
    ridges: Floats  # the penalties of a user with no ratings
    losses: Floats  # the solver's weight and shift

    def predict(self, users: Codes, items: Codes, group: int) -> Floats:
        own = self.users[group], self.items[group]
        biases = own[0][users, 0] + own[1][items, 0]
        products = row_products(own[0][:, 1:].copy(), users, own[1][:, 1:].copy(), items)
        predicted: Floats = self.scale[0] + self.scale[1] * (self.means[group] + biases + products)
        return predicted

    def for_newcomer(self, items: Codes, ratings: Floats, sets: Codes) -> "Factors":
        """Fold in a new user as the only user. A rating whose set is UNKNOWN counts in all sets."""
        users = np.zeros((len(self.means), 1, self.users.shape[2]))
        for group, (weight, shift) in enumerate(self.losses):
            counted = ((sets == group) | (sets < 0)) & self.items[group, items].any(axis=1)
            inputs = self.items[group, items[counted]].astype(float)
            wanted = ((ratings[counted] - self.scale[0]) / self.scale[1] - shift) / weight
            left = wanted - self.means[group] - inputs[:, 0]
            inputs[:, 0] = 1
            ridge = (self.ridges[group] + self.doubts[group, items[counted]].sum(axis=0)) / weight
            users[group, 0] = np.linalg.solve(inputs.T @ inputs + np.diag(ridge), inputs.T @ left)
        return replace(self, users=users)


def fit_factors(events: Events, settings: Settings, progress: Progress) -> tuple[Factors, Floats]:
    """The model, and each event's held-out prediction if there are groups to repair."""
    centre, unit = events.ratings.mean(), events.ratings.std() or 1.0
    members: list[Codes | slice] = [slice(None)]
    if settings.by_group:
        members = [np.flatnonzero(events.groups == at) for at in range(events.groups.max() + 1)]
    stages = len(members) + settings.by_group
    # More factors would mean over two parameters per rating, which is slower and no more accurate.
    supported = -(-2 * len(events) // (events.user_count + events.item_count))
    factors = settings.factors or min(FACTORS, supported)
    solvers = []
    for group, rows in enumerate(members):
        own = events.users[rows], events.items[rows], (events.ratings[rows] - centre) / unit
        solvers.append(Solver(*own, factors, settings.seed))
        solvers[-1].fit(settings.penalty, stage(progress, group, stages))
    if settings.by_group:
        last = stage(progress, stages - 1, stages)
        make_independent(solvers, TERMS[settings.term], settings.eta, last)

    held_out = np.zeros(len(events))
    if events.group_count > 1:
        for rows, solver in zip(members, solvers, strict=True):
            held_out[rows] = centre + unit * solver.held_out()
    return _gather(solvers, events, np.array([centre, unit])), held_out


def _gather(solvers: list[Solver], events: Events, scale: Floats) -> Factors:
    size = len(solvers[0].users.values)
    users = np.zeros((len(solvers), events.user_count + 1, size), np.float32)
    items, doubts = np.zeros((2, len(solvers), events.item_count + 1, size), np.float32)
    for group, solver in enumerate(solvers):
        users[group, solver.users.present] = solver.users.values.T
        items[group, solver.items.present] = solver.items.values.T
        doubts[group, solver.items.present, 1:] = solver.items.variances[1:].T
    means = np.array([solver.mean for solver in solvers])
    ridges = np.array([solver.users.ridge[:, 0] for solver in solvers])
    losses = np.array([(solver.weight, solver.shift) for solver in solvers])
    return Factors(scale, means, users, items, doubts, ridges, losses)

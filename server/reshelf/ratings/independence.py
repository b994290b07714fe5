"""PMF-r: the independence terms of Kamishima et al. (2018), and fitting with them.

The objective is the groups' PMF objectives plus eta * N * T. Each term T depends only on the mean
and variance of each group's predictions, so its gradient at a prediction h is a + b * h, with one
a and b per group. With those fixed, the problem is weighted least squares, which `Solver` handles.
Between sweeps, each group's mean and spread, which would converge slowly, are optimised directly.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from reshelf.ratings.events import Floats, Progress
from reshelf.ratings.solver import Solver

# Maps the groups' means, variances and shares to T and its gradients by mean and by variance.
Term: TypeAlias = Callable[[Floats, Floats, Floats], tuple[float, Floats, Floats]]

ROUNDS = 4
VARIANCE_GUARD = 1e-8
MIN_WEIGHT = 0.05  # a group with constant predictions would otherwise get no weight
MAX_LOG_SCALE = 3.0  # bounds the scaling of a group's predictions in one round


def mean_match(means: Floats, variances: Floats, shares: Floats) -> tuple[float, Floats, Floats]:
    """Half the squared gap between means, averaged over the pairs of groups."""
    gaps = means[:, None] - means
    pairs = len(means) * (len(means) - 1) / 2
    return (gaps**2).sum() / (4 * pairs), gaps.sum(axis=1) / pairs, np.zeros_like(variances)


def bhattacharyya(means: Floats, variances: Floats, shares: Floats) -> tuple[float, Floats, Floats]:
    """The Bhattacharyya distance between normals, averaged over the pairs of groups."""
    gaps, own = means[:, None] - means, variances[:, None]
    both = own + variances
    pairs = len(means) * (len(means) - 1) / 2
    distances = 0.5 * np.log(both / (2 * np.sqrt(own * variances))) + gaps**2 / (4 * both)
    by_mean = gaps / (2 * both)
    by_variance = 1 / (2 * both) - 1 / (4 * own) - gaps**2 / (4 * both**2)
    return distances.sum() / (2 * pairs), by_mean.sum(1) / pairs, by_variance.sum(1) / pairs


def mutual_information(
    means: Floats, variances: Floats, shares: Floats
) -> tuple[float, Floats, Floats]:
    """The mutual information of prediction and group, assuming normal distributions."""
    gaps = means - shares @ means
    pooled = shares @ (variances + gaps**2)
    value = 0.5 * float(np.log(pooled) - shares @ np.log(variances))
    return value, shares * gaps / pooled, 0.5 * shares * (1 / pooled - 1 / variances)


TERMS: dict[str, Term] = {
    "mean-m": mean_match,
    "bdist-m": bhattacharyya,
    "mi-normal": mutual_information,
}


def make_independent(solvers: Sequence[Solver], term: Term, eta: float, progress: Progress) -> None:
    """Move each group's fitted PMF to the joint minimum, keeping its penalties fixed."""
    _align(solvers, term, eta)
    for done in range(ROUNDS):
        for solver in solvers:
            solver.sweep()
        _align(solvers, term, eta)
        progress((done + 1) / ROUNDS)


def _summary(solver: Solver) -> tuple[float, ...]:
    """The statistics that determine the objective when predictions are shifted and scaled."""
    fitted, ratings = solver.predictions(), solver.ratings
    mean = float(fitted.mean())
    covariance = float((fitted - mean) @ ratings) / len(ratings)
    sides = solver.users, solver.items
    costs = np.hstack([side.penalties * side.values**2 for side in sides]).sum(1, dtype=float) / 2
    moments = mean, float(fitted.var()), covariance, float(ratings.mean())
    return len(ratings), *moments, costs[0], costs[1:].sum()


def _align(solvers: Sequence[Solver], term: Term, eta: float) -> None:
    """Shift and scale each group's predictions optimally, then update its solver's weight."""
    from scipy.optimize import minimize  # slow to import, and only PMF-r needs it

    sizes, means, variances, covariances, targets, bias_costs, factor_costs = np.transpose(
        [_summary(solver) for solver in solvers]
    )
    total = sizes.sum()
    shares = sizes / total

    def objective(point: Floats) -> tuple[float, Floats]:
        levels, scales = point[: len(sizes)], np.exp(point[len(sizes) :])
        spreads = scales**2 * variances
        value, by_mean, by_variance = term(levels, spreads + VARIANCE_GUARD, shares)
        errors = 0.5 * ((levels - targets) ** 2 + spreads) - scales * covariances
        # Biases are scaled by the scale, and both sides' factors by its root.
        biases, factors = scales**2 * bias_costs / total, scales * factor_costs / total
        by_level = shares * (levels - targets) + eta * by_mean
        by_scale = shares * (spreads - scales * covariances) + 2 * biases + factors
        slope = np.concatenate([by_level, by_scale + 2 * eta * by_variance * spreads])
        return float(shares @ errors + (biases + factors).sum() + eta * value), slope

    best = minimize(
        objective,
        np.concatenate([means, np.zeros(len(sizes))]),
        jac=True,
        method="L-BFGS-B",
        bounds=[(None, None)] * len(sizes) + [(-MAX_LOG_SCALE, MAX_LOG_SCALE)] * len(sizes),
        options={"ftol": 1e-15, "gtol": 1e-9, "maxiter": 500},
    ).x
    levels, scales = best[: len(sizes)], np.exp(best[len(sizes) :])
    by_variance = term(levels, scales**2 * variances + VARIANCE_GUARD, shares)[2]
    weights = np.maximum(1 + 2 * eta * by_variance / shares, MIN_WEIGHT)
    for group, solver in enumerate(solvers):
        solver.mean = float(levels[group] + scales[group] * (solver.mean - means[group]))
        for side in (solver.users, solver.items):
            side.values[0] *= scales[group]
            side.values[1:] *= np.sqrt(scales[group])
        solver.weight = float(weights[group])
        solver.shift = float(targets[group] - weights[group] * levels[group])

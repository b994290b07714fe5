"""The fits against the published objectives, which are written out here on their own."""

from itertools import islice

import numpy as np
import pytest
from scipy.stats import ks_2samp

from reshelf.ratings import Settings, independence, ks
from reshelf.ratings.classes import em_steps, levels_of
from reshelf.ratings.events import quiet
from reshelf.ratings.factors import fit_factors
from reshelf.ratings.independence import TERMS
from reshelf.ratings.solver import Solver
from tests.ratings.samples import sample


def slopes(function, point, step=1e-5):
    moves = np.eye(len(point)) * step
    return np.array([function(point + move) - function(point - move) for move in moves]) / (
        2 * step
    )


def published_term(name, first, second):
    gap, both = first.mean() - second.mean(), first.var() + second.var()
    if name == "mean-m":
        return gap**2 / 2
    if name == "bdist-m":
        return np.log(both / (2 * first.std() * second.std())) / 2 + gap**2 / (4 * both)
    pooled = np.concatenate([first, second])
    own = sum(len(group) * np.log(group.var()) for group in (first, second)) / len(pooled)
    return (np.log(pooled.var()) - own) / 2


@pytest.mark.parametrize("name", TERMS)
def test_term_is_the_published_one(name):
    random = np.random.default_rng(0)
    groups = random.normal(3, 0.5, 30), random.normal(3.4, 0.9, 70)
    moments = np.array([(group.mean(), group.var(), len(group) / 100) for group in groups]).T
    assert TERMS[name](*moments)[0] == pytest.approx(published_term(name, *groups))


@pytest.mark.parametrize("name", TERMS)
@pytest.mark.parametrize("groups", [2, 5])
def test_term_gradient_by_finite_differences(name, groups):
    random = np.random.default_rng(groups)
    point, shares = random.uniform(0.3, 2, 2 * groups), random.dirichlet(np.ones(groups))
    expected = slopes(lambda at: TERMS[name](*np.split(at, 2), shares)[0], point)
    found = np.concatenate(TERMS[name](*np.split(point, 2), shares)[1:])
    assert found == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("penalty", [2.0, None])
@pytest.mark.parametrize("name", [None, *TERMS])
def test_fit_ends_where_the_objective_has_no_slope(name, penalty, monkeypatch):
    """By finite differences in every parameter. With no term, this is plain PMF."""
    events, eta = sample(count=500, users=14, items=12).events, 10.0
    solvers = []
    for group in range(2):
        own = events.take(events.groups == group)
        solvers.append(Solver(own.users, own.items, own.ratings - 3, 2, 0))
        solvers[-1].fit(penalty, quiet)
    sides = [side for solver in solvers for side in (solver.users, solver.items)]

    def point():
        return np.concatenate([[s.mean for s in solvers], *(s.values.ravel() for s in sides)])

    def objective(at):
        means, *blocks = np.split(at, np.cumsum([2, *(side.values.size for side in sides[:-1])]))
        blocks = [block.reshape(3, -1) for block in blocks]
        total = sum((s.penalties * b**2).sum() for s, b in zip(sides, blocks, strict=True)) / 2
        predictions = []
        for group, solver in enumerate(solvers):
            user = blocks[2 * group][:, solver.users.of_event]
            item = blocks[2 * group + 1][:, solver.items.of_event]
            predictions.append(means[group] + user[0] + item[0] + (user[1:] * item[1:]).sum(axis=0))
            total += ((predictions[-1] - solver.ratings) ** 2).sum() / 2
        return total + (eta * len(events) * published_term(name, *predictions) if name else 0)

    if name:
        assert np.abs(slopes(objective, point())).max() > 100
        monkeypatch.setattr(independence, "ROUNDS", 60)
        independence.make_independent(solvers, TERMS[name], eta, quiet)
    else:
        for solver in 60 * solvers:
            solver.sweep()
    assert np.abs(slopes(objective, point())).max() < 0.05


def test_a_pair_that_was_rated_twice_counts_twice():
    solver = Solver(np.array([0, 2, 0]), np.array([1, 0, 1]), np.array([1.0, 2.0, 4.0]), 1, 0)
    [(_, times, sums)] = solver.users.parts
    assert times.toarray().tolist() == [[0, 2], [1, 0]]
    assert sums.toarray().tolist() == [[0, 5], [2, 0]]


@pytest.mark.parametrize("model", ["lcm", "lcm-1", "lcm-2"])
@pytest.mark.parametrize(("alpha", "seed"), [(1.0, 0), (0.05, 1)])
def test_em_never_lowers_its_objective(model, alpha, seed):
    events = sample(stars=True, count=1500, users=40, items=30, groups=3, seed=seed).events
    steps = list(islice(em_steps(events, Settings(model, penalty=alpha, seed=seed)), 60))
    objectives = np.array([objective for _, objective in steps])
    assert np.diff(objectives).min() > -1e-8
    assert objectives[-1] > objectives[0] + 1

    tables = steps[-1][0]
    sets = events.groups * (model != "lcm")
    levels = np.searchsorted(tables.levels, events.ratings)
    joint = tables.users[sets, events.users] * tables.items[sets, events.items]
    likelihood = np.log((joint * tables.ratings[sets, levels]).sum(axis=1)).sum()
    cells = [tables.users[:, :-1], tables.items[:, :-1]]
    if model == "lcm-2":
        cells.append(tables.ratings / tables.ratings.sum(axis=2, keepdims=True))
    else:
        cells += [tables.ratings[0].sum(axis=0), tables.ratings[0] / tables.ratings[0].sum(axis=0)]
    expected = likelihood + alpha * sum(np.log(table).sum() for table in cells)
    assert objectives[-1] == pytest.approx(expected)
    assert cells[0].sum(axis=1) == pytest.approx(1)
    assert cells[1].sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("model", ["lcm-1", "lcm-2"])
def test_typed_models_make_rating_and_group_independent(model):
    events = sample(stars=True).events
    tables, _ = next(islice(em_steps(events, Settings(model)), 10, None))
    by_level = tables.ratings.sum(axis=2)
    assert by_level[0] == pytest.approx(by_level[1])


def test_a_fine_scale_becomes_few_levels_with_the_same_mean():
    values = np.random.default_rng(0).exponential(20, 1100)
    assert len(levels_of(values)) == 11
    assert levels_of(values).mean() == pytest.approx(values.mean())
    assert list(levels_of(np.array([4, 0.5, 4, 5]))) == [0.5, 4, 5]


def test_held_out_predictions_are_near_those_of_fits_without_the_event():
    events = sample(count=400, users=60, items=40, noise=0.6).events
    settings = Settings(factors=1, penalty=3.0)
    model, held_out = fit_factors(events, settings, quiet)
    rows = np.arange(25)
    truth = []
    for row in rows:
        rest, _ = fit_factors(events.take(np.arange(len(events)) != row), settings, quiet)
        truth.append(rest.predict(events.users[[row]], events.items[[row]], 0)[0])
    in_sample = model.predict(events.users[rows], events.items[rows], 0)
    assert np.abs(held_out[rows] - truth).mean() < np.abs(in_sample - truth).mean() / 2


def test_ks_agrees_with_scipy_and_takes_the_worst_pair():
    random = np.random.default_rng(0)
    groups = random.integers(-1, 3, 900)
    values = (random.normal(size=900) + 0.3 * groups).round(1)
    worst = ks_2samp(values[groups == 0], values[groups == 2]).statistic
    assert ks(values, groups) == pytest.approx(worst)

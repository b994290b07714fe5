"""`reshelf.rerank`, as a user calls it, beside OR-Tools, FairRankTune and a plain integer program.

python -m benchmarks.rerank
"""

import statistics
import time
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
from FairRankTune import DETCONSTSORT
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

import reshelf
from benchmarks.report import header, row, verdict
from reshelf.engine.select.objective import slot_weights, x_log_x
from reshelf.lab.calibration_methods import FLOW_COST_UNIT, kl, smoothed

SIZES = [(10, 100), (20, 1_000), (50, 10_000)]
GENRES = [f"genre {number}" for number in range(18)]
CASES = 7


def side_by_side(ours, theirs):
    """Each one's result, and its least CPU time in ms over interleaved batches of calls."""
    results, batches, times = [], [], [np.inf, np.inf]
    for call in (ours, theirs):
        results.append(call())
        batches.append(max(1, int(0.02 / _seconds(call, 1))))
    for _ in range(7 if min(batches) > 1 else 2):
        for side, call in enumerate((ours, theirs)):
            times[side] = min(times[side], 1000 * _seconds(call, batches[side]))
    return results, times


def _seconds(call, times):
    began = time.process_time()
    for _ in range(times):
        call()
    return (time.process_time() - began) / times


class Catalogue:
    """Unsorted scores, one genre an item, and a taste that differs from the catalogue's mix."""

    def __init__(self, rng, size):
        self.scores = rng.random(size)
        genres = rng.choice(len(GENRES), size, p=rng.dirichlet(np.ones(len(GENRES))))
        self.genres, self.shares = genres, np.eye(len(GENRES))[genres]
        self.target = rng.dirichlet(np.ones(len(GENRES)))
        self.strength = float(rng.choice([0.1, 0.3, 0.5, 0.7, 0.9]))
        self.columns = {"genre": [GENRES[genre] for genre in genres]}
        to = dict(zip(GENRES, self.target.tolist(), strict=True))
        self.rule = {"attribute": "genre", "to": to, "strength": self.strength}
        self.relevance = self.scores / self.scores.max()

    def marginal_costs(self, k):
        """What a genre's t-th item adds to the divergence: a row for each genre."""
        fractions = np.arange(k + 1) / k
        return np.diff(x_log_x(fractions) - np.outer(np.log(smoothed(self.target)), fractions))

    def check_same_optimum(self, ours, theirs):
        values = [
            (1 - self.strength) * slot_weights(len(chosen)) @ np.sort(self.relevance[chosen])[::-1]
            - self.strength * kl(self.shares[chosen].mean(axis=0), self.target)
            for chosen in (ours, theirs)
        ]
        assert abs(values[0] - values[1]) < 1e-6, values


def against_flow(rng, k, size):
    case = Catalogue(rng, size)
    (ours, theirs), times = side_by_side(
        partial(reshelf.rerank, case.scores, case.columns, {"k": k, "calibrate": case.rule}),
        partial(_lean_flow, case, k),
    )
    case.check_same_optimum(ours.indices, theirs)
    return times


def _lean_flow(case, k):
    """The smallest network for one genre an item: source, slots, items, genres, sink."""
    size, count = case.shares.shape
    slots, items, genres = np.arange(k), np.arange(k, k + size), np.arange(count) + k + size
    source, sink = genres[-1] + 1, genres[-1] + 2
    gains = np.outer((1 - case.strength) * slot_weights(k), case.relevance)
    tails = [slots.repeat(size), np.full(k, source), items, genres.repeat(k)]
    heads = [np.tile(items, k), slots, genres[case.genres], np.full(count * k, sink)]
    costs = [-gains.ravel(), np.zeros(k + size), case.strength * case.marginal_costs(k).ravel()]
    units = np.rint(np.concatenate(costs) / FLOW_COST_UNIT).astype(np.int64)
    network = SimpleMinCostFlow()
    arcs = network.add_arcs_with_capacity_and_unit_cost(
        np.concatenate(tails), np.concatenate(heads), np.ones_like(units), units
    )
    network.set_node_supply(source, k)
    network.set_node_supply(sink, -k)
    assert network.solve() == network.OPTIMAL
    return network.flows(arcs[k * size + k :][:size]).nonzero()[0]


def against_fair_rank_tune(rng, k, size):
    """It needs candidates sorted by score. Group 1 is 30% of them, and scores lower."""
    groups = (rng.random(size) < 0.3).astype(int)
    scores = rng.random(size) - 0.15 * groups
    order = np.argsort(-scores)
    scores, groups = scores[order], groups[order]
    quotas = [{"attribute": "group", "is": group, "at_least": k // 2} for group in (0, 1)]
    frames = pd.DataFrame(range(size)), dict(enumerate(groups.tolist())), pd.DataFrame(scores)
    (ours, _), times = side_by_side(
        partial(reshelf.rerank, scores, {"group": groups}, {"k": k, "quotas": quotas}),
        partial(DETCONSTSORT, *frames, {0: 0.5, 1: 0.5}, k),
    )
    assert groups[ours.indices].sum() == k // 2
    return times


def against_program(rng, k, size):
    case = Catalogue(rng, size)
    years, votes = rng.integers(1950, 2025, size), rng.lognormal(6, 2, size)
    channels = rng.integers(0, 25, size)
    quotas = [
        {"attribute": "year", "max": 1969, "at_least": 9},
        {"attribute": "votes", "below": 100, "at_least": 8},
        {"attribute": "channel", "each": True, "at_most": 2},
    ]
    members = np.vstack([years <= 1969, votes < 100, np.eye(25)[channels].T])
    bounds = [9, 8] + [0] * 25, [k, k] + [2] * 25
    columns = case.columns | {"year": years, "votes": votes, "channel": channels}
    rules = {"k": k, "quotas": quotas, "calibrate": case.rule}
    (ours, theirs), times = side_by_side(
        partial(reshelf.rerank, case.scores, columns, rules),
        partial(_unpruned, case, k, members, bounds),
    )
    case.check_same_optimum(ours.indices, theirs)
    return times


def _unpruned(case, k, members, bounds):
    """A binary for each slot and item, and a step for each genre's t-th item."""
    size, count = case.shares.shape
    steps = case.marginal_costs(k)
    gains = (1 - case.strength) * np.outer(slot_weights(k), case.relevance)
    taken = sparse.kron(np.ones((1, k)), sparse.eye(size))
    matrix = sparse.bmat(
        [
            [sparse.kron(sparse.eye(k), np.ones((1, size))), None],
            [taken, None],
            [sparse.csr_matrix(members) @ taken, None],
            [sparse.csr_matrix(case.shares.T) @ taken, -sparse.kron(np.eye(count), [[1] * k])],
        ]
    )
    lower = [1] * k + [0] * size + bounds[0] + [0] * count
    upper = [1] * k + [1] * size + bounds[1] + [0] * count
    result = milp(
        np.concatenate([-gains.ravel(), case.strength * steps.ravel()]) * 1000,
        integrality=np.repeat([1, 0], [k * size, count * k]),
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(matrix, lower, upper),
        options={"mip_rel_gap": 0},
    )
    return result.x[: k * size].reshape(k, size).argmax(axis=1)


def peak_bytes(size):
    rng = np.random.default_rng(0)
    case = Catalogue(rng, size)
    columns = case.columns | {"channel": rng.integers(0, 30, size)}
    quotas = [{"attribute": "channel", "each": True, "at_most": 2}]
    tracemalloc.start()
    reshelf.rerank(case.scores, columns, {"k": 50, "calibrate": case.rule, "quotas": quotas})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    contests = [
        *(
            ("calibration, OR-Tools", against_flow, size, target)
            for size, target in zip(SIZES, (4, 30, 200), strict=True)
        ),
        *(("two groups, FairRankTune", against_fair_rank_tune, size, 2) for size in SIZES),
        ("crossing quotas and calibration, integer program", against_program, (20, 300), 5),
    ]
    header("task, peer", "size", "ours, ms", "peer, ms", "times as fast (range)", "target", "")
    for name, contest, (k, size), target in contests:
        times = np.array([contest(np.random.default_rng(seed), k, size) for seed in range(CASES)])
        ratios, (ours, theirs) = times[:, 1] / times[:, 0], np.median(times, axis=0)
        ratio = statistics.median(ratios)
        spread = f"{ratio:.1f} ({ratios.min():.1f} to {ratios.max():.1f})"
        cells = f"{k} of {size:,}", f"{ours:.3f}", f"{theirs:.3f}", spread, target
        row(name, *cells, verdict(ratio >= target))
    each = {size: peak_bytes(size) / size for size in (10_000, 100_000, 1_000_000)}
    figures = ", ".join(f"{used:.0f} at {size:,}" for size, used in each.items())
    met = verdict(each[1_000_000] <= 1.1 * each[10_000])
    print(f"\nPeak bytes a candidate: {figures}. In line with the candidates: {met}.")


if __name__ == "__main__":
    main()

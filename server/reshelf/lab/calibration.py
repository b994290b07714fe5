"""The calibration experiment of Abdollahpouri et al. (2023): 10 of each user's 100 best by BPR."""

import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from time import process_time

import numpy as np

from reshelf.app.rerank import rerank
from reshelf.engine.attributes.categories import NO_CATEGORY, categorise
from reshelf.engine.attributes.columns import Columns, Floats, Ints
from reshelf.engine.select.objective import slot_weights
from reshelf.errors import BadInput
from reshelf.lab import calibration_methods as published
from reshelf.lab.datasets import Dataset
from reshelf.lab.factors import fit_bpr
from reshelf.lab.plots import panels

K = 10
CANDIDATES = 100
HELD_OUT = 0.2
MIN_ITEMS = 10
# The paper stops at 0.9, but greedy sums unnormalised scores and needs more to calibrate well.
STRENGTHS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99)
OURS = "reshelf"


@dataclass(frozen=True)
class User:
    """A user's candidates, best first. `shares` and `target` have a column for each name."""

    scores: Floats
    genres: list[list[str]]
    names: list[str]
    shares: Floats
    target: Floats
    hits: Floats  # 1 for each candidate that is among the held-out items
    held_out: int


@dataclass(frozen=True)
class Point:
    """Means over users. `kl` is KL(q || p) and `reverse_kl` is KL(p || q)."""

    method: str
    strength: float
    relevance: float
    ndcg: float
    kl: float
    reverse_kl: float
    milliseconds: float


def users_of(dataset: Dataset, limit: int) -> list[User]:
    """A seeded sample of users, with a random fifth of each one's items held out of training."""
    shuffler = random.Random(0)
    splits = []
    for history in dataset.histories:
        if len(history) >= MIN_ITEMS:
            shuffled, cut = shuffler.sample(history, len(history)), int(len(history) * HELD_OUT)
            splits.append((shuffled[cut:], shuffled[:cut]))
    if not splits:
        raise BadInput(f"No user of {dataset.name} has {MIN_ITEMS} items or more.")
    tastes, factors = fit_bpr([train for train, _ in splits], len(dataset.items))
    genres = categorise(Columns.of_items(dataset.items), "genres")
    shares = np.zeros((len(dataset.items), len(genres.names)))
    items, categories, parts = genres.pairs()
    shares[items, categories] = parts
    known = np.array(genres.names) != NO_CATEGORY
    users = []
    for number in shuffler.sample(range(len(splits)), min(limit, len(splits))):
        train, test = splits[number]
        scores = (factors @ tastes[number]).astype(np.float64)
        scores[train] = -np.inf
        best = (-scores).argsort(kind="stable")[: min(CANDIDATES, len(scores) - len(train))]
        target = shares[train].sum(axis=0) * known
        if len(best) < K or not target.any():
            continue
        used = np.flatnonzero(target + shares[best].sum(axis=0))
        shifted = scores[best] - min(0, scores[best].min())
        users.append(
            User(
                scores=shifted / shifted[0],
                genres=[genres.of(item) for item in best],
                names=[genres.names[category] for category in used],
                shares=shares[best][:, used],
                target=target[used] / target.sum(),
                hits=np.isin(best, test).astype(np.float64),
                held_out=len(test),
            )
        )
    if not users:
        raise BadInput(f"{dataset.name} has too few items with genres for lists of {K}.")
    return users


def _ours(user: User, strength: float) -> Ints:
    to = dict(zip(user.names, user.target.tolist(), strict=True))
    rules = {"k": K, "calibrate": {"attribute": "genres", "to": to, "strength": strength}}
    return np.array(rerank(user.scores, {"genres": user.genres}, rules).indices)


def _published(
    method: Callable[[Floats, Floats, Floats, int, float], Ints],
) -> Callable[[User, float], Ints]:
    return lambda user, strength: method(user.scores, user.shares, user.target, K, strength)


METHODS: Mapping[str, Callable[[User, float], Ints]] = {
    "none": lambda user, strength: np.arange(K),
    "greedy": _published(published.greedy),
    "mip": _published(published.mip),
    "flow": _published(published.flow),
    OURS: _ours,
}


def runs(methods: Collection[str]) -> list[tuple[str, float]]:
    """The uncalibrated list, then each of these methods at each strength."""
    chosen = [name for name in list(METHODS)[1:] if name in methods]
    return [("none", 0.0)] + [(name, float(s)) for name in chosen for s in STRENGTHS]


def points(users: Sequence[User], methods: Collection[str]) -> Iterator[Point]:
    for name in methods:
        METHODS[name](users[0], 0.5)  # imports its solver, and fails early without it
    for name, strength in runs(methods):
        began = process_time()
        lists = [METHODS[name](user, strength) for user in users]
        milliseconds = (process_time() - began) * 1000 / len(users)
        relevance, ndcg, kl, reverse = np.mean(list(map(_measures, users, lists)), axis=0).tolist()
        yield Point(name, strength, relevance, ndcg, kl, reverse, milliseconds)


def _measures(user: User, chosen: Ints) -> tuple[float, float, float, float]:
    weights, mix = slot_weights(K), user.shares[chosen].mean(axis=0)
    return (
        float(weights @ user.scores[chosen]),
        float(weights @ user.hits[chosen] / weights[: user.held_out].sum()),
        published.kl(mix, user.target),
        float(published.reverse_kl(mix, user.target)),
    )


def lowest_kl(curves: Sequence[Point], method: str, measure: str, floor: float) -> float | None:
    """A method's lowest KL(q || p) with `measure` at least `floor`, interpolating its curve."""
    curve = [(getattr(point, measure), point.kl) for point in curves if point.method == method]
    reached = [kl for level, kl in curve if level >= floor]
    for (level, kl), (next_level, next_kl) in pairwise(curve):
        if level >= floor > next_level:
            reached.append(kl + (next_kl - kl) * (level - floor) / (level - next_level))
    return min(reached, default=None)


def at_equal(curves: Sequence[Point], measure: str, kept: float) -> dict[str, float | None]:
    """Each method's lowest KL(q || p) that keeps a share `kept` of the uncalibrated `measure`."""
    floor = kept * getattr(curves[0], measure)
    return {point.method: lowest_kl(curves, point.method, measure, floor) for point in curves[1:]}


def plot(results: Mapping[str, Sequence[Point]], path: Path) -> None:
    views = [("kl", "relevance"), ("kl", "ndcg"), ("reverse_kl", "ndcg")]
    labels = {"kl": "KL(q‖p)", "reverse_kl": "KL(p‖q)", "ndcg": "nDCG@10", "relevance": "relevance"}
    with panels(path, len(results), len(views)) as grid:
        for row, (title, curves) in zip(grid, results.items(), strict=True):
            for axes, (across, up) in zip(row, views, strict=True):
                for name in dict.fromkeys(point.method for point in curves):
                    curve = [point for point in curves if point.method == name]
                    lines = ([getattr(point, key) for point in curve] for key in (across, up))
                    axes.plot(*lines, marker="o", markersize=3, label=name)
                axes.set(title=title, xlabel=labels[across], ylabel=labels[up], xlim=(0, None))
        grid[0][0].legend()

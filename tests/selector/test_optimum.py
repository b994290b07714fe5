"""Selection against brute force, and against a plain integer program where that is too slow."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp

from reshelf import rerank
from reshelf.engine.attributes.columns import Columns
from reshelf.engine.select import select
from reshelf.rules import parse_rules
from tests.selector import brute


def checked(scores, columns, rules):
    result = rerank(scores, columns, rules)
    chosen = result.indices
    assert len(set(chosen)) == len(chosen)
    assert [scores[i] for i in chosen] == sorted((scores[i] for i in chosen), reverse=True)
    assert brute.keeps_caps(chosen, columns, rules)
    assert sum(u.needed - u.got for u in result.unmet) == brute.shortfall(chosen, columns, rules)
    assert not result.notices
    return chosen


@pytest.mark.parametrize("calibrate", [None, "genre"])
def test_one_value_an_item_is_the_optimum_under_any_quotas(calibrate):
    for seed in range(250):
        case = brute.random_case(seed, quotas=4, calibrate=calibrate)
        found = brute.merit(checked(*case), *case)
        assert found == pytest.approx(brute.best_merit(*case), abs=1e-9), seed


def test_several_values_come_as_near_the_quotas_as_any_list():
    for seed in range(100):
        case = brute.random_case(seed, calibrate="tags")
        assert brute.merit(checked(*case), *case)[:2] == brute.best_merit(*case)[:2], seed


def plain_program(scores, columns, rules):
    """A binary for each slot and item, and a step for each genre's t-th item. None if unmet."""
    size, k, rule = len(scores), rules["k"], rules["calibrate"]
    genres = sorted(set(columns["genre"]) | set(rule["to"]), key=str)
    shares = np.array([rule["to"].get(genre, 0) for genre in genres])
    target = 0.99 * shares / shares.sum() + 0.01 / len(genres)
    steps = [np.diff([0] + [t / k * math.log(t / k / p) for t in range(1, k + 1)]) for p in target]
    weights = 1 / np.log2(np.arange(k) + 2)
    relevance = np.array(scores) - min(0, *scores)
    gains = np.outer(weights / weights.sum(), relevance / relevance.max())
    costs = np.append(-(1 - rule["strength"]) * gains, rule["strength"] * np.array(steps))

    def taken(members, low, high, steps=0):
        row = np.append(np.tile(members, k), steps + np.zeros(len(genres) * k))
        return LinearConstraint(row, low, high)

    constraints = [taken(members, 0, 1) for members in np.eye(size)]
    slots = np.pad(np.kron(np.eye(k), np.ones(size)), [(0, 0), (0, len(genres) * k)])
    constraints.append(LinearConstraint(slots, 1, 1))
    for genre, own in zip(genres, np.kron(np.eye(len(genres)), np.ones(k)), strict=True):
        constraints.append(taken([cell == genre for cell in columns["genre"]], 0, 0, -own))
    for quota in rules["quotas"]:
        if quota.get("each"):
            quota = {"values": list("abcdewxyz")} | quota
        for members in np.array([brute.counts([i], columns, quota) for i in range(size)]).T:
            constraints.append(taken(members, quota.get("at_least", 0), quota.get("at_most", k)))
    constraints.append(
        taken([not brute.keeps_caps([i], columns, rules) for i in range(size)], 0, 0)
    )
    result = milp(
        1e4 * costs,
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=constraints,
        options={"mip_rel_gap": 0},
    )
    return -result.fun / 1e4 if result.success else None


def test_pruning_keeps_the_optimum_of_longer_lists():
    compared = 0
    for seed in range(40):
        case = brute.random_case(seed, size=90, k=14, quotas=4, calibrate="genre")
        chosen, best = checked(*case), plain_program(*case)
        if best is not None:
            assert brute.merit(chosen, *case) == pytest.approx((0, case[2]["k"], best), abs=1e-7)
            compared += 1
    assert compared > 15


def test_calibration_alone_is_exact_among_many_candidates():
    rng = random.Random(0)
    for strength in (0.05, 0.3, 0.8):
        scores = [rng.random() for _ in range(200)]
        columns = {"genre": rng.choices(range(30), k=200)}
        to = {genre: rng.random() ** 3 for genre in range(30)}
        rule = {"attribute": "genre", "to": to, "strength": strength}
        case = scores, columns, {"k": 6, "quotas": [], "calibrate": rule}
        assert brute.objective(checked(*case), *case) == pytest.approx(plain_program(*case))


def as_published(chosen, scores, columns, rules):
    rule, mix = rules["calibrate"], Counter()
    for cell in (columns["tags"][i] or [None] for i in chosen):
        mix.update(dict.fromkeys(cell, 1 / len(cell) / len(chosen)))
    target = {tag: share / sum(rule["to"].values()) for tag, share in rule["to"].items()}
    divergence = sum(p * math.log(p / (0.99 * mix[tag] + 0.01 * p)) for tag, p in target.items())
    shift = min(0, *scores)
    relevance = sum(scores[i] - shift for i in chosen) / (max(scores) - shift)
    return (1 - rule["strength"]) * relevance - rule["strength"] * divergence


@pytest.mark.parametrize(
    "step",
    [
        brute.objective,
        lambda chosen, *case: brute.objective(chosen, *case, slots=case[2]["k"]),
        as_published,
    ],
)
def test_several_values_are_never_worse_than_greedy(step):
    for seed in range(50):
        case = brute.random_case(seed, size=40, k=8, quotas=0, calibrate="tags")
        greedy, left = [], list(range(len(case[0])))
        for _ in range(case[2]["k"]):
            values = [step([*greedy, item], *case) for item in left]
            greedy.append(left.pop(values.index(max(values))))
        assert brute.objective(checked(*case), *case) >= brute.objective(greedy, *case) - 1e-9, seed


@pytest.mark.parametrize("attribute", ["genre", "tags"])
def test_strength_zero_changes_nothing(attribute):
    for seed in range(40):
        scores, columns, rules = brute.random_case(seed, size=20, k=6)
        idle = {
            "calibrate": {"attribute": attribute, "to": {"a": 1}, "strength": 0},
            "independent_of": {"attribute": "year", "strength": 0},
        }
        assert rerank(scores, columns, rules | idle) == rerank(scores, columns, rules)


@pytest.mark.parametrize("size", [12, 2000])
def test_ties_go_to_the_earlier_candidate(size):
    columns = {"genre": list("ab") * (size // 2), "channel": list("xxyy") * (size // 4)}
    quotas = [
        {"attribute": "genre", "is": "b", "at_least": 3},
        {"attribute": "channel", "is": "y", "at_least": 3},
    ]
    calibrate = {"attribute": "genre", "to": {"a": 1, "b": 3}}
    assert rerank([1] * size, columns, {"k": 4}).indices == [0, 1, 2, 3]
    assert rerank([1] * size, columns, {"k": 4, "calibrate": calibrate}).indices == [0, 1, 3, 5]
    assert rerank([1] * size, columns, {"k": 4, "quotas": quotas}).indices == [1, 2, 3, 7]


def test_an_impossible_quota_is_reported_with_its_cause():
    columns = {"year": [2000, 2001, 1980, 1981, 1982], "channel": list("abccc")}
    old = {"attribute": "year", "max": 1989, "at_least": 4}
    cap = {"attribute": "channel", "each": True, "at_most": 1}
    result = rerank([5, 4, 3, 2, 1], columns, {"k": 4, "quotas": [old]})
    assert result.indices == [0, 2, 3, 4]
    assert [(u.quota, u.needed, u.got, u.reason) for u in result.unmet] == [(0, 4, 3, "too_few")]
    result = rerank([5, 4, 3, 2, 1], columns, {"k": 4, "quotas": [cap, old]})
    assert result.indices == [0, 1, 2]
    assert [(u.quota, u.needed, u.got, u.reason) for u in result.unmet] == [(1, 4, 1, "conflict")]


@pytest.mark.parametrize("attribute", ["genre", "tags"])
def test_out_of_time_gives_a_list_within_the_caps_and_says_so(attribute):
    scores, columns, rules = brute.random_case(1, size=4000, quotas=0, calibrate=attribute)
    rules["quotas"] = [
        {"attribute": "channel", "is": "x", "at_most": 1},
        {"attribute": "year", "min": 0, "max": 1, "at_least": 40},
    ]
    rules["k"] = 100
    given = np.array(scores, float), Columns(columns, len(scores)), parse_rules(rules), 100
    result = select(*given, seconds=0)
    assert len(result.indices) == 100
    assert brute.keeps_caps(result.indices, columns, rules)
    assert [notice.code for notice in result.notices] == ["solver_time"]


def test_each_counts_only_the_items_that_meet_its_condition():
    columns = {"channel": list("aaabbb"), "year": [1980, 1981, 2000, 2001, 2002, 1982]}
    cap = {"attribute": "channel", "each": True, "at_most": 1}
    old = {"attribute": "year", "max": 1989}
    for narrowing, expected in [
        ({"unless": [old]}, [0, 1, 2, 3, 5]),
        ({"all": [old]}, [0, 2, 3, 4, 5]),
        ({"is": "b"}, [0, 1, 2, 3]),
        ({"values": ["b"], "unless": [old]}, [0, 1, 2, 3, 5]),
    ]:
        assert rerank(range(6, 0, -1), columns, {"quotas": [cap | narrowing]}).indices == expected

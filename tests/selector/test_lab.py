import json
from itertools import combinations

import numpy as np
import pytest

from reshelf import rerank
from reshelf.lab import calibration_methods as published
from reshelf.lab.calibration import Point, lowest_kl


@pytest.fixture
def case():
    rng = np.random.default_rng(0)
    scores = np.sort(rng.random(12))[::-1]
    return scores / scores[0], np.eye(3)[rng.integers(0, 3, 12)], np.array([0.1, 0.3, 0.6])


@pytest.mark.parametrize("strength", [0.2, 0.9])
def test_the_papers_network_agrees_with_ours_on_one_genre_an_item(case, strength):
    pytest.importorskip("ortools")
    scores, shares, target = case
    rule = {"attribute": "g", "to": dict(enumerate(target)), "strength": strength}
    ours = rerank(scores, {"g": shares.argmax(axis=1)}, {"k": 4, "calibrate": rule})
    assert published.flow(*case, 4, strength).tolist() == ours.indices


def test_the_mip_finds_its_own_optimum(case):
    scores, shares, target = case

    def value(chosen):
        gaps = np.abs(shares[chosen].sum(axis=0) - 4 * target)
        return 0.5 * scores[chosen].sum() - 0.25 * (1 + target) @ gaps

    best = max(map(list, combinations(range(12), 4)), key=value)
    assert published.mip(*case, 4, 0.5).tolist() == best


def test_greedy_covers_a_taste_that_scores_alone_would_miss():
    given = np.array([1, 0.9, 0.1]), np.eye(2)[[0, 0, 1]], np.array([0.5, 0.5]), 2
    assert published.greedy(*given, 0).tolist() == [0, 1]
    assert published.greedy(*given, 0.5).tolist() == [0, 2]


def test_curves_are_compared_between_their_points():
    curve = [Point("m", 0, 1, ndcg, kl, 0, 0) for ndcg, kl in [(0.4, 1.0), (0.2, 0.5)]]
    assert [lowest_kl(curve, "m", "ndcg", floor) for floor in (0.5, 0.3, 0.1)] == [
        None,
        pytest.approx(0.75),
        0.5,
    ]


def test_the_command_on_a_small_data_set(reshelf, tmp_path):
    for module in ("implicit", "matplotlib", "ortools"):
        pytest.importorskip(module)
    rng = np.random.default_rng(0)
    films = [f"{n}|Film {n}|01-Jan-1990|||{n % 2}|{int(n % 3 == 0)}|{1 - n % 2}" for n in range(40)]
    ratings = [f"{user}\t{n}\t5\t0" for user in range(20) for n in rng.permutation(40)[:12]]
    for name, lines in {"genre": ["a|0", "b|1", "c|2"], "item": films, "data": ratings}.items():
        (tmp_path / f"u.{name}").write_text("\n".join(lines))
    options = ["--data", tmp_path, "--dataset", "movielens", "--users", 2, "--json"]
    done = reshelf("lab", "calibration", *options, "--plot", tmp_path / "curves.png")
    [curves] = json.loads(done.stdout)["curves"].values()
    kl = {(point["method"], point["strength"]): point["kl"] for point in curves}
    assert {kl[method, 0] for method in ("greedy", "mip", "flow", "reshelf")} == {kl["none", 0]}
    assert kl["reshelf", 0.99] < kl["none", 0]
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")

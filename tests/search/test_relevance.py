"""The arithmetic under the search's scores."""

import numpy as np
import pytest

from reshelf.engine.scoring.arrays import among
from reshelf.engine.scoring.relevance import BACKWARD, HOP, flow


@pytest.mark.parametrize("size", [0, 1, 200])
def test_among_agrees_with_numpy(size):
    chance = np.random.default_rng(size)
    keys, others = chance.integers(300, size=200), chance.integers(250, size=size)
    assert among(keys, others).tolist() == np.isin(keys, others).tolist()


def test_relevance_adds_up_over_links_and_the_strongest_gives_the_path():
    second = 1 / np.log2(3)
    lists = {"seed": ["a", "b"], "b": ["c"], "a": ["d", "c"], "fan": ["seed"], "island": ["e"]}
    found = flow(lists, "seed")
    assert found.order == ["a", "b", "fan", "c", "d"]
    assert found.totals["fan"] == pytest.approx(HOP * BACKWARD)
    assert found.totals["c"] == pytest.approx(2 * HOP**2 * second)
    assert found.path("d") == ["seed", "a", "d"]
    assert flow(lists | {"a": ["c", "d"]}, "seed").path("c") == ["seed", "a", "c"]
    assert flow(lists | {"a": ["d", "f", "c"]}, "seed").path("c") == ["seed", "b", "c"]
    assert "fan" not in flow(lists, "seed", both_ways=False).order

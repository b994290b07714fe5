import tracemalloc

import numpy as np
import pytest

from benchmarks.map import adult_people, disparity, nearest_lists
from reshelf.engine.embedding import MARGIN, embed, hop_start, link_graph, ordinal_loss
from tests.shared import SHARED, needs_shared


def uniform(size, dimensions=2):
    return np.random.default_rng(7).random((size, dimensions))


def published_loss(lists, points):
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    total = 0
    for item, listed in lists.items():
        item, near = int(item), list(map(int, listed))
        far = np.delete(distances[item], [item, *near])
        total += (np.maximum(distances[item, near][:, None] + MARGIN - far, 0) ** 2).sum()
    return total


def test_the_loss_and_gradient_are_the_published_ones_on_a_small_graph():
    lists, points = nearest_lists(uniform(25)), np.random.default_rng(1).normal(size=(25, 2))
    value, gradient = ordinal_loss(link_graph(lists)[1], points, np.random.default_rng(0))(points)
    assert value == pytest.approx(published_loss(lists, points), rel=1e-5)
    steps = 1e-5 * np.eye(50).reshape(50, 25, 2)
    slopes = [published_loss(lists, points + s) - published_loss(lists, points - s) for s in steps]
    assert gradient == pytest.approx(np.array(slopes) / 2e-5, rel=1e-3, abs=1e-2)


def test_sampled_rivals_estimate_the_whole_loss_on_a_large_graph():
    lists, points = nearest_lists(uniform(400)), np.random.default_rng(1).normal(size=(400, 2))
    value, _ = ordinal_loss(link_graph(lists)[1], points, np.random.default_rng(0))(points)
    assert value == pytest.approx(published_loss(lists, points), rel=0.05)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_recovers_hidden_points_better_than_its_start(dimensions):
    truth = uniform(200, dimensions)
    lists = nearest_lists(truth)
    start = hop_start(link_graph(lists)[1], dimensions)
    assert disparity(truth, embed(lists, dimensions).points) < disparity(truth, start) / 2 < 0.05


def test_unconnected_parts_lie_apart():
    lists = {"lone": [], "star": ["a", "b", "b", "star"]} | nearest_lists(uniform(40))
    found = embed(lists)
    assert np.bincount(found.parts).tolist() == [40, 3, 1]
    boxes = [found.points[found.parts == part] for part in range(3)]
    for one, other in ((0, 1), (0, 2), (1, 2)):
        before = boxes[one].max(axis=0) < boxes[other].min(axis=0)
        after = boxes[one].min(axis=0) > boxes[other].max(axis=0)
        assert before.any() or after.any()
    distances = dict(zip(found.ids, found.distances_from("star"), strict=True))
    assert distances["star"] < distances["a"] < distances["b"] < distances["0"] == np.inf
    assert np.array_equal(embed(lists).points, found.points)


@pytest.mark.parametrize("seed", range(12))
def test_any_lists_give_finite_points(seed):
    random = np.random.default_rng(seed)
    size = seed**2 // 2 + 1
    lists = {str(i): [*map(str, random.integers(size * 2, size=i % 4))] for i in range(size - 1)}
    found = embed(lists)
    assert set(found.ids) == set(lists).union(*lists.values())
    assert found.points.shape == (len(found.ids), 2)
    assert np.isfinite(found.points).all()


def test_memory_grows_with_the_links_and_not_with_the_items_squared():
    peaks = []
    for size in (250, 1000):
        lists = nearest_lists(uniform(size))
        tracemalloc.start()
        embed(lists)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 5 * peaks[0]


@needs_shared
def test_the_adult_demonstration():
    _, features = adult_people(SHARED / "data")
    assert disparity(features, embed(nearest_lists(features)).points) < 0.03

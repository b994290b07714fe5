import numpy as np
import pytest

from reshelf.map.leaks import leak_report
from reshelf_scrapers import Item

POINTS = np.random.default_rng(0).random((600, 2))


def report(points, attributes, **declared):
    items = [Item("s", str(n), "", attributes=each) for n, each in enumerate(attributes)]
    return {leak.attribute: leak for leak in leak_report(points, items, **declared)}


def by_position():
    for x, y in POINTS.tolist():
        yield {
            "views": 10 ** (9 * x),
            "published": f"{1950 + int(70 * y)}-01-01",
            "side": "left" if x < 0.7 else "right",
            "tags": ["all", "north" if y > 0.5 else "south"],
        } | ({"advert": True} if x + y < 0.5 else {})


def test_attributes_that_follow_position_leak():
    leaks = report(POINTS, by_position(), flags={"advert"}, dates={"published"})
    assert {name: (leak.kind, leak.metric) for name, leak in leaks.items()} == {
        "views": ("number", "rank correlation"),
        "published": ("date", "rank correlation"),
        "side": ("text", "accuracy"),
        "tags": ("list", "AUC"),
        "advert": ("flag", "AUC"),
    }
    assert all(leak.score > 0.95 and leak.items == 600 for leak in leaks.values())
    assert leaks["side"].chance == (POINTS[:, 0] < 0.7).mean()


def test_the_same_attributes_at_other_positions_score_as_chance():
    shuffled = np.random.default_rng(1).permutation(POINTS)
    leaks = report(shuffled, by_position(), flags={"advert"}, dates={"published"})
    assert len(leaks) == 5
    for leak in leaks.values():
        assert leak.score == pytest.approx(leak.chance, abs=0.1)


def test_leaves_out_what_cannot_be_judged():
    attributes = [
        {"name": f"Item {n}", "same": 1, "mixed": n if n % 9 else "n/a", "estimated": ["topic"]}
        | ({"rare": n} if n < 10 else {})
        for n in range(90)
    ]
    leaks = report(POINTS[:90], attributes)
    assert {name: leak.items for name, leak in leaks.items()} == {"mixed": 80}

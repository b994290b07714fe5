import pytest

from reshelf import rerank
from reshelf.engine.attributes.categories import aim_of, categorise
from reshelf.engine.attributes.columns import Columns
from reshelf.engine.inputs import Seen
from reshelf.rules import Calibrate
from reshelf_scrapers import Item


def seen(weight=1, **attributes):
    return Seen(Item("s", "1", "u", attributes=attributes), weight)


@pytest.mark.parametrize(
    ("attribute", "cells", "cuts", "mix"),
    [
        ("genres", [["a", "b", "a"], "a", [], None], None, {"a": 3, "b": 1, "(unknown)": 4}),
        ("year", [1989, 1990, "1999", None], None, {"1980s": 2, "1990s": 4, "(unknown)": 2}),
        ("published", ["2019-12-31", "2020-01-01"], None, {"2010s": 4, "2020s": 4}),
        ("votes", [4, 5, 9, 10], [5, 10], {"below 5": 2, "5 to 10": 4, "10 and above": 2}),
        ("at", ["2020-05-01", None], ["2020-05-01"], {"2020-05-01 and above": 4, "(unknown)": 4}),
        ("stars", [3, 3.0, 4.5, 3], None, {"3": 6, "4.5": 2}),
        ("short", [None, True, False, None], None, {"true": 2, "false": 6}),
    ],
)
def test_mix_in_eighths(attribute, cells, cuts, mix):
    found = categorise(Columns({attribute: cells}, len(cells)), attribute, cuts).mix()
    assert {name: 8 * share for name, share in found.items()} == mix


def test_the_history_is_weighed_and_its_gaps_and_dislikes_are_left_out():
    history = [seen(2, g=["a", "b"]), seen(g="a"), seen(g="c"), seen(0, g="d"), seen()]
    assert aim_of(Calibrate(attribute="g"), history).shares == {"a": 0.5, "b": 0.25, "c": 0.25}
    assert aim_of(Calibrate(attribute="g"), history[1:]) is None
    assert aim_of(Calibrate(attribute="g")) is None


def test_varied_numbers_are_cut_at_the_historys_quartiles():
    aim = aim_of(Calibrate(attribute="views"), [seen(views=10**power) for power in range(8)])
    assert aim.cuts == [100, 10_000, 1_000_000]
    assert list(aim.shares.values()) == [0.25] * 4


@pytest.mark.parametrize(
    ("attribute", "rule"),
    [
        ("genre", {"to": {"Drama": 1}}),
        ("genre", {"to": {"drama": 100}}),
        ("year", {"to": {"1970s": 1}}),
        ("year", {"to": {1970: 1}}),
        ("votes", {"cuts": [50], "to": {"below 50": 1}}),
        ("votes", {"cuts": [50], "to": {"<50": 1}}),
        ("votes", {"cuts": [50, 5], "to": {"5 to 50": 1}}),
        ("votes", {"cuts": [50], "to": {0: 1}}),
    ],
)
def test_a_targets_category_as_people_name_it(attribute, rule):
    columns = {"genre": ["War", "Drama"], "year": [2001, 1975], "votes": [50, 7]}
    rules = {"k": 1, "calibrate": {"attribute": attribute} | rule}
    assert rerank([1, 0.5], columns, rules).indices == [1]


def test_with_no_history_the_list_is_left_alone_and_says_so():
    result = rerank([1, 2], {"g": ["a", "b"]}, {"calibrate": {"attribute": "g"}})
    assert result.indices == [1, 0]
    assert [notice.code for notice in result.notices] == ["too_little_history"]

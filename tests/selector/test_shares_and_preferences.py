from datetime import date, timedelta

import pytest

from reshelf import rerank
from reshelf.errors import BadInput
from reshelf.rules import parse_rules

SCORES = list(range(20, 0, -1))
OLD = {"old": [place >= 10 for place in range(20)]}


def day(offset):
    return (date.today() + timedelta(offset)).isoformat()


@pytest.mark.parametrize(
    ("k", "limits", "old"),
    [
        (10, {"at_least": "50%"}, 5),
        (5, {"at_least": "50 %"}, 3),
        (10, {"at_least": "70%"}, 7),
        (9, {"at_least": "1/3"}, 3),
        (5, {"at_most": "50%", "negate": True}, 3),
        (9, {"at_most": "1/3", "negate": True}, 6),
        (5, {"at_least": "50%", "at_most": "50%"}, 2),
        (5, {"at_most": "10%", "negate": True}, 5),
    ],
)
def test_a_minimum_share_rounds_up_and_a_cap_down(k, limits, old):
    chosen = rerank(SCORES, OLD, {"k": k, "quotas": [{"attribute": "old"} | limits]})
    assert (len(chosen.indices), chosen.unmet) == (k, [])
    assert sum(index >= 10 for index in chosen.indices) == old


def test_a_share_is_stored_as_it_was_given():
    rules = {"quotas": [{"attribute": "old", "at_least": "1/3", "at_most": 8}]}
    assert parse_rules(rules).as_data() == rules


@pytest.mark.parametrize(("offset", "first"), [(1, 10), (0, 0), (-1, 0)])
def test_a_rule_lapses_on_its_date(offset, first):
    rule = {"attribute": "old", "negate": True, "until": day(offset)}
    assert rerank(SCORES, OLD, {"quotas": [rule | {"at_most": 0}]}).indices[0] == first
    assert rerank(SCORES, OLD, {"prefer": [rule | {"weight": -1}]}).indices[0] == first


def test_quotas_keep_their_numbers_when_one_has_lapsed():
    quotas = [
        {"attribute": "old", "at_most": 0, "until": day(-1)},
        {"attribute": "x", "at_least": 1},
    ]
    assert [unmet.quota for unmet in rerank(SCORES, OLD, {"quotas": quotas}).unmet] == [1]


def test_last_days_counts_back_from_today():
    cells = {"at": [day(-31), day(-30), day(0), None]}
    rules = {"quotas": [{"attribute": "at", "last_days": 30, "negate": True, "at_most": 0}]}
    assert rerank([4, 3, 2, 1], cells, rules).indices == [1, 2]


def test_a_pattern_matches_in_any_case_and_inside_words():
    rules = {"quotas": [{"attribute": "by", "matches": "vevo$", "at_most": 0}]}
    assert rerank([2, 1], {"by": ["SomeSingerVEVO", "Vevo fans"]}, rules).indices == [1]


def test_a_slow_pattern_is_refused():
    rules = {"quotas": [{"attribute": "by", "matches": "^(a|aa)+$", "at_most": 0}]}
    with pytest.raises(BadInput, match="takes too long"):
        rerank([1], {"by": ["a" * 80 + "!"]}, rules)


@pytest.mark.parametrize("scores", [[3, 2, 1], [2, 1, 0], [-1, -2, -3], [0, 0, 0]])
def test_a_preference_reorders_and_removes_nothing(scores):
    def order(**rule):
        cells = {"year": [2000, 2010, 2020]}
        return rerank(scores, cells, {"prefer": [{"attribute": "year"} | rule]}).indices

    assert order(min=2020, weight=1) == [2, 0, 1]
    assert order(max=2000, weight=-1) == [1, 2, 0]
    assert order(min=2020, weight=0) == [0, 1, 2]
    assert order(toward="high", weight=1)[-1] == 0
    assert order(toward="low", weight=1) == [0, 1, 2]


def test_a_preference_gives_way_to_a_quota():
    rules = {
        "quotas": [{"attribute": "old", "at_most": 2}],
        "prefer": [{"attribute": "old", "weight": 1}],
    }
    assert rerank(SCORES, OLD, rules).indices[:3] == [10, 11, 0]

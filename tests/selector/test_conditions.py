import pytest

from reshelf.engine.attributes.columns import Columns
from reshelf.engine.attributes.conditions import blocked, truth
from reshelf.rules import parse_rules
from reshelf_scrapers import Item

CELLS = {
    "year": [1989, 1990, 1991.0, None],
    "rating": [7.1, 7.4, 7.5, float("nan")],
    "published": ["2019-12-31", "2020-01-01T10:00:00Z", "2020-01-11", "last week"],
    "channel": ["NileRed", "Other", None, ""],
    "genres": [["Drama", "War"], ["Comedy"], [], None],
    "title": ["You Won’t  BELIEVE it", "Cats in education", "子猫の動画", None],
    "short": [True, False, None, None],
    "leaning": ["left", "right", None, None],
}
SEED = {"year": 1990, "rating": 7.1, "genres": ["War", "Epic"], "published": "2020-01-02"}
NILE = {"attribute": "channel", "is": "NileRed"}
LATE = {"attribute": "year", "min": 1990}


def rules_of(condition, **limits):
    return parse_rules({"quotas": [condition | {"at_most": 0} | limits]})


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ({"attribute": "year", "min": 1990}, "-++?"),
        ({"attribute": "year", "max": 1990}, "++-?"),
        ({"attribute": "year", "above": 1989, "below": 1991}, "-+-?"),
        ({"attribute": "year", "min": 1990, "negate": True}, "+--?"),
        ({"attribute": "year", "is": ["1989", 1991]}, "+-+?"),
        ({"attribute": "published", "min": "2020-01-01"}, "-++?"),
        ({"attribute": "published", "max": "2020-01-01"}, "++-?"),
        ({"attribute": "published", "max": 2019}, "+--?"),
        ({"attribute": "published", "within": 2}, "++-?"),
        ({"attribute": "rating", "within": 0.3}, "++-?"),
        ({"attribute": "channel", "is": "nilered "}, "+-??"),
        ({"attribute": "channel", "min": 0}, "????"),
        ({"attribute": "channel", "same": True}, "????"),
        ({"attribute": "channel", "each": True}, "++??"),
        ({"attribute": "channel", "each": True, "values": ["Other"]}, "-+??"),
        ({"attribute": "genres", "is": ["War", "Comedy"]}, "++-?"),
        ({"attribute": "genres", "same": True}, "+--?"),
        ({"attribute": "genres", "same": False}, "-++?"),
        ({"attribute": "title", "contains": ["you won't believe"]}, "+--?"),
        ({"attribute": "title", "contains": "cat"}, "-+-?"),
        ({"attribute": "title", "contains": ["cation", "edu", ".*"]}, "---?"),
        ({"attribute": "title", "contains": "猫"}, "--+?"),
        ({"attribute": "short"}, "+---"),
        ({"attribute": "short", "is": False}, "-+++"),
        ({"attribute": "nowhere", "is": True}, "----"),
        ({"attribute": "leaning", "is": "left", "negate": True}, "-+++"),
        ({"attribute": "leaning", "each": True}, "++--"),
        ({"all": [NILE, LATE]}, "--??"),
        (LATE | {"unless": [NILE]}, "-+??"),
        ({"unless": [NILE, LATE]}, "---?"),
    ],
)
def test_truth(condition, expected):
    found = truth(rules_of(condition).quotas[0], Columns(CELLS, 4, flags={"leaning"}), SEED)
    assert "".join("-?+"[value] for value in found) == expected


def test_a_block_fails_safe_unless_told_otherwise():
    columns = Columns(CELLS, 4)
    assert blocked(rules_of(LATE), columns).tolist() == [False, True, True, True]
    assert blocked(rules_of(LATE, unknown="allow"), columns).tolist() == [False, True, True, False]


def test_nothing_is_like_the_seed_on_a_page_about_no_item():
    rules = rules_of({"attribute": "channel", "same": True})
    assert not blocked(rules, Columns(CELLS, 4), seed=None).any()
    assert blocked(rules, Columns(CELLS, 4), seed={}).all()


def test_an_items_title_and_id_are_attributes():
    columns = Columns.of_items([Item("s", "1", "u", "A Reaction"), Item("s", "2", "u", "Calm")])
    by_title = rules_of({"attribute": "title", "contains": "reaction"})
    assert blocked(by_title, columns).tolist() == [True, False]
    assert blocked(rules_of({"attribute": "id", "is": 2}), columns).tolist() == [False, True]

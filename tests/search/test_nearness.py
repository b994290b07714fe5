"""Added items are near the seed, take turns, and never pad a list."""

from dataclasses import replace

import numpy as np
import pytest

from reshelf.demo.films import catalogue
from reshelf.engine.inputs import Candidate
from tests.search.sites import NEW, OLD, Web, item, listed, reader, years

ONE_OLD = {"quotas": [OLD | {"at_least": 1}]}
NO_OLD = {"quotas": [OLD | {"at_most": 0}]}


def test_refining_finds_a_nearer_item_after_the_first_list_has_met_the_rules():
    lists = {"s": "abcd", "a": "xy", "b": "z", "c": "z", "d": "z", "z": "sbc"}
    web = Web(lists, years(old="xyz", new="abcd"), refine=3)
    search = web.search("s", ONE_OLD, web.cache("a"))
    assert search.want() is not None
    assert (search.refining, listed(search.outcome(None))[-1]) == (True, "x")
    outcome, log = web.run("s", ONE_OLD, web.cache("a"))
    assert listed(outcome)[-1] == "z"
    assert 1 <= len(log) <= 3


@pytest.mark.parametrize(
    ("rules", "fetches"), [({"refine": 0}, 0), ({"budget": 1}, 1), ({"method": "consul"}, 0)]
)
def test_refining_keeps_to_its_allowance_and_the_budget(rules, fetches):
    web = Web({"s": "abcd", "a": "x"}, years(old="x", new="abcd"), refine=3)
    outcome, log = web.run("s", ONE_OLD | rules, web.cache("a"))
    assert (len(log), outcome.unmet, outcome.notices) == (fetches, [], [])


def test_a_list_of_the_sites_own_picks_is_not_refined():
    web = Web({"s": "ab", "a": "x"}, years(old="ax", new="b"), refine=3)
    assert web.run("s", ONE_OLD)[1] == []


def test_an_item_that_lists_the_seed_beats_one_that_does_not():
    web = Web({"s": "ab", "a": "xy", "x": "pq", "y": "sq"}, years(old="xy", new="abpqs"))
    assert listed(web.run("s", ONE_OLD, web.cache("axy"))[0]) == list("ay")


def test_an_item_like_the_seed_beats_one_that_is_not():
    told = years(old="xy", new="abcdpqs")
    for id, genre in zip("sabcdpqxy", "WWWWWCCCW", strict=True):
        told[id]["genre"] = genre
    web = Web({"s": "abcd", "a": "pqxy"}, told)
    assert listed(web.run("s", ONE_OLD, web.cache("a"))[0]) == list("abcy")


def test_an_item_that_was_passed_over_gives_way():
    web = Web({"s": "ab", "a": "xy"}, years(old="xy", new="ab"))
    who = reader(passed_over=lambda ids: {"x": 3})
    assert listed(web.run("s", ONE_OLD, web.cache("a"))[0]) == list("ax")
    assert listed(web.run("s", ONE_OLD, web.cache("a"), who)[0]) == list("ay")


def test_a_blocks_gap_stays_empty_rather_than_take_a_far_item():
    web = Web({"s": "ab", "a": "c", "b": "c", "c": "x", "u": "y"}, years(old="bc", new="axy"))
    outcome, log = web.run("s", NO_OLD, web.cache("cu"))
    assert (listed(outcome), sorted(log)) == (["a"], list("ab"))
    assert "related" in outcome.notices[0].text


def test_far_items_come_only_as_long_shots_and_no_more_than_a_minimum_needs():
    web = Web({"s": "a", "a": "b", "b": "xyz"}, years(old="xyz", new="ab"))
    outcome, _ = web.run("s", ONE_OLD | {"k": 5})
    assert {p.item.id: p.why.long_shot for p in outcome.picks} == {"a": 0, "b": 0, "x": 1}


def test_where_titles_give_the_subject_a_caps_gap_keeps_to_it():
    titles = {"s": "Python loops", "a": "Python lists", "b": "Python sets"}
    titles |= {"x": "Signs of a heart attack", "y": "Python classes"}
    web = Web({"s": "ab", "a": "xy"}, {id: {"channel": id.replace("b", "a")} for id in titles})
    web.titles = titles
    cap = {"attribute": "channel", "each": True, "at_most": 1}
    assert listed(web.run("s", {"k": 4, "quotas": [cap]})[0]) == list("ay")


def test_quotas_hold_in_proportion_from_the_top():
    web = Web({"s": "abcdef", "a": "xyz"}, years(old="xyz", new="abcdef"))
    rules = {"quotas": [OLD | {"at_least": 3}, NEW | {"at_least": 3}]}
    assert listed(web.run("s", rules)[0]) == list("axbycz")
    assert listed(web.run("s", rules | {"method": "consul"})[0]) == list("abcxyz")


class Catalogue:
    def __init__(self, **nearness):
        self.nearness = nearness

    def candidates(self, shortlist):
        return [
            Candidate(item(id, year=1950), near, "catalogue", "Liked by the same people")
            for id, near in self.nearness.items()
        ]

    def similarity(self, items):
        return np.array([self.nearness.get(each.id, np.nan) for each in items])


def test_a_catalogue_meets_a_minimum_but_displaces_no_other_pick():
    web = Web({"s": "abc"}, years(new="abc"))
    who = replace(reader(), sources=[Catalogue(x=0.5, y=0.9)])
    outcome, log = web.run("s", ONE_OLD, who=who)
    assert (listed(outcome), log, outcome.picks[-1].why.rule) == (list("aby"), [], "catalogue")
    assert web.run("s", ONE_OLD | {"method": "consul"}, who=who)[0].unmet


def test_ignoring_popularity_keeps_to_the_pages_subject():
    films = catalogue()
    told = {id: {"votes": film.votes, "genres": film.genres} for id, film in films.items()}
    web = Web({id: film.related for id, film in films.items()}, told, refine=3)
    web.titles = {id: film.title for id, film in films.items()}
    [seed] = [id for id, film in films.items() if film.title == "Spirited Away"]
    outcome, _ = web.run(seed, {"independent_of": {"attribute": "votes", "cuts": [60]}})
    added = [films[id] for id in listed(outcome) if id not in films[seed].related]
    assert len(outcome.picks) == 10
    assert all("Animation" in film.genres for film in added)

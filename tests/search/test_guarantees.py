"""Consistent, sound and local, on seeded random sites."""

import random
from collections import Counter
from itertools import combinations, pairwise

import pytest

from reshelf.engine.memory_cache import MemoryCache
from reshelf_scrapers import Page
from tests.search.sites import METHODS, NEW, OLD, Web, item, listed, random_web, reader

HALVES = {"k": 6, "quotas": [OLD | {"at_least": 3}, NEW | {"at_least": 3}]}
MIXED = [
    OLD | {"at_least": 2},
    {"attribute": "channel", "each": True, "at_most": 1},
    {"attribute": "genres", "is": "horror", "at_most": 0},
]


@pytest.mark.parametrize("method", [name for name in METHODS if name != "private_walk"])
def test_with_no_rules_the_list_is_the_sites_own_less_what_was_seen(method):
    for seed in range(40):
        web, history = random_web(seed)
        cache = web.cache(random.Random(seed).sample(list(web.lists), 20))
        outcome, log = web.run("0", {"method": method}, cache, reader(history))
        assert listed(outcome) == [id for id in web.lists["0"] if id not in history]
        assert (log, outcome.unmet, outcome.notices) == ([], [], [])


@pytest.mark.parametrize("method", ["guided", "consul", "private_rank", "etp"])
def test_a_minimum_is_met_whenever_the_linked_pages_allow(method):
    verdicts = Counter()
    for seed in range(12 if method == "etp" else 80):
        web, history = random_web(seed)
        rules = HALVES | {"method": method, "budget": 100}
        outcome, _ = web.run("0", rules, who=reader(history))
        usable = [id for id in web.reachable("0")[1:] if id not in history]
        assert len(set(listed(outcome)) & set(usable)) == len(outcome.picks) == min(6, len(usable))
        expected = []
        for index, side in enumerate((range(1990), range(1990, 2100))):
            there, got = (
                sum(web.attributes[id].get("year", -1) in side for id in ids)
                for ids in (usable, listed(outcome))
            )
            assert got >= min(there, 3)
            expected += [(index, 3, got, "exhausted")] * (there < 3)
        assert [(u.quota, u.needed, u.got, u.reason) for u in outcome.unmet] == expected
        verdicts[bool(expected)] += 1
    assert len(verdicts) == 2


def obeys(web, ids):
    """Whether the caps of MIXED hold, and how many items count toward its minimum."""
    told = [web.attributes[id] for id in ids]
    channels = [each["channel"] for each in told if "channel" in each]
    capped = len(channels) == len(set(channels))
    clean = all("horror" not in each.get("genres", ["horror"]) for each in told)
    return capped and clean, sum(each.get("year", 2000) < 1990 for each in told)


def test_guided_meets_crossing_quotas_whenever_any_linked_list_does():
    for seed in range(40):
        web, history = random_web(seed, size=20)
        rules = {"k": 3, "quotas": MIXED, "budget": 100}
        outcome, _ = web.run("0", rules, who=reader(history))
        usable = [id for id in web.reachable("0")[1:] if id not in history]
        judged = (obeys(web, ids) for ids in combinations(usable, 2))
        assert (not outcome.unmet) == ((True, 2) in judged)


@pytest.mark.parametrize("method", METHODS)
def test_caps_hold_and_shortfalls_are_told_whatever_goes_wrong(method):
    for seed in range(10 if method == "etp" else 60):
        chance = random.Random(seed)
        web, history = random_web(seed)
        web.off_cards = tuple(chance.sample(["year", "channel", "genres"], chance.randint(0, 2)))
        web.broken = set(chance.sample(list(web.lists), 6))
        cached = chance.sample(list(web.lists), chance.choice([0, 8]))
        budget = chance.choice([0, 3, 12])
        rules = {"k": 5, "quotas": MIXED, "method": method, "budget": budget}
        outcome, log = web.run("0", rules, web.cache(cached), reader(history))
        assert len(set(log)) == len(log) <= budget
        assert not set(log) & {"0", *cached}
        assert not set(listed(outcome)) & {"0", *history}
        as_shown = Web({}, {pick.item.id: pick.item.attributes for pick in outcome.picks})
        within_caps, old = obeys(as_shown, listed(outcome))
        assert within_caps
        assert [(u.quota, u.got) for u in outcome.unmet] == ([(0, old)] if old < 2 else [])
        assert (len(outcome.picks) < 5) == any(each.code == "short" for each in outcome.notices)
        for pick in outcome.picks:
            path = pick.why.path
            assert not path or (path[0], path[-1]) == ("0", pick.item.id)
            assert all(b in web.lists[a] or a in web.lists[b] for a, b in pairwise(path))


@pytest.mark.parametrize("method", METHODS[:-1])
def test_asking_for_the_list_so_far_changes_nothing(method):
    for seed in range(15):
        web, history = random_web(seed)
        rules = HALVES | {"method": method}
        quiet, polled = (
            web.run("0", rules, web.cache(["20", "25"]), reader(history), poll)
            for poll in (False, True)
        )
        assert (listed(quiet[0]), quiet[1]) == (listed(polled[0]), polled[1])


class EndlessCache(MemoryCache):
    """Every page of an infinite site."""

    read = 0

    def lists(self, ids):
        self.read += len(ids)
        return {id: [f"{id}{digit}" for digit in range(10)] for id in ids}

    def listed_by(self, ids, each):
        return {id: [f"{id}x{number}" for number in range(each)] for id in ids}

    def items(self, ids):
        return {id: item(id, year=1950 if id.endswith("77") else 2000) for id in ids}

    def latest(self, limit):
        return [f"z{number}" for number in range(limit)]


@pytest.mark.parametrize(
    ("below", "most_read", "reasons"), [(1990, 150, []), (1900, 800, ["limit"])]
)
def test_an_endless_cache_is_read_only_so_far(below, most_read, reasons):
    cache = EndlessCache()
    seed = Page(item("s"), list(cache.items(cache.lists(["s"])["s"]).values()))
    rules = {"quotas": [{"attribute": "year", "below": below, "at_least": 1}]}
    outcome, log = Web({}).run(seed, rules, cache)
    assert cache.read < most_read
    assert (log, [unmet.reason for unmet in outcome.unmet]) == ([], reasons)

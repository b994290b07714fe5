"""Quotas, look-ups and reasons in the default search."""

from dataclasses import replace

import pytest

from reshelf.engine.outcome import StopReason
from reshelf_scrapers import Page
from tests.search.sites import NEW, OLD, Web, item, listed, reader, years

ONE_OLD = {"quotas": [OLD | {"at_least": 1}]}
EACH_YEAR = {"attribute": "year", "each": True, "at_most": 3}
LOOKING_UP = pytest.mark.parametrize("method", ["guided", "consul"])


def codes(outcome):
    return [notice.code for notice in outcome.notices]


def test_reads_first_the_page_nearest_the_cut():
    told = {id: {"year": year} for id, year in zip("abcx", (2020, 2010, 1992, 1985), strict=True)}
    outcome, log = Web({"s": "abc", "c": "x"}, told).run("s", ONE_OLD)
    assert (log, listed(outcome)) == (["c"], list("abx"))
    why = outcome.picks[-1].why
    assert (why.rule, why.path) == ("quotas[0]", list("scx"))
    assert why.text.startswith("Listed beside Film c, for your rule")
    assert outcome.mix[0].before == {"other": 1, "items from before 1990": 0}
    assert outcome.mix[0].after == {"other": 2 / 3, "items from before 1990": 1 / 3}


def test_follows_cached_links_backwards():
    web = Web({"s": "ab", "x": "a"}, years(old="x", new="ab"))
    outcome, log = web.run("s", ONE_OLD, web.cache("x"))
    assert (log, outcome.picks[-1].why.path) == ([], list("sax"))
    assert outcome.picks[-1].why.text.startswith("A long shot: listed beside Film a")


def test_the_rest_of_the_cache_serves_only_until_a_fetch_finds_better():
    told = years(old="xyz", new="abs")
    told["s"]["genre"] = told["y"]["genre"] = "war"
    web = Web({"s": "ab", "a": "x", "b": "x", "u": "zy"}, told)
    provisional = web.search("s", ONE_OLD, web.cache("u")).outcome(StopReason.SEARCHING)
    assert listed(provisional) == list("ay")
    assert provisional.picks[-1].why.long_shot
    assert listed(web.run("s", ONE_OLD, web.cache("u"))[0]) == list("ax")


def test_with_no_fetch_names_the_pages_likely_to_help_but_no_blocked_one():
    told = {id: {"year": year} for id, year in zip("abc", (2020, 1991, 1995), strict=True)}
    block = {"attribute": "title", "contains": "b", "at_most": 0}
    search = Web({"s": "abc"}, told).search("s", {"quotas": [*ONE_OLD["quotas"], block]})
    search.want()
    outcome = search.outcome(StopReason.ROBOTS)
    assert [(each.got, each.reason) for each in outcome.unmet] == [(0, "robots")]
    assert [each.id for each in outcome.open_next] == ["c"]  # 2020 is far from the cut


def test_a_list_shortened_by_history_is_refilled_only_under_rules():
    web = Web({"s": "abc", "a": "x", "b": "x", "c": "x"})
    assert listed(web.run("s", {}, who=reader("b"))[0]) == list("ac")
    outcome, log = web.run("s", {"k": 3}, who=reader("b"))
    assert (listed(outcome), len(log), outcome.picks[-1].why.rule) == (list("acx"), 1, "hide_seen")


@LOOKING_UP
def test_each_holds_for_every_named_value(method):
    told = {id: {"genre": genre} for id, genre in zip("abcxy", "DDDWC", strict=True)}
    quota = {"attribute": "genre", "each": True, "values": ["w", "c", "q"], "at_least": 1}
    web = Web({"s": "abc", "a": "xy"}, told)
    outcome, _ = web.run("s", {"method": method, "quotas": [quota]})
    assert sorted(listed(outcome)) == list("axy")
    assert [(each.reason, "for q" in each.text) for each in outcome.unmet] == [("exhausted", True)]


@LOOKING_UP
def test_looks_up_the_most_relevant_first_and_no_more_than_needed(method):
    web = Web({"s": "abcd"}, years(old="bd", new="ac"), off_cards=("year",))
    outcome, log = web.run("s", ONE_OLD | {"method": method, "k": 2})
    assert (log, listed(outcome), outcome.unmet) == (list("ab"), list("ab"), [])


def test_a_look_up_brings_its_list_free():
    web = Web({"s": "a", "a": "x"}, years(old="x", new="a"), off_cards=("year",))
    outcome, log = web.run("s", ONE_OLD)
    assert (log, listed(outcome)) == (list("ax"), ["x"])


@LOOKING_UP
def test_a_block_fails_safe(method):
    web = Web({"s": "abc"}, years(old="b", new="ac"), off_cards=("year",))
    rules = {"method": method, "quotas": [OLD | {"at_most": 0}]}
    assert listed(web.run("s", rules)[0]) == list("ac")
    outcome, _ = web.run("s", rules | {"budget": 2})
    assert (listed(outcome), codes(outcome)) == (["a"], ["left_out", "short"])
    outcome, log = web.run("s", rules | {"quotas": [OLD | {"at_most": 0, "unknown": "allow"}]})
    assert (listed(outcome), log) == (list("abc"), [])


@LOOKING_UP
def test_a_channels_fact_is_looked_up_once(method):
    told = {id: {"channel": "big", "subscribers": 10**6} for id in "ab"}
    told |= {id: {"channel": "small", "subscribers": 9} for id in "cd"}
    told |= {id: {"channel": "shy"} for id in "ef"}
    web = Web({"s": "abefcd"}, told, ("subscribers",), facts={"subscribers": "channel"})
    block = {"attribute": "subscribers", "above": 1000, "at_most": 0}
    outcome, log = web.run("s", {"method": method, "k": 2, "quotas": [block]})
    assert (listed(outcome), log) == (list("cd"), list("aec"))


@LOOKING_UP
def test_an_item_known_by_id_alone_is_looked_up_or_left_out(method):
    web = Web({"s": "abc"}, untitled="ab", broken={"b"})
    block = {"attribute": "sponsored", "at_most": 0}
    outcome, _ = web.run("s", {"method": method, "quotas": [block]})
    assert [pick.item.title for pick in outcome.picks] == ["Film a", "Film c"]


def test_a_page_about_no_item_has_a_list_but_nothing_to_compare_with():
    web = Web({"a": "x"}, years(old="x", new="a"))
    home = Page(None, [web.card("a")])
    assert web.run(home, ONE_OLD)[0].picks[0].why.path == list("ax")
    outcome, log = web.run(home, {"quotas": [{"attribute": "year", "within": 5, "at_least": 1}]})
    assert (listed(outcome), log, outcome.unmet[0].reason) == (["a"], [], "seed_unknown")


def test_same_and_within_compare_with_the_seed():
    told = years(old="sx", new="aby")
    told["s"]["genres"], told["y"]["genres"] = ["war", "drama"], ["drama"]
    quotas = [
        {"attribute": "year", "within": 5, "at_least": 1},
        {"attribute": "genres", "same": True, "at_least": 1},
    ]
    outcome, _ = Web({"s": "ab", "a": "x", "b": "y"}, told).run("s", {"quotas": quotas})
    assert listed(outcome) == list("xy")


@pytest.mark.parametrize(
    ("quotas", "reason", "most_fetches"),
    [
        ([{"attribute": "yaer", "below": 1990, "at_least": 1}], "unknown_attribute", 3),
        ([OLD | {"at_least": 5}], "conflict", 1),
        ([OLD | {"at_least": 3}, NEW | {"at_least": 3}], "conflict", 1),
        ([OLD | {"at_least": 3}, OLD | {"at_most": 1}], "conflict", 1),
        ([OLD | {"at_least": 3}, {"attribute": "year", "max": 1995, "at_most": 2}], "conflict", 0),
        ([OLD | {"at_least": 1}, NEW | {"negate": True, "at_most": 0}], "conflict", 1),
        ([{"attribute": "year", "is": 1950, "at_least": 4}, EACH_YEAR], "conflict", 1),
        ([{"attribute": "title", "max": 5, "at_least": 1}], "unknown_attribute", 0),
    ],
)
def test_does_not_spend_the_budget_on_what_cannot_be_had(quotas, reason, most_fetches):
    ids = list(map(str, range(99)))
    lists = {id: ids[4 * at + 1 : 4 * at + 5] for at, id in enumerate(ids)}
    outcome, log = Web(lists, years(old=ids[::2], new=ids[1::2])).run("0", {"quotas": quotas})
    assert {each.reason for each in outcome.unmet} == {reason}
    assert len(log) <= most_fetches


def test_a_failed_page_is_the_reason():
    outcome, _ = Web({"s": "a"}, years(new="a"), broken={"a"}).run("s", ONE_OLD)
    assert (outcome.unmet[0].reason, outcome.open_next) == ("unreachable", [])


@LOOKING_UP
def test_where_only_a_browser_sees_shelves_pages_are_named_not_fetched(method):
    told = years(old="x") | {"a": {"year": 1992}, "b": {"year": 2020}}
    web = Web({"s": "ab", "a": "x"}, told, lists_fetchable=False)
    outcome, log = web.run("s", ONE_OLD | {"method": method})
    assert (log, outcome.unmet[0].reason) == ([], "browser")
    assert outcome.open_next[0].id == "a"


def test_a_second_address_of_an_item_is_not_listed_beside_the_first():
    web = Web({"s": "ab"}, years(old="ab"), off_cards=("year",))
    search = web.search("s", {"quotas": [NEW | {"at_most": 0}]})
    while id := search.want():
        search.give(id, replace(web.page(id), item=item("a", year=1950)))
    assert listed(search.outcome(None)) == ["a"]


def test_why_names_the_quota_that_the_site_served_worst():
    told = years(new="abx")
    told["x"]["genre"] = "war"
    quotas = [NEW | {"at_least": 1}, {"attribute": "genre", "is": "war", "at_least": 1}]
    outcome, _ = Web({"s": "ab", "a": "x"}, told).run("s", {"quotas": quotas})
    assert [pick.why.rule for pick in outcome.picks] == ["quotas[0]", "quotas[1]"]


@pytest.mark.parametrize(
    "other",
    [
        {"attribute": "year", "min": 1940, "max": 1960, "at_most": 1},
        {"attribute": "year", "each": True, "at_most": 1},
        {"attribute": "year", "above": 1980, "at_least": 1},
    ],
)
def test_goes_on_when_the_items_so_far_clash_but_others_need_not(other):
    web = Web({"s": "abc", "a": "x"}, years(old="ab", new="c") | {"x": {"year": 1985}})
    outcome, _ = web.run("s", {"k": 2, "quotas": [OLD | {"at_least": 2}, other]})
    assert (listed(outcome), outcome.unmet) == (list("ax"), [])


def test_a_block_that_compares_text_with_a_number_costs_no_fetch():
    block = {"attribute": "title", "max": 5, "at_most": 0}
    outcome, log = Web({"s": "abcde"}).run("s", {"quotas": [block]})
    assert (log, "not a number" in outcome.notices[0].text) == ([], True)


def test_addresses_that_all_lead_to_one_page_count_once():
    search = Web({"s": "abc"}, off_cards=("year",)).search("s", {"quotas": [NEW | {"at_most": 0}]})
    while id := search.want():
        search.give(id, Page(item("elsewhere", year=1950), []))
    assert listed(search.outcome(None)) == ["a"]


def test_a_caps_gap_is_filled_with_an_item_known_not_to_count():
    web = Web({"s": "ab", "a": "xy"}, years(old="ab", new="y"))
    outcome, _ = web.run("s", {"quotas": [OLD | {"at_most": 1}]}, web.cache("a"))
    assert listed(outcome) == list("ay")


@LOOKING_UP
def test_a_cap_holds_for_values_that_are_not_looked_up(method):
    told = {id: {"studio": studio} for id, studio in zip("abcd", "PPQP", strict=True)}
    web, cap = Web({"s": "abcd"}, told, ("studio",)), {"attribute": "studio", "each": True}
    rules = {"method": method, "budget": 3, "quotas": [cap | {"at_most": 1}]}
    outcome, _ = web.run("s", rules)
    assert listed(outcome) == list("ac")
    assert (outcome.notices[0].code, outcome.notices[0].quota) == ("left_out", 0)
    allowing = {"budget": 0, "quotas": [cap | {"at_most": 1, "unknown": "allow"}]}
    assert listed(web.run("s", rules | allowing)[0]) == list("abcd")


def test_an_unchecked_item_stays_while_it_could_not_break_the_cap():
    web = Web({"s": "abc"}, years(old="abc"), off_cards=("year",))
    assert listed(web.run("s", {"budget": 0, "quotas": [OLD | {"at_most": 2}]})[0]) == list("ab")


def test_a_value_known_to_be_absent_is_in_no_group():
    web = Web({"s": "abc"}, years(old="a"), off_cards=("year",))
    assert listed(web.run("s", {"quotas": [OLD | {"at_most": 1}]})[0]) == list("abc")


def test_a_blocked_candidate_is_no_proof_of_a_conflict():
    told = years(old="xy", new="abc")
    told["x"]["genre"] = "action"
    block = {"attribute": "genre", "is": "action", "at_most": 0, "unknown": "allow"}
    rules = {"k": 2, "quotas": [OLD | {"at_least": 1}, NEW | {"at_least": 1}, block]}
    outcome, _ = Web({"s": "abx", "x": "y"}, told).run("s", rules)
    assert (listed(outcome), outcome.unmet) == (list("ay"), [])

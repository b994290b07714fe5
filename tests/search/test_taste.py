"""Calibration, independence, history votes, offers and a rating model in the search."""

from dataclasses import replace

import pytest

from reshelf.engine.inputs import Candidate, Seen
from reshelf.engine.scoring.personal import Taste
from tests.search.sites import OLD, Web, item, listed, reader, years


def tree(attributes):
    """An ever branching site, where `attributes` describes an item by its number."""
    ids = list(map(str, range(2000)))
    lists = {id: ids[4 * at + 1 : 4 * at + 5] for at, id in enumerate(ids)}
    return Web(lists, {id: attributes(int(id)) for id in ids})


def taste(history, seed, lists):
    ids = [id for page, listed in lists.items() for id in (page, *listed)]
    return Taste(history, seed, lists, {id: item(id) for id in ids})


def to_history(**more):
    return {"calibrate": {"attribute": "genre", "strength": 0.8}, "budget": 100} | more


def test_searches_for_the_categories_that_the_history_has():
    web = tree(lambda n: {"genre": "war" if n > 4 and n % 2 else "drama"})
    history = [item(f"h{n}", genre=("war", "drama")[n % 2]) for n in range(4)]
    outcome, log = web.run("0", to_history(), who=reader(history))
    [mix] = outcome.mix
    assert mix.before == {"drama": 1}
    assert mix.after == mix.target == {"drama": 0.5, "war": 0.5}
    assert (len(log), outcome.picks[-1].why.rule) == (1, "calibrate")


def test_gives_up_on_a_category_that_does_not_turn_up():
    history = [item(f"h{n}", genre="war") for n in range(4)]
    _, log = tree(lambda n: {"genre": "drama"}).run("0", to_history(), who=reader(history))
    assert 2 <= len(log) <= 8


def test_too_little_history_leaves_the_list_uncalibrated():
    web = tree(lambda n: {"genre": "drama"})
    outcome, log = web.run("0", to_history(), who=reader([item("h", genre="war")]))
    assert (listed(outcome), log) == (list("1234"), [])
    assert [notice.code for notice in outcome.notices] == ["too_little_history"]


@pytest.mark.parametrize("cached", [0, 400])
def test_groups_stand_equal_however_lopsided_the_site_and_above_a_floor(cached):
    web = tree(lambda n: {"votes": 900 if n < 5 or n % 4 > 1 else (1, 20)[n % 4]})
    rules = {
        "independent_of": {"attribute": "votes", "cuts": [50]},
        "quotas": [{"attribute": "votes", "below": 10, "at_most": 0}],
    }
    outcome, log = web.run("0", rules, web.cache(map(str, range(cached))))
    assert sorted(pick.item.attributes["votes"] for pick in outcome.picks) == [20, 20, 900, 900]
    assert len(log) == (0 if cached else 4)


def test_personal_lists_what_the_historys_shelves_agree_on():
    web = Web({"s": "abc"} | dict.fromkeys("hijkl", "x"))
    outcome, log = web.run("s", {"personal": True}, web.cache("hijkl"), reader("hijkl"))
    [why] = [pick.why for pick in outcome.picks if pick.item.id == "x"]
    assert (log, why.rule, why.path[0] in "hijkl") == ([], "personal", True)
    outcome, _ = web.run("s", {"personal": True}, who=reader("hijkl"))
    assert (listed(outcome), outcome.notices[0].code) == (list("abc"), "no_personal_pages")


def test_old_pages_count_only_for_a_reader_whose_order_says_nothing():
    lists = {str(n): [f"{n // 8}-{rank}" for rank in range(5)] for n in range(40)}

    def oldest_vote(order):
        *history, seed = map(str, order)
        return taste([Seen(item(id)) for id in history], seed, lists).votes["0"]

    assert oldest_vote(range(40)) < 0.001
    assert oldest_vote(sorted(range(40), key=lambda n: n % 8)) > 0.9


def test_a_disliked_item_has_no_vote():
    lists = dict.fromkeys("shd", "x")
    assert set(taste([Seen(item("h")), Seen(item("d"), 0)], "s", lists).votes) == {"h"}


def test_personal_favours_the_kind_that_the_reader_chose_from_what_was_offered():
    history = [f"h{n}" for n in range(12)]
    told = {id: {"genre": "war"} for id in [*history, "b"]} | {"a": {"genre": "drama"}}
    web = Web(dict.fromkeys(["s", *history], "ab"), told)
    outcome, _ = web.run("s", {"personal": True}, web.cache(history), reader(history))
    assert listed(outcome) == list("ba")


def test_a_near_offer_spares_a_fetch_and_a_far_one_is_the_last_resort():
    web = Web({"s": "a", "a": "x"}, years(old="x", new="a"))
    rules = {"quotas": [OLD | {"at_least": 1}]}
    near = Candidate(item("o", year=1950), 0.2, "model", "Near by the model")
    outcome, log = web.run("s", rules, who=reader(offers=[near]))
    assert (listed(outcome), log, outcome.picks[0].why.rule) == (["o"], [], "model")
    far = reader(offers=[replace(near, nearness=0)])
    assert listed(web.run("s", rules, who=far)[0]) == ["x"]
    assert listed(web.run("s", rules | {"budget": 0}, who=far)[0]) == ["o"]
    assert listed(web.run("s", rules, who=reader("o", offers=[near]))[0]) == ["x"]


def test_another_sites_item_is_neither_fetched_nor_confused_with_ours():
    abroad = Candidate(replace(item("a"), site="other.example"), 0.9, "also_from", "From abroad")
    web = Web({"s": "ab"}, years(new="ab"), off_cards=("year",))
    rules = {"also_from": ["other.example"], "quotas": [OLD | {"at_most": 1}]}
    outcome, log = web.run("s", rules, who=reader(offers=[abroad]))
    assert [pick.item.site for pick in outcome.picks] == ["films.example", "other.example"]
    assert ([pick.why.rule for pick in outcome.picks], log) == ([None, "also_from"], ["a"])


def test_a_model_reorders_the_items_that_it_knows():
    liking = {"a": 0.0, "c": 1.0}
    who = reader(liking=lambda items: [liking.get(each.id) for each in items])
    outcome, _ = Web({"s": "abc"}).run("s", {"model": {"name": "films"}}, who=who)
    assert listed(outcome) == list("cba")


def test_calibration_takes_related_items_and_no_others():
    told = {id: {"genre": "war" if id in "xy" else "drama"} for id in "abxy"}
    web = Web({"s": "ab", "u": "xy", "a": "x"}, told)
    who = reader([item(f"h{n}", genre=("war", "drama")[n % 2]) for n in range(4)])
    assert listed(web.run("s", to_history(budget=0), web.cache("u"), who)[0]) == list("ab")
    assert listed(web.run("s", to_history(budget=0), web.cache("ua"), who)[0]) == list("ax")


@pytest.mark.parametrize(
    ("war_films", "strength", "said"), [((), 0.5, True), ((), 0.2, False), ((3, 4), 0.5, False)]
)
def test_says_when_the_list_is_far_from_the_readers_own_shares(war_films, strength, said):
    web = tree(lambda n: {"genre": "war" if n in war_films else "drama"})
    mix = {"attribute": "genre", "to": {"drama": 1, "war": 1}, "strength": strength}
    outcome, _ = web.run("0", {"calibrate": mix})
    texts = [notice.text for notice in outcome.notices if notice.code == "mix_missed"]
    assert ["0 of 2 for war" in text for text in texts] == [True] * said


def test_a_block_on_one_topic_does_not_end_the_search_for_another():
    web = tree(lambda n: {"about war": n == 1, "about cats": n == 9})
    quotas = [{"about": "war", "at_most": 0}, {"about": "cats", "at_least": 1}]
    outcome, _ = web.run("0", {"quotas": quotas})
    assert (outcome.unmet, "9" in listed(outcome)) == ([], True)


def test_a_cap_for_each_value_counts_only_the_items_about_its_topic():
    web = tree(lambda n: {"channel": "one", "about war": n in (1, 2)})
    cap = {"attribute": "channel", "each": True, "about": "war", "at_most": 1}
    outcome, _ = web.run("0", {"quotas": [cap]})
    assert listed(outcome)[:3] == list("134")


def test_a_rule_that_touches_neither_list_has_no_mix():
    blocks = [
        {"attribute": "genre", "is": "war", "at_most": 0},
        {"attribute": "id", "is": "2", "at_most": 0},
    ]
    outcome, _ = tree(lambda n: {"genre": "drama"}).run("0", {"quotas": blocks})
    assert outcome.mix == []

"""How each kind of rule acts on each kind of feed."""

import random
from collections import Counter

import pytest

from reshelf.engine.feed import for_feed, judge
from reshelf.engine.inputs import Reader
from reshelf.rules import parse_rules
from reshelf_scrapers import Item
from tests.feeds.news import HOME, SITE, block, card, cards, hidden

ONE_EACH = {"attribute": "author", "each": True, "at_most": 1}


def in_new_order(feed):
    return [int(item["id"]) for item in sorted(feed["items"], key=lambda item: item["position"])]


def test_a_block_hides_in_place_and_says_why(news):
    feed = news.page(cards("ABA"), {"quotas": [ONE_EACH, block("a")]})
    assert [(item["id"], item["hidden"]) for item in feed["items"]] == [
        ("1", True), ("2", False), ("3", True),
    ]  # fmt: skip
    assert feed["items"][0]["why"]["rule"] == "quotas[1]"
    assert news.live.network.asked == []


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"quotas": [{"attribute": "author", "is": "Z", "at_least": 2}]},
        {"quotas": [{"attribute": "author", "same": True, "at_most": 0}]},
        {"quotas": [block("A") | {"until": "2001-01-01"}]},
    ],
)
def test_without_a_rule_that_applies_a_feed_is_untouched(news, rules):
    news.client.post("/v1/history", json={"url": f"{HOME}story/1"})
    news.save(rules)
    feed = news.page(cards("AAB"))
    assert (hidden(feed), feed["notices"], in_new_order(feed)) == ([], [], [1, 2, 3])
    [feed, *_] = news.at()["feeds"]
    assert not feed["active"]
    assert feed["card"] not in news.at()["cards"]


@pytest.mark.parametrize(("path", "gone"), [("", [1, 3, 4]), ("search", [4]), ("saved", [4])])
def test_only_blocks_act_outside_recommendations(news, path, gone):
    news.client.post("/v1/history", json={"url": f"{HOME}story/1"})
    assert hidden(news.page(cards("ABBZ"), {"quotas": [ONE_EACH, block("Z")]}, path)) == gone


def test_a_cap_holds_within_each_run_of_k_shown_cards(news):
    assert hidden(news.page(cards("AABCAB"), {"k": 3, "quotas": [ONE_EACH]})) == [2]
    share = {"attribute": "author", "is": "A", "at_most": "20%"}
    assert hidden(news.page(cards("AAAB"), {"quotas": [share]})) == [3]


def test_a_cap_counts_the_cards_shown_before_and_after_a_batch(news):
    rules = {"quotas": [ONE_EACH]}
    a, b = news.batch(cards("AB"), rules)["items"]
    feed = news.batch([a, card(3, "A"), "<li></li>", card(4, "B"), card(5, "C"), b], rules)
    assert [(item["card"], item["hidden"]) for item in feed["items"]] == [
        (1, True), (3, True), (4, False),
    ]  # fmt: skip


@pytest.mark.parametrize("seed", range(40))
def test_caps_hold_however_a_feed_is_cut_into_batches(seed):
    chance = random.Random(seed)
    k, most = chance.randint(2, 8), chance.randint(1, 2)
    given = {"k": k, "quotas": [ONE_EACH | {"at_most": most}]}
    if chance.random() < 0.5:
        given["prefer"] = [{"attribute": "author", "is": "A", "weight": 1}]
    rules, shown, total = for_feed(parse_rules(given), True), [], 0
    for _ in range(8):
        authors = chance.choices("ABCDEFGHI", k=chance.randint(1, 12))
        new = [Item(SITE, str(total := total + 1), "", attributes={"author": a}) for a in authors]
        cut = chance.randint(0, len(shown))
        before, after = shown[:cut][-(k - 1) :], shown[cut:][: k - 1]
        items = before + new + after
        old = set(range(len(items))) - set(range(len(before), len(before) + len(new)))
        verdicts = judge(items, old, rules, Reader()).verdicts
        assert sorted(each.position for each in verdicts.values()) == list(range(len(new)))
        order = sorted(verdicts, key=lambda at: verdicts[at].position)
        shown[cut:cut] = [items[at] for at in order if not verdicts[at].hidden]
    assert len(shown) >= k
    for start in range(len(shown)):
        assert (
            max(Counter(i.attributes["author"] for i in shown[start : start + k]).values()) <= most
        )


def test_a_card_that_cannot_be_judged_stays_and_the_rule_is_named(news):
    feed = news.page(cards(["A", "", "B"]), {"quotas": [block("A")]})
    [notice] = feed["notices"]
    assert (hidden(feed), notice["code"], notice["quota"]) == ([1], "unchecked", 0)
    assert notice["cards"] == [1]


def test_the_cache_fills_in_a_card_but_does_not_overrule_it(news):
    for id in (1, 2):
        page = {"url": f"{HOME}story/{id}", "html": '<h1>Old</h1><p id="year">1970</p>'}
        news.client.post("/v1/pages", json=page).raise_for_status()
    rules = {"quotas": [{"attribute": "year", "below": 1980, "at_most": 0}]}
    assert hidden(news.page([card(1), card(2, year=2001)], rules)) == [1]


def test_a_page_lends_its_author_to_cards_that_name_none(news):
    rules, head = {"quotas": [block("Ann")]}, "<header><h1>Ann</h1></header>"
    assert hidden(news.page(cards(["", "Bob"]), rules, "by/ann", head)) == [1]
    assert hidden(news.batch(cards(["", "Bob"]), rules, "by/ann", "author", context=head)) == [1]


@pytest.mark.parametrize(
    "rules",
    [
        {"prefer": [{"attribute": "author", "is": "B", "weight": 1}]},
        {"calibrate": {"attribute": "author", "to": {"A": 1, "B": 1}, "strength": 0.9}},
        {"independent_of": {"attribute": "author"}},
    ],
    ids=lambda rules: next(iter(rules)),
)
def test_softer_rules_reorder_where_they_may(news, rules):
    feed = cards("A" * 10 + "B" * 10)
    moved = news.batch(feed, rules, reorder=True)
    assert [int(item["id"]) for item in moved["items"]] == list(range(1, 21))
    assert sum(id > 10 for id in in_new_order(moved)[:10]) >= 4
    assert (hidden(moved), moved["items"][10]["why"]["rule"]) == ([], next(iter(rules)))
    for still in (news.batch(feed, rules), news.page(feed, rules, "search")):
        assert in_new_order(still) == list(range(1, 21))


def test_rules_for_all_sites_act_too(news):
    news.client.put("/v1/rules/*", json={"quotas": [block("A")]}).raise_for_status()
    assert hidden(news.page(cards("AB"))) == [1]


def test_a_shelfs_later_cards_are_compared_with_its_seed(news):
    page = f'<h1>Seed</h1><p id="year">1970</p><ul id="similar">{card(2)}</ul>'
    news.client.post("/v1/pages", json={"url": f"{HOME}story/1", "html": page})
    rules = {"quotas": [{"attribute": "year", "same": True, "at_most": 0}]}
    later = [card(3, year=1970), card(4, year=1999)]
    assert hidden(news.batch(later, rules, "story/1", "shelf")) == [3]
    assert hidden(news.batch(later, rules, "story/1", "home")) == []


def test_what_one_feed_said_of_an_item_serves_another(news):
    news.page([card(1, "A")])
    assert hidden(news.page([card(1), card(2)], {"quotas": [block("A")]}, "search")) == [1]

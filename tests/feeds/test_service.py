"""Which feeds a page has, their switches, and what is stored of them."""

import json

import pytest

from reshelf_scrapers import Document, Feed, Item, Scraper, read_feeds
from tests.feeds.news import HOME, SITE, block, card, cards, hidden

OLD = {"budget": 0, "quotas": [{"attribute": "year", "below": 1980, "at_least": 1}]}
MET = [card(7, year=1970, title="Wood kiln firing at night"), card(8, year=1970, title="Tax law")]


def added_to_shelf(news):
    html = f'<h1>Firing a wood kiln</h1><ul id="related">{card(2, year=2000)}{card(3, year=2001)}'
    shelf = news.live.recommend(f"{HOME}story/1", OLD, html=html)
    return [item["id"] for item in shelf["items"] if item["why"]["rule"] == "feeds"]


def stored(news):
    with news.live.service.store.db.read() as connection:
        return {id for (id,) in connection.execute("SELECT id FROM feed_items")}


def test_an_address_gives_its_feeds_and_whether_a_rule_acts(news):
    news.save({"quotas": [{"attribute": "author", "each": True, "at_most": 1}]})
    found = {path: news.at(path)["feeds"] for path in ("", "search", "story/1", "about")}
    assert {path: [(f["name"], f["active"]) for f in feeds] for path, feeds in found.items()} == {
        "": [("home", True)],
        "search": [("search", False)],
        "story/1": [("shelf", True), ("home", True)],
        "about": [],
    }
    assert news.client.get("/v1/feeds?url=https://other.example/").json()["site"] is None


def test_a_cart_has_no_feed_whatever_the_scraper_says(news):
    assert (news.at("cart")["feeds"], news.at("cart")["private"]) == ([], True)
    assert news.page(cards("A"), path="cart") is None
    assert news.batch(cards("A"), path="cart")["items"] == []


def test_a_feed_that_is_off_is_left_alone_and_stays_off_after_a_restore(news):
    path = f"/v1/sites/{SITE}/feeds"
    news.save({"quotas": [block("A")]})
    news.client.put(f"{path}/home", json={"on": False}).raise_for_status()
    assert (news.page(cards("A")), news.at()["feeds"][0]["active"]) == (None, False)
    assert (stored(news), hidden(news.page(cards("A"), path="search"))) == (set(), [1])
    backup = news.client.get("/v1/backup").content
    news.client.put(f"{path}/home", json={"on": True})
    assert hidden(news.page(cards("A"))) == [1]
    news.client.post("/v1/restore", content=backup).raise_for_status()
    assert [each["name"] for each in news.client.get(path).json() if not each["on"]] == ["home"]
    assert news.client.put(f"{path}/hom", json={"on": False}).status_code == 404


def test_related_cards_become_candidates_until_they_expire(news):
    assert added_to_shelf(news) == []
    news.page(MET)
    assert added_to_shelf(news) == ["7"]
    with news.live.service.store.db.write() as connection:
        connection.execute("UPDATE feed_items SET met_at = met_at - 8 * 86400")
    assert added_to_shelf(news) == []
    news.page([card(9)])
    assert stored(news) == {"9"}


@pytest.mark.parametrize("how", [{"path": "search"}, {"path": "saved"}, {"remember": False}])
def test_searches_own_lists_and_private_windows_are_not_stored(news, how):
    assert len(news.page(MET, **how)["items"]) == 2
    assert stored(news) == set()


def test_forgetting_covers_cards_and_the_page_that_they_were_on(news, reshelf):
    news.page([card(5), card(6)])
    news.page(MET, path="story/1")
    for id, left in ((1, {"5", "6"}), (5, {"6"})):
        news.client.post("/v1/history", json={"url": f"{HOME}story/{id}"})
        news.client.delete("/v1/history", params={"url": f"{HOME}story/{id}"}).raise_for_status()
        assert stored(news) == left
    news.client.delete("/v1/history", params={"site": SITE}).raise_for_status()
    assert stored(news) == set()


def test_scrape_gives_a_shelf_and_the_feeds_apart(news, reshelf, tmp_path):
    page = tmp_path / "page.html"
    page.write_text(f'<main><ul id="related">{card(2)}</ul><ul>{card(3)}{card(3)}</ul></main>')
    read = json.loads(reshelf("scrape", f"{HOME}story/1", "--file", page, "--json").stdout)
    assert [item["id"] for item in read["related"]] == ["2"]
    assert [(f["name"], [i["id"] for i in f["items"]]) for f in read["feeds"]] == [
        ("home", ["3", "3"])
    ]


@pytest.mark.parametrize(
    ("body", "cause"),
    [({}, "`html` or `batches`"), ({"batches": [{"feed": "home", "cards": [{}]}]}, "`shown`")],
)
def test_a_request_without_cards_is_refused(news, body, cause):
    reply = news.client.post("/v1/feeds", json={"url": HOME, **body})
    assert (reply.is_client_error, cause in reply.text) == (True, True)


def test_a_card_describes_its_item_to_the_history_and_the_editor(news):
    news.page([card(1, "Ann", title="Wood kilns")])
    assert "Ann" in news.client.get(f"/v1/sites/{SITE}").text
    news.client.post("/v1/history", json={"url": f"{HOME}story/1"}).raise_for_status()
    assert "Wood kilns" in news.client.get("/v1/history", params={"site": SITE}).text


def test_a_class_can_describe_a_feed_and_cannot_name_another_sites_item():
    class Stories(Scraper):
        name, hosts, item, url = "stories", (SITE,), r"^/story/(?P<id>\d+)", "/story/{id}"
        feeds = (Feed(name="home", at="^/$", card="li", fields={"title": "a"}),)

        def read_cards(self, feed, cards):
            return [*super().read_cards(feed, cards), Item(SITE, "9", "https://other.example/")]

    [(_, items)] = read_feeds(Stories(), Document(HOME, card(1)))
    assert [(item.id, item.title) for item in items] == [("1", "Story 1")]

"""Which of an item's values counts: the open page's, then the newest, and never an expired one."""

import shutil
import sqlite3
import time
from contextlib import closing, contextmanager
from unittest.mock import patch

import pytest

from reshelf.store import Store
from tests.film_site import SCRAPER
from tests.service.test_fetching import related
from tests.service.test_shelves import ids
from tests.service.test_store import FORMATS, SITE, kept

DAY = 86400
CHEAP = {"quotas": [{"attribute": "price", "min": 51, "at_most": 0}]}
NO_ADVERTS = {"quotas": [{"attribute": "advert", "is": True, "at_most": 0}]}


@contextmanager
def clock(days):
    """Runs with the clock set wrong by so many days."""
    now = time.time
    with patch("time.time", lambda: now() + days * DAY):
        yield


@pytest.fixture
def shop(site, home):
    """Prices are on each item's page, and on the cards of the pages in `priced_cards`."""
    price = 'price = { select = "%s", as = "number" }\n'
    scraper = SCRAPER.format(port=site.port).replace("[page]\n", "[page]\n" + price % "main .price")
    scraper += price % ".price" + 'advert = { select = ".ad", as = "flag" }\n'
    (home / "scrapers" / f"films-{site.port}.toml").write_text(scraper)
    site.prices, site.priced_cards, site.adverts = {}, set(site.lists), set()

    def tag(film):
        return f'<b class="price">${site.prices.get(film, 10)}</b>'

    def html(film):
        cards = "".join(
            f'<li><a href="/film/{n}"><i class="title">Film {n}</i></a>'
            + tag(n) * (film in site.priced_cards)
            + '<i class="ad">Ad</i>' * ((film, n) in site.adverts)
            for n in site.lists[film]
        )
        return f'<main><h1>Film {film}</h1>{tag(film)}</main><ul id="related">{cards}</ul>'

    site.html = html
    return site


def prices(items):
    return {int(item["id"]): item["attributes"].get("price") for item in items}


@pytest.mark.parametrize("days", [-300, 365])
@pytest.mark.parametrize("budget", [0, 2, 12])
def test_an_expired_price_is_never_shown(live, shop, days, budget):
    shop.priced_cards = set()
    with clock(days):
        for film in range(1, 9):
            related(live, shop.url(film))
    shop.prices[2] = 99
    shelf = live.recommend(shop.url(1), CHEAP | {"budget": budget}, html=shop.html(1))
    assert 2 not in ids(shelf["items"])
    assert shelf["items"] or not budget


@pytest.mark.parametrize("remember", [True, False])
def test_the_open_page_beats_the_cache_and_other_pages(live, shop, remember):
    shop.lists[3] = [2, 8, 9]
    related(live, shop.url(2))
    shop.prices[2] = 99
    opened, shop.prices[2] = shop.html(1), 10
    shelf = live.recommend(shop.url(1), CHEAP | {"k": 14}, html=opened, remember=remember)
    assert shelf["fetches"]
    assert 2 not in ids(shelf["items"])


def test_a_card_that_links_to_an_alias_keeps_its_own_values(live, shop):
    shop.answers["/film/99"] = (301, {"Location": "/film/2"}, "")
    related(live, shop.url(99))
    shop.lists[1], shop.prices[99] = [99, 3], 99
    shelf = live.recommend(shop.url(1), CHEAP, html=shop.html(1))
    assert prices(shelf["original"]) == {2: 99, 3: 10}
    assert 2 not in ids(shelf["items"])


def test_an_older_export_replaces_no_newer_value(live, shop):
    shop.priced_cards = set()
    with clock(-2):
        related(live, shop.url(2))
    with clock(-0.5):
        related(live, shop.url(1))  # a newer page, which holds the old price
    exported = live.client.get("/v1/cache/export").json()
    live.client.delete("/v1/cache")
    shop.prices[2] = 99
    with clock(-1):
        related(live, shop.url(2))
    live.client.post("/v1/cache/import", json=exported).raise_for_status()
    assert prices(related(live, shop.url(1)).json()["related"])[2] == 99


def test_an_import_reads_a_number_given_as_text_or_stores_nothing(live, shop):
    shop.prices[2] = 99
    for film in (1, 20):
        related(live, shop.url(film))
    exported = live.client.get("/v1/cache/export").json()
    live.client.delete("/v1/cache")
    cards = [card["attributes"] for page in exported for card in page["related"]]
    for values in cards:
        values["price"] = str(values["price"])
    last, cards[-1]["price"] = cards[-1]["price"], "cheap"
    refusal = live.client.post("/v1/cache/import", json=exported).json()["detail"]
    assert "row 2" in refusal and "its price, 'cheap', is not a number" in refusal
    assert live.client.get("/v1/cache").json() == []

    cards[-1]["price"] = last
    live.client.post("/v1/cache/import", json=exported).raise_for_status()
    shelf = live.recommend(shop.url(1), CHEAP | {"budget": 0})
    assert prices(shelf["items"]) == dict.fromkeys(range(3, 8), 10)


@pytest.mark.parametrize("posted", [True, False])
def test_an_advert_is_one_only_where_it_was_placed(live, shop, posted):
    shop.adverts = {(1, 4), (2, 5)}
    for film in (1, 2, 3, 4, 5):
        related(live, shop.url(film))
    html = shop.html(1) if posted else None
    shown = ids(live.recommend(shop.url(1), NO_ADVERTS | {"k": 14}, html=html)["items"])
    assert (4 in shown, 5 in shown) == (False, True)


def test_a_clock_that_was_ahead_leaves_nothing_stuck(live, site):
    with clock(365):
        live.client.delete("/v1/history", params={"all": True}).raise_for_status()
        related(live, site.url(1))
        site.answers["/film/9"] = (429, {"Retry-After": "60"}, "slow down")
        related(live, site.url(9))
    site.lists[1] = [8, 9]
    for _ in ("fetched", "cached"):
        assert ids(related(live, site.url(1)).json()["related"]) == [8, 9]
    assert site.fetched == ["/film/1", "/film/9", "/film/1"]


def test_a_new_address_or_a_forget_stays_cheap_for_an_item_on_many_pages(tmp_path):
    def steps(pages, work):
        store, counted = Store(tmp_path / f"{pages}-{work.__name__}.db"), []
        with store.db.write() as connection:
            for number in range(10, 10 + pages):
                store.pages.put(kept(number, [1, 2]))
            store.pages.put(kept(3, [2]))
            connection.set_progress_handler(lambda: counted.append(1), 20)
            work(store.pages)
            connection.set_progress_handler(None, 0)
        return len(counted)

    def move(pages):
        pages.add_alias(SITE, "1", "3", "")
        assert pages.site(SITE).lists(["10"]) == {"10": ["3", "2"]}
        assert pages.site(SITE).listed_by(["3"], 2) == {"3": ["10", "100"]}

    def forget(pages):
        pages.forget(SITE, ["1"])

    assert steps(400, move) < 1.5 * steps(100, move)
    assert steps(400, forget) < 5 * steps(100, forget)


def test_the_values_and_adverts_of_format_1_arrive_whole(tmp_path):
    path = shutil.copy(FORMATS / "1.db", tmp_path / "reshelf.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE pages SET fetched_at = ?", [time.time()])
        connection.execute(
            "UPDATE items SET attributes = ? WHERE id = '2'", ['{"price":5,"advert":true}']
        )
    cards = Store(path).pages.get(SITE, "1").page.related
    assert [card.attributes for card in cards] == [{"price": 5, "advert": True}, {}]

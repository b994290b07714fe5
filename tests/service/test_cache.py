"""What the cache must not learn from a site's passing states, and what it must unlearn."""

import gzip

from reshelf.store import pages
from tests.service.test_fetching import related
from tests.service.test_shelves import THREE_OLD, codes, ids, old


def post(live, site, film, html=None):
    page = {"url": site.url(film), "html": html or site.html(film)}
    return live.client.post("/v1/pages", json=page).raise_for_status().json()


def test_a_page_posted_before_its_shelf_was_drawn_is_fetched(live, site):
    post(live, site, 1, '<h1>Film 1</h1><ul id="related"></ul>')
    assert ids(related(live, site.url(1)).json()["related"]) == site.lists[1]


def test_a_half_drawn_shelf_does_not_replace_the_whole(live, site):
    whole = site.lists[1]
    post(live, site, 1)
    site.lists[1] = whole[:2]
    post(live, site, 1)
    assert ids(related(live, site.url(1)).json()["related"]) == whole


def test_pages_with_no_shelf_expire_soon(live, site, monkeypatch):
    site.answers = {f"/film/{n}": (200, {}, "<h1>Down for maintenance</h1>") for n in site.lists}
    assert old(live.recommend(site.url(1), THREE_OLD, html=site.html(1))) == 1
    site.answers = {}
    monkeypatch.setattr(pages, "BARE_PAGE_SECONDS", 0)
    assert old(live.recommend(site.url(1), THREE_OLD)) == 3


def test_a_page_that_stands_in_for_every_item_is_no_alias(live, site):
    site.answers = {f"/film/{n}": (302, {"Location": "/film/99"}, "") for n in site.lists}
    site.answers["/film/99"] = (200, {}, '<main><h1>Back soon</h1><p class="year">1974</p></main>')
    shelf = live.recommend(site.url(1), THREE_OLD, html=site.html(1))
    assert (ids(shelf["items"]), old(shelf)) == (site.lists[1], 1)
    assert "redirect" in codes(shelf)
    assert ids(post(live, site, 1)["related"]) == site.lists[1]


def test_only_one_item_can_be_detoured_to_another(live, site):
    site.answers = {f"/film/{n}": (302, {"Location": "/film/30"}, "") for n in (98, 99)}
    assert related(live, site.url(98)).json()["item"]["id"] == "30"
    assert related(live, site.url(99)).json()["code"] == "redirect"


def test_a_seen_item_stays_hidden_under_its_new_id(live, site):
    live.client.post("/v1/history", json={"url": site.url(99)})
    site.answers["/film/99"] = (301, {"Location": "/film/2"}, "")
    related(live, site.url(99))
    assert ids(live.recommend(site.url(1))["items"]) == site.lists[1][1:]


def test_mending_a_scraper_removes_the_wrong_values(live, site, home):
    [scraper] = (home / "scrapers").glob("*.toml")
    right = scraper.read_text()
    scraper.write_text(right + 'price = { select = ".year", as = "number" }\n')
    assert related(live, site.url(1)).json()["related"][0]["attributes"]["price"] == 2000
    scraper.write_text(right)
    for _ in ("fetched", "cached"):
        assert related(live, site.url(1)).json()["related"][0]["attributes"] == {"year": 2000}


def test_a_packed_body_that_is_cut_short_replaces_nothing(live, site):
    packed = gzip.compress(site.html(1).encode(), compresslevel=0)
    site.answers["/film/1"] = (200, {"Content-Encoding": "gzip"}, packed)
    related(live, site.url(1))
    site.answers["/film/1"] = (200, {"Content-Encoding": "gzip"}, packed[:400])
    page = related(live, site.url(1), fresh=True).json()
    assert (ids(page["related"]), codes(page)) == (site.lists[1], {"unreachable"})


def test_a_dead_link_is_not_asked_for_again(live, site):
    site.answers["/film/2"] = (404, {}, "no")
    rules = THREE_OLD | {"method": "consul"}
    live.recommend(site.url(1), rules)
    assert live.recommend(site.url(1), rules)["fetches"] == 0

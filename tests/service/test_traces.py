"""Visits that must leave no trace: private ones, and forgotten ones."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from reshelf.app.restock import Restock
from tests.service.test_fetching import related
from tests.service.test_shelves import OLD, codes, in_browser, wanted_or_complete

LONG_SEARCH = {"k": 12, "budget": 60, "quotas": [OLD | {"at_least": 12}]}


def test_a_rest_names_no_page(live, site, home):
    site.answers["/film/57"] = (429, {"Retry-After": "90"}, "slow down")
    assert related(live, site.url(57)).headers["retry-after"] == "90"
    assert "film/57" not in live.client.get(f"/v1/sites/{site.host}").text
    assert "film/57" not in related(live, site.url(1)).text
    assert not any(b"film/57" in path.read_bytes() for path in home.glob("reshelf.db*"))


def test_forgetting_a_visit_drops_all_that_was_fetched_for_it(live, site):
    shelf = live.recommend(site.url(1), LONG_SEARCH)
    assert shelf["fetches"] > 7
    live.client.delete("/v1/history", params={"url": site.url(1)}).raise_for_status()
    assert live.client.get("/v1/cache").json() == []
    assert live.client.get(f"/v1/shelves/{shelf['id']}").status_code == 404


def test_a_running_search_does_not_write_back_what_was_forgotten(live, site):
    site.delay = 0.1
    shelf = live.recommend(site.url(1), LONG_SEARCH, html=site.html(1), wait=False)
    live.service.store.pages.forget(None)  # as the command does, from another process
    assert live.poll_until(shelf)["fetches"] > 1
    assert live.client.get("/v1/cache").json() == []


def test_forgetting_answers_a_caller_who_waits(live, site):
    site.delay = 0.5
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(live.recommend, site.url(1), LONG_SEARCH, html=site.html(1))
        while not site.fetched:
            time.sleep(0.02)
        live.client.delete("/v1/history", params={"all": True}).raise_for_status()
        assert "cancelled" in codes(waiting.result())


def test_an_ended_list_keeps_its_shelf_but_not_its_search(live, site):
    shelves = [live.recommend(site.url(1), LONG_SEARCH) for _ in range(10)]
    assert live.client.get(f"/v1/shelves/{shelves[0]['id']}").json() == shelves[0]
    gc.collect()
    own = [each for each in gc.get_objects() if type(each) is Restock and each.site == site.host]
    assert len(own) <= 1  # a worker thread may still hold its last result


def test_a_late_page_for_a_private_shelf_is_not_stored(live, site):
    shelf = live.poll_until(in_browser(live, site, remember=False), wanted_or_complete)
    live.client.delete(f"/v1/shelves/{shelf['id']}")
    [url] = shelf["wanted"]
    page = {"url": url, "html": site.html(int(url.rsplit("/")[-1])), "status": 200}
    live.client.post("/v1/pages", json=page).raise_for_status()
    assert live.client.get("/v1/cache").json() == []


def test_a_closed_tab_hands_its_lease_to_the_next(live, site):
    first = live.poll_until(in_browser(live, site), wanted_or_complete)
    second = in_browser(live, site)
    live.client.delete(f"/v1/shelves/{first['id']}")
    assert live.poll_until(second, wanted_or_complete)["wanted"] == first["wanted"] != []


def test_the_search_ends_when_its_caller_hangs_up(live, site):
    site.delay = 0.5
    body = {"url": site.url(1), "html": site.html(1), "rules": LONG_SEARCH}
    with pytest.raises(httpx.ReadTimeout):
        live.client.post("/v1/recommend", json=body, timeout=0.3)
    time.sleep(2.5)
    assert len(site.fetched) <= 2

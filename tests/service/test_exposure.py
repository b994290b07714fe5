"""The record of what was offered and shown."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from reshelf.store import Store, exposure
from tests.service.test_fetching import related
from tests.service.test_shelves import THREE_OLD, ids
from tests.service.test_store import FORMATS, SITE


def shares(live, site):
    return live.client.get(f"/v1/sites/{site.host}/exposure?attribute=year").json()


def offered(live, site):
    counts = live.service.store.exposure.counts(site.host, 100)
    return {int(each.item.id): each.offered for each in counts if each.offered}


def test_a_visit_counts_once_and_with_its_latest_list(live, site, monkeypatch):
    for rules in (None, None, THREE_OLD):
        live.recommend(site.url(1), rules, html=site.html(1))
    assert offered(live, site) == dict.fromkeys(site.lists[1], 1)
    assert shares(live, site)["shown"] == {"1970s": 0.5, "2000s": 0.5}
    monkeypatch.setattr(exposure, "VISIT_SECONDS", 0)
    live.recommend(site.url(1))
    assert offered(live, site) == dict.fromkeys(site.lists[1], 2)


@pytest.mark.parametrize("how", [{"preview": True}, {"remember": False}])
def test_previews_and_private_lists_do_not_count(live, site, how):
    live.recommend(site.url(1), THREE_OLD, **how)
    assert shares(live, site) == {"watched": {}, "offered": {}, "shown": {}}


def test_the_record_outlives_a_changed_list_and_the_cache(live, site):
    live.recommend(site.url(1), THREE_OLD)
    before = shares(live, site)
    site.lists[1] = [41, 42]
    related(live, site.url(1), fresh=True)
    assert shares(live, site) == before
    live.client.delete("/v1/cache")
    assert shares(live, site) == before != {}
    profile = live.client.get(f"/v1/sites/{site.host}").json()
    assert {each["name"]: each["coverage"] for each in profile["attributes"]}["year"] == 1


def test_forget_erases_one_visit_and_keeps_the_others(live, site):
    for film in (1, 2):
        live.recommend(site.url(film))
    live.client.delete("/v1/history", params={"url": site.url(2)}).raise_for_status()
    assert offered(live, site) == dict.fromkeys([3, 4, 5, 6, 7], 1)
    live.client.delete("/v1/history", params={"all": True}).raise_for_status()
    assert live.service.store.exposure.sites() == []


def test_the_record_expires(live, site, monkeypatch):
    live.recommend(site.url(1))
    monkeypatch.setattr(exposure, "KEEP_SECONDS", 0)
    assert offered(live, site) == {}
    live.recommend(site.url(20))
    with live.service.store.db.read() as connection:
        kept = {int(id) for (id,) in connection.execute("SELECT id FROM exposed_items")}
    assert kept == set(site.lists[20])


def test_an_added_item_is_passed_over_until_it_is_opened(live, site):
    shown = ids(live.recommend(site.url(1), THREE_OLD)["items"])
    first, second = (str(film) for film in shown if film not in site.lists[1])
    log, every = live.service.store.exposure, [str(film) for film in site.lists]
    assert log.passed_over(site.host, every) == {first: 1, second: 1}
    assert log.passed_over(site.host, every, seed="1") == {}
    live.client.post("/v1/history", json={"url": site.url(first)})
    assert log.passed_over(site.host, every) == {second: 1}
    live.recommend(site.url(second))
    assert log.passed_over(site.host, every) == {}


def test_the_counts_of_format_1_arrive_whole(tmp_path):
    path = shutil.copy(FORMATS / "1.db", tmp_path / "reshelf.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE items SET offered = id * 2, shown = id WHERE id != '1'")
    store = Store(path)
    store.pages.drop(None)
    counts = {e.item.title: (e.offered, e.shown) for e in store.exposure.counts(SITE, 9)}
    assert counts == {"Film 2": (4, 2), "Film 3": (6, 3)}

"""The reader's own edits: undoing them, and importing over them."""

import os
import sys

import pytest

from reshelf.history import visits
from tests.history import samples
from tests.history.test_service import upload

CAFE = "https://www.imdb.com/title/tt0000101/"
SOME_DAY = "https://www.imdb.com/title/tt0000103/"


def send(live, method, url, **body):
    reply = live.client.request(method, "/v1/history", json={"url": url, **body})
    return reply.raise_for_status().json()


def test_undoing_seen_it_leaves_the_cache_alone(live, site):
    live.recommend(site.url(1))
    live.recommend(site.url(2))
    cached = live.client.get("/v1/cache").json()
    change = send(live, "POST", site.url(2), state="finished")["undo"]
    live.client.post("/v1/history/undo", json=change).raise_for_status()
    assert live.client.get("/v1/history").json() == []
    assert live.client.get("/v1/cache").json() == cached != []


def test_undoing_seen_it_puts_an_item_back_on_the_watchlist_with_its_date(live):
    upload(live, samples.IMDB_WATCHLIST)
    before = live.client.get("/v1/backup").json()["history"]
    change = send(live, "POST", SOME_DAY, state="finished")["undo"]
    live.client.post("/v1/history/undo", json=change).raise_for_status()
    assert live.client.get("/v1/backup").json()["history"] == before


def test_a_late_undo_does_not_take_a_rating_given_since(live):
    change = send(live, "POST", CAFE, state="finished")["undo"]
    send(live, "PUT", CAFE, rating=8)
    assert live.client.post("/v1/history/undo", json=change).status_code == 409
    assert live.client.get("/v1/history").json()[0]["rating"] == 8


def test_a_finished_item_can_go_back_to_the_watchlist(live):
    upload(live, samples.IMDB)
    send(live, "PUT", CAFE, state="watchlist")
    upload(live, samples.IMDB)
    [entry] = live.client.get("/v1/history", params={"watchlist": True}).json()
    assert (entry["url"], entry["state"]) == (CAFE, None)


@pytest.mark.parametrize("year", ["2024", "2999"])
def test_the_same_export_undoes_no_cleared_rating_or_changed_state(load, store, scrapers, year):
    export = samples.IMDB.replace("2024", year)
    load(export)
    visits.record(store, scrapers, CAFE, "opened", None, exactly=True)
    assert load(export).unchanged == 2
    entry = store.history.get("www.imdb.com", "tt0000101")
    assert (entry.state, entry.rating) == ("opened", None)


def test_a_viewing_after_an_edit_still_counts(load, store, scrapers):
    load(samples.IMDB)
    visits.record(store, scrapers, CAFE, "opened", None, exactly=True)
    load(samples.IMDB.replace(",9,2024", ",7,2999"))
    entry = store.history.get("www.imdb.com", "tt0000101")
    assert (entry.state, entry.rating) == ("finished", 7)


def test_the_summary_counts_only_what_is_now_on_the_watchlist(load):
    load(samples.IMDB)
    assert load(samples.IMDB_WATCHLIST.replace(",9,2024-03-14", ",,")).watchlist == 1


def test_an_import_that_meets_a_full_disk_stores_nothing(live, monkeypatch):
    db, connect = live.service.store.db, live.service.store.db._connect

    def with_little_room():
        connection = connect()
        connection.execute("PRAGMA max_page_count = 450")
        return connection

    monkeypatch.setattr(db, "_connect", with_little_room)
    db.close()
    refusal = upload(live, samples.takeout_json(map(str, range(12_000))))
    assert (refusal.status_code, "nothing was changed" in refusal.text) == (503, True)
    assert live.client.get("/v1/history").json() == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("what", ["history", "labels"])
def test_an_export_writes_no_control_codes_to_a_terminal(live, reshelf, what):
    import subprocess

    upload(live, samples.takeout_json(["one\x1b[2Jtwo"]))
    label = {"site": "youtube.com", "on": "channel", "key": "one\x1b[2Jtwo", "name": "loud"}
    live.client.put("/v1/labels", json=label).raise_for_status()
    screen, terminal = os.openpty()
    subprocess.run([sys.executable, "-m", "reshelf", what, "export"], stdout=terminal, check=True)
    assert b"one [2Jtwo" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert "one\x1b[2Jtwo" in reshelf(what, "export").stdout

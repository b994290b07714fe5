"""Stored rules: versions, undo, and changes that come from two places at once."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reshelf.rules import Rules, parse_rules
from reshelf.store import Store
from reshelf.store.rules import VERSIONS_KEPT
from tests.live import live_service

SITE = "www.youtube.com"
PATH = f"/v1/rules/{SITE}"


def block(*ids):
    return {"attribute": "id", "is": list(ids), "at_most": 0}


@pytest.fixture
def stored(tmp_path):
    store = Store(tmp_path / "reshelf.db")
    yield store.rules
    store.db.close()


def test_a_stale_version_cannot_overwrite_but_a_plain_put_replaces(live):
    client = live.client
    first = client.get(PATH).headers["ETag"]
    second = client.put(PATH, json={"k": 3}, headers={"If-Match": first}).headers["ETag"]
    assert second != first
    stale = {"If-Match": first}
    for refused in (
        client.put(PATH, json={"k": 4}, headers=stale),
        client.delete(PATH, headers=stale),
        client.post(f"{PATH}/import", content="k = 4", headers=stale),
        client.post(f"{PATH}/undo", headers=stale),
        client.put(PATH, json={"k": 4}, headers={"If-Match": "nonsense"}),
    ):
        assert (refused.status_code, refused.json()["code"]) == (412, "changed")
    assert client.get(PATH).json() == {"k": 3}
    assert client.put(PATH, json={"k": 3}).headers["ETag"] == second
    assert client.put(PATH, json={"k": 5}).json() == {"k": 5}
    assert client.put(PATH, json={"k": 6}, headers={"If-Match": "*"}).json() == {"k": 6}


def test_each_change_can_be_undone_after_a_restart(home):
    with live_service(home) as live:
        live.client.put(PATH, json={"k": 1})
        live.client.put(PATH, json={"k": 2})
        live.client.delete(PATH)
        live.client.delete(PATH)  # a double click
    with live_service(home) as live:
        assert live.client.post(f"{PATH}/undo").json() == {"k": 2}
        live.client.put(PATH, json={"k": 9})
        undone = [live.client.post(f"{PATH}/undo").json() for _ in range(4)]
    assert undone[:3] == [{"k": 2}, {"k": 1}, {}]
    assert undone[3]["code"] == "nothing_to_undo"


def test_rules_of_format_1_arrive_whole_and_can_be_brought_back(tmp_path):
    shutil.copy(Path(__file__).with_name("formats") / "1.db", tmp_path / "reshelf.db")
    stored = Store(tmp_path / "reshelf.db").rules
    [(site, released)] = stored.dump().items()
    stored.set(site, Rules())
    assert stored.undo(site)
    assert stored.dump() == {site: released}


def test_blocks_made_at_once_are_all_kept_and_make_an_editor_stale(live):
    read = live.client.put(PATH, json={"k": 3}).headers["ETag"]
    ids = [f"video{n}" for n in range(12)]

    def press(id):
        live.client.post(f"{PATH}/blocks", json={"attribute": "id", "value": id})

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(press, ids + ids))
    assert live.client.put(PATH, json={"k": 4}, headers={"If-Match": read}).status_code == 412
    [quota] = live.client.get(PATH).json()["quotas"]
    assert sorted(quota["is"]) == sorted(ids)
    for id in ids:
        left = live.client.delete(f"{PATH}/blocks", params={"attribute": "id", "value": id})
    assert left.json() == {"k": 3}


def test_rules_of_a_site_with_no_scraper_can_be_read_removed_and_brought_back(live):
    live.service.store.rules.set("gone.example", Rules(k=3))
    path = "/v1/rules/gone.example"
    assert live.client.get(path).json() == {"k": 3}
    assert live.client.delete(path).status_code == 204
    assert live.client.get("/v1/rules").json() == {}
    assert live.client.post(f"{path}/undo").json() == {"k": 3}
    assert live.client.put("/v1/rules/never.example", json={"k": 3}).status_code == 404


def test_forgetting_erases_an_id_from_earlier_versions_and_nothing_else(stored):
    words = {"attribute": "title", "contains": ["secret"], "at_most": 0}
    excepted = words | {"unless": [{"attribute": "id", "is": "secret"}]}
    stored.set(SITE, parse_rules({"quotas": [block("secret"), excepted]}))
    stored.set(SITE, parse_rules({"quotas": [block("secret", "other", "still")]}))
    stored.set(SITE, parse_rules({"quotas": [block("still")]}))
    stored.forget("another.example", ["secret"])
    assert stored.earlier(SITE)[0].rules == {"quotas": [block("secret", "other", "still")]}
    stored.forget(SITE, ["secret"])
    earlier = [each.rules for each in stored.earlier(SITE)]
    assert earlier == [{"quotas": [block("other", "still")]}, {"quotas": [words]}, {}]
    stored.forget(None, None)
    assert stored.earlier(SITE)[0].rules == stored.dump()[SITE] == {"quotas": [block("still")]}
    assert stored.undo(SITE)
    assert stored.dump()[SITE] == {"quotas": [words]}


def test_old_versions_are_dropped_except_the_one_before_a_preset(stored):
    stored.set(SITE, Rules(k=1))
    stored.set(SITE, Rules(k=2), preset=("Two", Rules(k=2)))
    for budget in range(VERSIONS_KEPT + 5):
        stored.set(SITE, Rules(k=2, budget=budget))
    assert len(stored.earlier(SITE)) == VERSIONS_KEPT + 1
    assert stored.preset_uses(SITE)["Two"].before.k == 1

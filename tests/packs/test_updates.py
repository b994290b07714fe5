"""Adding and updating packs. Public addresses are answered by a mock, and never contacted."""

import asyncio
import time
from dataclasses import replace

import httpx
import pytest

from reshelf.app import backup, packs
from reshelf.app.service import Service
from tests.live import live_service
from tests.packs.publisher import block, pack, scraper

PUBLIC = "https://lists.example/pack.toml"


def genres(*lists, site="films.example"):
    return pack(rules={site: {"quotas": [block("genres", each) for each in lists]}})


def listed(live):
    return live.client.get("/v1/packs").raise_for_status().json()


def test_nothing_is_subscribed_and_a_preview_stores_nothing(live, publisher):
    publisher.text = pack(rules={"*": {"k": 4}, "imdb.com": {"k": 3}}, scrapers=[scraper()])
    source = {"address": publisher.address}
    preview = live.client.post("/v1/packs/preview", json=source).json()
    assert preview["sites"] == ["*", "imdb.com", "films.example"]
    assert listed(live) == []
    publisher.text = genres("Horror")
    changed = live.client.post("/v1/packs", json=source | {"digest": preview["digest"]})
    assert (changed.status_code, listed(live)) == (412, [])


def test_a_rule_that_cannot_apply_says_so(live):
    text = pack(rules={"imdb.com": {"quotas": [block("generes", "War")]}, "a.example": {"k": 3}})
    notes = [r["note"] for r in live.client.post("/v1/packs", json={"text": text}).json()["rules"]]
    assert "The nearest is “genres”" in notes[0] and notes[1] == "No scraper reads this site."


def test_updates_are_conditional_and_a_bad_one_leaves_the_last_good(live, publisher):
    publisher.subscribe(live, genres("Horror"))
    assert publisher.update(live, genres("Horror"))[0] == "unchanged"
    assert publisher.statuses == [200, 304]
    outcome, good = publisher.update(live, genres("Horror", "War"))
    assert (outcome, len(good["rules"])) == ("updated", 2)
    renamed = pack("other", {"films.example": {"k": 3}})
    for bad in ("name = ", "", renamed, pack(rules={"films.example": {"budget": 99}})):
        outcome, kept = publisher.update(live, bad)
        assert (outcome, kept["rules"], bool(kept["error"])) == ("failed", good["rules"], True)
    publisher.answers["/pack.toml"] = 500, {}, ""
    assert "status 500" in publisher.update(live, "")[1]["error"]
    publisher.answers.clear()
    assert publisher.update(live, genres("Horror", "War"))[1]["error"] is None


def test_an_update_that_reaches_a_new_site_waits_for_approval(live, publisher):
    def approve(digest):
        return live.client.post("/v1/packs/quiet/approve", json={"digest": digest})

    publisher.subscribe(live, genres("Horror"))
    _, first = publisher.update(live, genres("War", site="a.example"))
    outcome, second = publisher.update(live, genres("War", site="b.example"))
    assert (outcome, second["sites"]) == ("waiting", ["films.example"])
    assert [each["text"] for each in second["waiting"]["adds"]] == ["Has rules for b.example"]
    assert publisher.update(live, publisher.text)[0] == "waiting"
    assert approve(first["waiting"]["digest"]).status_code == 412
    for _ in range(2):
        taken = approve(second["waiting"]["digest"]).json()
        assert (taken["sites"], taken["waiting"]) == (["b.example"], None)


def test_a_rule_stays_off_while_its_list_grows_and_moves(live, publisher):
    added = publisher.subscribe(live, genres(["Horror", "Gore"], ["War"]))
    live.client.put(f"/v1/packs/quiet/rules/{added['rules'][0]['id']}", json={"on": False})
    _, new = publisher.update(live, genres(["Noir"], ["War", "Western"], ["Horror", "Slasher"]))
    assert [rule["on"] for rule in new["rules"]] == [True, True, False]


def test_the_running_service_refreshes_a_pack_once_it_is_due(home, publisher, monkeypatch):
    monkeypatch.setattr(packs, "FIRST_CHECK_SECONDS", 0)
    monkeypatch.setattr(packs, "CHECK_SECONDS", 0.02)
    with live_service(home) as live:
        publisher.subscribe(live, genres("Horror"))
        publisher.text, stored = genres("Horror", "War"), live.service.store.packs
        asyncio.run(packs.refresh_due(live.service))
        assert stored.get("quiet").due_at == pytest.approx(time.time() + 86_400, abs=600)
        assert publisher.statuses == [200]
        stored.put(replace(stored.get("quiet"), due_at=time.time()))
        deadline = time.monotonic() + 60
        while len(listed(live)[0]["rules"]) < 2:
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_a_public_address_may_not_lead_to_a_private_one(live, publisher):
    def add(answer, address=PUBLIC):
        live.network.outside = lambda request: answer
        return live.client.post("/v1/packs", json={"address": address}).json()

    publisher.text = private = genres("Horror", site=publisher.host)
    assert add(httpx.Response(200, text=private))["code"] == "private_host"
    moved = httpx.Response(302, headers={"Location": publisher.address})
    assert (add(moved)["code"], publisher.requests) == ("private_address", [])
    assert "not https" in add(moved, PUBLIC.replace("https", "http"))["detail"]
    assert "more than 5" in add(httpx.Response(302, headers={"Location": PUBLIC}))["detail"]
    assert "not a web address" in add(moved, "pack.toml")["detail"]
    assert add(httpx.Response(200, text=genres("Horror")))["name"] == "quiet"
    live.network.outside = lambda request: httpx.Response(200, text=private)
    assert publisher.update(live, private)[0] == "failed"
    assert publisher.subscribe(live, private)["code"] == "name_taken"


def test_the_number_of_packs_is_limited(live):
    def add(number):
        text = pack(f"p{number}", {"a.example": {"k": 3}})
        return live.client.post("/v1/packs", json={"text": text}).status_code

    assert [add(n) for n in (*range(21), 0)] == [200] * 20 + [413, 200]


def test_a_pack_is_not_replaced_unannounced(live, publisher):
    file = {"text": genres("Horror")}
    live.client.post("/v1/packs", json=file).raise_for_status()
    assert live.client.post("/v1/packs/preview", json=file).json()["replaces"] is True
    assert publisher.subscribe(live, genres("War"))["code"] == "name_taken"


def test_a_backup_brings_packs_back_with_no_download(live, publisher, tmp_path):
    added = publisher.subscribe(live, genres("Horror", "War"))
    live.client.put(f"/v1/packs/quiet/rules/{added['rules'][1]['id']}", json={"on": False})
    saved = live.client.get("/v1/backup").content
    with Service.open(tmp_path / "new") as new:
        backup.restore(new, saved)
        assert "Pack “quiet”: already there." in backup.restore(new, saved).report
        [back] = packs.list_all(new)
    assert (back.source, back.digest) == (publisher.address, added["digest"])
    assert ([rule.on for rule in back.rules], publisher.statuses) == ([True, False], [200])


def test_the_commands(reshelf, live, site, tmp_path):
    live.client.put(f"/v1/rules/{site.host}", json={"budget": 2, "k": 4}).raise_for_status()
    name, file = f"films-{site.port}", tmp_path / "mine.toml"
    exported = reshelf("packs", "export", "mine", "--rules", site.host, "--scraper", name)
    assert "Left `budget` out" in exported.stderr
    file.write_text(exported.stdout, encoding="utf-8")
    live.client.delete(f"/v1/rules/{site.host}")
    live.client.delete(f"/v1/scrapers/{name}")

    assert f"It touches: {site.host}" in reshelf("packs", "add", file).stdout
    assert len(live.recommend(site.url(1))["items"]) == 4  # the running service has it at once
    file.write_text(f'{exported.stdout}\n[rules."*"]\nk = 3', encoding="utf-8")
    assert "Has rules for all sites\nmine: not updated" in reshelf("packs", "update").stdout
    assert "mine: updated" in reshelf("packs", "update", "--approve").stdout
    assert "2 rules and 1 scraper" in reshelf("packs", "list").stdout
    reshelf("packs", "remove", "MINE")
    assert listed(live) == []

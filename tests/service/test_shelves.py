import random
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest

from reshelf.app import jobs

OLD = {"attribute": "year", "max": 1989}
THREE_OLD = {"k": 6, "quotas": [OLD | {"at_least": 3}]}


def ids(items):
    return [int(item["id"]) for item in items]


def old(shelf):
    return sum(item["attributes"]["year"] < 1990 for item in shelf["items"])


def codes(shelf):
    return {notice["code"] for notice in shelf["notices"]}


def test_with_no_rules_the_list_is_the_sites_own_and_costs_no_fetch(live, site):
    shelf = live.recommend(site.url(1), html=site.html(1))
    assert ids(shelf["items"]) == ids(shelf["original"]) == site.lists[1]
    assert (shelf["fetches"], shelf["complete"], shelf["active"]) == (0, True, False)
    assert site.requests == []


def test_what_was_seen_is_left_out(live, site):
    live.client.post("/v1/history", json={"url": site.url(2)}).raise_for_status()
    page = {"html": site.html(1), "history": [site.url(4), "https://elsewhere.example/film/3"]}
    assert ids(live.recommend(site.url(1), **page)["items"]) == [3, 5, 6, 7]
    assert ids(live.recommend(site.url(1), **page, use_history=False)["items"]) == [2, 3, 5, 6, 7]
    assert (
        ids(live.recommend(site.url(1), {"hide_seen": "never"}, **page)["items"]) == site.lists[1]
    )
    assert len(live.client.get("/v1/history").json()) == 1


def test_a_quota_is_met_and_a_warm_cache_costs_nothing(live, site):
    shelf = live.recommend(site.url(1), THREE_OLD)
    assert (old(shelf), len(shelf["items"]), shelf["unmet"]) == (3, 6, [])
    assert shelf["fetches"] == len(site.fetched) > 1
    again = live.recommend(site.url(1), THREE_OLD)
    assert (old(again), again["fetches"], len(site.fetched)) == (3, 0, shelf["fetches"])


def test_stored_rules_apply_under_any_alias_of_the_site(live, site):
    live.client.put(f"/v1/rules/localhost:{site.port}", json=THREE_OLD).raise_for_status()
    assert live.client.get(f"/v1/rules/{site.host}").json() == THREE_OLD
    assert old(live.recommend(site.url(1))) == 3
    assert old(live.recommend(site.url(1), {})) == 1
    live.client.delete(f"/v1/rules/{site.host}")
    assert live.client.get("/v1/rules").json() == {}


def test_bad_rules_are_refused_and_the_stored_ones_stay(live, site):
    live.client.put(f"/v1/rules/{site.host}", json=THREE_OLD)
    refusal = live.client.put(f"/v1/rules/{site.host}", json={"quota": []})
    assert refusal.status_code == 422
    assert "'quotas'" in refusal.json()["detail"]
    assert live.client.get(f"/v1/rules/{site.host}").json() == THREE_OLD


def test_an_attribute_that_cards_lack_is_looked_up(live, site):
    rules = {"k": 2, "quotas": [{"attribute": "director", "is": "Director 0", "at_least": 2}]}
    shelf = live.recommend(site.url(1), rules, html=site.html(1))
    assert ids(shelf["items"]) == [3, 6]
    assert shelf["fetches"] == len(site.fetched)


@pytest.mark.parametrize("seed", range(12))
def test_the_guarantees_hold_and_the_sites_log_agrees(live, site, seed):
    chance = random.Random(seed)
    site.lists = {n: chance.sample(range(1, 45), chance.choice([0, 3, 6, 6])) for n in range(1, 41)}
    site.lists[1] = chance.sample(range(2, 45), 6)
    site.years = {n: chance.choice([1970, 2000, 2000]) for n in range(45) if chance.random() < 0.8}
    site.answers["/film/41"] = (301, {"Location": "/film/40"}, "")
    budget, method = chance.randint(1, 8), chance.choice(["guided", "consul"])
    rules = {"k": 6, "budget": budget, "method": method, "quotas": [OLD | {"at_least": 5}]}
    shelf = live.recommend(site.url(1), rules)
    assert shelf["fetches"] == len(site.fetched) <= budget
    got = sum(item["attributes"].get("year", 9999) < 1990 for item in shelf["items"])
    assert [unmet["got"] for unmet in shelf["unmet"]] == ([got] if got < 5 else [])
    assert len({1, *ids(shelf["items"])}) == len(shelf["items"]) + 1


def test_budget_0_uses_opened_pages_and_names_the_next(live, site):
    rules = THREE_OLD | {"budget": 0}
    shelf = live.recommend(site.url(1), rules, html=site.html(1))
    assert [(unmet["needed"], unmet["got"]) for unmet in shelf["unmet"]] == [(3, 1)]
    assert shelf["open_next"]
    for film in (7, 13):
        live.client.post("/v1/pages", json={"url": site.url(film), "html": site.html(film)})
    assert old(live.recommend(site.url(1), rules)) == 3
    assert site.requests == []


def test_a_seed_that_cannot_be_had_is_an_error(live, site):
    site.answers["/film/2"] = (500, {}, "oops")
    for url, rules, status in [
        (site.url(999), {}, 404),
        (site.url(2), {}, 502),
        (site.url(1), {"budget": 0}, 422),
        ("https://unknown.example/film/1", {}, 404),
        ("file:///etc/passwd", {}, 422),
    ]:
        response = live.client.post("/v1/recommend", json={"url": url, "rules": rules})
        assert response.status_code == status, url
    assert live.network.asked == []


def test_without_waiting_the_list_comes_at_once_and_improves(live, site):
    site.delay = 0.1
    first = live.recommend(site.url(1), THREE_OLD, html=site.html(1), wait=False)
    assert (first["complete"], len(first["items"]), old(first)) == (False, 6, 1)
    last = live.poll_until(first)
    assert (old(last), last["fetches"]) == (3, len(site.fetched))


def test_a_poll_reports_a_seed_that_could_not_be_had(live, site):
    shelf = live.recommend(site.url(999), wait=False)
    while (response := live.client.get(f"/v1/shelves/{shelf['id']}")).status_code == 200:
        time.sleep(0.02)
    assert (response.status_code, response.json()["code"]) == (404, "gone")


@pytest.mark.parametrize("how", ["delete", "silence"])
def test_a_cancelled_search_fetches_no_more(live, site, monkeypatch, how):
    monkeypatch.setattr(jobs, "IDLE_SECONDS", 0.1 if how == "silence" else 10)
    site.delay = 0.3
    rules = {"k": 12, "quotas": [OLD | {"at_least": 11}]}
    shelf = live.recommend(site.url(1), rules, html=site.html(1), wait=False)
    if how == "delete":
        assert live.client.delete(f"/v1/shelves/{shelf['id']}").status_code == 204
    time.sleep(1.5)
    assert len(site.fetched) <= 1
    assert "cancelled" in codes(live.client.get(f"/v1/shelves/{shelf['id']}").json())


def test_callers_who_want_the_same_pages_share_each_fetch(live, site):
    site.delay = 0.1
    with ThreadPoolExecutor(50) as pool:
        shelves = list(pool.map(lambda _: live.recommend(site.url(1), THREE_OLD), range(50)))
    assert {old(shelf) for shelf in shelves} == {3}
    assert len(site.fetched) == len(set(site.fetched)) == sum(s["fetches"] for s in shelves)


def test_a_private_window_leaves_no_trace(live, site, home, monkeypatch):
    monkeypatch.setattr(live.service.source.limiter, "_seconds", 0.01)
    site.answers["/film/7"] = (500, {}, "oops")

    def stored():
        return {p: p.read_bytes() for p in home.rglob("*") if p.is_file() and "shm" not in p.name}

    live.client.get("/v1/rules")  # opens the store's log
    before = stored()
    assert old(live.recommend(site.url(1), THREE_OLD, remember=False)) == 3
    posted = {"url": site.url(30), "html": site.html(30), "remember": False}
    live.client.post("/v1/pages", json=posted).raise_for_status()
    assert stored() == before


def test_the_page_itself_is_never_stored(live, site, home):
    live.recommend(site.url(1), html=site.html(1) + "<p>signed in as visitor-4711</p>")
    assert not any(b"visitor-4711" in p.read_bytes() for p in home.rglob("*") if p.is_file())


def in_browser(live, site, **more):
    live.client.put(f"/v1/sites/{site.host}/settings", json={"fetch_in_browser": True})
    return live.recommend(site.url(1), THREE_OLD, html=site.html(1), wait=False, **more)


def wanted_or_complete(shelf):
    return shelf["wanted"] or shelf["complete"]


@pytest.mark.parametrize("remember", [True, False])
def test_the_browser_fetches_what_is_leased_to_it(live, site, remember):
    shelf, brought = in_browser(live, site, remember=remember), 0
    while not (shelf := live.poll_until(shelf, wanted_or_complete))["complete"]:
        url = shelf["wanted"].pop()
        page = {"url": url, "html": site.html(int(url.rsplit("/")[-1])), "status": 200}
        assert live.client.post("/v1/pages", json=page).json()["via"] == "browser"
        brought += 1
    assert (old(shelf), shelf["fetches"], site.fetched) == (3, brought, [])
    assert bool(live.client.get("/v1/cache").json()) == remember


@pytest.mark.parametrize(
    ("head", "content_type"),
    [("", "text/html; charset=windows-1251"), ('<meta charset="windows-1251">', "text/html")],
)
def test_a_page_that_the_browser_fetched_is_decoded_as_it_declares(live, site, head, content_type):
    body = b64encode((head + site.html(1).replace("Film 2", "Кино")).encode("cp1251")).decode()
    page = {"url": site.url(1), "body": body, "content_type": content_type, "status": 200}
    assert live.client.post("/v1/pages", json=page).json()["related"][0]["title"] == "Кино"


def test_a_browsers_429_rests_the_site(live, site):
    shelf = live.poll_until(in_browser(live, site), wanted_or_complete)
    refusal = {"url": shelf["wanted"][0], "status": 429, "retry_after": "120"}
    assert live.client.post("/v1/pages", json=refusal).json()["code"] == "rate_limited"
    assert "rate_limited" in codes(live.poll_until(shelf))
    assert live.client.get(f"/v1/sites/{site.host}").json()["health"]["state"] == "resting"


def test_robots_txt_binds_the_browser_too(live, site):
    site.robots = "User-agent: *\nDisallow: /\n"
    shelf = live.poll_until(in_browser(live, site), wanted_or_complete)
    assert (shelf["wanted"], shelf["fetches"]) == ([], 0)
    assert "robots" in codes(shelf)


def test_a_budget_of_nothing_is_not_said_to_be_spent(live, site):
    rules = {"budget": 0, "quotas": [{"attribute": "year", "max": 1989, "at_least": 9}], "k": 9}
    shelf = live.recommend(site.url(1), rules, html=site.html(1))
    assert [each["reason"] for each in shelf["unmet"]] == ["budget"]
    assert all("allow no fetch" in each["text"] for each in (*shelf["unmet"], *shelf["notices"]))

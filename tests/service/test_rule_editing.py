"""What the editor asks of the service: edits that merge, presets, reviews and previews."""

import pytest

from tests.film_site import SCRAPER
from tests.live import live_service

OLD = {"attribute": "year", "max": 1989}
TWO_OLD = OLD | {"at_least": 2}
PER_DIRECTOR = {"attribute": "director", "each": True, "at_most": 2}
PRESETS = """
[[presets]]
name = "Classics"
description = "Old films, in my usual mix."
rules.k = 10
rules.personal = true
rules.calibrate = { attribute = "year", to = "history" }
rules.quotas = [
    { attribute = "year", max = 1989, at_least = 2 },
    { attribute = "director", each = true, at_most = 1 },
]

[[presets]]
name = "Short"
description = "Three films."
rules.k = 3
"""


def words(*blocked):
    return {"attribute": "title", "contains": list(blocked), "at_most": 0}


@pytest.fixture
def path(site, home):
    scraper = SCRAPER.format(port=site.port) + PRESETS
    (home / "scrapers" / f"films-{site.port}.toml").write_text(scraper)
    return f"/v1/rules/{site.host}"


def switch(live, path, name, on):
    reply = live.client.post(f"{path}/presets", json={"name": name, "on": on})
    return reply.raise_for_status().json()


def presets_on(live, path):
    presets = live.client.get(f"{path}/review").json()["presets"]
    return [each["name"] for each in presets if each["on"]]


def test_a_preset_takes_back_only_what_it_added_even_after_a_restart(home, path):
    own = {
        "k": 7,
        "personal": True,
        "calibrate": {"attribute": "director", "to": {"Director 1": 1.0}},
        "quotas": [TWO_OLD, PER_DIRECTOR],
    }
    with live_service(home) as live:
        live.client.put(path, json=own)
        assert switch(live, path, "Classics", True)["k"] == 10
        switch(live, path, "Classics", True)
        live.client.post(f"{path}/add", json={"quotas": [words("later")]})
    with live_service(home) as live:
        assert presets_on(live, path) == ["Classics"]
        left = switch(live, path, "Classics", False)
        assert presets_on(live, path) == []
    assert left == own | {"quotas": [TWO_OLD, words("later"), PER_DIRECTOR]}


def test_two_presets_that_set_one_key_come_off_in_turn(live, path):
    live.client.put(path, json={"k": 7})
    switch(live, path, "Classics", True)
    switch(live, path, "Short", True)
    assert switch(live, path, "Short", False)["k"] == 10
    assert switch(live, path, "Classics", False) == {"k": 7}


def test_an_edit_keeps_what_was_saved_meanwhile_and_is_refused_where_they_clash(live, path):
    read = {"k": 5, "quotas": [words("a"), TWO_OLD]}
    meanwhile = {"k": 6, "quotas": [words("a"), OLD | {"at_least": 3}, PER_DIRECTOR]}
    live.client.put(path, json=meanwhile)

    def edit(**changed):
        return live.client.patch(path, json={"before": read, "after": read | changed})

    assert edit(k=4).status_code == 412
    assert edit(quotas=[words("a"), OLD | {"at_least": 4}]).status_code == 412
    assert live.client.get(path).json() == meanwhile
    assert edit(budget=1, quotas=[words("a", "b"), TWO_OLD]).json()["rules"] == {
        "k": 6,
        "budget": 1,
        "quotas": [words("a", "b"), *meanwhile["quotas"][1:]],
    }


def test_an_added_rule_replaces_only_the_same_limit(live, path):
    live.client.put(path, json={"quotas": [TWO_OLD, PER_DIRECTOR]})
    new = [OLD | {"at_most": 4}, PER_DIRECTOR | {"at_most": 1}]
    assert live.client.post(f"{path}/add", json={"quotas": new}).json() == {
        "quotas": [TWO_OLD, *new]
    }
    none = OLD | {"at_most": 0}
    assert live.client.post(f"{path}/add", json={"quotas": [none]}).json() == {
        "quotas": [new[1], none]
    }


def test_a_review_names_blocked_items_problems_and_rules_from_all_sites(live, site, path):
    live.recommend(site.url(1))
    general = [{"attribute": "advert", "at_most": 0}, words("spoiler")]
    live.client.put("/v1/rules/*", json={"quotas": general})
    quotas = [
        {"attribute": "id", "is": ["2", "3"], "at_most": 0},
        {"attribute": "yaer", "max": 1989, "at_most": 0},
        words("final") | {"until": "2020-01-01"},
    ]
    live.client.put(path, json={"quotas": quotas})
    review = live.client.get(f"{path}/review").json()
    blocked, misspelt, lapsed = review["lines"]
    assert ("Film 3" in blocked["text"], blocked["problem"]) == (True, None)
    assert "nearest is “year”" in misspelt["problem"]
    assert "lapsed" in lapsed["problem"]
    [shared] = review["from_all_sites"]
    assert "spoiler" in shared
    [change] = live.client.get(f"{path}/changes").json()
    assert (len(change["added"]), change["removed"], change["rules"]) == (3, [], {})


def test_a_preview_says_what_would_change_and_neither_fetches_nor_stores(live, site, path):
    live.client.post("/v1/pages", json={"url": site.url(1), "html": site.html(1)})
    live.client.put(path, json={"quotas": [OLD | {"at_least": 1}]})

    def preview(film, path=path):
        trial = {"rules": {"quotas": [OLD | {"at_most": 0}]}, "url": site.url(film)}
        return live.client.post(f"{path}/preview", json=trial).raise_for_status().json()

    told = preview(1)
    assert "takes off “Film 5”" in told["effects"][0]
    assert "more will be looked for" in told["effects"][1]
    assert told["warnings"][0].startswith("Replaces: ")
    assert preview(30)["effects"] == []
    assert "changes nothing" in preview(1, "/v1/rules/*")["effects"][0]
    assert site.fetched == []
    assert live.client.get("/v1/rules").json() == {site.host: {"quotas": [OLD | {"at_least": 1}]}}

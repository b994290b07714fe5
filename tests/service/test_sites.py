import pytest

from tests.service.test_shelves import THREE_OLD


def test_locate_gives_the_selectors_or_404(live, site):
    found = live.client.get("/v1/locate", params={"url": site.url(7) + "?ref=x"}).json()
    expected = {"site": site.host, "id": "7", "url": site.url(7), "shelf": "#related", "card": "li"}
    assert found == expected
    for url in (f"http://{site.host}/account", "https://bank.example/film/7"):
        assert live.client.get("/v1/locate", params={"url": url}).status_code == 404


def test_rules_import_from_toml(live, site):
    path = f"/v1/rules/{site.host}"
    assert live.client.post(f"{path}/import", content="k = 4\r\n").json() == {"k": 4}
    assert live.client.post(f"{path}/import", content="k = ").status_code == 422
    assert live.client.get(path).json() == {"k": 4}


def test_a_profile_lists_the_attributes_really_seen(live, site):
    live.recommend(site.url(1))
    profile = live.client.get(f"/v1/sites/localhost:{site.port}").json()
    year, director = (
        {a["name"]: a for a in profile["attributes"]}[n] for n in ("year", "director")
    )
    assert (year["kind"], year["min"], year["max"], year["coverage"]) == ("number", 1970, 2000, 1)
    assert director["values"] == [{"value": "Director 1", "count": 1}]
    assert [(s["site"], s["pages"]) for s in live.client.get("/v1/sites").json()] == [
        (site.host, 1)
    ]


def test_exposure_compares_watched_offered_and_shown(live, site):
    live.recommend(site.url(1), THREE_OLD)
    live.client.post("/v1/history", json={"url": site.url(5)})
    mix = live.client.get(f"/v1/sites/{site.host}/exposure?attribute=year").json()
    assert mix["watched"] == {"1970s": 1}
    assert mix["offered"] == pytest.approx({"2000s": 5 / 6, "1970s": 1 / 6})
    assert mix["shown"] == {"2000s": 0.5, "1970s": 0.5}


def test_a_block_on_shorts_hides_their_widgets(live):
    def hidden(quota):
        live.client.put("/v1/rules/www.youtube.com", json={"quotas": [quota]}).raise_for_status()
        return live.client.get("/v1/sites/www.youtube.com").json()["hide"]

    block = {"attribute": "short", "is": True, "at_most": 0}
    assert hidden(block) == hidden({"attribute": "short", "at_most": 0}) != []
    assert hidden(block | {"at_most": 1}) == hidden(block | {"negate": True}) == []
    assert hidden(block | {"unless": [{"attribute": "channel", "is": "A"}]}) == []

import pytest

from reshelf.app import site_map


def read(live, site, films):
    for film in films:
        live.client.post("/v1/pages", json={"url": site.url(film), "html": site.html(film)})


def test_the_map_has_parts_history_and_attributes(live, site):
    assert live.client.get(f"/v1/map/{site.host}").json() == {"points": [], "parts": []}
    assert live.client.get(f"/v1/map/{site.host}/leaks").json() == []
    read(live, site, [*range(1, 21), 40])
    live.client.post("/v1/history", json={"url": site.url(5)})

    found = live.client.get(f"/v1/map/localhost:{site.port}").json()
    assert found["parts"] == [{"part": 0, "size": 26}, {"part": 1, "size": 7}]
    (seen,) = [point for point in found["points"] if point["seen"]]
    assert (seen["url"], seen["title"], seen["attributes"]["year"]) == (site.url(5), "Film 5", 1970)
    leaks = live.client.get(f"/v1/map/{site.host}/leaks").json()
    assert {leak["attribute"]: leak["items"] for leak in leaks} == {"year": 33, "director": 21}
    assert site.fetched == []


def test_positions_are_kept_until_the_lists_change(live, site):
    def computed():
        live.client.get(f"/v1/map/{site.host}").raise_for_status()
        return site_map._embedded.cache_info().misses

    site_map._embedded.cache_clear()
    read(live, site, [1, 2])
    assert computed() == 1
    read(live, site, [1])
    assert computed() == 1
    read(live, site, [3])
    assert computed() == 2


@pytest.mark.parametrize(("limit", "most"), [("MAX_PAGES", 2), ("MAX_LINKS", 12), ("MAX_ITEMS", 8)])
def test_a_cache_past_a_limit_is_refused_but_its_latest_pages_are_not(
    live, site, monkeypatch, limit, most
):
    monkeypatch.setattr(site_map, limit, most)
    read(live, site, [1, 2, 3])
    assert live.client.get(f"/v1/map/{site.host}").status_code == 413
    points = live.client.get(f"/v1/map/{site.host}", params={"latest": 2}).json()["points"]
    assert sorted(int(point["id"]) for point in points) == list(range(2, 10))


def test_an_unknown_site_is_not_found(live):
    assert live.client.get("/v1/map/nowhere.example").status_code == 404

"""The line on a site's terms and robots.txt, and the choice to fetch nothing."""

import httpx
import pytest


def access(live, host, **query):
    return live.client.get(f"/v1/sites/{host}/access", params=query).raise_for_status().json()


@pytest.mark.parametrize(
    ("status", "robots", "said"),
    [
        (200, "User-agent: *\nDisallow: /search\n", "lets Reshelf fetch"),
        (200, "User-agent: *\nDisallow: /title/\n", "does not let"),
        (503, "", "could not be read"),
    ],
)
def test_robots_txt_is_read_only_when_asked_for(live, status, robots, said):
    live.network.outside = lambda request: httpx.Response(status, text=robots)
    assert "terms forbid" in access(live, "m.imdb.com")["text"]
    assert live.network.asked == []
    assert said in access(live, "m.imdb.com", robots=True)["text"]
    assert live.network.asked == ["https://www.imdb.com/robots.txt"]


def test_a_site_whose_items_have_hosts_of_their_own_is_asked_nothing(live):
    assert "Each of its hosts" in access(live, "bandcamp.com", robots=True)["text"]
    assert live.network.asked == []


def test_only_opened_pages_fetches_nothing_and_keeps_the_other_rules(live, site):
    rules = {"quotas": [{"attribute": "year", "max": 1989, "at_least": 3}]}
    live.client.put(f"/v1/rules/{site.host}", json=rules).raise_for_status()
    path = f"/v1/sites/{site.host}/access"
    live.client.put(path, json={"only_opened": True}).raise_for_status()
    assert access(live, site.host, robots=True)["only_opened"]
    assert live.recommend(site.url(1), html=site.html(1))["fetches"] == 0
    assert site.requests == []
    live.client.put(path, json={"only_opened": False}).raise_for_status()
    assert live.client.get(f"/v1/rules/{site.host}").json() == rules

"""Stack Exchange is read through its API, within its limits. The API here is a stand-in."""

import time

import httpx
import pytest

from reshelf_scrapers import BadScraper, scraper_from
from tests.scrapers.films import films

HOST = "api.stackexchange.com"


class StackApi:
    """Question n is related to n + 1 and n + 2, and was asked in 2010 if n is a multiple of 5."""

    def __init__(self):
        self.calls, self.extra, self.status = [], {}, 200

    def __call__(self, request):
        assert request.url.host == HOST
        if request.url.path == "/robots.txt":
            return httpx.Response(400, json={"error_id": 404, "error_name": "no_method"})
        site, path = request.url.params["site"], request.url.path.removeprefix("/2.3/questions/")
        self.calls.append(path)
        own = int(path.partition("/")[0])
        items = [
            {
                "title": f"Question {n}",
                "link": f"https://{site}/questions/{n}/a-slug",
                "score": n,
                "tags": ["clay"],
                "creation_date": 1721304000 if n % 5 else 1262347200,
            }
            for n in ([own + 1, own + 2] if path.endswith("related") else [own])
        ]
        reply = {"items": items} if self.status == 200 else {}
        return httpx.Response(self.status, json=reply | self.extra)


@pytest.fixture
def api(monkeypatch, request):
    monkeypatch.setenv("RESHELF_PACE", "0")
    network = request.getfixturevalue("live").network
    network.outside = StackApi()
    return network.outside


def related(live, number, site="stackoverflow.com"):
    return live.client.get("/v1/related", params={"url": f"https://{site}/questions/{number}"})


def test_lists_come_from_the_api_and_a_known_question_costs_one_call(api, live):
    page = related(live, 1).json()
    assert (page["item"]["title"], page["item"]["attributes"]["tags"]) == ("Question 1", ["clay"])
    assert [card["url"] for card in page["related"]] == [
        f"https://stackoverflow.com/questions/{n}" for n in (2, 3)
    ]
    assert related(live, 2).json()["item"]["attributes"]["year"] == 2024
    assert api.calls == ["1/related", "1", "2/related"]


@pytest.mark.parametrize("in_browser", [False, True])
def test_a_quota_is_met_through_the_api(api, live, in_browser):
    live.client.put("/v1/sites/superuser.com/settings", json={"fetch_in_browser": in_browser})
    rules = {"k": 2, "quotas": [{"attribute": "year", "max": 2010, "at_least": 1}]}
    shelf = live.poll_until(live.recommend("https://superuser.com/q/1", rules, wait=False))
    assert not shelf["unmet"]
    assert "Question 5" in str(shelf["items"])


@pytest.mark.parametrize(
    ("status", "reply", "seconds"),
    [
        (200, {"backoff": 40}, 40),
        (200, {"quota_remaining": 0}, 3600),
        (
            400,
            {
                "error_id": 502,
                "error_name": "throttle_violation",
                "error_message": "too many requests, more requests available in 79048 seconds",
            },
            79048,
        ),
    ],
)
def test_a_backoff_holds_for_every_site_of_the_network(api, live, status, reply, seconds):
    api.status, api.extra = status, reply
    assert related(live, 1).is_success == (status == 200)
    assert related(live, 1, "superuser.com").json()["code"] == "rate_limited"
    assert api.calls == ["1/related"]
    until = live.service.source.limiter.backoff(HOST).until
    assert until == pytest.approx(time.time() + seconds, abs=30)


def test_no_more_than_300_calls_are_made_in_a_day(api, live):
    now = time.time()
    live.service.store.notes.set(HOST, "recent_requests", [now - 90_000] * 5 + [now - 80_000] * 298)
    assert related(live, 1).is_success
    assert "300 requests a day" in related(live, 1, "askubuntu.com").text
    assert len(api.calls) == 2


def test_an_api_stays_on_the_scrapers_own_hosts():
    with pytest.raises(BadScraper, match="api: names a host that is not in `hosts`"):
        films(api={"shelf": "https://other.example/{id}"})
    own = scraper_from({"name": "work", "extends": "stackexchange", "hosts": ["ask.example"]})
    assert own.fetch_urls("ask.example", "1") == ["https://ask.example/questions/1"]

"""A site's health follows its latest reads, and a list gives the true reason for stopping."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

import reshelf_scrapers
from tests.service.test_fetching import health, related
from tests.service.test_shelves import OLD, THREE_OLD, codes
from tests.service.test_values import clock

FAULTS = {
    "drops the connection": lambda handler: None,
    "500": (500, {}, "oops"),
    "404": (404, {}, "no"),
}
AN_HOUR = 1 / 24


@pytest.mark.parametrize("fault", FAULTS)
def test_a_site_that_stays_down_past_its_rest_is_not_working(live, site, reshelf, fault):
    related(live, site.url(1))
    site.answers = {f"/film/{n}": FAULTS[fault] for n in site.lists}
    with clock(-AN_HOUR / 2):  # so that its rest is over by now
        for film in (2, 3, 4):
            related(live, site.url(film))
    assert health(live, site) == "failing"
    assert "failing" in reshelf("doctor").stdout
    related(live, site.url(1))  # from the cache, which proves nothing
    related(live, site.url(5))
    assert (health(live, site), site.fetched[-1]) == ("failing", "/film/5")
    site.answers = {}
    related(live, site.url(5))
    assert health(live, site) == "ok"


def test_an_opened_page_clears_only_an_old_failure(live, site):
    site.answers["/film/2"] = FAULTS["500"]
    related(live, site.url(2))
    live.recommend(site.url(1), html=site.html(1))
    assert health(live, site) == "failing"
    with clock(2 * AN_HOUR):
        live.recommend(site.url(1), html=site.html(1))
    assert health(live, site) == "ok"


def test_one_dead_link_is_no_failure(live, site):
    related(live, site.url(1))
    related(live, site.url(99))
    assert health(live, site) == "ok"


def test_cards_that_lost_all_their_fields_mean_a_broken_scraper(live, site):
    related(live, site.url(2))  # what the cache knows must not hide it
    shelf = live.recommend(site.url(1), html=site.html(1).replace("<span class", "<span id"))
    assert ("scraper_broken" in codes(shelf), health(live, site)) == (True, "broken")
    live.recommend(site.url(1), html=site.html(1))
    assert health(live, site) == "ok"


def test_cards_that_lost_a_usual_field_are_noticed(live, site):
    for film in range(1, 6):
        related(live, site.url(film))
    years, site.years = site.years, {}
    for film in range(6, 11):
        assert health(live, site) == "ok"
        related(live, site.url(film))
    told = live.client.get(f"/v1/sites/{site.host}").json()["health"]
    assert told == {"state": "broken", "text": "the latest cards no longer give: year"}
    site.years = years
    related(live, site.url(11))
    assert health(live, site) == "ok"


def test_pages_after_a_redesign_report_a_broken_scraper(live, site):
    def visit(film):
        html = site.html(film).replace('id="related"', 'id="more"')
        return codes(live.recommend(site.url(film), THREE_OLD | {"budget": 0}, html=html))

    assert ["scraper_broken" in visit(film) for film in (1, 1, 1, 2, 3)] == [False] * 4 + [True]


def test_one_closed_page_is_not_the_reason_for_stopping(live, site):
    site.lists = {1: [2, 3, 4, 6], 2: [1], 3: [1], 4: [1], 6: [1]}
    site.robots = "User-agent: *\nDisallow: /film/2$\n"
    shelf = live.recommend(site.url(1), {"quotas": [OLD | {"at_least": 1}]}, html=site.html(1))
    assert (shelf["fetches"], shelf["unmet"][0]["reason"]) == (3, "unreachable")


def test_the_reason_stays_true_when_expired_pages_stand_in(live, site):
    with clock(-30):
        for film in site.lists:
            related(live, site.url(film))
    site.robots = "User-agent: *\nDisallow: /\n"
    rules = {"quotas": [{"attribute": "year", "max": 1900, "at_least": 1}]}
    shelf = live.recommend(site.url(1), rules, html=site.html(1))
    assert shelf["unmet"][0]["reason"] == "robots"


@pytest.mark.parametrize(("contact", "fetched"), [("", 10), ("reader@mail.example", 12)])
def test_wikipedia_gets_a_contact_or_ten_requests_a_minute(
    live, site, monkeypatch, contact, fetched
):
    agents = []

    def wikipedia(request):
        if request.url.path != "/robots.txt":
            agents.append(request.headers["User-Agent"])
        return httpx.Response(200, stream=httpx.ByteStream(b"<h1 id=firstHeading>A</h1>"))

    live.network.outside = wikipedia
    monkeypatch.setattr("reshelf.fetch.rate_limit.DEFAULT_PACE", 0)
    monkeypatch.setenv("RESHELF_CONTACT", contact)
    for number in range(12):
        related(live, f"https://en.wikipedia.org/wiki/A{number}")
    assert [bool(re.search("; .+@", agent)) for agent in agents] == [bool(contact)] * fetched
    related(live, site.url(1))
    assert "@" not in site.requests[-1][2]["User-Agent"]


def test_a_revision_follows_all_code_that_reads_for_a_scraper(tmp_path):
    package = shutil.copytree(Path(reshelf_scrapers.__file__).parent, tmp_path / "reshelf_scrapers")
    script = (
        "import pathlib, reshelf_scrapers as r; sites = r.Registry(pathlib.Path('none'));"
        "print(*(sites.for_site(h).revision for h in ('www.youtube.com', 'www.imdb.com')))"
    )

    def revisions_after_editing(name):
        with (package / name).open("a") as file:
            file.write("# edited\n")
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()

    edits = ("py.typed", "sites/_youtube/video.py", "values/numbers.py")
    first, second, third = map(revisions_after_editing, edits)
    assert first[0] != second[0] != third[0]
    assert second[1] != third[1]


def test_an_address_may_be_as_long_as_the_manual_says(live, site):
    url = (site.url(1) + "?q=").ljust(8192, "x")
    assert live.recommend(url, html=site.html(1))["seed"]["id"] == "1"

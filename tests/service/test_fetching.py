import asyncio
import gzip
import time
from email.utils import formatdate
from ipaddress import ip_address
from itertools import pairwise

import pytest

from reshelf.fetch import http as network
from reshelf.fetch.errors import PrivateAddress
from reshelf.fetch.rate_limit import retry_seconds
from tests.film_site import FilmSite
from tests.live import live_service
from tests.service.test_shelves import THREE_OLD, codes, ids, old

CLOSED = "User-agent: *\nDisallow: /\n"


def related(live, url, **more):
    return live.client.get("/v1/related", params={"url": url, **more})


def health(live, site):
    return live.client.get(f"/v1/sites/{site.host}").json()["health"]["state"]


def test_the_proxy_caches_and_is_an_honest_guest(live, site):
    site.answers["/film/1"] = (200, {"Set-Cookie": "session=1"}, site.html(1))
    page = related(live, site.url(1) + "?utm=x").json()
    assert (ids(page["related"]), page["via"]) == (site.lists[1], "service")
    assert related(live, site.url(1)).json() == page
    related(live, site.url(1), fresh=True)
    assert [path for path, *_ in site.requests] == ["/robots.txt", "/film/1", "/film/1"]
    for *_, headers in site.requests:
        assert headers["User-Agent"].startswith("Reshelf/")
        assert headers["User-Agent"].endswith(" Agent/Reshelf")
        assert "Cookie" not in headers


def test_the_browsers_list_is_preferred(live, site):
    served, site.lists[1] = site.html(1), [9, 8]
    live.client.post("/v1/pages", json={"url": site.url(1), "html": site.html(1)})
    site.answers["/film/1"] = (200, {}, served)
    assert related(live, site.url(1), fresh=True).json()["via"] == "service"
    assert ids(related(live, site.url(1)).json()["related"]) == [9, 8]


def test_unknown_never_overwrites_known(live, site):
    related(live, site.url(2))
    del site.years[2]
    card = related(live, site.url(1)).json()["related"][0]
    assert card["attributes"] == {"year": 2000, "director": "Director 2"}


def test_an_expired_page_is_fetched_again_or_used_if_the_site_is_down(live, site):
    first = live.recommend(site.url(1), THREE_OLD)
    live.service.store.pages.expiry_seconds = 0
    assert live.recommend(site.url(1), THREE_OLD)["fetches"] == first["fetches"]
    site.stop()
    shelf = live.recommend(site.url(1), THREE_OLD)
    assert old(shelf) == 3
    assert {"stale", "unreachable"} <= codes(shelf)


def test_an_edited_scraper_rereads_its_pages(live, site, home):
    related(live, site.url(1))
    [scraper] = (home / "scrapers").glob("*.toml")
    scraper.write_text(scraper.read_text() + 'name_again = ".title"\n')
    assert related(live, site.url(1)).json()["related"][0]["attributes"]["name_again"] == "Film 2"


def test_a_lost_shelf_shows_as_broken_and_the_good_list_stays(live, site, reshelf):
    related(live, site.url(1))
    assert health(live, site) == "ok"
    site.answers["/film/1"] = (200, {}, site.html(1).replace('id="related"', 'id="more"'))
    assert ids(related(live, site.url(1), fresh=True).json()["related"]) == site.lists[1]
    assert health(live, site) == "broken"
    assert "no longer finds" in reshelf("doctor", status=1).stdout
    related(live, site.url(2))
    assert health(live, site) == "ok"


def test_closed_robots_txt_means_no_fetch_and_an_honest_shelf(live, site):
    site.robots = "User-agent: reshelf\nDisallow: /film/\n\nUser-agent: *\nAllow: /\n"
    shelf = live.recommend(site.url(1), THREE_OLD, html=site.html(1))
    assert [unmet["reason"] for unmet in shelf["unmet"]] == ["robots"]
    assert shelf["open_next"]
    assert related(live, site.url(2)).status_code == 403
    assert site.fetched == []


def test_pages_that_robots_txt_closes_are_passed_over(live, site):
    site.robots = "User-agent: *\nDisallow: /film/5$\nDisallow: /film/7$\n"
    assert old(live.recommend(site.url(1), THREE_OLD)) == 3
    assert not {"/film/5", "/film/7"} & set(site.fetched)


@pytest.mark.parametrize(
    ("status", "headers", "body", "fetched"),
    [
        (404, {}, CLOSED, 1),
        (403, {}, "<title>403 Forbidden</title>", 1),
        (200, {}, "", 1),
        (418, {}, CLOSED, 0),
        (403, {}, CLOSED, 0),
        (403, {"cf-mitigated": "challenge"}, "", 0),
        (200, {}, "<title>Client Challenge</title>", 0),
        (429, {}, "", 0),
        (500, {}, "", 0),
        (202, {}, "", 0),
    ],
)
def test_what_stands_in_the_place_of_robots_txt_decides(live, site, status, headers, body, fetched):
    site.answers["/robots.txt"] = (status, headers, body)
    related(live, site.url(1))
    assert len(site.fetched) == fetched


def test_the_pace_holds_across_the_service_and_the_command_line(home, site, monkeypatch, reshelf):
    monkeypatch.setenv("RESHELF_PACE", "1.5")
    with live_service(home) as live:
        related(live, site.url(1))
        reshelf("scrape", site.url(2))
        related(live, site.url(3))
    times = [when for _, when, _ in site.requests]
    assert len(times) == 4
    assert min(later - earlier for earlier, later in pairwise(times)) > 0.75


def hang(handler):
    time.sleep(3)


def drip(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n")
    for _ in range(30):
        handler.wfile.write(b" ")
        time.sleep(0.1)


def cut_short(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n<html><h1>Fi")


def loop(handler):
    handler.wfile.write(f"HTTP/1.1 302 Found\r\nLocation: {handler.path}\r\n\r\n".encode())


BOMB = gzip.compress(b" " * 17_000_000)
FAULTS = {
    "429": ((429, {"Retry-After": "120"}, "slow down"), "rate_limited"),
    "503": ((503, {"Retry-After": formatdate(time.time() + 9999)}, "later"), "unreachable"),
    "500": ((500, {}, "oops"), "unreachable"),
    "challenge": ((202, {"x-amzn-waf-action": "challenge"}, ""), "blocked"),
    "captcha": ((200, {}, '<form action="/errors/validateCaptcha"></form>'), "blocked"),
    "consent": ((302, {"Location": "https://consent.youtube.com/m"}, ""), "blocked"),
    "hang": (hang, "timeout"),
    "drip": (drip, "timeout"),
    "cut short": (cut_short, "unreachable"),
    "loop": (loop, "redirect"),
    "bomb": ((200, {"Content-Encoding": "gzip"}, BOMB), "too_large"),
    "packed twice": ((200, {"Content-Encoding": "gzip, gzip"}, gzip.compress(BOMB)), "unreachable"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failing_site_gives_the_best_list_so_far_and_gets_a_rest(live, site, monkeypatch, fault):
    answer, code = FAULTS[fault]
    if code == "timeout":
        monkeypatch.setattr(network, "SECONDS_PER_REQUEST", 1)
    site.answers = {f"/film/{n}": answer for n in site.lists}
    shelf = live.recommend(site.url(1), THREE_OLD, html=site.html(1))
    assert ids(shelf["items"]) == site.lists[1]
    assert code in codes(shelf)
    assert shelf["unmet"]
    assert 1 <= shelf["fetches"] == len(site.fetched) <= 3
    assert health(live, site) in ("resting", "blocked")

    refusal = related(live, site.url(20))
    assert refusal.status_code == 503
    assert int(refusal.headers["retry-after"]) > 0
    assert len(site.fetched) == shelf["fetches"]
    assert [page["id"] for page in live.client.get("/v1/cache").json()] == ["1"]
    assert live.network.asked == []


def test_missing_pages_are_a_notice_and_the_search_goes_on(live, site):
    site.answers = {f"/film/{n}": (404, {}, "no") for n in (2, 3, 4, 5, 6)}
    shelf = live.recommend(site.url(1), THREE_OLD | {"method": "consul", "budget": 40})
    assert old(shelf) == 3
    assert "gone" in codes(shelf)


def test_a_legacy_encoding_is_read(live, site):
    body = site.html(1).replace("Film 2", "Кино").encode("cp1251")
    site.answers["/film/1"] = (200, {"Content-Type": "text/html; charset=windows-1251"}, body)
    assert related(live, site.url(1)).json()["related"][0]["title"] == "Кино"


def test_a_redirect_is_a_fetch_and_records_an_alias(live, site):
    site.lists[1] = [99, 3]
    related(live, site.url(1))
    site.answers["/film/99"] = (301, {"Location": "/film/2"}, "")
    shelf = live.recommend(site.url(99))
    assert (shelf["seed"]["id"], shelf["fetches"]) == ("2", 2)
    assert live.recommend(site.url(99))["fetches"] == 0
    assert ids(related(live, site.url(1)).json()["related"]) == [2, 3]


def test_a_redirect_or_card_to_another_site_is_not_followed(live, site):
    other = FilmSite()
    site.answers["/film/2"] = (302, {"Location": other.url(1)}, "")
    site.answers["/film/1"] = (200, {}, site.html(1).replace('"/film/3"', f'"{other.url(3)}"'))
    shelf = live.recommend(site.url(1), THREE_OLD | {"method": "consul", "budget": 40})
    other.stop()
    assert "redirect" in codes(shelf)
    assert 3 not in ids(shelf["original"])
    assert other.requests == []


def test_a_public_name_that_resolves_to_a_private_address_is_refused(site, monkeypatch):
    async def to_our_site(name, port):
        return ["127.0.0.1"]

    monkeypatch.setattr(network, "resolve", to_our_site)
    monkeypatch.setenv("no_proxy", "*")
    with pytest.raises(PrivateAddress, match="private address"):
        asyncio.run(
            network.download(network.GuardedTransport(), f"http://films.example:{site.port}/")
        )
    assert site.requests == []


@pytest.mark.parametrize(
    ("name", "address", "allowed"),
    [
        ("films.example", "93.184.216.34", True),
        ("films.example", "198.18.0.7", True),
        ("films.example", "10.0.0.1", False),
        ("films.example", "100.64.0.1", False),
        ("films.example", "::ffff:127.0.0.1", False),
        ("films.example", "64:ff9b::a00:1", False),
        ("films.example", "fd00::1", False),
        ("media.local", "192.168.1.5", True),
        ("media.local", "fe80::1", False),
        ("192.168.1.5", "192.168.1.5", True),
        ("localhost", "::1", True),
        ("localhost", "10.0.0.1", False),
    ],
)
def test_which_addresses_a_name_may_lead_to(name, address, allowed):
    assert network.may_connect(name, ip_address(address)) == allowed


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("120", 120), ("9" * 400, 86400), ("Thu, 01 Jan 1970 00:00:00 GMT", 0), ("soon", None)],
)
def test_retry_after(header, seconds):
    assert retry_seconds(header) == seconds

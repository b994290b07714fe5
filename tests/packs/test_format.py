"""What a pack may hold. Nothing here connects anywhere: hosts are only text in a pack."""

import re
from itertools import count

import pytest

from reshelf.errors import BadInput, TooLarge
from reshelf.packs.pack import parse_pack, read_pack
from reshelf.packs.reach import beyond, refuse_private_hosts
from reshelf.rules import parse_rules
from reshelf_scrapers import FileScraper
from reshelf_scrapers.registry import bundled
from tests.manual import examples
from tests.packs.publisher import OLD, block, pack, scraper


def read(text):
    return read_pack(text.encode(), "pack.toml")


def with_rules(rules, site="films.example"):
    return pack(rules={site: rules})


def with_scraper(**keys):
    return pack(scrapers=[scraper(**keys)])


def with_picture(**field):
    return with_scraper(page={"image": {"select": "h1", **field}})


def test_the_manuals_packs_are_read():
    found = [read(text) for text in examples("packs.md", "toml")]
    assert [(len(each.rules), len(each.scrapers)) for each in found] == [(2, 1), (0, 1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (with_rules({"budget": 500}), "may not set `budget`"),
        (with_rules({"refine": 9}, "*"), "may not set `refine`"),
        (with_rules({"fetch_in_browser": True}), "may not set `fetch_in_browser`"),
        ("fetch_in_browser = true\n" + with_rules({"k": 3}), "may not set `fetch_in_browser`"),
        (
            with_scraper(presets=[{"name": "Deep", "description": "", "rules": {"budget": 99}}]),
            "preset 'Deep': a pack may not set `budget`",
        ),
        (with_scraper(extends="../wikipedia.py"), "extends: must be one of"),
        (with_scraper(code="import os"), "code: is not a key here"),
        (with_scraper(fetch="https://other.example/{id}"), "a host that is not in `hosts`"),
        (pack(scrapers=[scraper(), scraper()]), "two scrapers are named 'films'"),
        ('name = "a"\n[rules.films.example]\nk = 3', "Write it in quotes"),
        ('name = "a"\n[[quotas]]\nattribute = "advert"\nat_most = 0', 'go under [rules."SITE"]'),
        ('name = "a"\n[[scraper]]\nname = "b"', "did you mean `scrapers`"),
        ('name = "a"', "no rules and no scrapers"),
        ('[rules."*"]\nk = 3', "needs a `name`"),
        (pack("../a", {"*": {"k": 3}}), "needs a `name`"),
        (with_rules({"quotas": [OLD]}), "rules for films.example: Quota 1: a quota needs"),
        ("<!doctype html><title>Sign in</title>", "is a web page, not a pack"),
        ("a." * 5000 + "b = 1", "a key may have 50 parts at most"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        read(text)


def test_packs_past_a_limit_are_refused():
    names = [f"c{n}" for n in range(100_001)]
    for limit, rules in {
        "200,000 values": {"*": {"quotas": [block("channel", names), block("handle", names)]}},
        "500 rules": {site: {"quotas": [block("id", "a")] * 251} for site in ("*", "a.example")},
        "200 sites": {f"s{n}.example": {"k": 3} for n in range(201)},
    }.items():
        with pytest.raises(TooLarge, match=limit):
            parse_pack({"name": "big", "rules": rules}, "pack.toml")
    with pytest.raises(TooLarge, match="100 scrapers"):
        parse_pack({"name": "big", "scrapers": [scraper()] * 101}, "pack.toml")
    with pytest.raises(TooLarge, match="8 MB"):
        read("#" * 8_000_001)
    with pytest.raises(BadInput, match="1 to 5000 values"):  # only a pack's lists may be longer
        parse_rules({"quotas": [block("channel", names)]})


PRIVATE = [
    "localhost:8080", "127.0.0.1", "127.1", "0x7f.0x1", "10.0.0.7", "192.168.1.1:81", "[::1]",
    "[fd00::1]", "[::ffff:10.0.0.7]", "169.254.0.9", "nas.local", "box.home.arpa", "app.localhost",
]  # fmt: skip


@pytest.mark.parametrize(
    "text",
    [
        *(with_scraper(host=host) for host in [*PRIVATE, "router"]),
        *(with_rules({"k": 3}, host) for host in PRIVATE),
        with_scraper(hosts=["films.example", "*.lan"]),
        with_scraper(hosts=["films.example", "*.0.7"]),
        with_rules({"also_from": ["nas.local"]}),
        with_picture(format="http://192.168.1.1/{}"),
        with_picture(format="//{}/a.png"),
        with_picture(json="join('', ['http://10.0.0.7/', name])"),
        with_scraper(fetch="https://{host}/{id}"),
        with_scraper(url="https://{host}/{id}", item=r"^/(?P<host>[^/]+)/(?P<id>\d+)"),
    ],
    ids=count(),
)
def test_a_public_pack_may_not_name_a_private_host(text):
    with pytest.raises(BadInput, match="Only a pack from a file or from a private host"):
        refuse_private_hosts(read(text), "https://lists.example/a.toml")


def test_all_bundled_files_make_a_public_pack_that_needs_no_approval():
    tables = [each.table for each in bundled() if isinstance(each, FileScraper) and each.hosts]
    whole, start = read(pack(scrapers=tables)), read(pack(scrapers=tables[:1]))
    refuse_private_hosts(whole, "https://lists.example/a.toml")
    assert beyond(whole, start, for_bundled=True) == []
    assert beyond(whole, start, for_bundled=False) != []


def test_a_pack_cannot_lift_a_sites_terms():
    lifted = {"name": "youtube", "extends": "youtube", "automated_access": "allowed"}
    found = read(pack(scrapers=[lifted, scraper("www.youtube.com"), scraper(name="other")]))
    assert [each.automated_access for each in found.scrapers] == ["forbidden"] * 2 + ["unstated"]


def feed(**autoplay):
    return [{"name": "next", "at": "^/", "card": "li", "autoplay": {"video": "video", **autoplay}}]


@pytest.mark.parametrize(
    ("keys", "asked"),
    [
        ({"shelf": {"select": "#more", "card": "div"}, "page": {"title": "h2"}}, []),
        ({"hosts": ["films.example", "bank.example"]}, ["Reads the pages of bank.example"]),
        ({"url": "/buy/{id}"}, ["Links to and fetches https://films.example/buy/{id}"]),
        ({"fetch": "/rate/{id}"}, ["Fetches https://films.example/rate/{id}"]),
        ({"feeds": feed(cancel="#buy")}, ["Clicks #buy on films.example"]),
        ({"feeds": feed(playing=".now")}, ["Clicks the link of li on films.example"]),
        (
            {"page": {"image": {"select": "h1", "format": "https://t.example/{}"}}},
            ["Builds pictures' addresses on films.example with https://t.example/{}"],
        ),
        ({"name": "hackernews"}, ["Stops Reshelf from reading news.ycombinator.com"]),
    ],
)
def test_what_an_update_must_ask_about(keys, asked):
    old, new = read(with_scraper(feeds=feed(cancel="#stop"))), read(with_scraper(**keys))
    assert [each.text for each in beyond(new, old, for_bundled=False)] == asked

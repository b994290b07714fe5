"""The kit over REST and from the command line."""

import stat
import tomllib

import pytest

from tests.film_site import FilmSite
from tests.finder.pages import PATHS, URL, block, markup

PAGE = {"url": URL, "html": markup(block())}


def named(live, name):
    return next(
        (each for each in live.client.get("/v1/scrapers").json() if each["name"] == name), None
    )


def test_the_finder_stores_nothing(live, home):
    found = live.client.post("/v1/finder", json=PAGE).json()
    assert found["found"]
    assert [item["url"] for item in found["related"]] == [f"https://news.example{p}" for p in PATHS]
    assert tomllib.loads(found["toml"])["shelf"]["select"] == found["shelf"]
    assert not live.client.post("/v1/finder", json={"url": URL, "html": markup()}).json()["found"]
    assert list((home / "scrapers").iterdir()) == []


def test_a_saved_draft_is_in_use_at_once_until_it_is_deleted(live, home):
    assert live.client.post("/v1/scrapers", json=PAGE).status_code == 201
    assert len(live.client.post("/v1/pages", json=PAGE).json()["related"]) == 3
    assert named(live, "news.example")["health"]["state"] == "ok"
    assert all(stat.S_IMODE(p.stat().st_mode) & 0o77 == 0 for p in (home / "scrapers").rglob("*"))

    assert live.client.delete("/v1/scrapers/news.example").status_code == 204
    assert live.client.get("/v1/locate", params={"url": URL}).status_code == 404
    assert list((home / "scrapers" / "fixtures").iterdir()) == []
    assert live.client.delete("/v1/scrapers/news.example").status_code == 404
    assert live.client.delete("/v1/scrapers/imdb").status_code == 422


@pytest.mark.parametrize(
    ("route", "file"),
    [
        ("/v1/scrapers", "news.example.toml"),
        ("/v1/scrapers/fixtures", "fixtures/news.example/harbour-wall-opens-at-last.toml"),
    ],
)
def test_an_authors_file_is_replaced_only_when_asked(live, home, route, file):
    live.client.post("/v1/scrapers", json=PAGE)
    path = home / "scrapers" / file
    path.write_text(edited := path.read_text() + "# mine\n")
    assert live.client.post(route, json=PAGE).status_code == 409
    assert path.read_text() == edited
    assert live.client.post(route, json=PAGE | {"replace": True}).status_code == 201
    assert "# mine" not in path.read_text()


def test_a_woocommerce_shop_extends_the_bundled_scraper(live):
    cards = "".join(
        f'<li class="product"><a href="/product/{n}/"><h2>{n}</h2></a></li>' for n in "ab"
    )
    html = (
        f'<body class="single-product"><section class="related products"><ul>{cards}</ul></section>'
    )
    page = {"url": "https://shop.example/product/mug/", "html": html}
    found = live.client.post("/v1/scrapers", json=page).json()
    assert tomllib.loads(found["toml"])["extends"] == "woocommerce"
    assert len(live.client.post("/v1/pages", json=page).json()["related"]) == 2


def test_broken_scrapers_are_listed_as_such(live, home, site):
    (home / "scrapers" / "typo.toml").write_text("name = ")
    live.client.get("/v1/related", params={"url": site.url(1)})
    site.answers["/film/1"] = 200, {}, "<h1>Film 1</h1><p>All new"
    live.client.get("/v1/related", params={"url": site.url(1), "fresh": True})
    assert "typo.toml" in named(live, "typo")["health"]["text"]
    assert named(live, f"films-{site.port}")["health"]["state"] == "broken"
    assert named(live, "netflix")["checked"] is None


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"html": markup()}, 422, "no shelf here"),
        ({"url": "file:///notes.html"}, 422, "not a web address"),
        ({"card": "div["}, 422, "not a CSS selector"),
        ({"html": "<title>Just a moment...</title>"}, 422, "bot challenge"),
        ({"html": "<div>" * 5000}, 413, "nested"),
    ],
)
def test_bad_input_is_named(live, home, change, status, cause):
    response = live.client.post("/v1/scrapers", json=PAGE | change)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)
    assert list((home / "scrapers").iterdir()) == []


def test_new_fetches_politely_and_keeps_an_authors_file(reshelf):
    films = FilmSite()
    try:
        films.robots = "User-agent: *\nDisallow: /film/2\n"
        assert "robots.txt" in reshelf("scrapers", "new", films.url(2), status=1).stderr
        reshelf("scrapers", "new", films.url(1))
        assert "--force" in reshelf("scrapers", "new", films.url(1), status=1).stderr
        assert films.fetched == ["/film/1", "/film/1"]
    finally:
        films.stop()


def test_check_runs_all_and_fails_on_one_broken_file(reshelf, home, site):
    (home / "scrapers" / "typo.toml").write_text('name = "typo"\nhots = []')
    file = home / "scrapers" / f"films-{site.port}.toml"
    preset = '[[presets]]\nname = "A"\ndescription = "B"\nrules.qoutas = []\n'
    file.write_text(file.read_text() + preset)
    done = reshelf("scrapers", "check", status=1)
    assert "imdb: ok" in done.stdout
    typo, rules = done.stderr.splitlines()
    assert "typo.toml" in typo and "did you mean `hosts`" in typo
    assert rules.startswith(f"{file}: presets[1].rules")

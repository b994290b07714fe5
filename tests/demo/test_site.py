import socket
from xml.etree import ElementTree

import httpx
import pytest

from reshelf.demo import STARTER_RULES, demo_site
from reshelf.demo.films import catalogue
from reshelf.demo.pages import film_page
from reshelf.demo.posters import poster
from reshelf_scrapers import Document, Registry, read_page


@pytest.fixture
def demo(home):
    with demo_site() as running:
        running.install_scraper(home / "scrapers")
        yield running


def get(url):
    return httpx.get(url, trust_env=False, verify=False)


def test_every_film_lists_ten_others_and_has_a_poster():
    films = catalogue()
    assert 1900 < len(films) < 2200
    for film in films.values():
        assert len(set(film.related) & films.keys() - {film.id}) == 10
        assert ElementTree.fromstring(poster(film)).tag.endswith("svg")


def test_the_scraper_reads_what_the_catalogue_holds(demo, home):
    scraper, _ = Registry(home / "scrapers").find(demo.film_url())
    films = catalogue()
    for film in list(films.values())[::10]:
        page = read_page(scraper, Document(demo.film_url(film.id), film_page(film)))
        assert [item.id for item in page.related] == film.related
        for item in [page.item, *page.related]:
            true = films[item.id]
            assert item.title == true.title
            assert item.image == f"{demo.url}/poster/{true.id}.svg"
            facts = ("year", "genres", "rating", "votes")
            assert item.attributes == {name: getattr(true, name) for name in facts}


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("/", 200, "Forrest Gump"),
        ("/film/589?from=home", 200, "Terminator 2"),
        ("/search?q=TERMINATOR+1984", 200, "1 found"),
        ("/search?q=<b>", 200, "Search for “&lt;b&gt;”"),
        ("/search", 200, "60 shown"),
        ("/robots.txt", 200, "Disallow: /search"),
        ("/site.css", 200, "light-dark"),
        ("/film/0", 404, "No such page"),
        ("/poster/0.svg", 404, "No such page"),
    ],
)
def test_pages(demo, path, status, text):
    response = get(demo.url + path)
    assert response.status_code == status
    assert text in response.text


def test_a_taken_port_gives_way_to_a_free_one():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with demo_site(port) as demo:
            assert demo.site != f"127.0.0.1:{port}"
            assert get(demo.url).status_code == 200


def test_starter_rules_give_terminator_2_five_old_films_and_five_later(demo, live):
    shelf = live.recommend(demo.film_url(), STARTER_RULES)
    assert sum(item["attributes"]["year"] < 1990 for item in shelf["original"]) == 1
    old = [item["attributes"]["year"] < 1990 for item in shelf["items"]]
    assert (old.count(True), old.count(False)) == (5, 5)


def test_every_preset_changes_the_list_and_can_be_met(demo, live):
    for film in ("1", "364", "588", "595"):  # Toy Story and three Disney musicals
        live.client.get("/v1/related", params={"url": demo.film_url(film)})
        live.client.post("/v1/history", json={"url": demo.film_url(film)}).raise_for_status()
    presets = live.client.get(f"/v1/sites/{demo.site}").json()["presets"]
    assert len(presets) == 4
    for preset in presets:
        shelf = live.recommend(demo.film_url(), preset["rules"])
        assert shelf["unmet"] == [], preset["name"]
        ours, theirs = ({item["id"] for item in shelf[side]} for side in ("items", "original"))
        assert len(ours) == 10
        assert ours != theirs, preset["name"]

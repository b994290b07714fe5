"""Lists that draw on the films catalogue."""

import pytest

from reshelf.catalogues.films.grow import grow
from reshelf.catalogues.folder import Folder
from reshelf.ratings import files, fit
from reshelf.ratings.installed import install
from tests.catalogues import film_files as films
from tests.catalogues.film_files import imdb_page, letterboxd_page, tt
from tests.shared import SHARED, needs_shared, saved_index, saved_page

NEW_HORROR = [12, 18, 24, 30]
OLD = {"attribute": "year", "max": 1989}
HALF_OLD = {"budget": 0, "quotas": [OLD | {"at_least": 2}]}


@pytest.fixture
def folder(home):
    folder = Folder(home / "catalogues", "films")
    grow(folder, None)
    return folder


def added(shelf):
    own = {item["id"] for item in shelf["original"]}
    return [item for item in shelf["items"] if item["id"] not in own]


def number(item):
    return int(item["title"].split()[2])


def test_a_quota_is_met_with_near_films_and_no_fetch(live, folder):
    shelf = live.recommend(**imdb_page(6, NEW_HORROR), rules={"quotas": HALF_OLD["quotas"]})
    assert (shelf["unmet"], shelf["fetches"], len(shelf["items"])) == ([], 0, 4)
    assert [item["attributes"]["genres"] for item in added(shelf)] == [["Horror"]] * 2
    assert all(item["url"] == f"https://www.imdb.com/title/{item['id']}/" for item in added(shelf))


def test_the_site_s_own_picks_stay_when_they_meet_the_rules(live, folder):
    for rules in ({}, HALF_OLD):
        shelf = live.recommend(**imdb_page(6, [1, 2, 4, 5]), rules=rules)
        assert {item["id"] for item in shelf["items"]} == set(map(tt, [1, 2, 4, 5]))


def test_the_published_methods_ignore_it(live, folder):
    shelf = live.recommend(**imdb_page(6, NEW_HORROR), rules=HALF_OLD | {"method": "consul"})
    assert shelf["unmet"] and not added(shelf)
    assert all("year" not in item["attributes"] for item in shelf["original"])


def test_an_unmet_list_offers_it_until_it_is_added(live, home):
    def codes(rules):
        shelf = live.recommend(**imdb_page(6, NEW_HORROR), rules=rules)
        return [notice["code"] for notice in shelf["notices"]]

    assert "no_catalogue" in codes(HALF_OLD) and "no_catalogue" not in codes({})
    grow(Folder(home / "catalogues", "films"), None)
    assert "no_catalogue" not in codes({"budget": 0, "quotas": [OLD | {"max": 9, "at_least": 1}]})


def test_a_damaged_catalogue_is_reported_and_the_list_still_comes(live, folder):
    folder.file.write_bytes(b"rubbish" * 1000)
    shelf = live.recommend(**imdb_page(6, NEW_HORROR), rules=HALF_OLD)
    assert any("cannot be read" in notice["text"] for notice in shelf["notices"])
    assert len(shelf["items"]) == 4


def test_letterboxd_s_cards_are_lent_what_means_the_same_there(live, folder):
    rules = {"budget": 0, "quotas": [{"attribute": "genres", "is": "Horror", "at_most": 0}]}
    shelf = live.recommend(**letterboxd_page(2, [3, 5, 8]), rules=rules)
    assert 3 not in map(number, shelf["items"])
    assert shelf["original"][1]["attributes"] == {
        **{"year": 1955, "genres": ["Science Fiction"]},
        **{"runtime": 85, "directors": ["Director 5"]},
    }


def test_letterboxd_gets_links_that_work_and_no_film_twice_or_seen(live, folder):
    rules = {"k": 30, "budget": 0, "quotas": [OLD | {"at_least": 15}]}
    live.client.post("/v1/pages", json=letterboxd_page(12, [9, 18])).raise_for_status()
    seen = {"url": "https://letterboxd.com/film/picture-15/", "title": "The Picture 15 (1965)"}
    live.client.post("/v1/pages", json=letterboxd_page(15, [18])).raise_for_status()
    live.client.post("/v1/history", json=seen | {"state": "finished"}).raise_for_status()
    shelf = live.recommend(**letterboxd_page(6, [3, *NEW_HORROR]), rules=rules)
    urls = {number(item): item["url"] for item in shelf["items"]}
    assert len(urls) == len(shelf["items"]) and urls.keys().isdisjoint([6, 15, films.SERIES])
    assert urls[9] == "https://letterboxd.com/film/picture-9/"
    assert urls[21] == "https://letterboxd.com/imdb/tt0000021/"


def test_a_film_known_only_to_the_catalogue_can_be_marked_as_seen(live, folder):
    page = letterboxd_page(6, NEW_HORROR)
    first = added(live.recommend(**page, rules=HALF_OLD))[0]
    visit = {"url": first["url"], "title": first["title"], "state": "finished"}
    live.client.post("/v1/history", json=visit).raise_for_status()
    assert first["url"] not in [i["url"] for i in live.recommend(**page, rules=HALF_OLD)["items"]]


def test_a_block_on_a_genre_in_another_language_lets_no_film_through(live, folder):
    block = {"attribute": "genres", "is": "Komödie", "at_most": 0}
    rules = {"budget": 0, "quotas": [OLD | {"at_least": 2}, block]}
    assert not added(live.recommend(**imdb_page(4, [10, 16, 22]), rules=rules))


def test_an_imported_history_is_lent_genres_by_title_and_year(live, folder):
    rows = [f"2024-01-02,{films.title(n)},{films.year(n)},https://boxd.it/a{n}" for n in (1, 4, 7)]
    export = "\n".join(["Date,Name,Year,Letterboxd URI", *rows])
    live.client.post("/v1/history/import?filename=watched.csv", content=export).raise_for_status()
    rules = {"budget": 0, "calibrate": {"attribute": "genres", "to": "history"}}
    [mix] = live.recommend(**letterboxd_page(6, NEW_HORROR), rules=rules)["mix"]
    assert mix["target"]["Comedy"] == pytest.approx(1, abs=0.02)
    coverage = live.client.get("/v1/history/coverage?site=letterboxd.com").json()
    assert coverage["attributes"]["genres"] == 1


def test_netflix_s_cards_are_lent_attributes_but_gain_no_item(live, folder):
    cards = "".join(
        f'<a class="title-link" href="/title/{n}">{films.title(n)}</a>' for n in (3, 4, 5)
    )
    html = f'<section id="section-more-titles">{cards}</section>'
    rules = {"budget": 0, "quotas": [{"attribute": "genres", "is": "Horror", "at_most": 0}]}
    shelf = live.recommend("https://www.netflix.com/title/1", rules, html=html)
    assert [item["id"] for item in shelf["items"]] == ["4", "5"]
    assert "genres" in shelf["items"][0]["attributes"]["estimated"]  # the card has no year


def test_a_rating_model_links_to_letterboxd_by_imdb_id(live, home, tmp_path):
    import zipfile

    zipfile.ZipFile(films.write(tmp_path / "ml", {"a": films.movielens()}) / "a").extractall(
        tmp_path
    )
    data = tmp_path / "ml-latest-small"
    model = fit(files.read(data / "ratings.csv"))
    install(model, home / "models", "ml", links=data / "links.csv", items=data / "movies.csv")
    rules = HALF_OLD | {"k": 10, "model": {"name": "ml"}}
    shelf = live.recommend(**letterboxd_page(6, NEW_HORROR), rules=rules)
    assert added(shelf) and {*map(number, added(shelf))}.isdisjoint([6, *NEW_HORROR])
    for item in added(shelf):
        assert item["url"] == f"https://letterboxd.com/imdb/{tt(number(item))}/"


@needs_shared
def test_each_saved_film_page_meets_half_from_before_1990_with_no_fetch(live, home):
    grow(Folder(home / "catalogues", "films"), SHARED / "data" / "ml-latest-small")
    for site in ("imdb", "letterboxd"):
        for entry in saved_index(site):
            html = saved_page(f"{site}/{entry['file']}")
            shelf = live.recommend(entry["url"], {"quotas": [OLD | {"at_least": "50%"}]}, html=html)
            old = [item for item in shelf["items"] if item["attributes"]["year"] < 1990]
            assert 2 * len(old) >= len(shelf["items"]) >= len(entry["related"]), entry["file"]
            assert (shelf["unmet"], shelf["fetches"]) == ([], 0), entry["file"]

"""The reader's own table as a catalogue, and posters from TMDB."""

import json

import pytest

from reshelf.catalogues.folder import Folder

TABLE = """id,title,year,genres,Mood,neighbours
1,One,2000,Drama,calm,41|42
41,Forty-one,1971,Drama|War,calm,
42,Forty-two,1972,Comedy,tense,
43,Forty-three,1973,Western,tense,
44,Forty-four,1974,Western,tense,
"""
TWO_OLD = {"budget": 0, "quotas": [{"attribute": "year", "max": 1989, "at_least": 2}]}


def put(live, site, table=TABLE):
    return live.client.put("/v1/catalogues/mine", params={"site": site.host}, content=table)


def ids(live, site, rules=TWO_OLD):
    site.lists[1] = [2, 3, 4]
    return {item["id"] for item in live.recommend(site.url(1), rules, html=site.html(1))["items"]}


def test_its_neighbours_are_added_and_rules_may_name_its_columns(live, site):
    assert put(live, site).json()["items"] == 5
    assert ids(live, site) == {"2", "41", "42"}
    calm = {"budget": 0, "quotas": [{"attribute": "mood", "is": "calm", "at_least": 1}]}
    assert ids(live, site, calm) == {"2", "3", "41"}
    live.client.put(f"/v1/rules/{site.host}", json=calm).raise_for_status()


def test_a_row_may_name_a_neighbour_that_has_no_row(live, site):
    rows = [f"{n},Film {n},1971,{'1|2' if n in (47, 48) else 90 + n}" for n in range(41, 50)]
    put(live, site, "\n".join(["id,title,year,neighbours", *rows])).raise_for_status()
    assert ids(live, site) == {"2", "47", "48"}


def test_ratings_decide_what_is_near_and_survive_a_backup(live, site, reshelf, tmp_path):
    rows = [f"{site.url(n)};Film {n};{2000 if n == 1 else 1970}" for n in (1, *range(41, 50))]
    groups = [(41, 42, 43), (44, 45, 46, 49), (1, 47, 48)]
    ratings = [f"{user},{film},5" for user in range(60) for film in groups[user % 3]]
    (folder := tmp_path / "table").mkdir()
    (folder / "films.csv").write_text("\n".join(["My films", "", "URL;Title;Year", *rows]))
    (folder / "ratings.csv").write_text("\n".join(["user,item,rating", *ratings]))
    reshelf("catalogue", "add", "mine", "--from", folder)
    assert ids(live, site) == {"2", "47", "48"}
    backup = live.client.get("/v1/backup").content
    live.client.delete("/v1/catalogues/mine").raise_for_status()
    assert "47" not in ids(live, site)
    live.client.post("/v1/restore", content=backup).raise_for_status()
    assert ids(live, site) == {"2", "47", "48"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("title,year\nOne,1999", "needs the columns id"),
        ("id,title\n", "no rows"),
        ("id,title\n1,One\nx,Two", "line 3: 'x' is not an item"),
        ("id,title\n1,One\n1,Two", "line 3: 1 has a second, different row"),
        ("id,year\n1,1999\n2,soon", "line 3: 'soon' is not a number"),
    ],
)
def test_a_bad_table_is_refused_and_the_earlier_one_stays(live, site, home, table, cause):
    put(live, site)
    assert cause in put(live, site, table).json()["detail"]
    assert Folder(home / "catalogues", "mine").load().size == 5


def test_tmdb_is_asked_only_with_a_key_and_once_for_a_film(live, mirror):
    key, wanted = "0123456789abcdef" * 2, {"ids": ["tt0000003", "?catalogue/tt0000003", "low-tide"]}
    found = f"find/tt0000003?api_key={key}&external_source=imdb_id"
    mirror.files[found] = json.dumps({"movie_results": [{"poster_path": "/a.jpg"}]}).encode()
    mirror.files[f"authentication?api_key={key}"] = b"{}"
    assert live.client.post("/v1/posters", json=wanted).json() == {} and not mirror.requests

    refused = live.client.put("/v1/posters/key", json={"key": "f" * 32})
    assert refused.is_error and "f" * 32 not in refused.text
    assert live.client.put("/v1/posters/key", json={"key": f" {key}\n"}).json()["enabled"]
    for _ in range(2):
        posters = live.client.post("/v1/posters", json=wanted).json()
        assert posters == dict.fromkeys(wanted["ids"][:2], "https://image.tmdb.org/t/p/w342/a.jpg")
    assert mirror.requests.count((found, 0)) == 1
    assert key not in live.client.get("/v1/posters/key").text + live.client.get("/v1/backup").text
    live.client.delete("/v1/posters/key")
    assert live.client.post("/v1/posters", json=wanted).json() == {}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["30.01.1962", "21.03.1984"], ["1962-01-30", "1984-03-21"]),
        (["22676", "30762"], ["1962-01-30", "1984-03-21"]),  # a spreadsheet's counts of days
        (["1962", "1984"], [1962, 1984]),
    ],
)
def test_dates_before_1970_and_bare_years_keep_their_value(live, site, home, cells, expected):
    put(live, site, "id;released\n1;{}\n2;{}".format(*cells)).raise_for_status()
    assert Folder(home / "catalogues", "mine").load().column("released") == expected

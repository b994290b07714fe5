import json
import time

import httpx
import pytest

from tests.history import samples
from tests.history.manual import run_commands
from tests.shared import needs_shared, saved_page
from tests.terminal import run_on_terminal


def upload(live, text, **query):
    return live.client.post("/v1/history/import", content=text, params=query)


def own_export(site, rows):
    lines = [
        f'{site.host},{film},{site.url(film)},finished,{rating},"{{""year"": {site.years[film]}}}"'
        for film, rating in rows
    ]
    return "\n".join(["site,id,url,state,rating,attributes", *lines])


def enriched(live, host):
    found = live.client.post("/v1/history/enrich", json={"site": host}).json()
    while found["looking_up"]:
        time.sleep(0.02)
        found = live.client.get("/v1/history/coverage", params={"site": host}).json()
    return found


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.glob("reshelf.db*"))


def test_a_visit_never_lowers_an_entry_and_can_be_undone(live, site):
    def send(method, **body):
        return live.client.request(method, "/v1/history", json={"url": site.url(2), **body}).json()

    def shelf(**rules):
        return [item["id"] for item in live.recommend(site.url(1), rules)["items"]]

    assert send("POST")["previous"] is None
    assert "2" not in shelf()
    assert "2" in shelf(hide_seen="finished")
    assert send("POST", rating=8)["previous"]["state"] == "opened"
    again = send("POST")
    assert (again["state"], again["rating"], again["title"]) == ("finished", 8, "Film 2")
    undone = send("PUT", state="opened")
    assert (undone["state"], undone["rating"]) == ("opened", None)


def test_imported_ratings_steer_calibration_at_once(live, site):
    site.years |= {2: 2000, 3: 2000, 4: 2000, 6: 1970, 7: 1970}
    upload(
        live, own_export(site, [(film, 2 if film % 5 else 9) for film in range(20, 31)])
    ).raise_for_status()
    label = {"site": site.host, "on": "year", "name": "era"}
    for year, era in [("1970", "old"), ("2000", "new")]:
        live.client.put("/v1/labels", json=label | {"key": year, "value": era}).raise_for_status()
    rules = {
        "k": 3,
        "budget": 1,
        "calibrate": {"attribute": "era", "to": "history", "strength": 0.99},
    }
    assert [item["id"] for item in live.recommend(site.url(1), rules)["items"]] == ["5", "6", "7"]


def test_a_watchlist_item_is_a_candidate_and_not_history(live, site):
    upload(
        live,
        "site,id,url,state,watchlist,attributes\n"
        f'{site.host},40,{site.url(40)},,yes,"{{""year"": 1931}}"',
    )
    assert live.client.get("/v1/history").json() == []
    rules = {"budget": 1, "quotas": [{"attribute": "year", "max": 1940, "at_least": 1}]}
    why = {item["id"]: item["why"]["rule"] for item in live.recommend(site.url(1), rules)["items"]}
    assert why["40"] == "watchlist"


def test_an_upload_contacts_no_site_and_can_be_searched(live):
    summary = upload(live, samples.zipped({"ratings.csv": samples.IMDB})).json()
    assert (summary["added"], summary["coverage"][0]["attributes"]["genres"]) == (2, 1)
    found = live.client.get("/v1/history", params={"site": "m.imdb.com", "q": "CAFÉ"}).json()
    assert [entry["id"] for entry in found] == ["tt0000101"]
    assert upload(live, live.client.get("/v1/history/export").content).json()["unchanged"] == 2
    assert live.network.asked == []


def test_correcting_a_rating_keeps_the_date(live):
    upload(live, samples.IMDB)
    body = {"url": "https://www.imdb.com/title/tt0000101/", "rating": 4}
    entry = live.client.put("/v1/history", json=body).json()
    assert (entry["rating"], entry["at"]) == (4, "2024-03-14T00:00:00Z")
    assert upload(live, samples.IMDB).json()["unchanged"] == 2


def test_a_running_import_shows_its_progress(live, monkeypatch):
    shown = []

    def show(items):
        shown.append(live.client.get("/v1/history/import").json())

    monkeypatch.setattr(live.service.store.history, "meet", show)
    upload(live, samples.IMDB)
    show([])
    assert shown == [{"step": "Storing", "done": 2, "total": 2}, None]


@needs_shared
def test_films_imported_by_title_leave_a_real_shelf(live):
    rows = "Us,2019,\nIt,1990,\nBarbarian,2022,\n"
    upload(live, "Name,Year,Letterboxd URI\n" + rows).raise_for_status()
    url, html = (
        "https://letterboxd.com/film/weapons-2025/",
        saved_page("letterboxd/weapons-2025.html.gz"),
    )
    shelf = live.recommend(url, {"budget": 0}, html=html, remember=False)
    assert [item["id"] for item in shelf["items"]] == [
        "hereditary",
        "cobweb-2023",
        "it-2017",
        "longlegs",
    ]


def test_what_a_file_cannot_say_is_asked_for(live):
    assert upload(live, samples.NETFLIX_ACTIVITY).json()["code"] == "choose_profile"
    assert upload(live, "Title,Date\nFog,1/2/24\n").json()["code"] == "choose_dates"
    upload(live, "Title,Date\nFog,1/2/24\n", dates="day-first")
    [entry] = live.client.get("/v1/history").json()
    assert entry["at"] == "2024-02-01T00:00:00Z"
    assert live.client.delete("/v1/history", params={"url": entry["url"]}).json() == {
        "forgotten": 1
    }


def test_a_sample_is_looked_up_once_within_its_budget(live, site):
    live.client.put(f"/v1/rules/{site.host}", json={"calibrate": {"attribute": "director"}})
    upload(live, own_export(site, [(film, "") for film in range(1, 61)]))
    site.answers["/film/7"] = 404, {}, "gone"
    assert 0.8 <= enriched(live, site.host)["attributes"]["director"] <= 50 / 60
    assert len(site.fetched) == 50
    assert enriched(live, site.host)["attributes"]["director"] == 59 / 60
    enriched(live, site.host)
    assert len(site.fetched) == 60


def test_look_ups_stop_at_robots_txt(live):
    [coverage] = upload(live, samples.takeout_json("abc")).json()["coverage"]
    assert coverage["attributes"] == {"channel": 1, "category": 0}
    assert "robots.txt" in enriched(live, "youtube.com")["stopped"]
    assert live.network.asked == ["https://www.youtube.com/robots.txt"]


def test_a_film_with_no_id_is_found_by_its_slug_and_year(home, monkeypatch, request):
    monkeypatch.setenv("RESHELF_PACE", "0")
    live = request.getfixturevalue("live")
    years = {"/film/the-lodger/": 2009, "/film/the-lodger-1927/": 1927}

    def letterboxd(request):
        if request.url.path not in years:
            return httpx.Response(404)
        return httpx.Response(
            200,
            html=f'<meta property="og:title" content="The Lodger ({years[request.url.path]})">'
            '<script type="application/ld+json">{"@type": "Movie", "genre": ["Crime"]}</script>',
        )

    live.network.outside = letterboxd
    upload(live, "\n".join(samples.LETTERBOXD.splitlines()[:2]))
    assert enriched(live, "letterboxd.com")["attributes"]["genres"] == 1
    assert live.client.get("/v1/history").json()[0]["id"] == "the-lodger-1927"


@pytest.mark.parametrize("scope", ["url", "site", "all"])
def test_forgetting_leaves_no_trace_in_the_file(live, site, home, scope):
    secret = 987654321
    site.lists |= {secret: [30, 31], 1: [2, secret]}
    site.title = lambda film: "Embarrassing" if film == secret else f"Film {film}"
    upload(live, samples.IMDB)
    for film in (1, secret, 10):
        live.recommend(site.url(film))
        live.client.post("/v1/history", json={"url": site.url(film)})
    assert b"Embarrassing" in stored_bytes(home)
    query = {"url": site.url(secret), "site": site.host, "all": True}
    live.client.delete("/v1/history", params={scope: query[scope]}).raise_for_status()
    left = stored_bytes(home)
    assert b"embarrassing" not in left.lower()
    assert str(secret).encode() not in left
    assert (site.host.encode() in left) == (scope == "url")
    assert (b"tt0000101" in left) == (scope != "all")


def test_forgetting_needs_one_clear_target(live):
    upload(live, samples.IMDB)
    for query in ({}, {"site": " "}, {"site": "/"}, {"site": "imdb.com", "all": True}):
        assert live.client.delete("/v1/history", params=query).status_code == 422
    assert len(live.client.get("/v1/history").json()) == 2


def test_the_command_shows_progress_and_keeps_titles_as_text(reshelf, tmp_path):
    (tmp_path / "takeout").write_text(samples.takeout_json(["[red]\x1b[2Jhi"]))
    printed, drawn = run_on_terminal("history", "import", tmp_path / "takeout")
    assert "1 added" in printed
    assert "Storing" in drawn
    assert "[red] [2Jhi" in reshelf("history", "list").stdout
    assert json.loads(reshelf("history", "list", "--json").stdout)[0]["site"] == "www.youtube.com"
    reshelf("history", "forget", status=2)


def test_a_misspelt_site_is_shown_the_sites_that_have_history(reshelf, tmp_path):
    (tmp_path / "ratings.csv").write_text(samples.IMDB, encoding="utf-8")
    reshelf("history", "import", tmp_path / "ratings.csv")
    hint = "You have history on www.imdb.com."
    assert f"Nothing to forget. {hint}" in reshelf("history", "forget", "imbd.com").stderr
    assert hint in reshelf("history", "list", "--site", "imbd.com").stderr


def test_the_manuals_commands(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ratings.csv").write_text(samples.IMDB, encoding="utf-8")
    imported, listed, coverage, exported, *forgotten = run_commands("history.md")
    assert "2 added" in imported
    assert "Café Nuit" in listed
    assert "Café Nuit" in exported
    assert "genres 100%" in coverage
    assert forgotten == ["Forgot 1 entry.\n"] * 2


def test_look_ups_are_not_recommended_where_the_terms_forbid_them(live, reshelf, tmp_path):
    export = tmp_path / "watched.csv"
    export.write_text("Date,Name,Year,Letterboxd URI\n2024-01-02,Kiln,1984,https://boxd.it/abc\n")
    assert "enrich" not in reshelf("history", "import", str(export)).stderr
    coverage = live.client.get("/v1/history/coverage", params={"site": "letterboxd.com"}).json()
    assert (coverage["entries"], coverage["terms_forbid"]) == (1, True)

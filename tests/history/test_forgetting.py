from reshelf.store.entry import Entry
from tests.history import samples
from tests.history.test_service import upload


def ids(live):
    return {entry["id"] for entry in live.client.get("/v1/history").json()}


def test_an_item_that_has_moved_is_forgotten_under_the_address_given(live, site):
    store = live.service.store
    live.recommend(site.url(2))
    store.history.add(Entry(site.host, str(film), site.url(film)) for film in (1, 2))
    store.pages.add_alias(site.host, "1", "2", "")
    live.client.delete("/v1/history", params={"url": site.url(1)}).raise_for_status()
    assert ids(live) == {"2"}


def test_an_item_is_forgotten_under_its_new_address_too(live, site):
    live.recommend(site.url(2))
    live.service.store.history.add([Entry(site.host, "1", site.url(1))])
    live.service.store.pages.add_alias(site.host, "1", "2", "")
    live.client.delete("/v1/history", params={"url": site.url(2)}).raise_for_status()
    assert ids(live) == set()


def test_an_items_address_given_as_a_site_erases_nothing(live):
    upload(live, samples.IMDB)
    page = {"site": "https://www.imdb.com/title/tt0000101/"}
    assert "a page, not a site" in live.client.delete("/v1/history", params=page).text
    assert len(ids(live)) == 2
    live.client.delete("/v1/history", params={"site": "https://www.imdb.com/"})
    assert ids(live) == set()


def test_the_command_says_what_goes_and_the_service_stops_serving_it(live, site, reshelf):
    shelf = live.recommend(site.url(1))
    live.client.post("/v1/history", json={"url": site.url(1)})
    assert live.client.get(f"/v1/shelves/{shelf['id']}").status_code == 200
    said = reshelf("history", "forget", site.url(1)).stderr
    assert "erases 1 history entry and 1 cached page" in said
    assert live.client.get(f"/v1/shelves/{shelf['id']}").status_code == 404


def test_the_preview_counts_what_would_go_and_erases_nothing(live, site):
    for film in (1, 20, 40):
        live.recommend(site.url(film))
    live.client.post("/v1/history", json={"url": site.url(1)})

    def preview(**query):
        traces = live.client.get("/v1/history/traces", params=query).json()
        return traces["entries"], traces["pages"]

    assert preview(url=site.url(1)) == (1, 1)
    assert preview(site=site.host) == preview(all=True) == (1, 3)


def test_a_fixture_that_names_the_page_goes_but_its_scraper_stays(live, site, home, reshelf):
    for film in (1, 30):
        reshelf("scrapers", "fixture", site.url(film))
    scrapers = sorted((home / "scrapers").glob("*.toml"))

    def fixtures():
        return sorted(path.name for path in home.glob("scrapers/fixtures/*/*"))

    assert "2 test files" in live.client.get("/v1/history/traces", params={"url": site.url(1)}).text
    live.client.delete("/v1/history", params={"url": site.url(1)})
    assert fixtures() == ["30.html", "30.toml"]
    live.client.delete("/v1/history", params={"all": True})
    assert fixtures() == []
    assert sorted((home / "scrapers").glob("*.toml")) == scrapers != []

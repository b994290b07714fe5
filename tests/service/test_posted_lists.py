import pytest

APP = "http://app.example:8000"
OLD = {"k": 2, "quotas": [{"attribute": "year", "max": 1989, "at_least": 1}]}


def book(n, year=2020):
    return {"url": f"/book?n={n}", "title": f"Book {n}", "attributes": {"year": year}}


def post(live, n, related, status=200, **more):
    body = {"url": f"{APP}/book?n={n}", "related": related, **more}
    response = live.client.post("/v1/pages", json=body)
    assert response.status_code == status, response.text
    return response.json()


def test_an_app_with_its_own_lists_needs_no_scraper_and_is_never_fetched(live):
    page = post(live, 1, [book(2), book(3)], item={"title": "Book 1"})
    assert page["item"].items() >= {"url": f"{APP}/book?n=1", "title": "Book 1"}.items()
    assert live.recommend(f"{APP}/book?n=1", OLD)["unmet"][0]["got"] == 0

    post(live, 2, [book(4, 1975), book(5)])
    live.client.put("/v1/rules/app.example:8000", json=OLD).raise_for_status()
    shelf = live.recommend(f"{APP}/book?n=1")
    assert {item["url"] for item in shelf["items"]} == {f"{APP}/book?n=2", f"{APP}/book?n=4"}
    assert not shelf["unmet"]
    never_posted = live.client.post("/v1/recommend", json={"url": f"{APP}/book?n=9"})
    assert (never_posted.status_code, never_posted.json()["code"]) == (404, "not_posted")
    assert live.client.get("/v1/sites/app.example:8000").json()["pages"] == 2
    assert live.network.asked == []


def test_a_list_posted_again_replaces_the_first(live):
    first = post(live, 1, [book(2), book(3)])
    post(live, 1, first["related"][:1])
    assert [item["title"] for item in live.recommend(f"{APP}/book?n=1")["items"]] == ["Book 2"]


def test_a_site_with_a_scraper_keeps_its_ids(site, live):
    body = {"url": site.url(1), "related": [{"url": site.url(40), "title": "Forty"}]}
    live.client.post("/v1/pages", json=body).raise_for_status()
    assert [item["id"] for item in live.recommend(site.url(1))["items"]] == ["40"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"related": [{"title": "No address"}]}, "related[0]: needs a `url`"),
        ({"related": [book(2), {"url": "https://other.example/1"}]}, "related[1]"),
        ({"related": [{"url": "/2", "year": 1975}]}, "year"),
        ({"related": [], "item": book(7)}, "not the page's"),
        ({"related": [], "html": "<p>"}, "either"),
    ],
)
def test_a_bad_list_is_refused_whole(live, more, message):
    assert message in post(live, 1, status=422, **more)["detail"]
    assert live.client.get("/v1/sites").json() == []

import tomllib

from tests.manual import examples

HEADLINES = {
    1: "Senate passes the climate bill",
    2: "Goalkeeper saves two penalties in the football cup final",
    3: "A quick recipe for mushroom soup",
    4: "Striker scores twice to win the football cup",
    5: "How to bake sourdough bread at home",
    6: "Parliament votes on the new election law",
    7: "Astronomers find a distant galaxy",
}


def label(live, site, key, name, value=True):
    body = {"site": site.host, "key": str(key), "name": name, "value": value}
    live.client.put("/v1/labels", json=body).raise_for_status()


def attribute(shelf, name):
    return {item["id"]: item["attributes"].get(name) for item in shelf["items"]}


def of_people(site, home):
    path = home / "scrapers" / f"films-{site.port}.toml"
    path.write_text("people = true\n" + path.read_text())


def test_three_women_among_six_accounts(site, home, request):
    of_people(site, home)
    live = request.getfixturevalue("live")
    women = "url,woman\n" + "".join(f"{site.url(n)},yes\n" for n in (4, 9, 12, 50))
    assert live.client.post("/v1/labels/import", content=women).json()["labels"] == 4
    assert sum(map(bool, attribute(live.recommend(site.url(1)), "woman").values())) == 1
    quotas = [
        {"attribute": "woman", "is": True, "at_least": 3},
        {"attribute": "woman", "is": False, "at_least": 3},
    ]
    shelf = live.recommend(site.url(1), {"k": 6, "quotas": quotas})
    labelled = attribute(shelf, "woman")
    assert (len(labelled), shelf["unmet"]) == (6, [])
    assert {id for id, woman in labelled.items() if woman} == {"4", "9", "12"}


def test_a_news_shelf_with_both_leanings_from_two_domains(site, other_site, live):
    site.title = lambda n: HEADLINES.get(n, f"Story {n}")
    theirs = {
        2: "Climate bill will cost jobs, senators warn",
        3: "Why the climate bill went too far",
    }
    other_site.title = lambda n: theirs.get(n, f"Garden notes, part {n}")
    leanings = f"domain,leaning\n{site.host},left\n{other_site.host},right\n"
    live.client.post("/v1/labels/import", content=leanings).raise_for_status()
    live.recommend(other_site.url(1))
    rules = tomllib.loads(
        examples("labels.md", "toml")[0].replace("herald.example", other_site.host)
    )

    shelf = live.recommend(site.url(1), rules)
    assert shelf["unmet"] == []
    assert {(item["url"], item["attributes"]["leaning"]) for item in shelf["items"]} == {
        (site.url(2), "left"),
        (site.url(3), "left"),
        (other_site.url(2), "right"),
        (other_site.url(3), "right"),
    }
    assert other_site.fetched == ["/film/1"]

    live.client.post("/v1/history", json={"url": other_site.url(2)})
    assert [unmet["got"] for unmet in live.recommend(site.url(1), rules)["unmet"]] == [1]


def test_the_queue_holds_what_is_not_labelled_yet(site, live):
    live.recommend(site.url(1))
    query = {"site": site.host, "name": "good"}

    def queue():
        return {item["id"] for item in live.client.get("/v1/labels/queue", params=query).json()}

    label(live, site, 2, "good", False)
    label(live, site, site.url(3), "good")
    assert queue() == {"1", "4", "5", "6", "7"}
    assert live.client.delete("/v1/labels", params=query | {"key": "2"}).json() == {"deleted": 1}
    assert "2" in queue()
    assert [each["title"] for each in live.client.get("/v1/labels", params=query).json()] == [
        "Film 3"
    ]


def test_topics_without_the_model_say_how_to_get_it(site, live):
    shelf = live.recommend(site.url(1), {"topics": ["sport"]})
    assert any("reshelf labels model" in notice["text"] for notice in shelf["notices"])
    assert live.network.asked == []


def test_topics_are_estimated_and_marked(model, site, live):
    site.title = HEADLINES.get
    label(live, site, 6, "topic", "cooking")
    shelf = live.recommend(site.url(1), {"topics": ["football", "cooking"]})
    topics = {
        "2": "football",
        "3": "cooking",
        "4": "football",
        "5": "cooking",
        "6": "cooking",
        "7": "other",
    }
    assert attribute(shelf, "topic") == topics
    assert attribute(shelf, "estimated") == dict.fromkeys(topics, ["topic"]) | {"6": None}  # noqa: RUF024


def test_a_label_is_carried_to_like_titles(model, site, live):
    site.title = HEADLINES.get
    live.recommend(site.url(1))
    label(live, site, 2, "match")
    shelf = live.recommend(
        site.url(1), {"budget": 0, "quotas": [{"attribute": "match", "is": True, "at_least": 2}]}
    )
    assert {id for id, value in attribute(shelf, "match").items() if value} == {"2", "4"}
    assert {id for id, names in attribute(shelf, "estimated").items() if names} == {"4"}


def test_nothing_is_estimated_about_people(model, site, home, request):
    of_people(site, home)
    live = request.getfixturevalue("live")
    site.title = lambda n: "Ada Smith"
    live.recommend(site.url(1))
    label(live, site, 2, "woman")
    quota = {"attribute": "woman", "is": True, "at_least": 2}
    shelf = live.recommend(site.url(1), {"budget": 0, "topics": ["smith"], "quotas": [quota]})
    assert not any(attribute(shelf, "estimated").values())
    assert shelf["unmet"][0]["got"] == 1

import json
import threading

import pytest

from reshelf import rerank
from reshelf.app import estimates
from reshelf.errors import Unavailable
from reshelf.labels import embedder
from reshelf.labels.clickbait import is_clickbait
from tests.labels.test_shelves import attribute, of_people

TITLES = {
    1: "A quiet afternoon",
    2: "Senate passes budget after all-night debate",
    3: "How to bake bread at home",
    4: "Late goal wins the cup final",
    5: "Senate passes the budget after a long debate",
    6: "17 things you won't believe are actually true",
    7: "Star Wars director dies at 80",
}
NO_POLITICS = {"budget": 0, "quotas": [{"about": "Politics", "at_most": 0}]}
NO_BAIT = {"budget": 1, "quotas": [{"attribute": "clickbait", "at_most": 0}]}


@pytest.fixture
def titled(site, live):
    site.title = TITLES.get
    live.recommend(site.url(1))
    return site


def shown(live, site, rules):
    return {int(item["id"]) for item in live.recommend(site.url(1), rules)["items"]}


def correct(live, site, n, name="about politics", value=False):
    body = {"url": site.url(n), "name": name, "value": value}
    return live.client.put("/v1/corrections", json=body)


def test_about_blocks_by_meaning_and_marks_its_estimates(model, titled, live):
    shelf = live.recommend(titled.url(1), NO_POLITICS)
    assert attribute(shelf, "about politics") == dict.fromkeys("3467", False)
    assert shelf["items"][0]["attributes"]["estimated"] == ["about politics"]


@pytest.mark.parametrize("owner", ["site", "*"])
def test_without_the_model_the_rule_does_not_apply_and_says_how_to_get_it(titled, live, owner):
    saved = live.client.put(f"/v1/rules/{owner.replace('site', titled.host)}", json=NO_POLITICS)
    [problem] = json.loads(saved.headers["Reshelf-Not-Applying"])
    assert (problem["rule"], problem["code"]) == ("quotas[0]", "no_model")
    shelf = live.recommend(titled.url(1))
    assert len(shelf["items"]) == 6
    [notice] = shelf["notices"]
    assert notice["code"] == "no_model"
    assert "reshelf labels model" in notice["text"]


def test_a_slow_or_failed_download_is_reported_and_can_be_tried_again(live, monkeypatch):
    calls, go_on = [], threading.Event()

    def download(models):
        calls.append(models)
        go_on.wait()
        raise Unavailable("cannot download", "no_model")

    monkeypatch.setattr(embedder, "download", download)
    monkeypatch.setattr(estimates, "WAIT_SECONDS", 0.01)
    states = [live.client.post("/v1/model").json() for _ in range(2)]
    monkeypatch.setattr(estimates, "WAIT_SECONDS", 10)
    go_on.set()
    assert states == [{"installed": False, "downloading": True}] * 2
    assert [live.client.post("/v1/model").status_code for _ in range(2)] == [503, 503]
    assert len(calls) == 2


def test_a_correction_holds_for_its_item_teaches_like_ones_and_can_be_undone(model, titled, live):
    assert correct(live, titled, 2, "About  Politics").json() == {"previous": None}
    shelf = live.recommend(titled.url(1), NO_POLITICS)
    assert {id for id, names in attribute(shelf, "estimated").items() if names} == set("34567")
    assert len(shelf["items"]) == 6
    live.client.delete("/v1/corrections", params={"url": titled.url(2), "name": "about politics"})
    assert shown(live, titled, NO_POLITICS) == {3, 4, 6, 7}
    assert correct(live, titled, 2, "year").status_code == 422


def test_corrections_are_backed_up_and_forgotten(titled, live):
    def corrected():
        return [each["title"] for each in live.client.get("/v1/corrections").json()]

    correct(live, titled, 1)
    correct(live, titled, 2)
    backup = live.client.get("/v1/backup").content
    live.client.delete("/v1/history", params={"url": titled.url(1)}).raise_for_status()
    assert corrected() == [TITLES[2]]
    live.client.delete("/v1/history", params={"site": titled.host}).raise_for_status()
    assert corrected() == []
    live.client.post("/v1/restore", content=backup).raise_for_status()
    assert corrected() == [TITLES[1], TITLES[2]]


def test_people_are_never_judged(model, site, home, request):
    of_people(site, home)
    live = request.getfixturevalue("live")
    site.title = TITLES.get
    shelf = live.recommend(site.url(1), {"quotas": NO_POLITICS["quotas"] + NO_BAIT["quotas"]})
    assert list(attribute(shelf, "estimated").values()) == [None] * 6
    assert "nothing about people" in shelf["notices"][0]["text"]
    assert correct(live, site, 2).status_code == 422


def test_about_hides_cards_of_a_feed(model, live):
    cards = "".join(
        f'<tr class="athing submission" id="{n}"><td class="title"><span class="titleline">'
        f'<a href="https://news.example/{n}">{title}</a></span></td></tr>'
        f'<tr><td class="subtext"><a href="item?id={n}">3 comments</a></td></tr>'
        for n, title in TITLES.items()
    )
    body = {"url": "https://news.ycombinator.com/", "html": f'<table id="hnmain">{cards}</table>'}
    [feed] = live.client.post("/v1/feeds", json=body | {"rules": NO_POLITICS}).json()["feeds"]
    assert [item["id"] for item in feed["items"] if item["hidden"]] == ["2", "5"]


def about(topic, candidates):
    """The indices that a block on the topic leaves out."""
    kept = rerank(candidates, {"quotas": [{"about": topic, "at_most": 0}]}).indices
    return sorted(set(range(len(candidates))) - set(kept))


def test_a_narrow_topic_leaves_its_neighbours_alone(model):
    titles = ["Pitcher throws a no-hitter at Yankee Stadium", "Best dunks of the NBA season"]
    sports = [{"title": title} for title in [*titles, TITLES[7]]]
    assert about("sport", sports) == [0, 1]
    assert about("baseball", sports) == [0]
    assert about("war", sports) == []


def test_the_maker_counts_but_does_not_outvote_a_clear_title(model):
    videos = [
        {"Title": "Our first night", "channel": "Indie Rock Records"},
        {"Title": TITLES[2], "channel": "NBC News"},
    ]
    assert about("music", [*videos, {"Title": "Our first night"}]) == [0]
    assert about("politics", videos) == [1]


def test_rerank_without_the_model_says_so(home):
    result = rerank([{"title": TITLES[2]}], NO_POLITICS)
    assert (result.indices, result.notices[0].code) == ([0], "no_model")


def test_clickbait_needs_no_model_has_a_preset_and_can_be_corrected(titled, live):
    presets = live.client.get(f"/v1/sites/{titled.host}").json()["presets"]
    [rules] = [each["rules"] for each in presets if each["name"] == "No clickbait"]
    assert shown(live, titled, rules | {"budget": 0}) == {2, 3, 4, 5, 7}
    assert rerank([{"title": TITLES[6]}, {"title": TITLES[2]}, {}], rules).indices == [1, 2]
    correct(live, titled, 6, "clickbait")
    assert 6 in shown(live, titled, rules)


def test_the_names_of_works_are_not_clickbait(live):
    assert not is_clickbait("This Is What You Came For (Official Video)")
    for host, offered in {"www.youtube.com": True, "letterboxd.com": False}.items():
        presets = live.client.get(f"/v1/sites/{host}").json()["presets"]
        assert any(each["name"] == "No clickbait" for each in presets) == offered

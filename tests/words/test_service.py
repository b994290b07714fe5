import json

import pytest

from reshelf.demo import demo_site
from reshelf.rules.grammar import read
from reshelf.rules.presets import presets_for
from reshelf.rules.vocabulary import Vocabulary
from reshelf_scrapers import Registry

WISH = "half from before 1990, no action"
UNDERSTOOD = "At least half from before 1990. No Action films"


@pytest.fixture
def demo(home):
    with demo_site() as running:
        running.install_scraper(home / "scrapers")
        yield running


def parse(live, site, text):
    reply = live.client.post("/v1/rules/parse", json={"site": site, "text": text})
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_a_sentence_becomes_rules_that_the_shelf_obeys_and_explains(demo, live):
    said = parse(live, demo.site, WISH)
    assert (said["text"], said["unread"]) == (UNDERSTOOD, [])
    assert live.client.get(f"/v1/rules/{demo.site}").json() == {}
    items = live.recommend(demo.film_url(), said["rules"] | {"refine": 0})["items"]
    old = [item for item in items if item["attributes"]["year"] < 1990]
    assert len(old) >= 5
    assert not any("Action" in item["attributes"]["genres"] for item in items)
    assert "for your rule: at least half from before 1990." in old[-1]["why"]["text"]


def test_a_part_that_is_not_understood_is_named_and_the_rest_is_read(demo, live):
    said = parse(live, demo.site, "no horor, at most 2 comedies")
    assert (said["text"], said["unread"]) == ("At most 2 Comedy films", ["no horor"])
    assert "Did you mean “Horror”" in said["hints"][0]["message"]


def test_values_are_learnt_from_the_pages_that_are_opened(demo, live):
    assert parse(live, demo.site, "no com")["completions"][0]["text"] == "no Comedy"
    label = {"site": demo.site, "on": "id", "key": "589", "name": "mood", "value": "Gloomy"}
    live.client.put("/v1/labels", json=label).raise_for_status()
    assert parse(live, demo.site, "nothing gloomy")["unread"]
    live.recommend(demo.film_url(589), {})
    assert parse(live, demo.site, "nothing gloomy")["text"] == "No films whose mood is “Gloomy”"


def test_blocked_ids_read_as_titles_and_back(demo, live):
    first, second = live.recommend(demo.film_url(), {})["items"][:2]
    rules = {"quotas": [{"attribute": "id", "is": [first["id"], second["id"], "x"], "at_most": 0}]}
    live.client.put(f"/v1/rules/{demo.site}", json=rules).raise_for_status()
    text = live.client.post("/v1/rules/wording", json={"site": demo.site}).json()["text"]
    assert text == f"Hide the films “{first['title']}”, “{second['title']}” or id “x”"
    assert parse(live, demo.site, text)["rules"] == rules


def test_rules_for_all_sites_can_be_said(live):
    assert (
        parse(live, "*", "no ads, no horror")["text"]
        == "No adverts. No items whose genre is “Horror”"
    )
    assert "Name the attribute" in parse(live, "*", "nothing over 2 hours")["hints"][0]["message"]


def test_like_my_history_for_all_sites_is_answered_with_a_sentence_that_works(live):
    [hint] = parse(live, "*", "like my history")["hints"]
    example = hint["message"].partition("“")[2].partition("”")[0]
    mix = {"attribute": "genres", "to": "history"}
    assert parse(live, "*", example)["rules"] == {"calibrate": mix}


def test_a_scraper_adds_words_of_its_own(demo, home, live):
    [file] = (home / "scrapers").glob("*.toml")
    file.write_text(
        'rule_words = { "cult films" = "films with under 20 votes" }\n' + file.read_text()
    )
    assert parse(live, demo.site, "3 cult films")["text"] == "At least 3 films with under 20 votes"


def test_the_command_takes_a_sentence_and_refuses_half_of_one(demo, reshelf):
    done = reshelf("recommend", demo.film_url(), "--say", WISH, "--json")
    assert f"Understood as: {UNDERSTOOD}." in done.stderr
    assert not any("Action" in i["attributes"]["genres"] for i in json.loads(done.stdout)["items"])
    refused = reshelf("recommend", demo.film_url(), "--say", "no action, no frobs", status=1)
    assert "Not understood: “no frobs”" in refused.stderr


@pytest.mark.parametrize("scraper", Registry().all(), ids=lambda scraper: scraper.name)
def test_each_presets_sentence_reads_back(scraper):
    kinds = {"woman": "flag", **scraper.attributes, **dict.fromkeys(scraper.flags, "flag")}
    medians = {"votes": 1234, "views": 56_789, "rating": 6.85, "year": 2004}
    site = Vocabulary(
        kinds, scraper.item_noun, medians={k: medians[k] for k in medians.keys() & kinds}
    )
    presets = presets_for(scraper.presets, site)
    assert len({preset.name for preset in presets}) == len(presets) >= len(scraper.presets)
    for preset in presets:
        again = {
            "name": preset.name,
            "description": "",
            "rules": read(preset.text, site).rules.as_data(),
        }
        assert presets_for([again], site)[0].text == preset.text


def test_general_presets_follow_the_sites_attributes():
    kinds = {"votes": "number", "rating": "number", "year": "number", "author": "text"}
    site = Vocabulary(kinds, "book", medians={"votes": 1234, "rating": 3.94, "year": 2004})
    assert {preset.name: preset.text for preset in presets_for([], site)} == {
        "Hidden gems": "At least 4 books rated 3.9 or more with under 1,200 votes",
        "Across the decades": "At least 20% from before 2000. At least 20% from the 2000s. "
        "At least 20% from 2010 or later",
        "Like my history": "The same mix of author as my history",
        "Ignore popularity": "Ignore popularity",
        "Not this author again": "No books with the same author as this page",
    }

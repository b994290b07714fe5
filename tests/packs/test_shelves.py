"""Packs at work on shelves and feeds."""

import re
import tomllib

import pytest

from reshelf.app import authoring
from reshelf.engine.attributes import conditions
from reshelf.packs import installed
from reshelf_scrapers import Document
from reshelf_scrapers.loader import BUNDLED
from tests.film_site import SCRAPER
from tests.packs.publisher import OLD, block, pack
from tests.shared import needs_shared, saved_page

NO_OLD = OLD | {"at_most": 0}


def add(live, site, name="quiet", **rules):
    text = pack(name, {site.host: rules})
    return live.client.post("/v1/packs", json={"text": text}).raise_for_status().json()


def ids(shelf):
    return {int(item["id"]) for item in shelf["items"]}


def reasons(shelf):
    return {int(item["id"]): item["why"] for item in shelf["items"]}


def test_a_packs_block_is_named_and_can_be_switched_off(live, site):
    [rule] = add(live, site, quotas=[NO_OLD])["rules"]
    live.client.put(f"/v1/rules/{site.host}", json={"quotas": [block("title", "Film 2")]})
    why = reasons(live.recommend(site.url(1)))
    assert len(why) == 6 and not {2, 5} & why.keys()
    for film, each in why.items():
        assert ("Pack “quiet”: no items from before 1990." in each["text"]) == (film > 7)
    live.client.put(f"/v1/packs/quiet/rules/{rule['id']}", json={"on": False}).raise_for_status()
    assert {2, 5} & ids(live.recommend(site.url(1))) == {5}


def test_a_minimum_and_a_preference_are_named_as_the_packs(live, site):
    liked = {"attribute": "title", "is": "Film 3"}
    minimum, _ = add(live, site, quotas=[OLD | {"at_least": 2}], prefer=[liked])["rules"]
    why = reasons(live.recommend(site.url(1)))
    assert "for a rule of the pack “quiet”: at least 2" in why[5]["text"]
    assert why[5]["rule"] == f"packs/quiet/rules/{minimum['id']}"
    assert "Pack “quiet”: prefer" in why[3]["text"]
    assert not any("your rule" in each["text"] for each in why.values())


def test_a_block_that_nothing_replaces_is_named_in_a_notice(live, site):
    add(live, site, quotas=[NO_OLD])
    live.client.put(f"/v1/rules/{site.host}", json={"budget": 0})
    shelf = live.recommend(site.url(1), html=site.html(1))
    assert [n["text"][:13] for n in shelf["notices"] if n["code"] == "pack"] == ["Pack “quiet”:"]


def test_the_readers_own_rules_come_first(live, site):
    titles = ["Film 2", "Film 3", *(f"Other {n}" for n in range(30))]
    add(live, site, k=3, quotas=[NO_OLD, block("title", titles)])
    add(live, site, "later", k=2)
    assert ids(live.recommend(site.url(1))) == {4, 6, 7}
    wanted = {"attribute": "title", "is": "film 3", "at_least": 1}
    live.client.put("/v1/rules/*", json={"k": 5, "quotas": [OLD | {"at_most": 1}, wanted]})
    assert ids(live.recommend(site.url(1))) == {3, 4, 5, 6, 7}
    assert ids(live.recommend(site.url(1), {"k": 2})) == {2, 3}  # rules in the request stand alone


def test_the_editor_lists_rules_for_all_sites_beside_a_pack(live, site):
    add(live, site, quotas=[NO_OLD])
    live.client.put("/v1/rules/*", json={"k": 4, "quotas": [block("title", "Film 2")]})
    review = live.client.get(f"/v1/rules/{site.host}/review").raise_for_status().json()
    assert review["from_all_sites"] == ["Show 4 items", "No items whose title is “Film 2”"]


def test_two_rules_of_one_pack_with_one_condition_both_hold(live, site):
    add(live, site, quotas=[OLD | {"at_most": 2}, NO_OLD | {"until": "2999-01-01"}])
    assert 5 not in ids(live.recommend(site.url(1)))


def test_a_cap_for_each_value_is_named_only_if_a_value_exceeded_it(live, site):
    add(live, site, quotas=[{"attribute": "title", "each": True, "at_most": 1}])
    live.client.put(f"/v1/rules/{site.host}", json={"quotas": [NO_OLD]})
    why = reasons(live.recommend(site.url(1)))
    assert len(why) == 6 and not any("Pack" in each["text"] for each in why.values())


def test_a_feeds_card_names_the_pack_that_hid_it(live, site, home):
    (home / "scrapers" / f"films-{site.port}.toml").unlink()
    scraper = tomllib.loads(SCRAPER.format(port=site.port))
    scraper["feeds"] = [{"name": "home", "at": "^/$", "like": "shelf"}]
    text = pack(rules={"*": {"quotas": [NO_OLD]}}, scrapers=[scraper])
    [rule] = live.client.post("/v1/packs", json={"text": text}).json()["rules"]
    page = {"url": f"http://{site.host}/", "html": site.html(1)}
    [feed] = live.client.post("/v1/feeds", json=page).raise_for_status().json()["feeds"]
    [hidden] = [item for item in feed["items"] if item["hidden"]]
    assert (hidden["id"], hidden["why"]["rule"]) == ("5", f"packs/quiet/rules/{rule['id']}")
    assert hidden["why"]["text"].endswith("before 1990. That rule is from the pack “quiet”.")


def test_a_long_list_is_parsed_and_folded_once(live, site, monkeypatch):
    add(live, site, quotas=[block("title", [*(f"Other {n}" for n in range(6000)), "FÍLM 3"])])
    assert 3 not in ids(live.recommend(site.url(1)))
    folded, fold = [], conditions.fold
    monkeypatch.setattr(conditions, "fold", lambda value: folded.append(value) or fold(value))
    monkeypatch.setattr(installed, "parse_pack", None)
    shelf = live.recommend(site.url(2))
    assert (3 in ids(shelf), len(shelf["items"]), len(folded) < 1000) == (False, 6, True)
    assert "5,997 others" in shelf["items"][-1]["why"]["text"]


def test_the_readers_scraper_comes_before_a_packs(live, site):
    scraper = tomllib.loads(SCRAPER.format(port=site.port))
    scraper["shelf"]["select"] = "#gone"
    added = live.client.post("/v1/packs", json={"text": pack(scrapers=[scraper])}).json()
    assert added["scrapers"][0]["note"].startswith("Not in use")
    assert len(live.recommend(site.url(1))["items"]) == 6


def test_a_feed_learnt_on_a_packs_site_goes_into_a_file_of_the_readers(live, site, home):
    file = home / "scrapers" / f"films-{site.port}.toml"
    file.unlink()
    text = pack(scrapers=[tomllib.loads(SCRAPER.format(port=site.port))])
    live.client.post("/v1/packs", json={"text": text}).raise_for_status()
    front = Document(f"http://{site.host}/", site.html(1))
    assert authoring.create(live.service, front, "#related li", feed=True)[1] == file
    scraper = live.service.scrapers.for_site(site.host)
    assert (scraper.source, scraper.shelf, len(scraper.feeds)) == (str(file), "#related", 1)


def test_an_update_older_than_the_bundled_scraper_is_not_used(live, publisher):
    def source(checked):
        mend = {"name": "youtube", "extends": "youtube", "checked": checked}
        publisher.subscribe(live, pack(scrapers=[mend]), for_bundled=True)
        return live.service.scrapers.for_site("youtube.com").source

    assert [source("2020-01-01"), source("2999-01-01")] == ["bundled", "the pack “quiet”"]


def own_page():
    case = BUNDLED / "fixtures" / "youtube" / "navigated"
    url = tomllib.loads(case.with_suffix(".toml").read_text(encoding="utf-8"))["url"]
    return url, case.with_suffix(".html").read_text(encoding="utf-8")


def real_page():
    html = saved_page("youtube/watch-rendered-lockup-2026-01.html.gz")
    return "https://www.youtube.com/watch?v=0J2_YGuNrDo", html


@pytest.mark.parametrize("page", [own_page, pytest.param(real_page, marks=needs_shared)])
def test_a_pack_mends_youtube_after_a_redesign_with_no_restart(live, publisher, page):
    def redesigned(text):
        """Renames the cards' tags, classes and keys, wherever they occur."""
        return re.sub("lockup|compact|content-metadata|MetadataText", r"\g<0>2", text)

    def visit(html):
        shelf = live.recommend(url, {"budget": 0}, html=html)
        health = live.client.get("/v1/sites/www.youtube.com").json()["health"]["state"]
        return [
            (i["id"], i["title"], i["attributes"].get("channel")) for i in shelf["items"]
        ], health

    url, html = page()
    publisher.subscribe(
        live, pack(scrapers=[{"name": "imdb", "extends": "imdb"}]), for_bundled=True
    )
    before, health = visit(html)
    assert health == "ok" and any(channel for *_, channel in before)
    assert visit(redesigned(html))[1] == "broken"

    bundled = tomllib.loads(redesigned((BUNDLED / "youtube.toml").read_text(encoding="utf-8")))
    mend = {"name": "youtube", "extends": "youtube"}
    mend |= {key: bundled[key] for key in ("shelf", "selectors", "paths")}
    assert publisher.update(live, pack(scrapers=[mend]))[0] == "updated"
    assert visit(redesigned(html)) == (before, "ok")

"""Rules are checked against a site's attributes, and lie over the rules for all sites."""

import json

import pytest

from reshelf import rerank

OLD = {"attribute": "year", "max": 1989}
VIDEOS = "/v1/rules/www.youtube.com"


def ids(items):
    return [item["id"] for item in items]


def told(shelf):
    return " ".join(each["text"] for each in shelf["notices"])


def quota(**keys):
    return {"quotas": [keys]}


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (quota(attribute="yaer", max=1989, at_most=0), "nearest is “year”"),
        (quota(attribute="yaer", max=1989, at_least=3), "nearest is “year”"),
        (quota(attribute="directr", each=True, at_most=1), "nearest is “director”"),
        (quota(attribute="advret", at_most=0), "no “advret”"),
        (quota(**OLD, unless=[{"attribute": "titel", "is": "x"}], at_most=0), "“title”"),
        (quota(attribute="year", min="2000-01-01", at_least=2), "is a number"),
        (quota(attribute="year", at_most=0, **{"is": "old"}), "is a number"),
        (quota(attribute="director", min=5, at_most=0), "is text"),
        ({"calibrate": {"attribute": "year", "to": {"80s": 1}}}, "1980s"),
        ({"calibrate": {"attribute": "director", "to": {"Directr 1": 1}}}, "“Director 1”"),
        ({"independent_of": {"attribute": "votes"}}, "no “votes”"),
        (quota(attribute="channel", each=True, at_most=1), "Known attributes: "),
        ({"also_from": ["www.imbd.com"]}, "nearest is “www.imdb.com”"),
    ],
)
def test_a_mistaken_rule_is_named_and_costs_no_fetch(live, site, rules, words):
    shelf = live.recommend(site.url(1), rules, html=site.html(1))
    assert words in told(shelf)
    assert "unknown_attribute" in [each["code"] for each in shelf["notices"]]
    assert ids(shelf["items"]) == ids(shelf["original"])
    assert site.fetched == []


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ({"attribute": "advret"}, "nearest is “advert”"),
        ({"attribute": "advert", "is": "yes"}, "true or false"),
        ({"attribute": "published", "is": 2018}, "is a date"),
        ({"attribute": "Advert"}, None),
        ({"attribute": "published", "max": 2018}, None),
    ],
)
def test_a_mistaken_rule_is_kept_and_reported_as_it_is_saved(live, condition, words):
    rules = quota(**condition, at_most=0)
    imported = live.client.post(f"{VIDEOS}/import", content=json.dumps(rules))
    for reply in (imported, live.client.put(VIDEOS, json=rules), live.client.get(VIDEOS)):
        assert reply.json() == rules
        problems = json.loads(reply.headers.get("Reshelf-Not-Applying", "[]"))
        assert [(each["rule"], words in each["text"]) for each in problems] == (
            [("quotas[0]", True)] if words else []
        )


def test_a_misspelt_value_is_named_when_tried_saved_and_used(live, site):
    path, question = f"/v1/rules/{site.host}", "Did you mean “Director 1”?"
    live.recommend(site.url(1), {})
    for value, asked in (("Directr 1", True), ("director 1", False), ("Director 99", False)):
        rules = quota(attribute="director", at_most=0, **{"is": value})
        tried = live.client.post(f"{path}/preview", json={"rules": rules}).json()["warnings"]
        live.client.put(path, json=rules)
        [line] = live.client.get(f"{path}/review").json()["lines"]
        said = [" ".join(tried), line["problem"] or "", told(live.recommend(site.url(1)))]
        assert [question in each for each in said] == [asked] * 3


def test_a_misspelt_genre_is_named_before_any_page_is_seen(live):
    live.client.put(
        "/v1/rules/www.imdb.com", json=quota(attribute="genres", at_most=0, **{"is": "Horor"})
    )
    [line] = live.client.get("/v1/rules/www.imdb.com/review").json()["lines"]
    assert "Did you mean “Horror”?" in line["problem"]


def test_a_rule_for_all_sites_that_the_site_lacks_does_not_read_the_cache(live, site, monkeypatch):
    live.client.put("/v1/rules/*", json=quota(attribute="advert", at_most=0))
    monkeypatch.setattr(live.service.store.history, "latest", None)
    assert len(live.recommend(site.url(1))["items"]) == 6


def test_letter_case_in_a_name_does_not_count(live, site):
    label = {"site": site.host, "key": "2", "name": "Paywall"}
    live.client.put("/v1/labels", json=label).raise_for_status()
    blocks = [{"attribute": "YEAR", "max": 1989}, {"attribute": "paywall"}]
    shelf = live.recommend(site.url(1), {"quotas": [each | {"at_most": 0} for each in blocks]})
    assert ids(shelf["items"])[:4] == ["3", "4", "6", "7"]
    assert not {"2", "5"} & set(ids(shelf["items"]))
    assert "does not apply" not in told(shelf)


def test_a_far_fetched_name_is_not_suggested(live, site):
    rules = {"also_from": ["herald.example"]}
    said = told(live.recommend(site.url(1), rules))
    assert "“herald.example”" in said and "nearest" not in said


def test_quotas_keep_their_indexes_when_one_does_not_apply(live, site):
    quotas = [{"attribute": "yaer", "min": 1, "at_least": 1}, OLD | {"at_least": 2}]
    shelf = live.recommend(site.url(1), {"quotas": quotas})
    assert [(each["quota"], each["reason"]) for each in shelf["unmet"]] == [
        (0, "unknown_attribute")
    ]
    assert "quotas[1]" in [item["why"]["rule"] for item in shelf["items"]]


def test_a_notice_names_the_quota_that_allow_unknown_must_change(live, site):
    cap = {"attribute": "director", "each": True, "at_most": 1}
    live.client.put("/v1/rules/*", json={"quotas": [cap]})
    path = f"/v1/rules/{site.host}"
    live.client.put(path, json={"budget": 0} | quota(attribute="advret", at_most=0))
    notices = live.recommend(site.url(1), html=site.html(1))["notices"]
    [index] = [each["quota"] for each in notices if each["code"] == "left_out"]
    live.client.post(f"{path}/quotas/{index}/allow-unknown").raise_for_status()
    assert live.client.get("/v1/rules/*").json() == {"quotas": [cap | {"unknown": "allow"}]}
    assert len(live.recommend(site.url(1))["items"]) == 6


def test_the_command_names_a_mistaken_rule(site, reshelf, tmp_path):
    file = tmp_path / "rules.json"
    file.write_text(json.dumps(quota(attribute="yaer", max=1989, at_most=0)))
    assert "nearest is “year”" in reshelf("recommend", site.url(1), "--rules", file).stderr


def test_rules_for_all_sites_hold_under_the_sites_own(live, site):
    adverts = {"attribute": "advert", "at_most": 0}
    everywhere = {"k": 4, "quotas": [adverts, OLD | {"at_most": 0}]}
    live.client.put("/v1/rules/*", json=everywhere).raise_for_status()
    shelf = live.recommend(site.url(1))
    assert (ids(shelf["items"]), told(shelf)) == (["2", "3", "4", "6"], "")
    assert "5" in ids(live.recommend(site.url(1), {})["items"])

    own = {"k": 5, "quotas": [{"attribute": "id", "is": "2", "at_most": 0}]}
    live.client.put(f"/v1/rules/{site.host}", json=own)
    items = ids(live.recommend(site.url(1))["items"])
    assert (len(items), {"2", "5"} & set(items)) == (5, set())
    live.client.post(f"/v1/rules/{site.host}/quotas/2/allow-unknown").raise_for_status()
    assert live.client.get("/v1/rules/*").json()["quotas"][1]["unknown"] == "allow"

    live.client.put(f"/v1/rules/{site.host}", json={"quotas": [OLD | {"at_least": 1}]})
    assert "5" in ids(live.recommend(site.url(1))["items"])


def test_a_block_for_all_sites_hides_a_sites_rows_until_it_lapses(live):
    for until, hidden in (("2999-01-01", 1), ("2020-01-01", 0)):
        live.client.put("/v1/rules/*", json=quota(attribute="Advert", at_most=0, until=until))
        assert len(live.client.get("/v1/sites/www.youtube.com").json()["hide"]) == hidden


def test_a_share_that_cannot_apply_is_unmet_by_its_count(live, site):
    shelf = live.recommend(site.url(1), quota(attribute="yaer", max=1989, at_least="50%"))
    assert [(each["needed"], each["got"]) for each in shelf["unmet"]] == [(3, 0)]


def test_a_plugin_need_not_declare_its_attributes(live, site, home):
    (home / "scrapers" / f"films-{site.port}.toml").unlink()
    (home / "scrapers" / "plugin.py").write_text(f"""
from reshelf_scrapers import Page, Scraper

class Films(Scraper):
    name, hosts, item, url = "films", ["{site.host}"], r"^/film/(?P<id>\\d+)", "/film/{{id}}"

    def extract(self, document):
        here = self.make_item(document, document.url, "Here", odd=int(document.url[-1]) % 2)
        links = [each.attributes["href"] for each in document.tree.css("#related a")]
        return Page(here, [self.make_item(document, link, link) for link in links])
""")
    shelf = live.recommend(site.url(1), {"k": 2} | quota(attribute="odd", min=1, at_most=0))
    assert ids(shelf["items"]) == ["2", "4"]


def test_both_reranks_name_a_mistaken_rule_and_ignore_letter_case(live):
    columns = {"advert": [True, False, False], "channel": ["a", "a", "b"]}
    candidates = [
        {"id": at, "score": -at, "attributes": {name: columns[name][at] for name in columns}}
        for at in range(3)
    ]
    for rules, chosen, words in [
        (quota(attribute="Advert", at_most=0), [1, 2], ""),
        (quota(attribute="advret", at_most=0), [0, 1, 2], "nearest is “advert”"),
        (quota(attribute="chanel", each=True, at_most=1), [0, 1, 2], "nearest is “channel”"),
        (quota(attribute="channel", min=5, at_most=0), [0, 1, 2], "is text"),
        (quota(attribute="advert", at_most=0, **{"is": "yes"}), [0, 1, 2], "true or false"),
    ]:
        direct = rerank([0, -1, -2], columns, rules)
        posted = live.client.post("/v1/rerank", json={"candidates": candidates, "rules": rules})
        assert direct.indices == ids(posted.json()["items"]) == chosen
        for said in (" ".join(each.text for each in direct.notices), told(posted.json())):
            assert words in said if words else said == ""


def test_the_rules_in_force_are_the_sites_then_those_for_all_sites_that_apply(live, site):
    own, general = OLD | {"at_least": 2}, {"attribute": "director", "each": True, "at_most": 1}
    elsewhere = {"attribute": "channel", "each": True, "at_most": 1}
    live.client.put(f"/v1/rules/{site.host}", json={"quotas": [own]})
    live.client.put("/v1/rules/*", json={"k": 4, "quotas": [elsewhere, general]})
    reply = live.client.get(f"/v1/rules/{site.host}/in-force")
    assert reply.json() == {"k": 4, "quotas": [own, general]}

"""The Rules view: choosing a site, and importing files."""

import json

from playwright.sync_api import expect

from reshelf.rules import Rules
from tests.service.test_blocktube import backup


def pick(dashboard, site):
    dashboard.page.get_by_label("Site", exact=True).last.select_option(site)
    dashboard.page.wait_for_selector("main:not([aria-busy])")


def test_wikipedia_and_all_sites_can_be_chosen(dashboard):
    dashboard.open("Rules")
    for site, title in (("en.wikipedia.org", "en.wikipedia.org"), ("*", "all sites")):
        pick(dashboard, site)
        dashboard.panel(f"Rules for {title}").get_by_role("button", name="+ Limit repeats").click()
        expect(dashboard.panel("Latest changes")).to_contain_text("Added: ")
        assert len(dashboard.stored(f"rules/{site}")["quotas"]) == 1
    assert "*" not in [each["site"] for each in dashboard.stored("sites")]


def test_rules_of_a_site_with_no_scraper_are_seen_exported_and_removed(dashboard, live):
    live.service.store.rules.set("gone.example", Rules(k=3))
    dashboard.open("Rules")
    pick(dashboard, "gone.example")
    dashboard.shows("No scraper reads this site")
    assert json.loads(dashboard.download("Export")) == {"k": 3}
    dashboard.press("Remove all rules")
    dashboard.shows("Removed the rules")
    assert dashboard.stored("rules") == {}


def test_an_empty_file_is_refused_and_a_dropped_blocktube_backup_is_added(dashboard, live):
    live.client.put("/v1/rules/www.youtube.com", json={"k": 3})
    dashboard.open("Rules")
    dashboard.upload("Import…", b"", "empty.toml")
    dashboard.shows("holds no rules")
    dashboard.drop(backup(title=["reaction"], comment=["first"]), "blocktube_backup.json")
    expect(dashboard.panel("Not carried over")).to_contain_text("comment filter first")
    dashboard.shows("reaction")
    stored = dashboard.stored("rules/www.youtube.com")
    assert (stored["k"], stored["quotas"][0]["contains"]) == (3, ["reaction"])


def test_a_mix_is_switched_on_by_its_checkbox(dashboard, demo):
    dashboard.open("Rules")
    box = dashboard.page.get_by_role("checkbox", name="Match a mix")
    expect(box).to_be_visible()
    box.check()
    dashboard.shows("Saved.")
    assert dashboard.stored(f"rules/{demo.site}")["calibrate"] == {"attribute": "genres"}

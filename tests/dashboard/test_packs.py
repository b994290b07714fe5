"""The Packs view, and the setting for scraper updates."""

import tomllib

from playwright.sync_api import expect

from tests.browser.chromium import serious_faults
from tests.packs.conftest import publisher  # noqa: F401
from tests.packs.publisher import OLD, pack, scraper


def test_a_pack_is_previewed_added_switched_updated_and_removed(site, publisher, dashboard):  # noqa: F811
    rules = {site.host: {"k": 4, "quotas": [OLD | {"at_most": 0}]}}
    publisher.text = pack(rules=rules)
    dashboard.open("Packs")
    dashboard.page.get_by_label("Address of the pack").fill(publisher.address)
    dashboard.press("Preview")
    dashboard.shows(f"It touches: {site.host}")
    assert dashboard.stored("packs") == [] == serious_faults(dashboard.page)
    dashboard.press("Add this pack")
    with dashboard.page.expect_response("**/v1/packs"):
        dashboard.page.get_by_label("Show 4 items").click()
    expect(dashboard.page.get_by_label("Show 4 items")).not_to_be_checked()
    assert [rule["on"] for rule in dashboard.stored("packs")[0]["rules"]] == [False, True]

    publisher.text = "name ="
    dashboard.press("Check now: quiet")
    dashboard.shows("The last check failed")
    publisher.text = pack(rules=rules, scrapers=[scraper()])
    dashboard.press("Check now: quiet")
    dashboard.shows("Reads the pages of films.example")
    assert serious_faults(dashboard.page) == []
    dashboard.press("Take the update of quiet")
    dashboard.shows("Scraper “films”")
    dashboard.press("Remove quiet")
    dashboard.confirm("Remove")
    dashboard.shows("You have no packs.")


def test_what_is_exported_can_be_added_as_a_file(site, dashboard):
    dashboard.live.client.put(f"/v1/rules/{site.host}", json={"k": 4, "budget": 3})
    dashboard.open("Packs")
    dashboard.page.get_by_label(f"Rules for {site.host}").check()
    file = dashboard.download("Export")
    assert tomllib.loads(file.decode()) == {"name": "my-pack", "rules": {site.host: {"k": 4}}}
    dashboard.shows("Left `budget` out")
    dashboard.upload("Choose a file…", file, "my-pack.toml")
    dashboard.press("Add this pack")
    dashboard.shows("From a file.")


def test_settings_take_an_address_for_scraper_updates(publisher, dashboard):  # noqa: F811
    publisher.text = pack("mends", scrapers=[{"name": "imdb", "extends": "imdb"}])
    dashboard.open("Settings")
    dashboard.page.get_by_label("Address of the pack").fill(publisher.address)
    dashboard.press("Preview")
    dashboard.shows("Takes the place of the bundled scraper “imdb”.")
    dashboard.press("Add this pack")
    dashboard.shows("It updates the bundled scrapers.")

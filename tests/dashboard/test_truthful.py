"""History, Labels and Settings say only what is so."""

import json

from playwright.sync_api import expect

from tests.dashboard.test_records import IMDB_RATINGS


def test_a_bare_date_is_the_same_day_in_new_york(dashboard, live):
    session = dashboard.page.context.new_cdp_session(dashboard.page)
    session.send("Emulation.setTimezoneOverride", {"timezoneId": "America/New_York"})
    dashboard.page.reload()
    assert dashboard.page.evaluate("new Date(0).getTimezoneOffset()") == 300
    evening = IMDB_RATINGS.replace("2024-01-03", "2024-01-10T01:30:00Z")
    live.client.post("/v1/history/import", content=evening)
    dashboard.open("History")
    dashboard.shows("1970 · www.imdb.com · seen Jan 2, 2024")
    dashboard.shows("1999 · www.imdb.com · seen Jan 9, 2024")


def test_a_rating_that_was_not_saved_is_not_shown(dashboard, live):
    live.client.post("/v1/history/import", content=IMDB_RATINGS)
    dashboard.open("History")
    dashboard.page.route("**/v1/**", lambda route: route.abort())
    dashboard.page.get_by_label("Rating of First").select_option("3")
    dashboard.shows("Reshelf is not running")
    expect(dashboard.page.get_by_label("Rating of First")).to_have_value("8")


def test_an_entry_goes_back_to_the_watchlist_and_that_can_be_undone(dashboard, live):
    live.client.post("/v1/history/import", content=IMDB_RATINGS)
    dashboard.open("History")
    dashboard.page.get_by_label("State of First").select_option("To see")
    dashboard.shows("Saved")
    assert [entry["title"] for entry in dashboard.stored("history", watchlist=True)] == ["First"]
    dashboard.press("Undo")
    expect(dashboard.page.get_by_label("State of First")).to_have_value("finished")


def test_forgetting_says_what_goes_and_the_counts_follow(dashboard, site):
    dashboard.watch(site.url(1), site.url(30))
    dashboard.open("History")
    known = dashboard.panel("What is known about it")
    expect(known).to_contain_text("2 entries")
    dashboard.press("Forget everything…")
    dashboard.shows("erases 2 history entries and 2 cached pages")
    dashboard.confirm("Cancel")
    dashboard.press("Forget Film 30")
    dashboard.confirm("Forget")
    expect(known).to_contain_text("1 entry")


def test_the_default_split_is_described_and_not_guessed(dashboard, live, site):
    dashboard.watch(site.url(1))
    live.client.put(f"/v1/rules/{site.host}", json={"independent_of": {"attribute": "year"}})
    dashboard.open("Rules")
    dashboard.shows("If left empty: at the median of the items lately read on this site.")


def test_emptying_a_no_does_not_save_a_yes(dashboard, live, site):
    dashboard.watch(site.url(1))
    live.client.put("/v1/labels", json={"key": site.url(2), "name": "calm", "value": False})
    dashboard.open("Labels")
    value = dashboard.page.get_by_label("Value of calm of Film 2")
    value.fill("")
    value.press("Enter")
    dashboard.shows("Deleted calm of Film 2")
    assert dashboard.stored("labels") == []
    dashboard.press("Undo")
    expect(value).to_have_value("no")


def test_a_dropped_file_goes_to_its_own_view_unless_it_is_a_sites_export(dashboard, demo):
    dashboard.watch(demo.film_url())
    dashboard.open("Rules")
    dashboard.drop('{"k": 4}', "four.json")
    dashboard.shows("those of four.json")
    assert dashboard.stored(f"rules/{demo.site}") == {"k": 4}
    dashboard.open("Labels")
    dashboard.drop("domain,leaning\ndaily.example,left\n", "outlets.csv")
    dashboard.shows("Imported 1 label")
    dashboard.drop(IMDB_RATINGS, "ratings.csv")
    dashboard.shows("Imported ratings.csv")
    assert len(dashboard.stored("labels")) == 1


def test_settings_name_this_browser_and_ask_before_installing_python(dashboard, home):
    dashboard.open("Settings")
    dashboard.shows("Dashboard in Chrome (this one)")
    backup = dashboard.stored("backup") | {"files": [{"path": "scrapers/_a.py", "text": ""}]}
    dashboard.upload("Restore…", json.dumps(backup).encode())
    dashboard.confirm("Restore")
    dashboard.shows("Did not install")
    assert not (home / "scrapers" / "_a.py").exists()
    dashboard.press("Install its Python scrapers…")
    dashboard.confirm("Install")
    dashboard.shows("Added scrapers/_a.py")

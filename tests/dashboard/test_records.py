"""Rules, labels, history and the cache: view, edit, export, import and delete."""

import json
import threading

from playwright.sync_api import expect

from reshelf.demo import STARTER_RULES
from reshelf.history.importing import import_export
from tests.browser.tab import PATIENCE_SECONDS

IMDB_RATINGS = """Const,Your Rating,Date Rated,Title,URL,Title Type,Year,Genres
tt0000001,8,2024-01-02,First,https://www.imdb.com/title/tt0000001/,Movie,1970,"Drama, War"
tt0000002,6,2024-01-03,Second,https://www.imdb.com/title/tt0000002/,Movie,1999,Comedy
,,,,,Movie,,
"""
NETFLIX_ACTIVITY = """Profile Name,Start Time,Duration,Title,Supplemental Video Type
Ann,2024-01-02 20:00:00,01:30:00,Hers,
Bob,2024-01-03 20:00:00,01:30:00,His,
"""


def test_rules_go_out_and_in_and_their_removal_can_be_undone(dashboard, demo):
    path = f"rules/{demo.site}"
    dashboard.open("Rules")
    assert json.loads(dashboard.download("Export")) == STARTER_RULES
    dashboard.press("Remove all rules")
    dashboard.shows("Removed the rules")
    assert dashboard.stored(path) == {}
    dashboard.press("Undo")
    dashboard.shows("Undone")
    assert dashboard.stored(path) == STARTER_RULES

    dashboard.upload("Import…", b'{"budgte": 1}', "typo.json")
    dashboard.shows("nearest known key")
    assert dashboard.stored(path) == STARTER_RULES
    dashboard.upload("Import…", b"k = 4", "four.toml")
    dashboard.shows("those of four.toml")
    assert dashboard.stored(path) == {"k": 4}


def test_the_label_queue_is_worked_by_keys(dashboard, site):
    dashboard.watch(site.url(1))
    first, second, _, fourth, *_ = dashboard.stored("labels/queue", site=site.host, name="calm")
    dashboard.open("Labels")
    dashboard.page.get_by_label("Label to ask about").fill("calm")
    dashboard.press("Start")
    question = dashboard.page.locator(".question")
    for key in "ynsyb":
        asked = question.get_by_role("link").text_content()
        dashboard.page.keyboard.press(key)
        expect(question.get_by_role("link")).not_to_have_text(asked)
    expect(question).to_contain_text(fourth["title"])
    expect(dashboard.panel("Your labels").get_by_role("link", name=first["title"])).to_be_visible()
    stored = {label["key"]: label["value"] for label in dashboard.stored("labels")}
    assert stored == {first["id"]: True, second["id"]: False}


def test_labels_are_added_edited_exported_deleted_and_imported(dashboard, site):
    dashboard.watch(site.url(1))
    dashboard.open("Labels")
    page = dashboard.page
    page.get_by_label("Put it on").select_option("director")
    page.get_by_label("Which").fill("Director 1")
    page.get_by_label("Label", exact=True).fill("<i>mood</i>")
    dashboard.press("Add")
    value = page.get_by_label("Value of <i>mood</i> of Director 1")
    expect(value).to_have_value("yes")
    value.fill("3")
    value.press("Enter")
    dashboard.shows("Saved")
    label = {"site": site.host, "on": "director", "key": "Director 1", "name": "<i>mood</i>"}
    assert dashboard.stored("labels") == [label | {"value": 3, "title": None, "url": None}]

    exported = dashboard.download("Export all")
    dashboard.press("Delete <i>mood</i> of Director 1")
    dashboard.shows("No labels")
    dashboard.upload("Import…", exported)
    dashboard.shows("Imported 1 label")
    assert dashboard.stored("labels") == [label | {"value": 3, "title": None, "url": None}]


def test_a_file_dropped_on_any_view_is_imported_once_with_its_summary(dashboard):
    dashboard.drop(IMDB_RATINGS, "ratings.csv")
    expect(dashboard.panel("ratings.csv")).to_contain_text("3 rows, 2 added")
    dashboard.shows("Skipped:")
    expect(dashboard.panel("What you have seen").get_by_role("link")).to_have_text(
        ["Second", "First"]
    )
    expect(dashboard.page.get_by_role("row", name="Genres")).to_contain_text("100%")
    dashboard.upload("Choose a file…", IMDB_RATINGS.encode())
    dashboard.shows("0 added, 2 already there")
    dashboard.drop("not an export", "notes.txt")
    expect(dashboard.page.get_by_role("alert")).to_contain_text("notes.txt")


def test_an_import_asks_whose_profile_it_is(dashboard):
    dashboard.drop(NETFLIX_ACTIVITY, "ViewingActivity.csv")
    dashboard.shows("Ann, Bob")
    dashboard.page.get_by_label("Your profile").fill("Bob")
    dashboard.press("Import")
    dashboard.shows("1 added")
    assert [entry["title"] for entry in dashboard.stored("history")] == ["His"]


def test_history_is_paged_searched_rated_and_forgotten(dashboard, live, site):
    for film in range(1, 31):
        live.client.post("/v1/history", json={"url": site.url(film), "title": f"Film {film}"})
    dashboard.open("History")
    titles = dashboard.panel("What you have seen").get_by_role("link")
    expect(titles).to_have_count(25)
    dashboard.press("Next")
    expect(titles).to_have_count(5)
    dashboard.page.get_by_label("Search the history").fill("film 17")
    expect(titles).to_have_text(["Film 17"])
    dashboard.page.get_by_label("Rating of Film 17").select_option("9")
    dashboard.shows("Saved")
    assert dashboard.stored("history", q="Film 17")[0]["rating"] == 9
    assert b"Film 17" in dashboard.download("Export all")

    dashboard.press("Forget Film 17")
    dashboard.confirm("Forget")
    dashboard.shows("Nothing matches")
    dashboard.press("Forget everything…")
    dashboard.confirm("Cancel")
    assert len(dashboard.stored("history")) == 29
    dashboard.press("Forget everything…")
    dashboard.confirm("Forget")
    dashboard.shows("Forgot 29 entries")


def test_looking_up_raises_the_coverage(dashboard, live, demo):
    live.client.post("/v1/history", json={"url": demo.film_url(1)})
    dashboard.open("History")
    dashboard.shows("1 entry")
    dashboard.press(f"Look up more on {demo.site}")
    expect(dashboard.page.get_by_role("row", name="Genres")).to_contain_text("100%")


def test_the_cache_is_viewed_read_again_emptied_and_imported(dashboard, live, site):
    for film in (1, 2):
        live.recommend(site.url(film))
    dashboard.open("Cache")
    dashboard.press("6 items on Film 1")
    listed = dashboard.panel("The list on Film 1").get_by_role("listitem")
    expect(listed).to_have_count(6)
    site.lists[1] = [30, 31]
    dashboard.press("Read it again")
    expect(listed).to_have_count(2)

    exported = dashboard.download("Export")
    dashboard.press("Delete Film 2")
    dashboard.shows("Deleted")
    assert [page["id"] for page in dashboard.stored("cache")] == ["1"]
    dashboard.press("Empty…")
    dashboard.confirm("Empty")
    dashboard.shows("The cache is empty")
    dashboard.upload("Import…", exported)
    dashboard.shows("Imported 2 pages")


def test_a_backup_brings_back_history_and_rules(dashboard, live, demo):
    dashboard.watch(demo.film_url())
    dashboard.open("Settings")
    backup = dashboard.download("Download a backup")
    live.client.delete("/v1/history?all=true")
    live.client.delete(f"/v1/rules/{demo.site}")
    dashboard.upload("Restore…", backup)
    dashboard.confirm("Restore")
    dashboard.shows("History: 1 added")
    assert dashboard.stored("rules") == {demo.site: STARTER_RULES}


def test_sites_show_a_block_and_a_broken_scraper_which_can_be_deleted(dashboard, live, site, home):
    site.answers["/film/1"] = 202, {"x-amzn-waf-action": "challenge"}, ""
    live.client.post("/v1/recommend", json={"url": site.url(1)})
    broken = home / "scrapers" / "draft.toml"
    broken.write_text("name = ")
    dashboard.open("Sites")
    expect(dashboard.panel("Sites that you use")).to_contain_text("Blocked us")
    expect(dashboard.page.get_by_role("row", name="draft")).to_contain_text("Scraper broken")
    dashboard.press("Delete draft")
    dashboard.confirm("Delete")
    expect(dashboard.page.get_by_role("row", name="draft")).to_have_count(0)
    assert not broken.exists()


def test_a_long_import_shows_how_far_it_is(dashboard, monkeypatch):
    seen = threading.Event()

    def halting(store, scrapers, file, name, choices, progress):
        progress("Storing", 1, 4)
        seen.wait(PATIENCE_SECONDS)
        return import_export(store, scrapers, file, name, choices)

    monkeypatch.setattr("reshelf.app.history.import_export", halting)
    dashboard.drop(IMDB_RATINGS, "ratings.csv")
    expect(dashboard.page.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    dashboard.open("Sites")
    seen.set()
    dashboard.shows("Imported ratings.csv")
    dashboard.open("History")
    dashboard.shows("2 added")

"""Sites, Cache, Exposure and Map say only what is so."""

import re

from playwright.sync_api import expect

from tests.browser.sites import card, shelf_of
from tests.browser.tab import eventually
from tests.scrapers.test_precision import FIELDS
from tests.service.test_fetching import related
from tests.service.test_values import clock

COUNT_COLOURS = """() => {
    const pen = CanvasRenderingContext2D.prototype, fill = pen.fill, scale = pen.scale;
    pen.scale = function (...given) { window.fills = {}; scale.apply(this, given); };
    pen.fill = function (...given) {
        fills[this.fillStyle] = (fills[this.fillStyle] ?? 0) + 1;
        fill.apply(this, given);
    };
}"""


def test_sites_does_not_call_a_failing_site_working(dashboard, live, site):
    related(live, site.url(1))
    site.answers["/film/2"] = (500, {}, "oops")
    related(live, site.url(2))
    dashboard.open("Sites")
    row = dashboard.panel("Sites that you use").get_by_role("row", name=site.host)
    expect(row).to_contain_text("Not working")
    expect(row).to_contain_text("answered with an error")


def test_the_cache_fetches_only_when_asked_and_reports_a_failed_read(dashboard, live, site):
    with clock(-30):
        for film in (1, 2):
            related(live, site.url(film))
    dashboard.open("Cache")
    dashboard.press("6 items on Film 1")
    expect(dashboard.panel("The list on Film 1").get_by_role("listitem")).to_have_count(6)
    assert len(site.fetched) == 2
    site.answers["/film/1"] = (500, {}, "oops")
    dashboard.press("Read it again")
    dashboard.shows("Could not read it again")
    expect(dashboard.page.get_by_role("heading", name="2 pages")).to_be_visible()
    dashboard.press("Delete Film 2")
    expect(dashboard.page.get_by_role("heading", name="1 page", exact=True)).to_be_visible()


def test_a_preview_in_compare_is_no_visit(dashboard, live, site):
    dashboard.compare(site.url(1))
    dashboard.page.wait_for_selector(".rules-editor")
    dashboard.open("Exposure")
    dashboard.shows("No list has been made on this site yet")


def test_an_imported_history_gets_its_chart(dashboard, live):
    export = "Date,Name,Year,Letterboxd URI\n2024-01-05,Alien,1979,https://boxd.it/2awY\n"
    dashboard.drop(export, "watched.csv")
    eventually(lambda: dashboard.stored("history"))
    dashboard.open("Exposure")
    expect(dashboard.page.get_by_role("row", name="1970s")).to_contain_text("100%")


def test_the_maps_legend_counts_the_dots_of_each_colour(dashboard, live, demo):
    for film in (1, 260, 296, 318, 589):
        related(live, demo.film_url(film))
    page = dashboard.page
    page.evaluate(COUNT_COLOURS)
    dashboard.open("Map")
    expect(page.get_by_label("Colour by")).to_have_value("year")
    page.get_by_label("Colour by").select_option("genres")
    key = page.get_by_role("group", name="Colours").get_by_role("button").first
    drawn, members = map(int, re.search(r"\((\d+) of (\d+)\)", key.text_content()).groups())
    dots = f"window.fills?.['{key.evaluate('key => key.style.getPropertyValue(`--colour`)')}'] ?? 0"
    eventually(lambda: page.evaluate(f"window.fills && ({dots}) === {drawn}"))
    key.click()
    eventually(lambda: page.evaluate(dots) == members)

    leaks = dashboard.panel("What the lists give away").get_by_role("listitem")
    expect(leaks.first).to_contain_text("given away")
    assert not re.search(r"AUC|correlation|chance|0\.\d", " ".join(leaks.all_text_contents()))


def test_find_on_the_map_ignores_accents_and_punctuation(dashboard, live, site):
    site.title = lambda film: {2: "Léon", 3: "Spider-Man"}.get(film, f"Film {film}")
    related(live, site.url(1))
    dashboard.open("Map")
    for typed, title in (("leon", "Léon"), ("spider man", "Spider-Man")):
        dashboard.page.get_by_label("Title to find").fill(typed)
        dashboard.press("Find")
        expect(dashboard.panel("Find an item").get_by_role("listitem").first).to_contain_text(title)


def test_cards_print_a_date_and_a_price_as_the_site_gave_them(dashboard, live, site, home):
    [scraper] = (home / "scrapers").glob("*.toml")
    scraper.write_text(scraper.read_text() + FIELDS)
    shelf = shelf_of(
        card(2, "<time>1 month ago</time><b>$9.99</b>"),
        card(3, "<time>3 Dec 2020</time><b>49,99 zł</b>"),
        card(4, "<time>2 weeks ago</time><b>$99.00</b>"),
    )
    site.answers["/film/1"] = (200, {}, f"<h1>Film 1</h1>{shelf}")
    dashboard.compare(site.url(1))
    for text in ("$9.99", "1 month ago", "zł 49.99", "Dec 3, 2020", "2 weeks ago"):
        dashboard.shows(text)
    blocks = [{"attribute": "price", "min": 50}, {"attribute": "published", "max": "2021-01-01"}]
    rules = {"budget": 0, "quotas": [block | {"at_most": 0} for block in blocks]}
    assert [item["id"] for item in live.recommend(site.url(1), rules)["items"]] == ["2"]

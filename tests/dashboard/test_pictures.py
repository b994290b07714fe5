"""The exposure chart, the map, and how every view looks and reads."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import serious_faults
from tests.browser.tab import eventually
from tests.dashboard.driver import COLOURED_PIXELS, VIEWS


def test_exposure_sets_watched_against_offered_and_shown(dashboard, live, site):
    quota = {"attribute": "year", "max": 1989, "at_least": 3}
    live.client.put(f"/v1/rules/{site.host}", json={"quotas": [quota]})
    dashboard.watch(site.url(1))
    dashboard.open("Exposure")
    expect(dashboard.page.get_by_role("columnheader")).to_have_text(
        ["Year", "You watched", "The site offered", "Reshelf showed"]
    )
    old = dashboard.page.get_by_role("row", name="1970s")
    expect(old.get_by_role("cell")).to_have_text(["0%", "17%", "50%"])
    dashboard.shows("83% of the site's mix")

    live.client.post("/v1/history", json={"url": site.url(40)})  # of an unknown year
    dashboard.open("Exposure")
    dashboard.shows("(unknown)")
    dashboard.shows("83% of the site's mix")


def test_the_map_shows_parts_history_colours_and_leaks(dashboard, live, site):
    for film in site.lists:  # two rings that share no film: one old, one new
        start = 1 if film <= 30 else 31
        site.lists[film] = [start + (film - start + step) % 30 for step in (1, 2, 3)]
        site.years[film] = 1970 if film <= 30 else 2000
    for film in site.lists:
        live.client.get("/v1/related", params={"url": site.url(film)})
    dashboard.watch(site.url(7))
    dashboard.open("Map")
    page = dashboard.page
    dashboard.shows("No list joins the 2 outlined parts")
    keys = page.get_by_role("group", name="Colours").get_by_role("button")
    expect(keys).to_have_text(["1970 (30)", "2000 (30)", "In your history (1)"])
    leaks = dashboard.panel("What the lists give away").get_by_role("listitem")
    expect(leaks.first).to_contain_text("Year")

    everything = eventually(lambda: page.evaluate(COLOURED_PIXELS), "the map to be drawn")
    dashboard.press("In your history (1)")
    eventually(lambda: page.evaluate(COLOURED_PIXELS) < everything / 4, "the others to fade")
    page.get_by_label("Colour by").select_option("director")
    expect(keys).to_have_count(4)

    page.get_by_label("Title to find").fill("film 7")
    dashboard.press("Find")
    found = dashboard.panel("Find an item").get_by_role("listitem")
    expect(found.first).to_contain_text("In your history")
    canvas = page.locator("canvas")
    canvas.click(position={"x": 2, "y": 2})
    expect(found).to_have_count(0)
    canvas.click()  # its middle, where the film that was found lies
    expect(found.first).to_contain_text("Film 7")


RECORD_DRAWING = """() => {
    const pen = CanvasRenderingContext2D.prototype;
    const spy = (name, note) => {
        const draw = pen[name];
        pen[name] = function (...given) {
            note(this, ...given);
            return draw.apply(this, given);
        };
    };
    spy("scale", () => (window.drawn = { dots: [], titles: [] }));
    spy("arc", (_, x, y, radius) => drawn.dots.push([x, y, radius]));
    spy("strokeText", (on, text, x, y) => drawn.titles.push([x, y, on.measureText(text).width]));
}"""


def test_no_title_on_the_map_hides_a_point(dashboard, live, site):
    for film in site.lists:
        live.client.get("/v1/related", params={"url": site.url(film)})
    dashboard.page.evaluate(RECORD_DRAWING)
    dashboard.open("Map")
    drawn = eventually(lambda: dashboard.page.evaluate("window.drawn?.titles.length && drawn"))
    assert len(drawn["dots"]) == 60
    assert len(drawn["titles"]) >= 30
    hidden = [
        (x, y)
        for x, y, radius in drawn["dots"]
        for left, middle, width in drawn["titles"]
        if left - radius < x < left + width + radius and abs(y - middle) < 6 + radius
    ]
    assert hidden == []


def test_every_view_has_something_to_say_on_the_first_day(dashboard):
    for view in VIEWS:
        dashboard.open(view)
        expect(dashboard.page.locator("main .panel, main .empty").first).to_be_visible()
        expect(dashboard.page.locator("main .note.bad")).to_have_count(0)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_view_is_accessible_fits_and_asks_no_other_host(dashboard, live, demo, scheme, width):
    page, asked = dashboard.page, set()
    page.on("request", lambda request: asked.add(request.url.split("/")[2]))
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    dashboard.watch(*map(demo.film_url, (1, 260, 296)))
    live.client.put("/v1/labels", json={"site": demo.site, "key": "1", "name": "calm"})
    page.reload()

    def check(name):
        assert serious_faults(page) == [], name
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name

    for view in VIEWS:
        dashboard.open(view)
        if view == "Map":
            page.wait_for_selector(".leaks")
        check(view)
    dashboard.compare(demo.film_url())
    page.wait_for_selector(".rules-editor")
    check("before and after")
    for address in (demo.url, demo.film_url()):
        page.goto(address)
        check(address)
    assert asked == {live.address.split("/")[2], demo.site}

import re

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def after(dashboard):
    return dashboard.panel("After").get_by_role("listitem")


def test_the_demo_opens_on_before_and_after_and_a_rule_redraws_it(visitor, demo):
    visitor.sign_in(f"&url={demo.film_url()}")
    visitor.shows("10 items: 4 new, and 4 of the site's left out")
    expect(visitor.page.get_by_role("heading", level=1)).to_have_text("Terminator 2: Judgment Day")
    old = re.compile(r"19[0-8]\d ·")
    expect(visitor.panel("Before").get_by_role("listitem").filter(has_text=old)).to_have_count(1)
    expect(after(visitor).filter(has_text=old)).to_have_count(5)
    expect(after(visitor).locator(".why:visible")).to_have_count(4)
    visitor.press("Why Jurassic Park?")
    expect(after(visitor).first.locator(".why")).to_be_visible()
    expect(visitor.panel("The mix").get_by_role("cell", name="10%").first).to_be_visible()
    visitor.shows("reshelf setup")

    visitor.press("Across the decades")
    visitor.shows("No rules yet")
    expect(after(visitor).filter(has_text=old)).to_have_count(1)
    assert not visitor.stored(f"rules/{demo.site}").get("quotas")


def test_an_arrow_walks_on_and_back_returns(dashboard, demo):
    dashboard.compare(demo.film_url().removeprefix("http://"))
    dashboard.panel("Before").get_by_label("Compare the lists of Jurassic Park").click()
    title = dashboard.page.get_by_role("heading", level=1)
    expect(title).to_have_text("Jurassic Park")
    dashboard.page.go_back()
    expect(title).to_contain_text("Terminator 2")


def test_unmet_quotas_notices_and_pages_to_open_are_shown(dashboard, live, site):
    site.robots = "User-agent: *\nDisallow: /\n"
    live.client.post("/v1/pages", json={"url": site.url(1), "html": site.html(1)})
    quota = {"attribute": "year", "max": 1989, "at_least": 3}
    live.client.put(f"/v1/rules/{site.host}", json={"quotas": [quota]})
    shelf = live.recommend(site.url(1))
    dashboard.compare(site.url(1))
    dashboard.shows(shelf["unmet"][0]["text"])
    dashboard.shows(shelf["notices"][0]["text"])
    next_pages = dashboard.panel("Worth opening next").get_by_role("listitem")
    expect(next_pages).to_have_text([item["title"] for item in shelf["open_next"]])
    assert shelf["open_next"]

    dashboard.compare(site.url(30))
    dashboard.shows("yourself with the extension on")
    expect(dashboard.page.get_by_text("Searching")).to_have_count(0)


def test_a_site_fetched_in_the_browser_does_not_leave_it_waiting(dashboard, demo):
    dashboard.open("Sites")
    dashboard.page.get_by_label(f"In my browser: {demo.site}").check()
    dashboard.shows("Your browser will fetch")
    assert dashboard.stored(f"sites/{demo.site}")["fetch_in_browser"]
    dashboard.compare(demo.film_url())
    dashboard.shows("10 items: 4 new")


def test_addresses_that_cannot_be_read_say_why(dashboard, site):
    dashboard.compare(f"http://{site.host}/about")
    dashboard.shows("does not know this as a page")
    dashboard.compare(site.url(999))
    expect(dashboard.page.get_by_role("alert")).to_contain_text("404")


def test_a_link_from_outside_fetches_nothing_until_asked(dashboard, live, site):
    dashboard.page.goto(f"{live.address}/#compare?url={site.url(1)}")
    expect(dashboard.page.get_by_label("Address of a page")).to_have_value(site.url(1))
    assert site.fetched == []
    dashboard.press("Compare")
    expect(after(dashboard)).to_have_count(6)


def test_titles_stay_text_in_every_view(dashboard, site):
    site.title = lambda film: MARKUP
    dashboard.watch(site.url(1))
    dashboard.compare(site.url(1))
    expect(after(dashboard).first).to_contain_text(MARKUP)
    for view in ("Compare", "Rules", "History", "Cache"):
        dashboard.open(view)
        dashboard.shows(MARKUP)
        expect(dashboard.page.locator("main b, main img")).to_have_count(0)


def test_links_and_pictures_are_only_ever_web_addresses(dashboard, live, site):
    def spoil(route):
        shelf = live.recommend(site.url(1))
        for item in shelf["items"]:
            item["url"] = item["image"] = "javascript:alert(1)"
        route.fulfill(json=shelf)

    dashboard.page.route("**/v1/recommend", spoil)
    dashboard.compare(site.url(1))
    expect(after(dashboard)).to_have_count(6)
    expect(dashboard.page.locator("[href^=javascript], [src^=javascript]")).to_have_count(0)

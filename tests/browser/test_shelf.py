"""The shelf in the page. Pairing has been done, by the first-run page, before each of these."""

import json

import pytest

from reshelf.demo import STARTER_RULES, demo_site
from reshelf.demo.films import catalogue
from tests.browser.chromium import serious_faults
from tests.browser.sites import (
    NO_OLD,
    THREE_OLD,
    card,
    chromium_only,
    original_is_shown,
    shelf_of,
)
from tests.browser.tab import eventually


@pytest.fixture
def demo(rig):
    with demo_site() as site:
        site.install_scraper(rig.home / "scrapers")
        eventually(lambda: rig.live.service.scrapers.for_site(site.site))
        rig.set_rules(site.site, STARTER_RULES)
        yield site


def old_ones(tab):
    return [id for id in tab.ids() if int(id) % 5 == 0]


def test_terminator_2_gets_five_older_films_and_five_later(rig, demo):
    tab = rig.browser.open(demo.film_url())
    tab.settled()
    assert sorted(catalogue()[id].year < 1990 for id in tab.ids()) == [False] * 5 + [True] * 5
    assert not original_is_shown(tab)

    tab.click("Show original")
    assert original_is_shown(tab)
    assert tab.links() == []
    tab.click("Show mine")
    assert len(tab.links()) == 10
    assert [entry["id"] for entry in rig.get("/v1/history", site=demo.site)] == ["589"]


def test_cards_take_the_shape_and_type_of_the_sites_own(rig, demo):
    look = """((picture, title, style = getComputedStyle(title)) => [
        picture.offsetWidth, picture.offsetHeight, getComputedStyle(picture).borderRadius,
        style.color, style.fontFamily, style.fontSize, style.fontWeight])"""
    tab = rig.browser.open(demo.film_url())
    tab.settled()
    ours = tab.run(f"{look}(one('.card .picture'), one('.card .title'))")
    assert ours == tab.run(f"{look}(shown('#related img')[0], shown('#related .title')[0])")


def test_follows_the_sites_direction_and_its_switch_to_dark(films):
    films.serve(1, f'<body dir="rtl">{shelf_of(card(2), card(3), card(4))}')
    tab = films.open(1, THREE_OLD)
    tab.settled()
    title = "getComputedStyle(one('.card .title'))"
    assert tab.run(f"{title}.direction") == "rtl"
    tab.run("""(document.head.append(Object.assign(document.createElement("style"), {
        textContent: ".dark { background: #111 } .dark a { color: rgb(250, 240, 230) }" })),
        document.body.className = "dark")""")
    tab.wait(f"{title}.color === 'rgb(250, 240, 230)'")


@chromium_only
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault(rig, demo, scheme):
    tab = rig.browser.open(demo.film_url())
    tab.page.emulate_media(color_scheme=scheme)
    tab.go(demo.film_url())
    tab.settled()
    assert serious_faults(tab.page, "reshelf-shelf") == []

    popup = rig.popup(tab)
    popup.page.emulate_media(color_scheme=scheme)
    for name in ("+ Block", "+ unless", "Match a mix", "More settings", "This site"):
        popup.click(name)
    assert serious_faults(popup.page) == []
    rig.welcome.page.emulate_media(color_scheme=scheme)
    assert serious_faults(rig.welcome.page) == []


def test_without_rules_the_sites_shelf_stays_and_nothing_is_fetched(films):
    tab = films.open(1)
    assert tab.settled() == "No rules here yet"
    assert original_is_shown(tab)
    assert films.fetched in (["/film/1"], ["/film/1", "/favicon.ico"])


def test_cards_wait_while_the_pointer_is_on_them(rig, films):
    polls = rig.hold("/v1/shelves/")
    tab = films.open(1, THREE_OLD | {"refine": 0})
    first = tab.wait("links().length && links()")
    assert tab.run("line()").startswith("Searching")
    box = tab.run("cards()[0].getBoundingClientRect().toJSON()")
    tab.point(box["x"] + 20, box["y"] + 10)
    tab.wait("one('#related').matches('ul:hover')")

    polls.release()
    tab.wait("one('.shelf').ariaBusy === 'false' && Boolean(named('Update'))")
    assert tab.links() == first
    assert tab.run("cards()[0].getBoundingClientRect().toJSON()") == box

    tab.point(1, 1)
    tab.wait("!named('Update')")
    assert len(old_ones(tab)) == 3


@pytest.mark.parametrize("action", ["seen", "block", "label"])
def test_an_action_and_its_undo_by_keyboard(rig, films, action):
    rules = {"k": 4, "budget": 0, "quotas": [{"attribute": "dull", "is": True, "at_most": 0}]}
    if action == "label":
        dull = {"site": films.host, "on": "id", "key": "60", "name": "dull"}
        rig.client.put("/v1/labels", json=dull).raise_for_status()
    else:
        del rules["quotas"]

    def stored():
        history = [entry["id"] for entry in rig.get("/v1/history", site=films.host)]
        return rig.get(f"/v1/rules/{films.host}"), rig.get("/v1/labels", site=films.host), history

    tab = films.open(1, rules)
    tab.settled()
    eventually(lambda: stored()[2])
    before = stored()
    assert tab.ids() == ["2", "3", "4", "5"]

    tab.run("named('Rules').focus()")
    tab.press("Tab")  # to the first card
    tab.element("named('Why')")
    tab.press("Tab", "Tab", "Tab", "Enter")
    tab.wait("ours().some((root) => root.activeElement?.localName === 'reshelf-shelf')")
    tab.press(*["Tab"] * {"seen": 1, "block": 2, "label": 3}[action], "Enter")
    if action == "label":
        tab.press("Tab")
        tab.type("dull")
        tab.press("Enter")
    eventually(lambda: tab.ids() == ["3", "4", "5", "6"])

    tab.press("Enter")  # the focus is on Undo
    eventually(lambda: tab.ids() == ["2", "3", "4", "5"])
    assert stored() == before


@chromium_only
def test_reasons_and_labels_reach_the_reader_but_not_the_sites_scripts(rig, films):
    label = {"site": films.host, "on": "id", "key": "2", "name": "leaning", "value": "leftish"}
    rig.client.put("/v1/labels", json=label).raise_for_status()
    rules = {"budget": 0, "quotas": [{"attribute": "leaning", "is": "leftish", "at_least": 2}]}
    tab = films.open(1, rules)
    assert tab.settled() == "1 rule not met"
    tab.use_tool("cards()[0]", "Why")
    eventually(lambda: "Seen it\n" in tab.spoken() and "Label" in tab.spoken())

    shelf = rig.live.recommend(films.url(1))
    for told in (shelf["items"][0]["why"]["text"], shelf["unmet"][0]["text"], "leaning: leftish"):
        assert told in tab.spoken()
    assert "leftish" not in tab.run("ours().map((root) => root?.innerHTML).join()")


@chromium_only
def test_estimates_and_untested_scrapers_are_marked(rig):
    item = {"attributes": {"topic": "cooking", "mood": "calm", "estimated": ["topic"]}}
    describe = f"({{ describeFacts }}) => describeFacts({json.dumps(item)}, ['topic', 'mood'])"
    facts = rig.welcome.run(f"import('/shared/facts.js').then({describe})")
    assert [fact["text"] for fact in facts] == ["topic: cooking (estimate)", "mood: calm"]

    rig.welcome.go(f"{rig.origin}/pages/welcome.html")
    marked = rig.welcome.wait("all('.sites li:has(small) span').map((name) => name.textContent)")
    assert sorted(marked) == ["goodreads.com", "netflix.com"]


def test_says_when_the_service_is_down_and_recovers(rig, films):
    tab = films.open(1, NO_OLD)
    tab.settled()
    with rig.service_stopped():
        films.answers["/film/2?from=home"] = (200, {}, films.html(2))
        tab.go(f"{films.url(2)}?from=home")
        assert tab.settled() == "Service not running"
        assert original_is_shown(tab)
        rig.popup(tab).wait_for_text("reshelf serve")
    tab.front()
    tab.run("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    tab.wait("links().length")


def test_a_scraper_that_reads_no_card_is_named_and_the_original_stays(films):
    films.serve(1, '<ul id="related"><li><a href="/movie/2">Film 2</a></li></ul>')
    tab = films.open(1, NO_OLD)
    assert tab.settled() == "Scraper broken"
    assert original_is_shown(tab)


def test_a_shelf_that_loads_on_scroll_and_then_grows(films):
    films.serve(1, '<div style="height: 4000px"></div><ul id="related"></ul>')
    tab = films.open(1, {"budget": 0, "quotas": NO_OLD["quotas"]})
    more = "one('#related').insertAdjacentHTML('beforeend', `{}`)"
    tab.run(f"addEventListener('scroll', () => {more.format(card(2) + card(3))}, {{ once: true }})")
    tab.run("scrollTo(0, 4000)")
    eventually(lambda: tab.ids() == ["2", "3"])
    tab.run(more.format(card(4)))
    eventually(lambda: tab.ids() == ["2", "3", "4"])


def test_a_large_pages_shelf_is_drawn_before_the_whole_page_is_answered(rig, films):
    films.serve(1, "<p>Filler</p>" * 4000 + shelf_of(*map(card, range(2, 9))))
    preview = rig.hold("/v1/recommend")
    rig.calls.clear()
    tab = films.open(1, NO_OLD)
    eventually(lambda: ("POST", "/v1/recommend") in rig.calls)
    whole = rig.hold("/v1/recommend")
    preview.release()
    eventually(lambda: tab.ids() == ["2", "3", "4", "5", "6"])
    assert tab.run("line()") == "Searching…"
    whole.release()
    assert tab.settled() == "2 left out"
    assert rig.get("/v1/related", url=films.url(1))["item"]["title"] == "Film 1"


def test_a_large_pages_first_list_obeys_the_rules_for_all_sites(rig, films):
    films.serve(1, "<p>Filler</p>" * 4000 + shelf_of(*map(card, range(2, 9))))
    rig.set_rules("*", {"quotas": [{"attribute": "title", "is": "Film 3", "at_most": 0}]})
    try:
        preview = rig.hold("/v1/recommend")
        rig.calls.clear()
        tab = films.open(1, {"k": 3, "budget": 0})
        eventually(lambda: ("POST", "/v1/recommend") in rig.calls)
        rig.hold("/v1/recommend")
        preview.release()
        assert eventually(tab.ids) == ["2", "4", "5"]
    finally:
        rig.client.delete("/v1/rules/*")


def test_a_shelf_known_by_the_heading_before_it(rig, films):
    films.teach(swap=('"#related"', '"h2 + ul"'))
    films.serve(1, f"<h2>See also</h2>{shelf_of(card(2), card(3))}")
    tab = films.open(1, NO_OLD)
    tab.settled()
    tab.run(f"one('#related').insertAdjacentHTML('beforeend', `{card(4)}`)")
    eventually(lambda: tab.ids() == ["2", "3", "4"])


def test_a_rule_hides_a_widget_even_on_a_page_with_no_shelf(rig, films):
    films.teach(before='hide.advert = "#adverts"\n')
    films.answers["/"] = (200, {}, '<p id="adverts">Buy</p><p id="news">News</p>')
    rig.set_rules(films.host, {"quotas": [{"attribute": "advert", "is": True, "at_most": 0}]})
    tab = rig.browser.open(f"http://{films.host}/")
    tab.wait("!one('#adverts').checkVisibility() && one('#news').checkVisibility()")

    popup = rig.popup(tab)
    popup.click("Remove rule")
    tab.wait("one('#adverts').checkVisibility()")

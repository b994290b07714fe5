"""Faults that users report against other extensions of this kind."""

import json
from html import escape
from importlib.resources import files

import pytest

from tests.browser.sites import (
    NO_OLD,
    THREE_OLD,
    card,
    firefox_only,
    original_is_shown,
    shelf_of,
)
from tests.browser.tab import eventually

NUMBER_FIELD = 'views = { select = ".views", as = "number" }\n'


def push(tab, path):
    tab.run(f"history.pushState(null, '', '{path}')")


def frames(tab, count, each=""):
    """Lets the page draw so many frames, running some code in each."""
    tab.run(f"""(async () => {{ for (let frame = 0; frame < {count}; frame++) {{
        {each}; await new Promise(requestAnimationFrame) }} }})()""")


def facts(tab):
    """What each added card prints, by its film's number."""
    added = "all('.card').sort((a, b) => linkOf(a).localeCompare(linkOf(b)))"
    return tab.run(f"{added}.map((one) => one.querySelector('.facts')?.textContent)")


def test_recycled_cards_and_a_late_answer(rig, films):
    first = rig.hold("/v1/recommend")
    tab = films.open(1, NO_OLD)
    eventually(lambda: films.cached() == ["1"])
    first.path = None  # later answers pass

    push(tab, "/film/31")
    eventually(lambda: len(rig.get("/v1/history", site=films.host)) == 2)
    frames(tab, 20)
    assert films.cached() == ["1"]  # the old cards are not filed under the new address

    tab.run("""all("#related a").forEach((link, place) => {
        link.href = `/film/${32 + place}`;
        link.firstChild.firstChild.data = `Film ${32 + place}` })""")
    tab.settled()
    first.release()
    frames(tab, 20)
    assert tab.ids() == ["32", "33", "34", "36", "37"]


def test_the_shelf_comes_and_goes_with_navigation_in_the_page(rig, films):
    films.answers["/"] = (200, {}, "<h1>Home</h1>")
    rig.set_rules(films.host, NO_OLD)
    tab = rig.browser.open(f"http://{films.host}/")
    push(tab, "/film/1")
    frames(tab, 30)
    films.render(tab, 1)
    eventually(lambda: tab.ids() == ["2", "3", "4", "6", "7"])

    tab.run("history.back()")
    tab.wait("ours().length === 0")
    assert tab.links() == []
    tab.run("history.forward()")
    tab.wait("links().length")


def test_a_site_that_keeps_removing_our_shelf_has_its_way(rig, films):
    evict = """<script>evicted = { shelf: 0, other: 0 }; new MutationObserver(() => {
        for (const ours of document.querySelectorAll("reshelf-shelf")) {
            evicted[ours.parentElement === document.documentElement ? "other" : "shelf"]++;
            ours.remove();
        }
    }).observe(document, { childList: true, subtree: true })</script>"""
    films.serve(1, shelf_of(card(2), card(3)) + evict)
    tab = films.open(1, NO_OLD)
    rig.popup(tab).wait_for_text("keeps removing our shelf")
    tab.front()
    frames(tab, 40)
    assert 1 < tab.run("window.evicted.shelf") <= 4
    assert tab.run("window.evicted.other") <= 4  # the line for feeds
    assert original_is_shown(tab)


def test_a_busy_page_causes_no_call(rig, films):
    tab = films.open(1, NO_OLD)
    tab.settled()
    eventually(lambda: rig.get("/v1/history", site=films.host))
    frames(tab, 30)
    rig.calls.clear()
    everywhere = "for (const busy of all('h1, #related .year')) busy.textContent += ''"
    frames(tab, 90, f"{everywhere}; document.body.dataset.frame = frame")
    assert rig.calls == []


def test_counts_in_other_languages(rig, films):
    films.teach(NUMBER_FIELD)
    counts = {
        "fr": {f"3{gap}170{gap}819{gap}316 vues": 3_170_819_316 for gap in "\xa0\u202f"},
        "ja": {"1526 回視聴": 1526, "9.5万 回視聴": 95_000, "1526 日前": None},
        "ko": {"조회수 17억회": 1_700_000_000},
        "pt-BR": {"1,7 bi de visualizações": 1_700_000_000},
        "de": {"1,2 Mio. Aufrufe": 1_200_000},
    }
    tab = films.open(60, NO_OLD)
    for film, (language, read) in enumerate(counts.items(), 1):
        cards = [card(film * 10 + n, f'<i class="views">{text}</i>') for n, text in enumerate(read)]
        films.serve(film, shelf_of(*cards), language)
        tab.go(films.url(film))
        tab.settled()
        related = rig.get("/v1/related", url=films.url(film))["related"]
        views = [item["attributes"].get("views") for item in related]
        assert views[: len(read)] == list(read.values())


def test_a_missing_field_is_unknown(films):
    films.teach(NUMBER_FIELD)
    cards = [card(n, '<i class="views">7 views</i>') for n in range(12, 31)]
    tab = films.open_with_added(card(11), *cards)
    tab.settled()
    assert facts(tab) == [None] + ["7 views"] * 19


def test_two_card_layouts_in_one_list(rig, films):
    films.write_scraper(f'extends = "youtube"\nname = "tube"\nhosts = ["{films.host}"]')
    page = """<ytd-watch-next-secondary-results-renderer><div id="items">
        <ytd-compact-video-renderer><a id="thumbnail" href="/watch?v=old-layout1"></a>
          <span id="video-title">Old layout</span></ytd-compact-video-renderer>
        <yt-novelty-renderer><a href="/novelty">Unknown</a></yt-novelty-renderer>
        <yt-lockup-view-model><h3 title="New layout">
          <a href="/watch?v=new-layout1">New layout</a></h3></yt-lockup-view-model>
        <ytd-compact-movie-renderer><a id="thumbnail" href="/watch?v=a-whole-flm"></a>
          <span id="movie-title">A film</span></ytd-compact-movie-renderer>
        </div></ytd-watch-next-secondary-results-renderer>"""
    films.answers["/watch?v=the-seed-01"] = (200, {}, page)
    rig.set_rules(films.host, {"budget": 0})
    tab = rig.browser.open(f"http://{films.host}/watch?v=the-seed-01")
    tab.settled()
    assert [link[-11:] for link in tab.links()] == ["old-layout1", "new-layout1", "a-whole-flm"]


@pytest.mark.parametrize("in_browser", [False, True], ids=["service", "browser"])
@pytest.mark.parametrize("wall", ["consent", "challenge", "captcha"])
def test_a_wall_is_named_and_never_cached(rig, films, wall, in_browser):
    answer = {
        "consent": (302, {"Location": f"http://consent.localhost:{films.port}/wall"}, ""),
        "challenge": (202, {"x-amzn-waf-action": "challenge"}, ""),
        "captcha": (200, {}, '<form action="/errors/validateCaptcha"><button>Go</button></form>'),
    }[wall]
    films.answers |= {f"/film/{n}": answer for n in range(2, 61)}
    rig.client.put(f"/v1/sites/{films.host}/settings", json={"fetch_in_browser": in_browser})
    tab = films.open(1, THREE_OLD)
    unseen = wall == "consent" and in_browser  # a browser hides where such a redirect leads
    assert tab.settled() == ("Could not reach the site" if unseen else "The site blocked us")
    assert len(tab.links()) == 6
    assert films.cached() == ["1"]
    assert "/wall" not in films.fetched
    tried = sum(path.startswith("/film/") for path in films.fetched) - 1
    assert tried <= 3 if unseen else tried == 1


def test_regional_addresses(rig, films):
    amazon = (files("reshelf_scrapers.sites") / "amazon.toml").read_text()
    films.write_scraper(amazon.replace("www.amazon.de", films.host).replace('"amazon"', '"store"'))
    page = """<div data-a-carousel-options='{"name": "p13n-sc-shoveler"}'><ol>
        <li class="a-carousel-card"><div data-csa-c-item-id="amzn1.asin.B000000009">
        <a href="/dp/B000000009"><img alt="A kettle"></a></div></li></ol></div>"""
    rig.set_rules(films.host, {"budget": 0})
    for path in ("/-/en/dp/B000000001", "/gp/product/B000000002", "/A-Pan/dp/B000000003"):
        films.answers[path] = (200, {}, page)
        tab = rig.browser.open(f"http://{films.host}{path}")
        tab.settled()
        assert tab.links() == [f"http://{films.host}/dp/B000000009"]
    assert films.cached() == ["B000000001", "B000000002", "B000000003"]
    assert rig.get("/v1/cache", site="www.amazon.com") == []


def test_lazy_pictures(films):
    films.teach('image = "img"\n')
    pixel = "data:image/gif;base64,R0lGODlhAQABAAAAACw="
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="60" height="90"/>'
    for name in "ab":
        films.answers[f"/{name}.svg"] = (200, {"Content-Type": "image/svg+xml"}, svg)
    lazy = [f'<img src="{pixel}" data-src="/a.svg">', '<img data-src="/b.svg">', "<img>"]
    tab = films.open_with_added(*(card(n, image) for n, image in enumerate(lazy, 11)))
    tab.wait("all('.card img').filter((image) => image.naturalWidth === 60).length === 2")
    assert len(tab.links()) == 4


def test_the_worker_may_sleep_between_pages(rig, films):
    tab = films.open(1, NO_OLD)
    tab.settled()
    rig.browser.stop_worker()
    push(tab, "/film/31")
    films.render(tab, 31)
    eventually(lambda: tab.ids() == ["32", "33", "34", "36", "37"])


@firefox_only
def test_an_answer_slower_than_firefox_will_wait_for(rig, films):
    answer = rig.hold("/v1/recommend")
    tab = films.open(1, NO_OLD)
    assert tab.settled() == "Service not answering"
    # The site's own cards stay, less the one that the block hides.
    assert tab.run("all('#related li').map(isSeen)") == [True, True, True, False, True, True]
    answer.release()
    tab.click("Try again")
    tab.wait("links().length")


def test_withheld_access_is_not_called_a_stopped_service(rig):
    with rig.browser.withholding_loopback(rig.welcome):
        rig.welcome.go(f"{rig.origin}/pages/welcome.html")
        rig.welcome.element("named('Grant access')")
        assert "not running" not in rig.welcome.run("document.body.innerText")
    rig.welcome.front()
    rig.welcome.click("Grant access")
    rig.welcome.wait("one('.sites li')?.textContent")


def test_markup_stays_text_and_links_are_web_links(rig, films):
    title = "<b>x</b><img src=x onerror=alert(1)>"
    hostile = '<li><a href="javascript:alert(1)//film/12"><span class="title">Bad</span></a></li>'
    marked_up = card(11).replace("Film 11", escape(title))
    policy = "default-src 'none'; require-trusted-types-for 'script'"
    tab = films.open_with_added(marked_up, hostile, headers={"Content-Security-Policy": policy})
    tab.settled()
    assert tab.run("all('.card .title').map((link) => link.textContent)") == [title]
    assert tab.run("all('.card :is(b, img)').length") == 0
    assert sorted(tab.links()) == [films.url(11), films.url(2)]
    assert tab.run("getComputedStyle(one('.card')).display") == "flex"  # despite the policy

    addresses = ["javascript:alert(1)", " JaVa\tScript:1", "data:text/html,x", "https://a.example/"]
    check = f"({{ webAddress }}) => {json.dumps(addresses)}.map(webAddress)"
    checked = rig.welcome.run(f"import('{rig.origin}/shared/dom.js').then({check})")
    assert checked == [None, None, None, "https://a.example/"]

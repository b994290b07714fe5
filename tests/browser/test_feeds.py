"""Rules act on a site's own cards, in place, wherever it lists them."""

import pytest

from reshelf.app.feeds import FeedJudge
from tests.browser.chromium import serious_faults
from tests.browser.sites import card, chromium_only
from tests.browser.tab import eventually
from tests.browser.tube import BLOCK, BLOCKED, Tube, flashes, video

GRID = "all('ytd-rich-item-renderer')"
END = "one('video').dispatchEvent(new Event('ended'))"
IS_JUDGED = "feedLine()?.endsWith('hidden') && !one('[data-reshelf=waiting]')"


@pytest.fixture
def tube(rig):
    site = Tube(rig)
    yield site
    site.remove()


def numbers(tab, cards=GRID):
    """The videos that the reader can see, in the order that they see them."""
    links = tab.run(f"inViewOrder({cards}).map(linkOf)")
    return [int(link.split("v=v")[1][:10]) for link in links if link]


def allowed(*span):
    return [n for n in range(*span) if n % 5 != 2]


def wait_for(tab, wanted, cards=GRID):
    eventually(lambda: numbers(tab, cards) == wanted, f"the videos {wanted}")


def pause(tab, milliseconds):
    tab.run(f"new Promise((resolve) => setTimeout(resolve, {milliseconds}))")


def test_a_blocked_channel_is_in_no_frame_of_a_whole_visit(tube):
    tab = tube.open("/", BLOCK)
    wait_for(tab, allowed(30))
    tab.run("scrollTo(0, 1e6)")
    wait_for(tab, allowed(60))

    tab.run(f"{GRID}.forEach((card, place) => tube.fill(card, 101 + place))")  # reused
    wait_for(tab, allowed(101, 161))

    tab.run("scrollTo(0, 0), tube.go('/results?search_query=clay')")
    wait_for(tab, allowed(500, 530), "all('ytd-search yt-lockup-view-model')")
    for number in (200, 303):
        tab.run(f"tube.go('{video(number)}')")
        wait_for(tab, allowed(number + 1, number + 21), "cards()")
    tab.run(END)
    wait_for(tab, allowed(304, 310), "all('.ytp-videowall-still')")
    tab.run("tube.go('/')")
    wait_for(tab, allowed(60))
    assert flashes(tab) == []


def test_a_block_made_on_another_page_holds_on_the_page_that_was_kept(rig, tube):
    tab = tube.open("/", {"quotas": [{"attribute": "id", "is": ["v0000000001"], "at_most": 0}]})
    tab.wait("feedLine() === '1 hidden'")
    tab.run(f"tube.go('{video(200)}')")
    tab.settled()
    rig.set_rules(tube.host, BLOCK)
    rig.welcome.run("import('/worker/permissions.js').then((tabs) => tabs.refreshTabs())")
    tab.front()
    wait_for(tab, allowed(201, 221), "cards()")
    tab.run("watchAfresh(), tube.go('/')")
    wait_for(tab, allowed(30))
    assert flashes(tab) == []


def test_a_kept_page_is_veiled_again_while_the_new_rules_are_on_their_way(rig, tube):
    tab = tube.open("/", {"quotas": [{"attribute": "id", "is": ["v0000000001"], "at_most": 0}]})
    tab.wait("feedLine() === '1 hidden'")
    tab.run(f"tube.go('{video(200)}')")
    tab.settled()
    rig.hold("/v1/feeds")
    rig.welcome.run("import('/worker/permissions.js').then((tabs) => tabs.refreshTabs())")
    tab.wait(f"{GRID}.every((card) => !card.dataset.reshelf)")


@pytest.mark.parametrize("path", ["/", video(9)], ids=["feed", "shelf"])
def test_the_sites_own_handlers_still_fire(tube, path):
    tab = tube.open(path, BLOCK)
    tab.wait("feedLine() || line()")
    tab.run("window.isSameDocument = true")
    second = "all('yt-lockup-view-model').filter(isSeen)[1]"
    tab.element(f"{second}?.querySelector('h3 a')").click()
    number = 1 if path == "/" else 11
    tab.wait(f"tube.played.includes({number})")
    assert tab.run("[tube.hovered.at(0), tube.clicked, isSameDocument]") == [number, [number], True]


def test_only_new_cards_are_sent(tube, monkeypatch):
    sent, judge = [], FeedJudge.batch

    def counting(self, batch, lang):
        sent.extend(card for card in batch.cards if isinstance(card, str))
        return judge(self, batch, lang)

    monkeypatch.setattr(FeedJudge, "batch", counting)
    tab = tube.open("/", BLOCK, fillsAtOnce=True)
    wait_for(tab, allowed(30))
    tab.run("scrollTo(0, 1e6)")
    wait_for(tab, allowed(60))
    assert len(sent) == 60


def test_hiding_every_card_does_not_set_off_endless_loading(tube):
    def loads(rules):
        tab = tube.open("/", rules, watched=False, onlyChannel=BLOCKED)
        for top in range(0, 6001, 500):
            tab.run(f"scrollTo(0, {top})")
            pause(tab, 120)
        pause(tab, 1500)
        return tab, tab.run("tube.loads")

    _, without_us = loads({})
    tab, with_us = loads(BLOCK)
    assert 0 < with_us <= 2 * without_us
    wait_for(tab, [])


def test_a_cap_holds_in_each_run_and_across_batches(tube):
    rules = {"k": 12, "quotas": [{"attribute": "channel", "each": True, "at_most": 2}]}
    tab = tube.open("/", rules, fillsAtOnce=True)
    tab.wait(IS_JUDGED)
    tab.run("tube.add()")
    tab.wait(f"{GRID}.length >= 60 && {IS_JUDGED}")
    channels = [number % 5 for number in numbers(tab)]
    runs = [channels[start : start + 12] for start in range(len(channels))]
    assert len(channels) >= 10
    assert max(run.count(channel) for run in runs for channel in run) == 2


def test_a_preference_reorders_a_batch_without_moving_a_node(tube):
    rules = {"prefer": [{"attribute": "channel", "is": "Kiln Talk", "weight": 1}]}
    tab = tube.open("/", rules, fillsAtOnce=True)
    eventually(lambda: numbers(tab)[:1] == [4])
    tab.run("scrollTo(0, 1e6)")
    eventually(lambda: numbers(tab)[30:31] == [34])
    assert sorted(numbers(tab)[:30]) == list(range(30))
    assert tab.run(f"{GRID}.map((card) => +linkOf(card).slice(-4))")[:60] == list(range(60))
    assert tab.run("inViewOrder([...one('#contents').children]).at(-1).textContent") == "Loading"


def test_with_no_rules_a_feed_is_untouched(rig, tube):
    rig.calls.clear()
    tab = tube.open("/")
    eventually(lambda: ("GET", "/v1/feeds") in rig.calls)
    wait_for(tab, list(range(30)))
    pause(tab, 300)
    assert "reshelf" not in tab.run("document.documentElement.outerHTML")
    assert ("POST", "/v1/feeds") not in rig.calls


def test_the_line_counts_the_hidden_cards_and_shows_them_dimmed(rig, tube):
    tab = tube.open("/", BLOCK)
    tab.wait("feedLine() === '6 hidden'")
    tab.click("Show")
    assert numbers(tab) == list(range(30))
    assert tab.run(f"getComputedStyle({GRID}[2]).opacity") == "0.35"
    label, dimmed = (
        f"{one}.getBoundingClientRect().x" for one in ("one('.reasons div')", f"{GRID}[2]")
    )
    assert tab.run(label) == pytest.approx(tab.run(dimmed), abs=1)
    assert BLOCKED not in tab.run("ours().map((root) => root.innerHTML).join()")
    if rig.browser.name == "chromium":
        assert any("Block" in line and BLOCKED in line for line in tab.spoken().splitlines())
        assert serious_faults(tab.page, "reshelf-shelf") == []
    tab.click("Hide")
    assert numbers(tab) == allowed(30)


def test_the_line_names_a_rule_that_could_not_be_checked(rig, tube):
    tab = tube.open("/", {"quotas": [{"attribute": "category", "is": "News", "at_most": 0}]})
    tab.wait("feedLine() === '30 not checked'")
    assert numbers(tab) == list(range(30))
    rig.popup(tab).wait("one('.notes')?.textContent.includes('category')")


def test_block_and_seen_it_on_a_card_and_their_undo(rig, tube):
    tab = tube.open("/", BLOCK)
    wait_for(tab, allowed(30))
    tab.use_tool(f"{GRID}[1]", "Block")
    tab.wait("ours().some((root) => root.activeElement?.localName === 'reshelf-shelf')")
    tab.press("Tab", "Enter")  # from the item to its channel
    wait_for(tab, [n for n in allowed(30) if n % 5 != 1])
    tab.press("Enter")  # the focus is on Undo
    wait_for(tab, allowed(30))
    assert rig.get(f"/v1/rules/{tube.host}") == BLOCK

    tab.use_tool(f"{GRID}[0]", "Seen it")
    wait_for(tab, allowed(1, 30))
    assert tab.run("tube.clicked") == []


def test_a_feed_is_switched_off_in_the_line_and_on_in_the_popup(rig, tube):
    tab = tube.open("/", BLOCK)
    wait_for(tab, allowed(30))
    tab.click("Details")
    tab.click("Switch off: Home page")
    wait_for(tab, list(range(30)))
    assert not tab.run("feedLine()")

    popup = rig.popup(tab)
    popup.click("Feeds")
    popup.click("Home page")
    tab.front()
    wait_for(tab, allowed(30))


@pytest.mark.parametrize(("first", "played"), [(1, [1]), (2, [2, 3])], ids=["blocked", "allowed"])
def test_autoplay_starts_no_blocked_video(tube, first, played):
    tab = tube.open(video(first), BLOCK)
    tab.settled()
    tab.run(END)
    pause(tab, 3400)
    assert tab.run("tube.played") == played
    assert flashes(tab) == []


def test_a_queue_goes_past_a_blocked_video(tube):
    tab = tube.open(f"{video(1)}&list=PL1", BLOCK)
    wait_for(tab, [1, 3, 4], "all('ytd-playlist-panel-video-renderer')")
    tab.run(END)
    assert tab.wait("tube.played.length > 1 && tube.played") == [1, 3]


def test_scrolling_a_shelf_loads_more_and_later_cards_obey(rig, tube):
    tab = tube.open(video(9), BLOCK, fillsAtOnce=True)
    assert tab.settled() == "4 left out"
    rig.calls.clear()
    tab.run("scrollTo(0, 1e6)")
    wait_for(tab, allowed(10, 50), "cards()")
    assert flashes(tab) == []
    assert ("POST", "/v1/recommend") not in rig.calls
    tab.click("Show original")
    assert numbers(tab, "all('#items > yt-lockup-view-model')")[:40] == list(range(10, 50))


@pytest.mark.parametrize("trouble", ["down", "slow"])
def test_without_the_service_every_card_shows_and_the_line_says_so(rig, tube, trouble):
    tab = tube.open("/", BLOCK)
    wait_for(tab, allowed(30))

    def reload_and_look(line):
        tab.go(f"http://{tube.host}/")
        wait_for(tab, list(range(30)))
        tab.wait(f"feedLine() === '{line}: rules not applied'")
        tab.run("scrollTo(0, 1e6)")
        wait_for(tab, list(range(60)))

    if trouble == "down":
        with rig.service_stopped():
            reload_and_look("Service not running")
        tab.click("Try again")
    else:
        answers = rig.hold("/v1/")
        reload_and_look("Service not answering")
        answers.release()
    eventually(lambda: numbers(tab)[:48] == allowed(60))
    tab.wait("feedLine()?.endsWith('hidden')")


def listing(films, path):
    pictured = (card(n, f'<img src="/{n}.jpg" alt="">') for n in range(1, 25))
    page = f'<html lang="en"><main><h1>Popular</h1><ul class="grid">{"".join(pictured)}</ul></main>'
    films.answers[path] = (200, {}, page)
    return f"http://{films.host}{path}"


def test_use_reshelf_here_learns_a_feed(rig, films):
    rig.set_rules(films.host, {"quotas": [{"attribute": "id", "is": ["3"], "at_most": 0}]})
    tab = rig.browser.open(listing(films, "/popular"))
    popup = rig.popup(tab)
    popup.click("This site")
    popup.click("Learn a feed here")
    tab.wait("one('.picker strong')?.textContent === `Are these 24 the feed's cards?`")
    tab.front()
    tab.click("Yes, use these")
    tab.wait("named('Replace it') || !one('.picker')")
    if tab.run("Boolean(named('Replace it'))"):
        tab.click("Replace it")
    tab.wait("feedLine() === '1 hidden'")
    assert "Film 3\n" not in tab.run("document.body.innerText")


@chromium_only
def test_an_order_page_is_never_sent(rig, films):
    films.forget()
    tab = rig.browser.open(listing(films, "/orders"))
    rig.calls.clear()
    rig.popup(tab).click("Use Reshelf here")
    tab.wait("one('.picker')?.textContent.includes('cart, order or account')")
    assert "POST" not in {method for method, _ in rig.calls}

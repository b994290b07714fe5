"""The line above a shelf says what is so, and offers the way on."""

import pytest

from tests.browser.sites import NO_OLD, THREE_OLD, card, original_is_shown, shelf_of
from tests.browser.tab import eventually

CARDS = "".join(card(n, f'<img src="/{n}.jpg" alt="">') for n in range(2, 8))
REDESIGNS = {
    "a renamed list": f'<ul id="v2">{CARDS}</ul>',
    "among other links": f"""<p><a href="/film/40">Film of the week</a></p>
        <section id="v2"><h2>Related films</h2><ul>{CARDS}</ul></section>""",
}


@pytest.mark.parametrize("redesign", REDESIGNS)
def test_after_a_redesign_the_line_says_that_the_scraper_is_broken(films, redesign):
    films.serve(1, REDESIGNS[redesign])
    tab = films.open(1, NO_OLD)
    assert tab.settled() == "Scraper broken"
    assert tab.run("shown('#v2 li').length") == 6

    tab.run(f"document.body.insertAdjacentHTML('beforeend', `{shelf_of(card(9), card(10))}`)")
    eventually(lambda: tab.ids() == ["9", "10"])  # it was only late


def test_a_site_that_hangs_is_named_and_can_be_tried_again(films, monkeypatch):
    monkeypatch.setattr("reshelf.fetch.http.SECONDS_PER_REQUEST", 0.5)
    monkeypatch.setattr("reshelf.fetch.errors.Timeout.backoff_seconds", 0.1)
    films.answers["/film/1"] = (200, {}, films.html(1))
    films.delay = 2
    tab = films.open(1, THREE_OLD)
    assert tab.settled() == "The site did not answer"

    monkeypatch.undo()
    films.delay = 0
    tab.click("Try again")
    tab.wait("line().includes('added') && !named('Try again')")


def test_a_rule_change_ends_show_original(rig, films):
    tab = films.open(1, NO_OLD)
    tab.settled()
    tab.click("Show original")
    assert original_is_shown(tab)
    assert tab.run("line()") == "The site's own list"
    rig.set_rules(films.host, NO_OLD | {"k": 2})
    rig.welcome.run("import('/worker/permissions.js').then((tabs) => tabs.refreshTabs())")
    eventually(lambda: tab.ids() == ["2", "3"])


def test_a_tab_catches_up_with_a_pack_that_was_added_elsewhere(films, add_pack):
    tab = films.open(1, {"k": 3, "budget": 0})
    tab.settled()
    add_pack({"quotas": [{"attribute": "id", "is": ["3"], "at_most": 0}]})
    tab.run("document.dispatchEvent(new Event('visibilitychange'))")
    eventually(lambda: tab.ids() == ["2", "4", "5"])


def test_items_left_out_unchecked_can_be_let_in(rig, films):
    del films.years[3]
    quota = {"attribute": "year", "max": 1989, "at_most": 0}
    tab = films.open(1, {"quotas": [quota], "budget": 0})
    assert tab.settled() == "2 left out (some unchecked)"
    tab.click("Allow unknowns")
    eventually(lambda: tab.ids() == ["2", "3", "4", "6", "7"])
    assert rig.get(f"/v1/rules/{films.host}")["quotas"] == [quota | {"unknown": "allow"}]

    tab.press("Enter")  # the focus is on Undo
    eventually(lambda: tab.ids() == ["2", "4", "6", "7"])


@pytest.mark.parametrize("leaving", ["Escape", "a link", "in the page"])
def test_the_teaching_dialog_closes_and_does_not_follow(rig, films, leaving):
    films.forget()
    tab = films.open(1)
    rig.popup(tab).click("Use Reshelf here")
    tab.element("one('.picker')")
    tab.front()
    if leaving == "Escape":
        tab.press("Escape")
    elif leaving == "in the page":
        tab.run("history.pushState(null, '', '/film/2')")
    if leaving != "a link":
        tab.wait("!one('.picker')")

    films.teach()
    tab.go(films.url(3))
    assert tab.settled() == "No rules here yet"
    assert not tab.run("one('.picker')")

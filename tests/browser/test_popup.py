"""The popup: a site's switch, presets, the rules editor and "Use Reshelf here"."""

from tests.browser.sites import NO_OLD, OLD, THREE_OLD, card, chromium_only, original_is_shown
from tests.browser.tab import eventually


def choose(tab, label, value):
    """Sets the last control of that name, as picking or typing would."""
    control = f"named('{label}')"
    tab.element(control)
    tab.run(f"Object.assign({control}, {{ value: '{value}' }}).dispatchEvent(new Event('change'))")


def saved(rig, films, rules):
    eventually(lambda: rig.get(f"/v1/rules/{films.host}") == rules, f"the rules to be {rules}")


def test_a_revoked_browser_says_so_and_gets_in_again_only_if_approved(rig, films):
    tab = films.open(1, NO_OLD)
    tab.settled()
    for client in rig.get("/v1/clients"):
        rig.client.delete(f"/v1/clients/{client['id']}").raise_for_status()
    try:
        tab.go(films.url(2))
        assert tab.settled() == "Not paired"
        assert original_is_shown(tab)

        rig.welcome.front()
        rig.welcome.go(f"{rig.origin}/pages/welcome.html")
        rig.welcome.click("Pair")
        [asking] = eventually(lambda: rig.get("/v1/pairings"))
        rig.client.delete(f"/v1/pairings/{asking['id']}").raise_for_status()
        rig.welcome.wait_for_text("denied")
        assert rig.get("/v1/clients") == []
    finally:
        rig.browser.close_tabs_but(rig.welcome)
        rig.welcome.go(f"{rig.origin}/pages/welcome.html")
        rig.pair()


def test_a_site_is_untouched_until_it_is_switched_on(rig, films):
    host = f"films.localhost:{films.port}"
    films.teach(swap=(films.host, host))
    rig.set_rules(host, NO_OLD)
    tab = rig.browser.open(f"http://{host}/film/1")
    assert tab.run("ours().length") == 0
    assert rig.get("/v1/history", site=host) == []

    rig.switch_on(host)
    eventually(lambda: tab.ids() == ["2", "3", "4", "6", "7"])  # with no reload
    tab.go(f"http://{host}/film/11")
    tab.settled()

    popup = rig.popup(tab)
    popup.click("films.localhost")
    tab.wait("ours().length === 0")
    assert original_is_shown(tab)
    popup.element("named('Switch on')")
    rig.browser.agree_to(rig.extension_id, ["*://films.localhost/*"])
    popup.front()
    popup.click("Switch on")
    tab.wait("links().length")


@chromium_only
def test_switching_one_host_off_gives_up_the_wildcard_that_covers_it(rig):
    rig.switch_on("en.wikipedia.org")
    access = f"(await import('{rig.origin}/worker/permissions.js'))"
    assert rig.welcome.run(f"{access}.switchOff(['en.wikipedia.org'])")
    assert not rig.welcome.run(f"{access}.isSwitchedOn('en.wikipedia.org')")


def test_a_preset_redraws_the_shelf_and_leaves_the_readers_own_rules(rig, films):
    own = {"quotas": [{"attribute": "id", "is": ["2"], "at_most": 0}]}
    films.years |= {n: 1950 + n for n in range(1, 61)} | {3: 1940, 9: 1941}
    tab = films.open(1, own)
    tab.settled()
    popup = rig.popup(tab)
    popup.click("Across the decades")
    eventually(lambda: "9" in tab.ids())
    assert "2" not in tab.ids()

    for film in range(21, 56, 6):  # the site's usual decade moves on
        rig.get("/v1/related", url=films.url(film))
    popup = rig.popup(tab)
    assert popup.wait("named('Across the decades')?.ariaPressed") == "true"

    popup.click("Across the decades")
    saved(rig, films, own)


def test_the_editor_builds_every_kind_of_rule(rig, films):
    tab = films.open(1)
    tab.settled()
    popup = rig.popup(tab)
    popup.click("+ Quota")
    choose(popup, "Test", "max")
    choose(popup, "Value", "1989")
    saved(rig, films, THREE_OLD)
    eventually(lambda: sum(int(id) % 5 == 0 for id in tab.ids()) == 3)

    popup.click("+ Limit repeats")
    popup.click("+ Block")
    popup.element("named('Word or phrase')").click()
    popup.type("reaction")
    popup.press("Enter")
    popup.click("+ unless")
    popup.run("named('Attribute').focus()")
    choose(popup, "Attribute", "director")
    choose(popup, "Value, seen on this site", "0")
    popup.click("Match a mix")
    choose(popup, "Attribute to match", "director")
    choose(popup, "Target mix", "shares")
    choose(popup, "Category, seen on this site", "0")
    popup.click("Rank without regard")
    choose(popup, "Attribute to ignore", "year")
    choose(popup, "Cut between groups", "1990")
    popup.click("More settings")
    choose(popup, "Items on the shelf", "8")
    choose(popup, "Most pages to read", "0")
    choose(popup, "Hide", "never")
    choose(popup, "Search", "consul")
    choose(popup, "Also from", "news.example")
    popup.click("Also draw on")
    unless = [{"attribute": "director", "is": ["Director 1"]}]
    rules = {
        "quotas": [
            {**OLD, "at_least": 3},
            {"attribute": "director", "each": True, "at_most": 2},
            {"attribute": "title", "contains": ["reaction"], "unless": unless, "at_most": 0},
        ],
        "calibrate": {"attribute": "director", "to": {"Director 1": 1}},
        "independent_of": {"attribute": "year", "cuts": [1990]},
        "k": 8,
        "budget": 0,
        "hide_seen": "never",
        "method": "consul",
        "also_from": ["news.example"],
        "personal": True,
    }
    saved(rig, films, rules)

    choose(popup, "Items on the shelf", "2")
    popup.wait_for_text("asks for at least 3 items, but a list of 2")
    saved(rig, films, rules)


def test_rules_written_by_hand_survive_an_edit(rig, films):
    nested = {"all": [{**OLD, "min": 1960, "negate": True}, {"attribute": "unseen", "within": 3}]}
    rules = {
        "quotas": [
            {**nested, "unless": [{"attribute": "director", "same": False}], "at_most": 4},
            {"attribute": "year", "each": True, "values": 1970, "at_least": 1, "at_most": 2},
            {"attribute": "liked", "at_most": 3},
        ],
        "budget": 0,
    }
    popup = rig.popup(films.open(1, rules))
    popup.wait_for_text("for each year among 1970")
    popup.click("More settings")
    choose(popup, "Items on the shelf", "4")
    saved(rig, films, rules | {"k": 4})


def test_fetching_in_the_browser(rig, films):
    tab = films.open(1)
    tab.run("document.cookie = 'reader=me; path=/'")
    popup = rig.popup(tab)
    popup.click("This site")
    popup.wait_for_text("may count those pages as visits")
    assert not popup.run("one('[role=switch]').checked")
    popup.click("Fetch pages in my browser")
    eventually(lambda: rig.get(f"/v1/sites/{films.host}")["fetch_in_browser"])

    rig.set_rules(films.host, THREE_OLD)
    tab.front()
    films.requests.clear()
    tab.go(films.url(21))
    tab.settled()
    assert sum(int(id) % 5 == 0 for id in tab.ids()) == 3
    cookies = [sent["Cookie"] for path, _, sent in films.requests if path.startswith("/film/")]
    assert len(cookies) > 1
    assert all("reader=me" in cookie for cookie in cookies)
    assert {entry["id"] for entry in rig.get("/v1/history", site=films.host)} == {"1", "21"}


def test_use_reshelf_here_then_correct_its_guess(rig, films):
    def block(name, heading, numbers):
        cards = "".join(card(n, f'<img src="/{n}.jpg" alt="">') for n in numbers)
        return f'<section id="{name}"><h2>{heading}</h2><ul>{cards}</ul></section>'

    films.forget()
    blocks = block("related", "Related films", range(2, 8)) + block("b", "Films", range(31, 35))
    films.serve(1, blocks)
    tab = films.open(1)
    rig.popup(tab).click("Use Reshelf here")
    tab.wait("one('.picker strong')?.textContent === 'Are these 6 the related items?'")
    tab.front()
    tab.click("No, let me point")
    tab.element("one('#b a')").click()
    tab.wait("one('.picker strong').textContent === 'Are these 4 the related items?'")
    assert tab.run("location.pathname") == "/film/1"

    tab.click("Yes, use these")
    assert tab.settled() == "No rules here yet"
    related = rig.get("/v1/related", url=films.url(1))["related"]
    assert [item["url"] for item in related] == [films.url(n) for n in range(31, 35)]


def test_an_author_saves_the_rendered_page_as_a_fixture(rig, films):
    tab = films.open(1)
    tab.settled()
    tab.run(f"one('#related').insertAdjacentHTML('beforeend', `{card(44)}`)")
    popup = rig.popup(tab)
    popup.click("This site")
    popup.click("Save this page as a fixture")
    popup.wait_for_text("Saved as")
    [fixture] = [path for path in rig.home.rglob("*.html") if "Film 44" in path.read_text()]
    assert "reshelf-shelf" not in fixture.read_text()

"""A restocked shelf keeps the site's own cards, and is refined only out of sight."""

from dataclasses import replace

import pytest

from reshelf.app.jobs import ShelfJobs
from reshelf.app.schemas import Shelf, ShelfItem
from reshelf.engine.outcome import Why
from tests.browser.sites import OLD, THREE_OLD, card, original_is_shown
from tests.browser.tab import eventually

LAYOUTS = {
    "blocks": "",
    "grid": "ul { display: grid; grid-template-columns: repeat(3, 1fr) }",
    "flex": "ul { display: flex } li { flex: none; width: 150px; margin-right: 9px }",
    "floats": "ul { width: 500px } li { float: left; width: 150px; height: 90px }",
}
ABSOLUTE = "li { position: absolute } " + " ".join(
    f"li:nth-child({n}) {{ top: {150 + 30 * n}px }}" for n in range(1, 7)
)
OWN = "all('#related li').map((card) => card.querySelector('a').pathname)"


def open_styled(films, style, rules):
    films.answers["/film/1"] = (200, {}, f"<!doctype html><style>{style}</style>{films.html(1)}")
    return films.open(1, rules | {"refine": 0})


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_sites_picks_stay_its_own_nodes_in_the_services_order(rig, films, layout):
    rules = {"quotas": [{**OLD, "at_least": 3}], "k": 7}
    films.years |= {5: 2000, 7: 1970}  # the site's last pick must move up
    wanted = [
        item["id"] for item in rig.live.recommend(films.url(1), rules | {"refine": 0})["items"]
    ]
    assert wanted.index("7") < wanted.index("4")
    tab = open_styled(films, LAYOUTS[layout], rules)
    tab.settled()
    assert tab.ids() == wanted
    assert tab.run(OWN) == [f"/film/{n}" for n in range(2, 8)]
    assert tab.run("all('#related > [added]').length") == 2
    widths = tab.run("cards().map((card) => Math.round(card.getBoundingClientRect().width))")
    assert len(set(widths)) == 1

    tab.click("Show original")
    assert original_is_shown(tab)
    assert tab.run("inViewOrder(all('#related li')).map(linkOf)") == list(
        map(films.url, range(2, 8))
    )


def test_a_layout_that_has_no_room_for_our_cards_gets_a_drawn_shelf(films):
    tab = open_styled(films, ABSOLUTE, THREE_OLD)
    tab.settled()
    assert tab.run("[all('.shelf .card').length, shown('#related').length]") == [6, 0]
    assert sum(int(id) % 5 == 0 for id in tab.ids()) == 3
    tab.click("Show original")
    assert original_is_shown(tab)


def test_a_site_that_removes_added_cards_gets_a_drawn_shelf(films):
    evict = """</style><script>new MutationObserver(() => {
        for (const ours of document.querySelectorAll("#related > :not(li)")) ours.remove()
    }).observe(document, { childList: true, subtree: true })</script><style>"""
    tab = open_styled(films, evict, THREE_OLD)
    tab.wait("all('.shelf .card').length === 6")


def test_a_later_card_that_was_added_already_is_not_shown_twice(films):
    films.lists[1] = list(range(21, 25)) + list(range(26, 30)) + [31, 32]
    tab = open_styled(films, "", {"quotas": [{**OLD, "at_least": 1}]})
    tab.settled()
    [added] = [id for id in tab.ids() if int(id) % 5 == 0]
    tab.run(f"one('#related').insertAdjacentHTML('beforeend', `{card(added) + card(51)}`)")
    eventually(lambda: tab.ids()[10:] == ["51"])


@pytest.fixture
def script(films, monkeypatch):
    """Has the service answer with a list that meets the rules, and then with a better one."""
    lists = []

    def item(film):
        old = film % 5 == 0
        why = Why("A reason.", "quotas[0]" if old else None, [], long_shot=film == 60)
        attributes = {"year": 1970 if old else 2000, "director": f"Director {film % 3}"}
        return ShelfItem(
            films.host, str(film), films.url(film), f"Film {film}", None, attributes, why
        )

    def poll(*_):
        shelf = Shelf("scripted", original=[item(2), item(3)], active=True, refining=True)
        shelf = replace(shelf, items=list(map(item, lists[-1])))
        return shelf if len(lists) == 1 else replace(shelf, refining=False, complete=True)

    async def recommend(*_):
        return poll()

    monkeypatch.setattr(ShelfJobs, "recommend", recommend)
    monkeypatch.setattr(ShelfJobs, "poll", poll)

    def script(first, better, quotas=()):
        lists.append(first)
        films.lists[1] = [2, 3]
        rules = {"quotas": [{**OLD, "at_least": 2}, *quotas]}
        tab = open_styled(films, "", rules)
        eventually(lambda: tab.ids() == list(map(str, first)))
        tab.run("one('#related li:last-of-type').style.paddingBottom = '3000px'")
        lists.append(better)
        tab.wait("one('.shelf').ariaBusy === 'false'")
        return tab

    return script


def test_a_refined_list_replaces_a_card_that_is_off_screen(script):
    tab = script([2, 10, 3, 15], [2, 10, 3, 30])
    tab.wait("!named('Update')")
    assert tab.ids() == ["2", "10", "3", "30"]


def test_a_card_in_view_waits_for_update(script):
    tab = script([2, 10, 3, 15], [2, 20, 3, 30])
    eventually(lambda: tab.ids() == ["2", "10", "3", "20"])
    tab.click("Update")
    assert tab.ids() == ["2", "20", "3", "30"]


@pytest.mark.parametrize("owner", ["the reader", "a pack"])
def test_two_lists_are_not_mixed_where_that_would_break_a_cap(script, add_pack, owner):
    cap = {"attribute": "director", "is": "Director 1", "at_most": 1}  # films 10, 25 and 40
    if owner == "a pack":
        add_pack({"quotas": [cap]})
    tab = script([2, 10, 3, 15], [2, 25, 3, 30], [] if owner == "a pack" else [cap])
    tab.element("named('Update')")
    tab.run("new Promise((resolve) => setTimeout(resolve, 500))")
    assert tab.ids() == ["2", "10", "3", "15"]


def test_a_long_shot_is_marked(script):
    tab = script([2, 10, 3, 60], [2, 10, 3, 60])
    assert tab.run("all('.added').map((mark) => mark.textContent)") == ["added", "long shot"]

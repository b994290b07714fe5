"""Undoing "Seen it", typing a label on a card, and pressing Pair twice."""

from tests.browser.sites import THREE_OLD, chromium_only
from tests.browser.tab import eventually


def act_on_the_first_card(tab, tabs):
    """The card's panel is closed to scripts, so it is worked by keys."""
    tab.use_tool("cards()[0]", "Why")
    eventually(lambda: "Block this item" in tab.spoken())
    tab.press(*["Tab"] * tabs, "Enter")


@chromium_only
def test_undoing_seen_it_brings_the_list_back_and_keeps_the_cache(rig, films):
    tab = films.open(1, THREE_OLD)
    tab.settled()
    first, before = tab.ids()[0], set(films.cached())
    rig.calls.clear()
    act_on_the_first_card(tab, 1)
    eventually(lambda: first not in tab.ids())
    tab.press("Enter")  # the focus is on Undo
    eventually(lambda: first in tab.ids())
    assert set(films.cached()) >= before
    assert ("DELETE", "/v1/history") not in rig.calls


@chromium_only
def test_a_number_typed_on_a_card_is_stored_as_a_number(rig, films):
    tab = films.open(1, {"k": 4, "budget": 0})
    tab.settled()
    act_on_the_first_card(tab, 3)
    for text in ("stars", "5"):
        tab.press("Tab")
        tab.type(text)
    tab.press("Enter")
    [label] = eventually(lambda: rig.get("/v1/labels", site=films.host))
    assert (label["name"], label["value"]) == ("stars", 5)


@chromium_only
def test_a_double_click_on_pair_asks_once(rig):
    twice = "({ pair }) => void [1, 2].map(() => pair(() => {}).catch(() => {}))"
    rig.calls.clear()
    rig.welcome.run(f"import('/pages/pairing.js').then({twice})")
    eventually(lambda: any(path.startswith("/pair/") for _, path in rig.calls))
    waiting = rig.get("/v1/pairings")
    for request in waiting:
        rig.client.delete(f"/v1/pairings/{request['id']}")
    assert len(waiting) == 1

"""The dashboard in Firefox. `tests/dashboard` tries each of its controls, in Chromium."""

from reshelf.cli.serve import signed_in
from tests.browser.sites import THREE_OLD, firefox_only
from tests.dashboard.driver import COLOURED_PIXELS, VIEWS
from tests.history import samples


def sign_in(rig):
    return rig.browser.open(signed_in(rig.live.service.store, rig.live.address))


def go_to(tab, view):
    tab.element(f"all('nav a').find((link) => link.textContent === '{view}')").click()
    tab.wait(f"document.title.startsWith('{view}') && !one('main').ariaBusy")


@firefox_only
def test_every_view_is_drawn_and_an_address_is_compared(rig, films):
    rig.set_rules(films.host, THREE_OLD)
    for film in films.lists:
        rig.get("/v1/related", url=films.url(film))
    tab = sign_in(rig)
    for view in VIEWS:
        go_to(tab, view)
        tab.wait("shown('main .panel, main .empty').length")
        assert tab.run("all('main .note.bad').map((note) => note.textContent)") == [], view

    tab.go(f"{rig.live.address}/#map?site={films.host}")
    tab.wait(f"one('canvas') && ({COLOURED_PIXELS})()")

    go_to(tab, "Compare")
    tab.element("one('main form input')").send_keys(films.url(1))
    tab.press("Enter")
    tab.wait_for_text("6 items: 2 new")
    titles = tab.run("shown('main li a').map((link) => link.textContent)")
    assert {"Film 60", "Film 10"} <= set(titles)  # the nearest old films that the site left out


@firefox_only
def test_an_export_is_imported(rig, tmp_path):
    export = tmp_path / "watch-history.json"
    export.write_text(samples.takeout_json(["Tides", "Locks"]))
    tab = sign_in(rig)
    go_to(tab, "History")
    try:
        tab.element("one('main input[type=file]')").send_keys(str(export))
        tab.wait_for_text("Tides")
        stored = rig.get("/v1/history", site="www.youtube.com")
        assert sorted(entry["title"] for entry in stored) == ["Locks", "Tides"]
    finally:
        rig.client.delete("/v1/history", params={"site": "www.youtube.com"})

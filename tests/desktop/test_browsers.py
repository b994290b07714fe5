"""From `reshelf setup` to a restocked shelf in real browsers, with no service started by hand."""

import json

import pytest

from reshelf.app.service import Service
from reshelf.desktop.browsers import BROWSERS
from reshelf.rules import parse_rules
from tests.desktop.machine import wait_until
from tests.film_site import FilmSite

# The run under Wine has no browser, nor the libraries that drive one.
Chromium = pytest.importorskip("tests.browser.chromium").Chromium
Firefox = pytest.importorskip("tests.browser.firefox").Firefox

THREE_OLD = {"quotas": [{"attribute": "year", "max": 1989, "at_least": 3}]}

OTHER_EXTENSION = {
    "manifest_version": 3,
    "name": "Other",
    "version": "1",
    "permissions": ["nativeMessaging"],
    "background": {"service_worker": "main.js", "scripts": ["main.js"]},
    "browser_specific_settings": {"gecko": {"id": "other@example.org"}},
}


@pytest.fixture
def films(machine):
    site = FilmSite().install(machine.home.root)
    with Service.open() as service:
        service.store.rules.set(site.host, parse_rules(THREE_OLD))
    yield site
    site.stop()


def start(name, machine, extension):
    if name == "firefox":
        return Firefox.start(extension, machine.folder)
    return Chromium.start(extension, profile=BROWSERS["chromium"].data_folder())


def wait_for_three_old_films(tab):
    """Every fifth film is old, and no page of the site lists three."""
    try:
        wait_until(lambda: sum(int(id) % 5 == 0 for id in tab.ids()) >= 3)
    except AssertionError:
        pytest.fail(f"the shelf has {tab.ids()} and says {tab.run('line()')!r}")


@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_a_shelf_is_restocked_after_setup_a_kill_and_an_upgrade(machine, films, name):
    machine.install()
    with start(name, machine, machine.set_up("--browser", name)) as browser:
        welcome = browser.tab_at("welcome.html")
        welcome.element("one('.sites li')")  # with no pairing
        origin = welcome.run("location.origin")
        if name == "chromium":  # as the reader has, to load the folder
            browser.manage("updateProfileConfiguration({ inDeveloperMode: true })")
        wait_for_three_old_films(browser.open(films.url(1)))

        machine.kill_service()
        earlier = browser.open(films.url(21))
        wait_for_three_old_films(earlier)

        before = machine.service()
        machine.upgrade("9.9.9")
        wait_until(lambda: machine.service() not in (None, before))
        wait_until(lambda: browser.extension_version() == "9.9.9")
        wait_for_three_old_films(browser.open(films.url(41)))
        browser.open(f"{origin}/pages/welcome.html").element("one('.sites li')")
        earlier.front()
        wait_for_three_old_films(earlier)
        assert earlier.run("[all('.shelf').length, links().length]") == [1, 6]  # and no old ones


@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_neither_another_extension_nor_a_page_reaches_the_host(machine, films, name, tmp_path):
    machine.set_up("--browser", name)
    other = tmp_path / "other"
    other.mkdir()
    (other / "manifest.json").write_text(json.dumps(OTHER_EXTENSION))
    (other / "page.html").write_text("<title>Other</title>")
    (other / "main.js").write_text("chrome.tabs.create({ url: '/page.html' })")
    with start(name, machine, other) as browser:
        ask = "chrome.runtime.sendNativeMessage('reshelf', {}).then(JSON.stringify, String)"
        refusal = browser.tab_at("page.html").wait(ask)
        assert ("forbidden" if name == "chromium" else "No such native application") in refusal
        page = browser.open(films.url(1))
        assert page.run("typeof globalThis.chrome?.runtime?.sendNativeMessage") == "undefined"
    assert not (machine.home.run / "service.log").exists()

"""What a content script can reach, and what a private window leaves behind."""

import json

from tests.browser.sites import NO_OLD, THREE_OLD, chromium_only
from tests.browser.tab import eventually
from tests.film_site import FilmSite


def as_content_script(rig, url, body):
    """Runs the body of an async function beside the content script of the tab at `url`."""
    return rig.welcome.run(f"""chrome.tabs.query({{}}).then(async (tabs) => {{
        const tab = tabs.find((tab) => tab.url === {json.dumps(url)} && tab.status === "complete");
        const script = {{ target: {{ tabId: tab?.id }}, func: async () => {{ {body} }} }};
        return tab && (await chrome.scripting.executeScript(script))[0].result }})""")


def request(rig, url, type, /, **details):
    message = json.dumps({"type": type, "details": details})
    return as_content_script(rig, url, f"return chrome.runtime.sendMessage({message})")


def test_no_storage_that_a_content_script_can_read_holds_anything(rig, films):
    films.open(1, NO_OLD).settled()
    body = """return [
        await chrome.storage.local.get(null), await chrome.storage.sync.get(null),
        await chrome.storage.session?.get(null).catch(() => null) ?? null,
        await indexedDB.databases(), localStorage.length, sessionStorage.length]"""
    assert as_content_script(rig, films.url(1), body) == [{}, {}, None, [], 0, 0]


def test_a_content_script_is_served_only_for_its_own_tab(rig, films):
    other = FilmSite().install(rig.home)
    try:
        films.open(1, NO_OLD).settled()
        films.open(31).settled()
        page = {"url": films.url(1), "html": films.html(1)}
        own = request(rig, films.url(1), "restock", **page)["value"]["id"]
        assert request(rig, films.url(1), "poll", shelf=own)["value"]["id"] == own

        refused = [
            (1, "locate", {"url": other.url(1)}),
            (1, "restock", {"url": other.url(1), "html": other.html(1)}),
            (1, "reportVisit", {"url": other.url(1)}),
            (1, "deliver", {"shelf": own, "page": {"url": films.url(9), "html": films.html(9)}}),
            (1, "markSeen", {"item": films.url(50)}),
            (1, "block", {"item": films.url(50), "attribute": "id"}),
            (1, "saveScraper", page),
            (1, "undo", {}),
            (31, "poll", {"shelf": own}),
            (31, "cancel", {"shelf": own}),
        ]
        for film, type, details in refused:
            assert request(rig, films.url(film), type, **details).get("code") == "forbidden", type
        assert "no request" in request(rig, films.url(1), "constructor")["message"]
    finally:
        other.stop()


def test_a_page_with_no_shelf_is_never_sent(rig, films):
    films.serve(1, "<p>Nothing related</p>")
    rig.calls.clear()
    tab = films.open(1)
    rig.popup(tab).wait_for_text("No shelf on this page")
    eventually(lambda: rig.get("/v1/history", site=films.host))
    assert not {"/v1/recommend", "/v1/pages"} & {path for _, path in rig.calls}


@chromium_only
def test_a_sites_own_script_cannot_press_our_buttons(rig, films):
    tab = films.open(1, THREE_OLD)
    tab.settled()
    tab.run("one('.why').click()")
    assert "Block this item" not in tab.spoken()
    tab.click("Why this?")
    assert "Block this item" in tab.spoken()


def test_a_private_window_leaves_no_trace(rig, films):
    def everything():
        with rig.live.service.store.db.read() as database:
            return list(database.iterdump())

    rig.allow_private_windows()
    rig.set_rules(films.host, THREE_OLD)
    before, url = everything(), films.url(1)
    window = rig.welcome.run(f"chrome.windows.create({{ url: '{url}', incognito: true }})")
    try:
        body = """const shelf = document.querySelector("reshelf-shelf")?.shadowRoot;
            const done = shelf?.querySelector("[aria-busy=false]");
            return done && document.querySelectorAll("reshelf-shelf[added]").length"""
        assert eventually(lambda: as_content_script(rig, url, body)) == 2
        assert request(rig, url, "markSeen", item=films.url(2))["code"] == "forbidden"
        assert everything() == before
        recall = f"({{ getStored }}) => getStored('selectors/{films.host}')"
        assert not rig.welcome.run(
            f"import('{rig.origin}/worker/private-storage.js').then({recall})"
        )
    finally:
        rig.welcome.run(f"chrome.windows.remove({window['id']})")

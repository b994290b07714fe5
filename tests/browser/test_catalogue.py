"""Getting the films catalogue from the extension, and its cards."""

import json

import pytest

from tests.browser.sites import OLD, chromium_only
from tests.browser.tab import eventually
from tests.catalogues.film_files import Mirror, all_files, title, tt, year

pytestmark = chromium_only

URL = f"https://www.imdb.com/title/{tt(6)}/"
KEY = "0123456789abcdef" * 2
PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='2' height='3'/>"


def page(related=(12, 18, 24, 30)):
    def node(n):
        image = {"url": f"https://www.imdb.com/{n}.svg"}
        return {
            "id": tt(n),
            "titleText": {"text": title(n)},
            "releaseYear": {"year": year(n)},
            "primaryImage": image,
        }

    cards = "".join(
        f'<div class="ipc-poster-card"><img alt="" width="150" height="225" src="{PICTURE}"><br>'
        f'<a class="ipc-poster-card__title" href="/title/{tt(n)}/">{title(n)}</a></div>'
        for n in related
    )
    edges = [{"node": node(n)} for n in related]
    data = {"tconst": tt(6), "mainColumnData": {"moreLikeThisTitles": {"edges": edges}}}
    props = json.dumps({"props": {"pageProps": data}})
    return (
        f'<!doctype html><html lang="en"><h1>{title(6)}</h1><section data-testid="MoreLikeThis">'
        f'<div class="ipc-shoveler" style="display: flex; gap: 16px">{cards}</div></section>'
        f'<script id="__NEXT_DATA__" type="application/json">{props}</script>'
    )


@pytest.fixture
def mirror(rig, monkeypatch):
    server = Mirror(all_files())
    monkeypatch.setenv("RESHELF_CATALOGUE_MIRROR", server.address)
    monkeypatch.setenv("RESHELF_TMDB_API", server.address)
    yield server
    for path in ("catalogues/films", "posters/key", "cache?site=www.imdb.com"):
        rig.client.delete(f"/v1/{path}")
    rig.set_rules("www.imdb.com", {})
    server.stop()


def test_an_unmet_rule_offers_the_catalogue_and_one_press_meets_it(rig, mirror):
    mirror.files[f"authentication?api_key={KEY}"] = b"{}"
    for n in range(1, 61):
        mirror.files[f"find/{tt(n)}?api_key={KEY}&external_source=imdb_id"] = b"{}"
    rig.client.put("/v1/posters/key", json={"key": KEY}).raise_for_status()
    rig.switch_on("www.imdb.com")
    rig.welcome.wait_for_text("Get the films catalogue")
    rig.set_rules("www.imdb.com", {"budget": 0, "quotas": [OLD | {"max": 1960, "at_least": 2}]})
    tab = rig.browser.open("about:blank")
    tab.serve(URL, page())
    tab.go(URL)
    assert tab.settled() == "1 rule not met"

    tab.click("Fill this from the films catalogue…")
    tab.wait("one('.catalogue')?.textContent.includes('non-commercial')")
    assert not any(name.startswith("ml-") for name, _ in mirror.requests)
    tab.click("Get the films catalogue")
    covers = "all('.card:has(.added) .cover').map((cover) => cover.dataset.title)"
    tab.wait(f"{covers}.length === 2")
    assert sorted(tab.run(covers)) == [title(3), title(9)]
    eventually(lambda: sum(name.startswith("find/") for name, _ in mirror.requests) == 2)

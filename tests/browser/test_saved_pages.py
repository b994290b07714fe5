"""Real saved pages at their real addresses. Their robots.txt is closed, so nothing is fetched."""

import pytest

from tests.browser.chromium import serious_faults
from tests.browser.sites import chromium_only
from tests.shared import needs_shared, saved_index, saved_page

pytestmark = [needs_shared, chromium_only]


@pytest.fixture
def open_saved(rig):
    def open_saved(site, name, rules=None):
        [entry] = [entry for entry in saved_index(site) if entry["file"].startswith(name)]
        if rules is not None:
            host = entry["url"].split("/")[2]
            rig.switch_on(host)
            rig.set_rules(host, rules)
        tab = rig.browser.open("about:blank")
        tab.serve(entry["url"], saved_page(f"{site}/{entry['file']}"))
        tab.go(entry["url"])
        tab.settled()
        return tab, entry

    return open_saved


def test_youtube_gets_one_video_a_channel(rig, open_saved):
    rules = {"quotas": [{"attribute": "channel", "each": True, "at_most": 1}]}
    tab, entry = open_saved("youtube", "watch-rendered-lockup", rules)
    related = rig.get("/v1/related", url=entry["url"])["related"]
    channels = {item["url"]: item["attributes"].get("channel") for item in related}
    assert len(set(channels.values())) < len(channels)
    shown = [channels[link.split("&")[0]] for link in tab.links()]
    assert len(shown) == len(set(shown))
    assert set(shown) == set(channels.values()) - {None}
    assert tab.run("all('#related yt-lockup-view-model').filter(isSeen).length") == len(shown)
    assert serious_faults(tab.page, "reshelf-shelf") == []


def test_imdb_is_honest_then_meets_the_quota_from_opened_pages(rig, open_saved):
    rules = {"quotas": [{"attribute": "year", "max": 1999, "at_least": 3}]}
    tab, entry = open_saved("imdb", "tt26581740", rules)
    assert tab.settled() == "1 rule not met"
    assert "robots.txt" in tab.spoken()
    assert serious_faults(tab.page, "reshelf-shelf") == []

    for other in ("tt3159106", "tt0436992"):
        open_saved("imdb", other)[0].close()
    tab.go(entry["url"])
    assert "added" in tab.settled()
    assert len(tab.links()) == 12
    added = tab.run("all('.card .fact:first-child').map((year) => +year.textContent)")
    own = rig.get("/v1/related", url=entry["url"])["related"]
    kept = [item["attributes"]["year"] for item in own if item["id"] in tab.ids()]
    assert len(added + kept) == 12
    assert sum(year <= 1999 for year in added + kept) >= 3
    assert all(url.endswith("/robots.txt") for url in rig.live.network.asked)


def test_amazon_loses_its_adverts_and_keeps_its_own_order(rig, open_saved):
    rules = {"quotas": [{"attribute": "advert", "is": True, "at_most": 0}]}
    tab, entry = open_saved("amazon", "combr-catecismo", rules)
    assert [link.split("/dp/")[1][:10] for link in tab.links() if link][:6] == entry["related"]
    adverts = "[data-a-carousel-options][id^=sp_detail]"
    assert tab.run(f"all('{adverts}').length > 0 && shown('{adverts}').length === 0")
    assert serious_faults(tab.page, "reshelf-shelf") == []

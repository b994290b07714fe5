"""Real saved feeds, served from loopback without their scripts, in both browsers."""

from urllib.parse import urlsplit

import pytest

from tests.browser.tube import Tube, flashes, watch_for
from tests.shared import needs_shared, saved_index, saved_page

pytestmark = needs_shared

POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-watch'"
# Each page's scraper, its cards, and the attribute that names who made them.
PAGES = {
    "youtube-home-2025-12": ("youtube", "ytd-rich-item-renderer", "channel"),
    "youtube-search-flamingos": ("youtube", "ytd-video-renderer", "channel"),
    "amazon-search-com": ("amazon", "[data-component-type=s-search-result]", "id"),
    "imdb-search": ("imdb", "li.ipc-metadata-list-summary-item", "id"),
    "hackernews-front": ("hackernews", "tr.athing", "id"),
}


@pytest.mark.parametrize("name", PAGES)
def test_a_blocked_card_is_in_no_frame_and_the_others_stay(rig, name):
    scraper, cards, attribute = PAGES[name]
    [entry] = [entry for entry in saved_index("feeds") if entry["file"].startswith(name)]
    target = [card for card in entry["cards"] if not card.get("hidden") and not card["advert"]][1]
    value = target["by" if attribute == "channel" else "id"]
    site, url = Tube(rig, scraper), urlsplit(entry["url"])
    try:
        html = saved_page(f"feeds/{entry['file']}").replace(f'"https://{url.netloc}/', '"/')
        page = f"<!doctype html>{watch_for(cards, target['title'][:40])}{html}"
        rules = {"quotas": [{"attribute": attribute, "is": [value], "at_most": 0}]}
        path = (url.path or "/") + (f"?{url.query}" if url.query else "")
        tab = site.open_page(path, page, rules, {"Content-Security-Policy": POLICY})
        tab.wait("feedLine()?.includes('hidden') && !one('[data-reshelf=waiting]')")
        assert flashes(tab) == []

        states = tab.run(f"all('{cards}').map((card) => card.dataset.reshelf)")
        key = "by" if attribute == "channel" else "id"
        blocked = sum(card[key] == value for card in entry["cards"])
        assert 1 <= len(states) - states.count("shown") <= blocked
    finally:
        site.remove()

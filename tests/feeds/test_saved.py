"""Real saved feeds give their true cards, from the whole page and card by card."""

import gzip
import json

import pytest

from reshelf_scrapers import Document, Registry, read_feeds, split_url
from reshelf_scrapers.feeds import feeds_at, read_batch
from tests.shared import SHARED, needs_shared

FOLDER = SHARED / "pages" / "feeds"
INDEX = json.loads((FOLDER / "index.json").read_text()) if FOLDER.exists() else []
REGISTRY = Registry()


def facts(item):
    found = item.attributes
    by = next(
        (found[key] for key in ("channel", "subreddit", "brand", "domain") if key in found), None
    )
    # The index has a collaboration's byline as it is printed, such as "A and 3 more".
    by = next((name for name in found.get("channel_aliases", ()) if name.endswith(" more")), by)
    return item.id, item.title, by, found.get("advert", False), found.get("short", False)


@needs_shared
@pytest.mark.parametrize("entry", INDEX, ids=lambda entry: entry["file"])
def test_a_saved_feed_gives_its_true_cards(entry):
    scraper = REGISTRY.for_site(split_url(entry["url"])[0])
    document = Document(entry["url"], gzip.decompress((FOLDER / entry["file"]).read_bytes()))
    # The index has Amazon's main results alone, and all of Netflix's rows as one list.
    feeds = [each for each in read_feeds(scraper, document) if each[0].name != "search-carousels"]
    true = [
        (c["id"], " ".join(c["title"].split()), c["by"], c["advert"], c.get("short", False))
        for c in entry["cards"]
    ]
    order = sorted if len(feeds) > 1 else list
    assert order(facts(item) for _, items in feeds for item in items) == order(true)

    feed, items = feeds[0]
    nodes = list({node.mem_id: node for node in document.tree.css(feed.card)}.values())
    if nodes and len(feeds) == 1:
        sent = [node.html + (node.next.html if feed.rows and node.next else "") for node in nodes]
        context = "".join(node.html for node in document.tree.css(feed.context or "none"))
        page = Document(document.url, f'<html lang="{document.locale}">{context}', now=document.now)
        assert list(filter(None, read_batch(scraper, feed, page, sent))) == items


@pytest.mark.parametrize(
    "url",
    [
        "https://www.amazon.com/gp/cart/view.html",
        "https://www.amazon.com/cart",
        "https://www.amazon.de/gp/css/order-history",
        "https://www.amazon.com/your-orders/orders",
        "https://www.amazon.com/gp/buy/spc/handlers/display.html",
        "https://www.amazon.com/gp/css/homepage.html",
        "https://www.netflix.com/YourAccount",
        "https://store.steampowered.com/cart/",
        "https://store.steampowered.com/account/history/",
        "https://www.youtube.com/account",
        "https://www.youtube.com/paid_memberships",
        "https://old.reddit.com/message/inbox/",
        "https://letterboxd.com/settings/",
    ],
)
def test_no_cart_order_or_account_page_has_a_feed(url):
    assert feeds_at(REGISTRY.for_site(split_url(url)[0]), url) == []

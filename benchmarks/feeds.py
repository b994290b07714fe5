"""Time for the service to judge a batch of 30 real cards: `python -m benchmarks.feeds`."""

import gzip
import json
import tempfile
from functools import partial
from itertools import compress, cycle, islice
from pathlib import Path

import orjson

from benchmarks.report import header, row, verdict
from benchmarks.running import medians, served
from reshelf_scrapers import Document, Registry, read_feeds, split_url
from reshelf_scrapers.feeds import read_batch
from tests.shared import SHARED

TARGET_MS = 15
BATCH = 30
PAGES = (
    "youtube-home-2025-12", "youtube-search-qft-2026-07", "amazon-search-in-shoes-2025-09",
    "reddit-old-python-2024-10", "imdb-top250-2025-12", "netflix-browse-2023-11",
)  # fmt: skip
RULES = {
    "quotas": [
        {"attribute": "title", "contains": ["crypto", "prank", "reaction"], "at_most": 0},
        {"attribute": "channel", "is": [f"Channel {n}" for n in range(50)], "at_most": 0},
        {"attribute": "channel", "each": True, "at_most": 1},
    ]
}


def request_for(entry, folder):
    """The body of a request with the page's cards, whole, as the browser has them."""
    document = Document(entry["url"], gzip.decompress((folder / entry["file"]).read_bytes()))
    scraper = Registry().for_site(split_url(entry["url"])[0])
    feed = max(read_feeds(scraper, document), key=lambda each: len(each[1]))[0]
    markup = [node.html for node in document.tree.css(feed.card)]
    with_items = compress(markup, read_batch(scraper, feed, document, markup))
    cards = [{"html": each} for each in islice(cycle(with_items), BATCH)]
    batch = {"feed": feed.name, "cards": cards}
    return orjson.dumps({"url": entry["url"], "lang": document.locale, "batches": [batch]})


def main():
    folder = SHARED / "pages" / "feeds"
    index = {e["file"].split(".")[0]: e for e in json.loads((folder / "index.json").read_text())}
    header("page", "KB sent", "round trip, ms", "the service's CPU, ms", f"under {TARGET_MS} ms")
    with tempfile.TemporaryDirectory() as home, served(Path(home)) as service:
        service.call("PUT", "/v1/rules/*", json=RULES)
        for name in PAGES:
            body, rounds = request_for(index[name], folder), 100
            post = partial(service.call, "POST", "/v1/feeds", content=body)
            assert len(post().json()["feeds"][0]["items"]) == BATCH
            before = service.cpu_ms()
            [wall] = medians(post, rounds=rounds)
            cpu = (service.cpu_ms() - before) / (rounds + 1)
            row(name, len(body) // 1000, f"{wall:.1f}", f"{cpu:.1f}", verdict(wall < TARGET_MS))


if __name__ == "__main__":
    main()

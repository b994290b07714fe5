"""The finder on saved pages: python -m benchmarks.finder --pages DIR"""

import argparse
import gzip
import json
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks.report import header, row, verdict
from benchmarks.running import medians
from reshelf_scrapers import Document
from reshelf_scrapers.finder import draft_scraper, find_page, keywords, selectors

PUBLISHERS = ("generic", "news")
SHOPS = ("shopify", "woocommerce", "googleplay")
BUNDLED = ("amazon", "bandcamp", "douban", "goodreads", "imdb", "lastfm", "letterboxd")
BUNDLED += ("myanimelist", "stackexchange", "steam", "wikipedia")


def jaccard(page, truth):
    """True lists give addresses, compared by path, or ids, which an address must hold."""
    wanted = {_plain(each) for each in truth}
    found = set()
    for item in page.related if page else ():
        parts = item.url.replace("=", "/").replace("?", "/").split("/")
        found.add(next((part for part in parts if part in wanted), _plain(item.url)))
    return len(found & wanted) / len(found | wanted) if found | wanted else 1.0


def _plain(url):
    return urlsplit(url).path.rstrip("/")


def saved(pages, folders):
    for folder in folders:
        for place, entry in enumerate(json.loads((pages / folder / "index.json").read_text())):
            if ".html" in entry["file"]:
                html = gzip.decompress((pages / folder / entry["file"]).read_bytes()).decode()
                yield place, entry, html


def accuracy(name, pages):
    results = [(e, find_page(Document(e["url"], html))) for _, e, html in pages]
    missed = [e["file"] for e, found in results if jaccard(found, e["related"]) < 0.8]
    shelves = [e["file"] not in missed for e, _ in results if e["related"]]
    bare = [e["file"] not in missed for e, _ in results if not e["related"]]
    names = ", ".join(file.removesuffix(".html.gz") for file in missed)
    row(name, f"{sum(shelves)} of {len(shelves)}", f"{sum(bare)} of {len(bare)}", names)
    return sum(shelves) / len(shelves)


def timings(url, html):
    from bs4 import BeautifulSoup

    def as_new(work):
        """The finder has not seen the page before, so it remembers nothing of it."""
        for module in (keywords, selectors):
            for function in vars(module).values():
                if hasattr(function, "cache_info") and function.cache_info().maxsize:
                    function.cache_clear()
        urlsplit.cache_clear()
        return work(Document(url, html))

    return medians(
        lambda: as_new(find_page),
        lambda: as_new(draft_scraper),
        lambda: BeautifulSoup(html, "lxml"),
        rounds=3,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, required=True)
    folder = parser.parse_args().pages
    publishers = list(saved(folder, PUBLISHERS))
    header("pages", "true list (Jaccard 0.8)", 'rightly "no shelf"', "missed")
    share = accuracy("generic and news", publishers)
    accuracy("of those, every second one", [page for page in publishers if page[0] % 2])
    accuracy("Shopify, WooCommerce, Google Play", saved(folder, SHOPS))
    accuracy("sites that have a bundled scraper", saved(folder, BUNDLED))
    print(f"\nTarget, 80% of the generic and news pages: {share:.0%}, {verdict(share >= 0.8)}")

    times = [timings(entry["url"], html) for _, entry, html in publishers]
    header("ms a page", "median", "slowest")
    names = ("find the shelf", "draft a scraper", "Beautiful Soup with lxml, parsing only")
    for name, column in zip(names, zip(*times, strict=True), strict=True):
        row(name, f"{median(column):.0f}", f"{max(column):.0f}")
    ratio = median(found / soup for found, _, soup in times)
    print(f"\nTarget, half of Beautiful Soup's time: {ratio:.2f}, {verdict(ratio <= 0.5)}")


if __name__ == "__main__":
    main()

"""The saved pages of the bundled sites, for the tests and the benchmark."""

import gzip
import json
from urllib.parse import unquote

from reshelf_scrapers import Document, WrongItem, read_page

NOT_BUNDLED = ("feeds", "generic", "googleplay", "shopify", "walls")


def saved_pages(folder, registry):
    """Each page that a bundled scraper is for: its scraper, its index entry and its text."""
    for index in sorted(folder.glob("*/index.json")):
        site = index.parent.name
        for entry in [] if site in NOT_BUNDLED else json.loads(index.read_text()):
            name = entry["file"]
            if name.startswith("lexicon") or (site == "news" and not name.startswith("bbc")):
                continue
            text = gzip.decompress((index.parent / name).read_bytes()).decode()
            found = registry.find(entry["url"])
            scraper = found[0] if found else registry.recognise(Document(entry["url"], text))
            yield scraper, entry, text


def read_saved(scraper, entry, text):
    """The page, read as the video on show if it was saved in the middle of a navigation."""
    try:
        return read_page(scraper, Document(entry["url"], text))
    except WrongItem as error:
        if scraper.name != "youtube" or error.page is None:
            raise
        return error.page


def is_true_list(page, entry):
    """An index names an item by its address, its id, or the site's own number for it."""
    names = [
        (unquote(item.url), item.id, item.id.split("/")[-1], item.attributes.get("user_id"))
        for item in page.related
    ]
    true = [unquote(name) for name in entry["related"]]
    return len(names) == len(true) and all(map(tuple.__contains__, names, true))

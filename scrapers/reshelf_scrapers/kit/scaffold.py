"""Generates a scraper's fixtures from a real page."""

import re
from dataclasses import replace

import tomli_w

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import ScrapeError, WrongItem
from reshelf_scrapers.extraction import read_page
from reshelf_scrapers.finder import draft_scraper
from reshelf_scrapers.fixtures import expectation
from reshelf_scrapers.kit.trimmer import trim_page
from reshelf_scrapers.model import Item, Page
from reshelf_scrapers.scraper import Scraper


def fixture_files(scraper: Scraper, document: Document) -> dict[str, str]:
    """Return a fixture's files by name: the trimmed page, then its expected result.

    If the finder sees a shelf that the scraper misses, the fixture expects that shelf's items, so
    it fails until the scraper is fixed.
    """
    address = scraper.address_of(document)
    if document.json is None:  # parse and serialise first, as trimming would repair bad nesting too
        document = Document(document.url, document.tree.html or "", now=document.now)
    document = _at_plain_address(scraper, document)
    readers, missed = [scraper], None
    has_shelf = bool(read_page(scraper, document).related)
    if not has_shelf and document.json is None and (draft := draft_scraper(document)):
        readers.append(draft.scraper)
        missed = [scraper.locate(item.url) for item in draft.page.related]
    trimmed = Document(document.url, trim_page(document, readers), now=document.now)
    page = read_page(scraper, trimmed)
    if missed is not None:
        page = replace(page, related=[Item(a.site, a.id, a.url) for a in missed if a and a.id])
    case = re.sub(r"[^A-Za-z0-9]+", "-", address.id or "").strip("-")[:60] or "page"
    suffix = "html" if document.json is None else "json"
    return {
        f"{case}.{suffix}": trimmed.text,
        f"{case}.toml": tomli_w.dumps(expectation(document, page)),
    }


def addresses_text(page: Page) -> str:
    """Generate `addresses.toml`, with a few of the page's URLs and their ids."""
    items = [page.item, *page.related[:2]] if page.item else page.related[:3]
    return tomli_w.dumps({"ignored": [], "items": {item.url: item.id for item in items}})


def _at_plain_address(scraper: Scraper, document: Document) -> Document:
    """Give the document its canonical URL, as the original may contain a session id."""
    address = scraper.address_of(document)
    plain = address.url if address.id else address.url.partition("?")[0]
    moved = Document(plain, document.text, now=document.now)
    try:
        page = read_page(scraper, document)
    except WrongItem as error:
        if error.page and error.page.item:
            return Document(error.page.item.url, document.text, now=document.now)
        raise
    try:
        same = [i.id for i in read_page(scraper, moved).related] == [i.id for i in page.related]
    except ScrapeError:
        same = False
    return (
        moved if same else Document(document.url.partition("?")[0], document.text, now=document.now)
    )

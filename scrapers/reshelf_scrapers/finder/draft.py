"""Turns a page's shelf or feed into a scraper file, or into a Page."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import ScrapeError, WrongItem
from reshelf_scrapers.extraction import read_page
from reshelf_scrapers.feeds import read_feeds
from reshelf_scrapers.fields import Scope, read_item
from reshelf_scrapers.file_scraper import FileScraper
from reshelf_scrapers.finder.blocks import Block
from reshelf_scrapers.finder.card_fields import card_fields
from reshelf_scrapers.finder.feed_draft import feed_table, is_list_page, likely_feeds
from reshelf_scrapers.finder.links import Links, parameters
from reshelf_scrapers.finder.page_fields import page_fields
from reshelf_scrapers.finder.ranking import likely_shelves
from reshelf_scrapers.finder.selectors import link_selector, shelf_and_card
from reshelf_scrapers.finder.toml_writer import scraper_text
from reshelf_scrapers.finder.url_pattern import address_keys
from reshelf_scrapers.limits import MAX_RELATED
from reshelf_scrapers.loader import scraper_from
from reshelf_scrapers.model import Address, Page
from reshelf_scrapers.scraper import Scraper
from reshelf_scrapers.spec import Feed
from reshelf_scrapers.urls import host_of, split_url, unquote_path
from reshelf_scrapers.walls import check_body, check_response

MAX_TRIES = 3  # blocks to draft a scraper for


@dataclass(frozen=True, slots=True)
class Draft:
    """A scraper file, the scraper that it describes, and what that reads from the page.

    For a draft of a `feed`, `page.related` holds that feed's items.
    """

    toml: str
    scraper: FileScraper
    page: Page
    feed: Feed | None = None


def draft_scraper(document: Document, card: str | None = None) -> Draft | None:
    """A scraper for the page's own host, or None if the page has no shelf of that host's items.

    `card` is a CSS selector for an element in any card of the shelf, if the reader pointed at one.
    """
    links, shelves = _shelves(document, card)
    for block in shelves[:MAX_TRIES]:
        urls = (each.link.url.geturl() for each in block.cards)
        if block.stands_apart and host_of(document.url) in map(host_of, urls):
            table = _table(block, links, document)
            if (page := _try_read(table, document)) and page.related:
                return Draft(scraper_text(table), scraper_from(table), page)
    return None


def draft_feed(
    document: Document, card: str | None = None, known: Scraper | None = None, *, sure: bool = True
) -> Draft | None:
    """A scraper with a feed for the page's main list, or None if it has none.

    The feed is added to `known`, the site's scraper. Unless `sure` that a feed is wanted, it is
    drafted only for a page that is plainly a list, and not about an item.
    """
    links = _links(document)
    for block in likely_feeds(document, links, card)[:MAX_TRIES]:
        if not (sure or is_list_page(block, links)):
            break
        table = feed_table(block, links, document, known)
        start = _text_of(known) if known else scraper_text(_site_table(block, links, document))
        text = start + scraper_text({"feeds": [table]})
        try:
            scraper = scraper_from(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise ScrapeError(f"No feed can be added to the site's scraper: {error}") from None
        found = {feed.name: items for feed, items in read_feeds(scraper, document)}
        if items := found.get(table["name"]):
            return Draft(text, scraper, Page(None, items), scraper.feeds[-1])
    return None


def draft_extension(document: Document, bundled: Scraper) -> Draft | None:
    """A file that applies a bundled scraper, made for the site's software, to the page's host."""
    host = host_of(document.url)
    table = {"name": _scraper_name(host), "extends": bundled.name, "hosts": [host]}
    scraper = scraper_from(table)
    page = read_page(scraper, document)
    return Draft(scraper_text(table), scraper, page) if page.related else None


def find_page(document: Document) -> Page | None:
    """The page's item and every link of its shelf, as printed and to whichever site, or None."""
    links, shelves = _shelves(document, None)
    if not shelves:
        return None
    scraper = scraper_from(_table(shelves[0], links, document))

    def address(url: str) -> Address:
        host, target = split_url(url) or ("", url)
        located = scraper.locate(url)
        return Address(host, (located and located.id) or unquote_path(target[1:]), url)

    fields = scraper.spec.shelf[0].fields
    related = [
        read_item(address(card.link.url.geturl()), Scope(document, card.node), fields, document.url)
        for card in shelves[0].distinct()[:MAX_RELATED]
        if card.link.target not in links.own
    ]
    whole = Scope(document, document.tree.root)
    return Page(read_item(address(document.url), whole, scraper.spec.page, document.url), related)


def _text_of(known: Scraper) -> str:
    """The file to which a feed is added: the reader's own, or one that extends a bundled one."""
    if not isinstance(known, FileScraper):
        raise ScrapeError(f"The scraper {known.name!r} is in Python: add the feed to its `feeds`.")
    if known.source == "bundled":
        return scraper_text({"name": known.name, "extends": known.name})
    if not Path(known.source).is_file():  # it is a pack's
        return tomli_w.dumps(known.table)
    return Path(known.source).read_text(encoding="utf-8-sig").rstrip("\n") + "\n"


def _site_table(block: Block, links: Links, document: Document) -> dict[str, Any]:
    """The keys of a scraper for a site that is known only by a page with a list."""
    host, here = host_of(document.url), links.page.netloc
    items = [card.link.url for card in block.distinct() if card.link.url.netloc == here]
    return {"name": _scraper_name(host), "hosts": [host], **address_keys(items, links.item_urls())}


def _scraper_name(host: str) -> str:
    """Make a scraper name that is also a valid file name."""
    return re.sub(r"[^a-z0-9.]+", "-", host.removeprefix("www.")).strip("-.")[:100]


def _links(document: Document) -> Links:
    if split_url(document.url) is None:
        raise ScrapeError(f"{document.url[:200]!r} is not a web address")
    check_response(document)
    return Links(document.tree, document.url)


def _shelves(document: Document, card: str | None) -> tuple[Links, list[Block]]:
    links = _links(document)
    shelves = likely_shelves(document, links, card)
    if not shelves:
        check_body(document)
    return links, shelves


def _try_read(table: dict[str, Any], document: Document) -> Page | None:
    scraper = scraper_from(table)
    try:
        return read_page(scraper, document) if scraper.locate(document.url) else None
    except WrongItem:
        # This item has two URLs, so the site's other items may have aliases too.
        table["canonical"] = "alias"
        return read_page(scraper_from(table), document)


def _table(block: Block, links: Links, document: Document) -> dict[str, Any]:
    """Build the scraper file. Page content cannot affect `hosts`, and `url` is always a path."""
    host = host_of(document.url)
    cards = block.distinct()
    items = [card.link.url for card in cards if host_of(card.link.url.geturl()) == host]
    is_item = bool(links.page.path.strip("/") or parameters(links.page)) or not items
    table: dict[str, Any] = {"name": _scraper_name(host), "hosts": [host]}
    table |= address_keys([*items, links.page] if is_item else items, links.item_urls())
    shelf, card = shelf_and_card(block, document)
    table["page"] = page_fields(document, shelf)
    table["shelf"] = {
        "select": shelf,
        "card": card,
        "link": link_selector(cards),
        "fields": card_fields(cards, document),
    }
    if scraper_from(table).locate(document.url) is None:
        table["others"] = rf"^{re.escape(links.page.path or '/')}(?:\?|$)"
    return table

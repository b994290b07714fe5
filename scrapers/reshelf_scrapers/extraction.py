"""Runs a scraper on a page, detects walls, and sanitises what the scraper returns."""

import logging
import re
from typing import Any

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import ScraperFault, WrongItem, faults_of
from reshelf_scrapers.limits import MAX_ATTRIBUTES, MAX_LIST_LENGTH, MAX_RELATED, MAX_TEXT_LENGTH
from reshelf_scrapers.model import PRECISION, Address, Item, Page, RoughDate, Value
from reshelf_scrapers.scraper import Scraper
from reshelf_scrapers.urls import absolute_url
from reshelf_scrapers.walls import check_body, check_response, wall_at

# A page longer than this that also yields item attributes is not checked for walls.
_MAX_WALL_SIZE = 100_000
_LARGEST_NUMBER = 2**63
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
logger = logging.getLogger(__name__)


def read_page(scraper: Scraper, document: Document) -> Page:
    """Return the page's item and shelf. Raises ScrapeError if it is not the requested page."""
    check_response(document)
    try:
        with faults_of(scraper.name):
            if not scraper.locate(document.url) and (wall := wall_at(document.url)):
                raise wall
            here = scraper.address_of(document)
            page = _extract(scraper, here, document)
    except ScraperFault:
        check_body(document)  # if the page is a wall, report that and not the plugin's error
        raise
    if page.item and here.id not in (None, page.item.id) and scraper.canonical != "alias":
        raise WrongItem(page.item.id)
    outcome = f"read {len(page.related)} related items" if page.related else "no layout matched"
    logger.info("%s: %s at %s", scraper.name, outcome, document.url)
    described = bool(page.item and any(page.item.attributes.values()))
    if not page.related and not (described and len(document.text) > _MAX_WALL_SIZE):
        check_body(document, has_attributes=described)
    return page


def _extract(scraper: Scraper, here: Address, document: Document) -> Page:
    try:
        return sanitize_page(scraper, here, scraper.extract(document))
    except WrongItem as error:
        error.page = error.page and sanitize_page(scraper, here, error.page)
        if error.page and not error.page.related:
            check_body(document)  # error pages have canonical links too
        raise


def sanitize_page(scraper: Scraper, here: Address, page: Page) -> Page:
    """Drop duplicates, items of other sites, and values that are invalid or over the limits."""
    if not isinstance(page, Page):
        raise TypeError(f"`extract` returned {type(page).__name__}, not a Page")
    item = sanitize_item(scraper, here.site, page.item)
    if item is None and here.id is not None:
        item = Item(here.site, here.id, here.url)
    own = (here.id, item and item.id)
    related: dict[str, Item] = {}
    for card in page.related:
        if (each := sanitize_item(scraper, here.site, card)) and each.id not in own:
            related.setdefault(each.id, each)
        if len(related) == MAX_RELATED:
            break
    return Page(item, list(related.values()))


def sanitize_item(scraper: Scraper, site: str, item: Item | None) -> Item | None:
    """The item with only valid values, or None if it is not one of the site's."""
    address = None if item is None else scraper.locate(item.url)
    if item is None or address is None or address.id is None or address.site != site:
        return None
    return sanitize_values(
        Item(site, address.id, address.url, item.title, item.image, item.attributes)
    )


def sanitize_values(item: Item) -> Item:
    """Like `sanitize_item`, for an item whose address is known to be right."""
    attributes = {
        name: value
        for key, raw in list(item.attributes.items())[:MAX_ATTRIBUTES]
        if (name := _text(key)) and (value := _value(raw)) is not None
    }
    for name, raw in item.attributes.items():
        if isinstance(raw, RoughDate) and name in attributes:
            attributes[name + PRECISION] = raw.precision
    image = absolute_url(item.url, item.image)
    image = None if image and _UNPRINTABLE.search(image) else image
    return Item(item.site, item.id, item.url, _text(item.title), image, attributes)


def _value(value: Any) -> Value | None:
    if isinstance(value, int | float):
        return value if abs(value) < _LARGEST_NUMBER else None  # also drops NaN and infinity
    if isinstance(value, list | tuple):
        return list(filter(None, map(_text, value[:MAX_LIST_LENGTH]))) or None
    return _text(value)


def _text(text: Any) -> str | None:
    if not isinstance(text, str):
        return None
    text = text[:MAX_TEXT_LENGTH]
    return " ".join((text if text.isprintable() else _UNPRINTABLE.sub(" ", text)).split()) or None

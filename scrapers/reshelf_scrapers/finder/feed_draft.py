"""Finds a page's main list of cards, and drafts a feed for it."""

import re
from statistics import fmean
from typing import Any
from urllib.parse import SplitResult, urlsplit

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import ScrapeError
from reshelf_scrapers.feeds import is_private_page
from reshelf_scrapers.finder.blocks import Block, blocks
from reshelf_scrapers.finder.card_fields import card_fields
from reshelf_scrapers.finder.cards import as_card
from reshelf_scrapers.finder.dom import Node, ancestors
from reshelf_scrapers.finder.links import Links, parameters, path_segments
from reshelf_scrapers.finder.ranking import likely_shelves, site_frame, url_similarity
from reshelf_scrapers.finder.selectors import (
    link_selector,
    repeatable_selectors,
    shelf_and_card,
    tag_of,
)
from reshelf_scrapers.locator import as_list
from reshelf_scrapers.model import FeedKind
from reshelf_scrapers.scraper import Scraper
from reshelf_scrapers.spec import SHELF_FEED

MIN_CARDS = 5  # unless the reader points at one
_ALIKE = 0.5  # the similarity from which two addresses are taken to be of one type of page

_SEARCH_KEYS = ("q", "s", "k", "query", "search", "search_query", "keyword", "keywords", "term")
_SEARCH_PATH = re.compile(
    r"/(?:search|suche|recherche|buscar?|results|find)(?:[/.]|$)", re.IGNORECASE
)
_OWN_PATH = re.compile(
    r"\bmy(?:list)?\b|\bme\b|watch-?l(?:ist|ater)|wish-?list|saved|favou?rites|bookmarks|history|library"
    r"|subscriptions|following|\busers?\b|profile",
    re.IGNORECASE,
)
_HOME_PATH = re.compile(r"(?:[a-z]{2}(?:-\w\w)?|home|index\.\w+|feed|for-?you|discover|explore)?")


def likely_feeds(document: Document, links: Links, pointed: str | None) -> list[Block]:
    """The page's lists of cards on its own host, the likeliest to be its feed first."""
    if is_private_page(document.url):
        raise ScrapeError("This looks like a cart, an order or an account, so it is not read.")
    if pointed:
        found = likely_shelves(document, links, pointed)
    else:
        found = [b for b in blocks(links) if len(b.distinct()) >= MIN_CARDS and not site_frame(b)]
        found.sort(key=lambda block: -sum(card.link.weight for card in block.distinct()))
    own = links.page.netloc
    return [block for block in found if any(c.link.url.netloc == own for c in block.cards)]


def is_list_page(block: Block, links: Links) -> bool:
    """Whether the page is a list of these items, and not about one like them."""
    cards = block.distinct()
    like_page = fmean(url_similarity(card.link.url, links.page) for card in cards)
    return len(cards) >= MIN_CARDS and like_page < _ALIKE


def is_front_or_search(url: str) -> bool:
    """Whether the address is a home page's or a search's, which is about no item."""
    parts = urlsplit(url)
    return _kind(parts) == "search" or (_kind(parts) == "recommended" and not parameters(parts))


def feed_table(
    block: Block, links: Links, document: Document, known: Scraper | None
) -> dict[str, Any]:
    """A `[[feeds]]` table for this block. `known` is the site's scraper, if it has one."""
    address = known.locate(document.url) if known else None
    kind: FeedKind
    if known and address and address.id:
        name, kind, at = "more", "recommended", as_list(known.item)
    else:
        kind = _kind(links.page)
        folder = re.sub(r"[^a-z0-9]+", "-", path_segments(links.page)[0].lower()).strip("-")[:40]
        name = {"recommended": "home", "search": "search"}.get(kind) or folder or "list"
        at = [_pattern(links.page, kind)]
    taken = {SHELF_FEED, *(feed.name for feed in (known.feeds if known else ()))}
    names = (name + f"-{number}" * (number > 1) for number in range(1, len(taken) + 2))
    cards = block.distinct()
    return {
        "name": next(each for each in names if each not in taken),
        "kind": kind,
        "at": at,
        "card": _card_selector(block, links, document),
        "link": link_selector(cards),
        "fields": card_fields(cards, document),
    }


def _card_selector(block: Block, links: Links, document: Document) -> str:
    """A feed is often split into rows, so a name that only such cards have is used page-wide."""
    first, wanted = block.cards[0], {card.node.mem_id for card in block.cards}
    named = repeatable_selectors(first.node)

    def is_like_first(node: Node) -> bool:
        card = as_card(node, links)
        return card is not None and url_similarity(card.link.url, first.link.url) >= _ALIKE

    for selector in [tag_of(first.node)] * ("-" in tag_of(first.node)) + named:
        linked = [node for node in document.tree.css(selector) if links.within(node)]
        found = {node.mem_id for node in linked}
        nested = any(up.mem_id in found for node in linked for up in list(ancestors(node))[1:])
        if wanted <= found and not nested and fmean(map(is_like_first, linked)) >= 0.8:
            return selector
    return " ".join(shelf_and_card(block, document))


def _kind(url: SplitResult) -> FeedKind:
    if _SEARCH_PATH.search(url.path) or parameters(url).keys() & set(_SEARCH_KEYS):
        return "search"
    if _OWN_PATH.search(url.path):
        return "own"
    return "recommended" if _HOME_PATH.fullmatch(url.path.strip("/")) else "listing"


def _pattern(url: SplitResult, kind: FeedKind) -> str:
    """A pattern for this address and similar ones, such as the site's other categories."""
    segments = [re.escape(segment) for segment in path_segments(url) if segment]
    if len(segments) > 1 and kind != "own":
        segments[-1] = "[^/?]+"
    path = "^" + "".join(f"/{segment}" for segment in segments) + "/?"
    # A search may have the path of another list, and must not be taken for it.
    query = rf"\?(?:.*&)?(?:{'|'.join(_SEARCH_KEYS)})="
    if kind != "search":
        return rf"{path}(?!{query})(?:\?|$)"
    return path + (r"(?:\?|$)" if _SEARCH_PATH.search(url.path) else query)

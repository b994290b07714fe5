"""Reads a site's feeds: from a whole page, or from cards that a browser sends one by one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from reshelf_scrapers.document import Document, checked_markup, parse_html
from reshelf_scrapers.errors import PastLimit, faults_of
from reshelf_scrapers.extraction import sanitize_item, sanitize_values
from reshelf_scrapers.fields import Scope
from reshelf_scrapers.file_scraper import FileScraper
from reshelf_scrapers.limits import MAX_FEED_CARDS, MAX_ROWS
from reshelf_scrapers.model import Item, Value
from reshelf_scrapers.patterns import compile_pattern
from reshelf_scrapers.scraper import Scraper
from reshelf_scrapers.spec import Feed
from reshelf_scrapers.urls import split_url, unquote_path

_PRIVATE_PATH = re.compile(
    r"(?<!/r)/(?:(?:my|your|view|shopping)[-_]?)?"
    r"(?:cart|basket|bag|checkouts?|orders?|order[-_](?:history|details|status)|purchases?|account"
    r"|billing|payments?|settings|inbox|messages?|log-?in|sign-?in"
    r"|warenkorb|kasse|(?:mein-)?konto|panier|(?:mon-)?compte|carrito|carrinho|carrello)"
    r"(?:\.\w+)?(?:/|$)",
    re.IGNORECASE,
)
_TABLE_ROW = re.compile(r"\s*<(?:tr|td|tbody)[\s>]", re.IGNORECASE)


def is_private_page(url: str) -> bool:
    """Whether the address looks like that of a cart, an order or an account."""
    path = (split_url(url) or ("", ""))[1].partition("?")[0]
    return bool(_PRIVATE_PATH.search(path))


def feeds_at(scraper: Scraper, url: str) -> list[Feed]:
    """The scraper's feeds at this address. A private page has none, whatever they say."""
    parts = split_url(url)
    if not parts or not scraper.site_of(parts[0]):
        return []
    if is_private_page(url) and not ((address := scraper.locate(url)) and address.id):
        return []
    target = unquote_path(parts[1])
    return [
        feed for feed in scraper.feeds if any(compile_pattern(at).search(target) for at in feed.at)
    ]


def read_feeds(scraper: Scraper, document: Document) -> list[tuple[Feed, list[Item]]]:
    """Each feed that has cards on this page, with its items in page order, repeats included."""
    feeds = feeds_at(scraper, document.url)
    if not feeds:
        return []
    found = []
    with faults_of(scraper.name):
        taken = {node.mem_id for node in _shelf_cards(scraper, document)}
        for feed in feeds:
            nodes = list(_new_cards(document.tree.css(feed.card), taken))
            if len(nodes) > MAX_FEED_CARDS:
                raise PastLimit(f"The feed {feed.name!r} has more than {MAX_FEED_CARDS:,} cards.")
            cards = [Scope(document, node, rows=_rows(feed, node)) for node in nodes]
            read = scraper.read_cards(feed, cards) if cards else scraper.read_served(feed, document)
            context = document.tree.css(feed.context) if feed.context else []
            if items := list(filter(None, _completed(scraper, feed, document, read, context))):
                found.append((nodes[0].mem_id if nodes else 0, feed, items))
    if len(found) > 1:
        cards_of_all = document.tree.css(", ".join(feed.card for _, feed, _ in found))
        places = {node.mem_id: place for place, node in enumerate(cards_of_all)}
        found.sort(key=lambda each: places.get(each[0], 0))
    return [(feed, items) for _, feed, items in found]


def read_batch(
    scraper: Scraper, feed: Feed, document: Document, cards: Sequence[str]
) -> list[Item | None]:
    """The item of each card's markup, if it has one. `document` holds the feed's `context`."""
    with faults_of(scraper.name):
        tree = parse_html("")
        scopes = [
            Scope(document, nodes[0] if nodes else None, rows=nodes[1 : MAX_ROWS + 1])
            for nodes in (_elements(card, tree) for card in cards)
        ]
        context = list(document.tree.body.iter()) if feed.context and document.tree.body else []
        return _completed(scraper, feed, document, scraper.read_cards(feed, scopes), context)


def _elements(markup: str, tree: LexborHTMLParser) -> list[LexborNode]:
    """Parse one card apart from the others. Sharing a `tree` is far quicker than a parser each."""
    # Outside a table, the parser would drop the tags of rows and cells.
    in_table = _TABLE_ROW.match(markup)
    holder = tree.create_node("table" if in_table else "body")
    holder.inner_html = checked_markup(markup).decode()
    parent = holder.css_first("tbody") if in_table else holder
    return [node for node in parent.iter() if node.is_element_node] if parent else []


def _shelf_cards(scraper: Scraper, document: Document) -> list[LexborNode]:
    if not (scraper.shelf and scraper.card and scraper.locate(document.url)):
        return []
    shelves = (shelf.css(scraper.card) for shelf in document.tree.css(scraper.shelf))
    return next(filter(None, shelves), [])


def _new_cards(nodes: Sequence[LexborNode], taken: set[int]) -> Iterator[LexborNode]:
    """Yield the nodes that neither are a card already nor lie inside one, and take them."""
    for node in nodes:
        around: LexborNode | None = node
        while around is not None and around.mem_id not in taken:
            around = around.parent
        if around is None:
            taken.add(node.mem_id)
            yield node


def _rows(feed: Feed, card: LexborNode) -> list[LexborNode]:
    rows: list[LexborNode] = []
    node = card.next
    while feed.rows and node is not None and len(rows) < MAX_ROWS:
        if node.is_element_node:
            first = node.css_first(feed.rows)
            if first is None or first.mem_id != node.mem_id:
                break
            rows.append(node)
        node = node.next
    return rows


def _completed(
    scraper: Scraper,
    feed: Feed,
    document: Document,
    items: Sequence[Item | None],
    context: Sequence[LexborNode],
) -> list[Item | None]:
    """Add the values that the feed `lends` to items that lack them, and sanitise every item."""
    lent: dict[str, Value] = {}
    if context:
        page = Scope(document, context[0], rows=context[1:MAX_ROWS])
        lent = {name: value for name, field in feed.lends.items() if (value := page.read(field))}
    site = scraper.site_at(document.url)

    def completed(item: Item) -> Item | None:
        if lent and lent.keys().isdisjoint(item.attributes):
            item = replace(item, attributes=item.attributes | lent)
        # A file's items were built from checked addresses. A plugin's may be anything.
        is_file = isinstance(scraper, FileScraper)
        return sanitize_values(item) if is_file else sanitize_item(scraper, site, item)

    return [item and completed(item) for item in items]

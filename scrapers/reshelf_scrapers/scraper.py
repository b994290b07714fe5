"""The base class of all scrapers."""

import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any, TypedDict

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import ScrapeError
from reshelf_scrapers.fields import Scope, read_item
from reshelf_scrapers.locator import Locator
from reshelf_scrapers.model import (
    Address,
    AttributeKind,
    AutomatedAccess,
    Canonical,
    Item,
    Page,
    Value,
)
from reshelf_scrapers.spec import CardSpec, CatalogueUse, Feed
from reshelf_scrapers.urls import absolute_url


class Preset(TypedDict):
    """A ready-made set of rules, offered to the user by `name` and `description`.

    `rules` has the keys of a rules file: `Preset(name="Short", description="", rules={"k": 3})`.
    """

    name: str
    description: str
    rules: dict[str, Any]


class Scraper(Locator):
    """Base class for a site's scraper. A subclass sets the first four fields and `extract`.

    name: identifies the scraper. It replaces a bundled scraper of the same name.
    hosts: the site's host, followed by its aliases.
    item: regexes for an item's path and query, whose named groups fill in `url`.
    url: the template of an item's canonical URL.
    shelf, card: CSS selectors of the widget and its cards, for the browser extension.
    attributes: the kind of each attribute; `on_item_page` lists those on an item's own page.
    The other fields match the keys of a scraper file: see docs/scraper-files.md.

        class Films(Scraper):
            name, hosts = "films", ("films.example",)
            item, url = r"^/film/(?P<id>[0-9]+)", "/film/{id}"

            def extract(self, document: Document) -> Page:
                links = document.soup.select("#related a[href]")
                cards = [self.make_item(document, a["href"], a.text) for a in links]
                return Page(self.make_item(document, document.url), [c for c in cards if c])
    """

    name: str

    canonical: Canonical = "check"
    shelf: str = ""
    card: str = ""
    feeds: Sequence[Feed] = ()
    shelf_feed: Feed | None = None  # reads the cards that a shelf gains as the reader scrolls
    hide: Mapping[str, str] = {}
    presets: Sequence[Preset] = ()
    attributes: Mapping[str, AttributeKind] = {}
    on_item_page: Collection[str] | None = None
    facts: Mapping[str, str] = {}
    lists_fetchable: bool = True
    # Whether every card gives more than its link, so that bare ones mean a fault. None if unknown.
    cards_have_fields: bool | None = None
    # The requests a minute that the site allows a client whose User-Agent has no contact.
    anonymous_rate: int | None = None
    catalogue: CatalogueUse | None = None
    item_noun: str = "item"
    rule_words: Mapping[str, str] = {}
    people: bool = False
    automated_access: AutomatedAccess = "unstated"
    checked: str | None = None
    source: str = ""

    def extract(self, document: Document) -> Page:
        """Return the page's own item and its related items (an empty list if there is no shelf)."""
        raise NotImplementedError("the scraper has no `extract` method")

    def read_cards(self, feed: Feed, cards: Sequence[Scope]) -> Sequence[Item | None]:
        """Return the item of each of a feed's cards, or None for a card that has none."""
        items = []
        for card in cards:
            url = card.document.url
            address = next(self._card_addresses(card, feed, self.site_at(url), url), None)
            items.append(read_item(address, card, feed.fields, url) if address else None)
        return items

    def read_served(self, feed: Feed, document: Document) -> Sequence[Item]:
        """Return a feed's items from a page whose scripts have not drawn its cards."""
        return ()

    @cached_property
    def flags(self) -> Collection[str]:
        """The attributes that are false wherever they are absent."""
        return {name for name, kind in self.attributes.items() if kind == "flag"} | set(self.hide)

    @cached_property
    def revision(self) -> str:
        """A hash of the scraper and all code that reads for it. Cached pages expire with it."""
        packages = {cls.__module__.partition(".")[0] for cls in type(self).__mro__}
        code = b"".join(map(_package_digest, sorted(packages)))
        return sha256(self._definition() + code).hexdigest()[:12]

    def address_of(self, document: Document) -> Address:
        """Like `locate`, but raises ScrapeError if this scraper does not read the page."""
        if address := self.locate(document.url):
            return address
        raise ScrapeError(f"The scraper {self.name!r} reads no page at {document.url}")

    def make_item(
        self,
        document: Document,
        link: str | None,
        title: str | None = None,
        image: str | None = None,
        **attributes: Value | None,
    ) -> Item | None:
        """Build the Item that `link` points to, if any. Attributes that are None are left out."""
        address = self.locate(absolute_url(document.url, link) or "")
        if address is None or address.id is None:
            return None
        known = {name: value for name, value in attributes.items() if value is not None}
        image = absolute_url(document.url, image)
        return Item(address.site, address.id, address.url, title, image, known)

    def _card_addresses(
        self, card: Scope, spec: CardSpec, site: str, base: str
    ) -> Iterator[Address]:
        """Yield each item of `site` that the card names, first by id and then by link."""
        urls = chain(
            (self.item_url(site, str(id)) for field in spec.id for id in card.find(field)),
            (absolute_url(base, link) for link in card.links(spec.link)),
        )
        for url in urls:
            if url and (address := self.locate(url)) and address.id and address.site == site:
                yield address

    def _definition(self) -> bytes:
        source = getattr(sys.modules.get(type(self).__module__), "__file__", None)
        return Path(source).read_bytes() if source else self.name.encode()


@cache
def _package_digest(name: str) -> bytes:
    """A hash of a package's source. Like the package itself, it is read once in a process."""
    digest = sha256()
    for folder in getattr(sys.modules.get(name), "__path__", ()):
        for path in sorted(Path(folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.digest()

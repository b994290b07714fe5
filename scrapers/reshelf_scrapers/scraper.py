"""The base class of all scrapers."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, TypedDict

from reshelf_scrapers.catalogue import CatalogueUse
from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import ScrapeError
from reshelf_scrapers.fields import Scope, as_links, read_item
from reshelf_scrapers.model import (
    Address,
    AttributeKind,
    AutomatedAccess,
    Canonical,
    Item,
    Page,
    Value,
)
from reshelf_scrapers.patterns import BoundedPattern, compile_pattern
from reshelf_scrapers.spec import Api, Feed
from reshelf_scrapers.urls import (
    UrlTemplate,
    absolute_url,
    origin_of,
    quote_path,
    split_url,
    unquote_path,
)

_UNSAFE_ID = re.compile(r"(?:^|/)\.\.?(?:/|$)|[\x00-\x1f]")


class Preset(TypedDict):
    """A ready-made set of rules, offered to the user by `name` and `description`.

    `rules` has the keys of a rules file: `Preset(name="Short", description="", rules={"k": 3})`.
    """

    name: str
    description: str
    rules: dict[str, Any]


class Scraper:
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
    hosts: Sequence[str]
    item: str | Sequence[str]
    url: str

    others: str | Sequence[str] = ()
    fetch: str | Sequence[str] = ()
    api: Api | None = None
    site_per_host: bool = False
    id_prefixes: Mapping[str, str] = {}
    ignore_case: bool = False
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
        links = as_links(feed.link)

        def targets(card: Scope, site: str) -> Iterator[Address | None]:
            for spec in feed.id:
                yield from (self.locate(self.item_url(site, str(id))) for id in card.find(spec))
            for spec in links:
                urls = (absolute_url(card.document.url, str(url)) for url in card.find(spec))
                yield from (self.locate(url or "") for url in urls)

        def read(card: Scope) -> Item | None:
            site = self.site_at(card.document.url)
            found = (to for to in targets(card, site) if to and to.id and to.site == site)
            address = next(found, None)
            return read_item(address, card, feed.fields, card.document.url) if address else None

        return list(map(read, cards))

    def read_served(self, feed: Feed, document: Document) -> Sequence[Item]:
        """Return a feed's items from a page whose scripts have not drawn its cards."""
        return ()

    def recognises(self, document: Document) -> bool:
        """Whether a page on an unknown host runs the software that this scraper is written for."""
        return False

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

    def site_of(self, host: str) -> str | None:
        """Return the site that `host` belongs to, or None if this scraper does not handle it."""
        host = host.lower()
        if not self.site_per_host:
            return self.hosts[0] if self._has_host(host) else None
        desktop = f".{host}".replace(".m.", ".", 1)[1:]
        return next(filter(self._has_host, (desktop, host, f"www.{desktop}")), None)

    def site_at(self, url: str) -> str:
        """The site of any address on this scraper's hosts, or "" for one that is not."""
        parts = split_url(url)
        return (parts and self.site_of(parts[0])) or ""

    def locate(self, url: str) -> Address | None:
        """Return the canonical Address of `url`, or None if this scraper does not read it."""
        parts = split_url(url)
        site = parts and self.site_of(parts[0])
        if not parts or not site:
            return None
        host, target = parts
        if self.api and host == self.api.host and (served := self._served_by(self.api, url)):
            return served
        fetched = (template.id_in(site, url) for template in self._fetch_templates)
        if id := self._id_in(host, target) or next(filter(None, fetched), None):
            return self._address(site, id)
        if any(pattern.search(target) for pattern in self._other_patterns):
            return Address(site, None, origin_of(site) + target)
        return None

    def item_url(self, site: str, id: str) -> str:
        """The canonical address of an item."""
        for prefix, url in self.id_prefixes.items():
            if id.startswith(prefix):
                return UrlTemplate(url).url(site, id.removeprefix(prefix))
        return self._template.url(site, id)

    def fetch_urls(self, site: str, id: str) -> Sequence[str]:
        """The URLs to request in order to read an item's shelf."""
        if self.api:
            return [_api_url(self.api.shelf, site, id)]
        return [each.url(site, id) for each in self._fetch_templates] or [self.item_url(site, id)]

    def details_url(self, site: str, id: str) -> str | None:
        """Where the API describes an item, as its reply with the shelf does not."""
        return _api_url(self.api.item, site, id) if self.api and self.api.item else None

    def may_fetch(self, site: str, url: str) -> bool:
        """Whether a redirect from one of this site's pages may be followed to `url`."""
        address = self.locate(url)
        return address is not None and address.site == site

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

    def _definition(self) -> bytes:
        source = getattr(sys.modules.get(type(self).__module__), "__file__", None)
        return Path(source).read_bytes() if source else self.name.encode()

    def _address(self, site: str, id: str) -> Address | None:
        id = id.lower() if self.ignore_case else id
        return None if _UNSAFE_ID.search(id) else Address(site, id, self.item_url(site, id))

    def _served_by(self, api: Api, url: str) -> Address | None:
        """The item that a request to the API is about."""
        for template in api.urls:
            pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[^?&]+)", re.escape(template))
            found = re.fullmatch(pattern, url)
            if found and (site := self.site_of(found.groupdict().get("site", self.hosts[0]))):
                return self._address(site, unquote_path(found["id"]))
        return None

    def _id_in(self, host: str, target: str) -> str | None:
        # Try the URL both decoded and percent-encoded, as a pattern may be written for either.
        plain = target.isascii() and "%" not in target
        spellings = {target} if plain else {unquote_path(target), quote_path(target)}
        for pattern in self._item_patterns:
            matches = filter(None, map(pattern.search, spellings))
            ids = [
                self._prefix_for(each[0])
                + self._template.id_from({"host": host, **each.groupdict()})
                for each in matches
            ]
            if ids:
                return max(sorted(ids), key=len)
        return None

    def _prefix_for(self, target: str) -> str:
        urls = self.id_prefixes.items()
        return next((prefix for prefix, url in urls if url.partition("{")[0] in target), "")

    def _has_host(self, host: str) -> bool:
        return host in self.hosts or any(
            each.startswith("*.") and host.endswith(each[1:]) for each in self.hosts
        )

    @cached_property
    def _template(self) -> UrlTemplate:
        return UrlTemplate(self.url)

    @cached_property
    def _fetch_templates(self) -> list[UrlTemplate]:
        return [UrlTemplate(text) for text in as_list(self.fetch)]

    @cached_property
    def _item_patterns(self) -> list[BoundedPattern]:
        return [compile_pattern(text) for text in as_list(self.item)]

    @cached_property
    def _other_patterns(self) -> list[BoundedPattern]:
        return [compile_pattern(text) for text in as_list(self.others)]


def _api_url(template: str, site: str, id: str) -> str:
    return UrlTemplate(template.replace("{site}", site)).url(site, id)


@cache
def _package_digest(name: str) -> bytes:
    """A hash of a package's source. Like the package itself, it is read once in a process."""
    digest = sha256()
    for folder in getattr(sys.modules.get(name), "__path__", ()):
        for path in sorted(Path(folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.digest()


def as_list(texts: str | Iterable[str]) -> list[str]:
    """Normalise a setting that is either one string or several."""
    return [texts] if isinstance(texts, str) else list(texts)

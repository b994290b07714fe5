"""Runs a scraper that is defined in a TOML file."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast, get_args

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import WrongItem
from reshelf_scrapers.fields import Scope, read_item, search, select_within
from reshelf_scrapers.limits import MAX_RELATED, MAX_SHELVES
from reshelf_scrapers.model import Address, AttributeKind, Item, Page, merged
from reshelf_scrapers.patterns import compile_pattern
from reshelf_scrapers.scraper import Preset, Scraper
from reshelf_scrapers.spec import SHELF_FEED, Feed, FieldSpec, ScraperSpec, ShelfSpec
from reshelf_scrapers.urls import absolute_url

_OPEN_GRAPH_URL = 'meta[property="og:url"]'
logger = logging.getLogger(__name__)


class FileScraper(Scraper):
    """A Scraper driven by `spec`, a parsed TOML file. Create one with `load_file(path)`."""

    table: Mapping[str, Any] = {}  # the keys as they were written, before `extends` is applied

    def __init__(self, spec: ScraperSpec, source: str = "") -> None:
        self.spec, self.source = spec, source
        self.name, self.hosts, self.item, self.url = spec.name, spec.hosts, spec.item, spec.url
        self.others, self.fetch, self.api = spec.others, spec.fetch, spec.api
        self.site_per_host, self.ignore_case = spec.site_per_host, spec.ignore_case
        self.hide, self.facts = spec.hide, spec.facts
        self.item_noun, self.rule_words = spec.item_noun, spec.rule_words
        self.people, self.checked = spec.people, spec.checked
        self.automated_access, self.catalogue = spec.automated_access, spec.catalogue
        self.canonical = "alias" if spec.lasting_id else spec.canonical
        self.lists_fetchable = bool(spec.shelf) and not spec.rendered_only
        self.id_prefixes = spec.id_prefixes
        self.presets = [cast(Preset, each.model_dump()) for each in spec.presets]
        widgets = [each for each in spec.shelf if not each.at]
        self.shelf = ", ".join(dict.fromkeys(each.select for each in widgets if each.select))
        self.card = ", ".join(dict.fromkeys(each.card for each in widgets if each.card))
        on_page = _kinds(spec.page)
        self.shelf_feed = _as_feed([each for each in widgets if each.card])
        self.feeds = _completed(spec.feeds, self.shelf_feed)
        tables = [table for feed in self.feeds for table in (feed.lends, feed.fields)]
        tables += [layout.fields for layout in spec.shelf]
        on_cards = {name: kind for table in tables for name, kind in _kinds(table).items()}
        self.attributes = on_cards | on_page
        self.on_item_page = set(on_page)
        # A flag that only an item's own page shows is unknown until that page is read.
        self.flags = {name for name, kind in on_cards.items() if kind == "flag"} | set(spec.hide)
        self.cards_have_fields = all(
            any(choices and choices[0].kind != "flag" for choices in layout.fields.values())
            for layout in spec.shelf
        )

    def for_host(self, host: str) -> "FileScraper":
        """Return a copy of this scraper that handles only `host`."""
        return type(self)(self.spec.model_copy(update={"hosts": [host]}), self.source)

    def recognises(self, document: Document) -> bool:
        """Whether a page on an unknown host runs the software that this scraper is for."""
        marker = self.spec.recognise
        return marker is not None and document.tree.css_first(marker) is not None

    def extract(self, document: Document) -> Page:
        here = self.address_of(document)
        page = self._scope(document)
        if here.id and document.url == self.details_url(here.site, here.id):
            # The API gives the item itself as the only card of a list.
            cards = self._related(page, replace(here, id=None), document.url)
            return Page(next((card for card in cards if card.id == here.id), None), [])
        described = self._described_id(page) if here.id else None
        if described is None:
            return self._read(page, here)
        if described == here.id:
            return self._page(page, here, document.url)
        # After in-page navigation the data still describes the first item, and the cards may too.
        earlier = self._related(page, here, document.url)
        page.data = None
        if self._canonical(page, here) != here:
            raise WrongItem(described)
        shown = self._read(page, here)
        if _ids(shown.related) == _ids(earlier) != []:
            raise WrongItem(described)
        return shown

    def _definition(self) -> bytes:
        # These keys do not affect how a cached page was read.
        unread = {"item_noun", "rule_words", "catalogue", "presets", "feeds"}
        return self.spec.model_dump_json(exclude=unread, exclude_defaults=True).encode()

    def _scope(self, document: Document) -> Scope:
        if document.json is not None:
            return Scope(document, data=document.json)
        tree = document.only(self.spec.parts) if self.spec.parts else document.tree
        page = Scope(document, tree.root)
        if self.spec.data:
            page.data = page.embedded(self.spec.data)
        return page

    def _read(self, page: Scope, here: Address) -> Page:
        """Read the page as the item that its canonical link names."""
        base = _link(page, "base[href]") or page.document.url
        if lasting := self._lasting_address(page, here, base):
            return self._page(page, lasting, base)
        own = self._canonical(page, here) or here
        read = self._page(page, own, base)
        if own == here or self.spec.canonical == "alias":
            return read
        mentioned = self.spec.canonical == "variant" and (here.id or "") in page.document.text
        if mentioned and here.id not in _ids(read.related):
            return self._page(page, here, base)
        raise WrongItem(own.id or "", read)

    def _page(self, page: Scope, own: Address, base: str) -> Page:
        item = read_item(own, page, self.spec.page, base) if own.id else None
        return Page(item, self._related(page, own, base))

    def _canonical(self, page: Scope, here: Address) -> Address | None:
        if self.spec.canonical == "ignore" or here.id is None:
            return None
        link = _link(page, "link[rel~=canonical i]") or _link(page, _OPEN_GRAPH_URL, "content")
        address = self.locate(link or "")
        return address if address and address.id and address.site == here.site else None

    def _lasting_address(self, page: Scope, here: Address, base: str) -> Address | None:
        """Find the item's permanent id. The page may pair other URLs with their ids too."""
        for spec in self.spec.lasting_id if here.id else ():
            for node in page.node.css(spec.select)[:MAX_RELATED] if page.node else ():
                pair = Scope(page.document, node)
                link = absolute_url(base, next(filter(None, pair.links(spec.link)), None))
                if self.locate(link or "") == here and (id := pair.read(spec.id)):
                    return self.locate(self.item_url(here.site, str(id)))
        return None

    def _described_id(self, page: Scope) -> str | None:
        path = self.spec.data and self.spec.data.id
        described = search(path, page.data) if path else None
        return None if described is None else str(described)

    def _related(self, page: Scope, own: Address, base: str) -> list[Item]:
        related: dict[str, Item] = {}
        for number, layout in enumerate(self.spec.shelf, 1):
            if related and not layout.fill:
                continue
            found = self._read_layout(page, layout, own, base)
            if related:
                for id in related.keys() & found.keys():
                    related[id] = merged(found[id], related[id])
            elif related := found:
                where = layout.path or layout.select
                logger.info("%s: layout %d (%s) matched %s", self.name, number, where, own.url)
        return list(related.values())

    def _read_layout(
        self, page: Scope, layout: ShelfSpec, own: Address, base: str
    ) -> dict[str, Item]:
        """The items, by id, of the layout's first shelf that has any."""
        found: dict[str, Item] = {}
        for cards in _shelves(page, layout):
            for card in cards[:MAX_RELATED]:
                addresses = self._card_addresses(card, layout, own.site, base)
                if address := next((each for each in addresses if each.id != own.id), None):
                    item = read_item(address, card, layout.fields, base)
                    found[item.id] = merged(item, found.get(item.id, item))
            if found:
                break
        return found


def _as_feed(layouts: Sequence[ShelfSpec]) -> Feed | None:
    """One feed that reads a card of any of a shelf's layouts."""
    if not layouts:
        return None
    names = dict.fromkeys(name for each in layouts for name in each.fields)
    return Feed(
        name=SHELF_FEED,
        title="Related items",
        at=[],
        card=", ".join(f"{_grouped(each.select)} {_grouped(each.card)}" for each in layouts),
        more=", ".join(each.more for each in layouts if each.more) or None,
        link=[spec for each in layouts for spec in each.link],
        id=[spec for each in layouts for spec in each.id],
        fields={name: [f for each in layouts for f in each.fields.get(name, ())] for name in names},
    )


def _grouped(selectors: str | None) -> str:
    """Wrap a comma-separated selector list, so that it can be combined with another selector."""
    return f"*:is({selectors})" if "," in (selectors or "") else selectors or ""


def _completed(feeds: Sequence[Feed], shelf: Feed | None) -> list[Feed]:
    """Fill in each feed from the one that it is `like`. Their fields are merged."""
    done = {SHELF_FEED: shelf} if shelf else {}
    for feed in feeds:
        if base := done.get(feed.like or ""):
            own = {key: getattr(feed, key) for key in feed.model_fields_set | {"title", "kind"}}
            feed = base.model_copy(update=own | {"fields": base.fields | feed.fields})
        done[feed.name] = feed
    return [done[feed.name] for feed in feeds]


def _kinds(fields: Mapping[str, Sequence[FieldSpec]]) -> dict[str, AttributeKind]:
    same_name: dict[str, AttributeKind] = {kind: kind for kind in get_args(AttributeKind)}
    kinds = {
        name: same_name.get(choices[0].kind, "number")
        for name, choices in fields.items()
        if choices and name not in ("title", "image")
    }
    if "price" in kinds:
        kinds.setdefault("currency", "text")
    return kinds


def _link(page: Scope, selector: str, attribute: str = "href") -> str | None:
    node = page.node.css_first(selector) if page.node else None
    return absolute_url(page.document.url, node.attributes.get(attribute)) if node else None


def _shelves(page: Scope, layout: ShelfSpec) -> Iterator[list[Scope]]:
    """Yield the cards of each element or JSON list that matches the layout."""
    if layout.at and not compile_pattern(layout.at).search(page.document.url):
        return
    if layout.path:
        entries: Any = search(layout.path, page.embedded(layout.data) if layout.data else page.data)
        if isinstance(entries, dict):
            entries = [{**each, "id": id} for id, each in entries.items() if isinstance(each, dict)]
        if isinstance(entries, list):
            yield [Scope(page.document, data=entry) for entry in entries[:MAX_RELATED]]
    elif page.node and layout.select and layout.card:
        for shelf in page.node.css(layout.select)[:MAX_SHELVES]:
            yield [Scope(page.document, card) for card in select_within(shelf, layout.card)]


def _ids(items: Sequence[Item]) -> list[str]:
    return [item.id for item in items]

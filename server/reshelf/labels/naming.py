"""Turns the ways in which a reader names a site or an item into those that scrapers use."""

import re
from functools import cache

from pydantic import TypeAdapter, ValidationError

from reshelf.errors import BadInput, plain_cause
from reshelf.rules.text import fold
from reshelf.store import Store
from reshelf.store.labels import Label, host_of
from reshelf.store.titles import letters, title_key
from reshelf_scrapers import Address, Registry, Scraper
from reshelf_scrapers.urls import split_url

_CACHED_ITEMS = 20_000  # searched for a title
_DOMAIN = re.compile(r"(localhost|[\w-]+(\.[\w-]+)+|\[[\da-f:]+\])(:\d+)?")
_LABEL = TypeAdapter(Label)
_FIELDS = {"key": "what is labelled", "name": "the label's name", "value": "the label's value"}


def site_named(scrapers: Registry, host: str) -> str:
    """The site of any of its hosts. One that has no scraper keeps its name."""
    host = host.strip().lower().rpartition("://")[2].partition("/")[0]
    return (host and scrapers.site_of(host)) or host


class LabelMaker:
    """Checks labels as the reader gives them. It remembers sites, so make one for each file."""

    def __init__(self, store: Store, scrapers: Registry) -> None:
        self._store = store
        self._scrapers = scrapers
        self._site = cache(self._site_and_scraper)
        self._attribute = cache(self._own_attribute)
        self._subject = cache(self._spelt_subject)
        self._cached_titles = cache(self._read_cached_titles)

    def make(self, site: str, on: str, key: str, name: str, value: object) -> Label:
        """Refuses a label that would match nothing, or would hide what the site says."""
        (site, scraper), key = self._site(site), key.strip()
        on = self._subject(site, on)
        if on == "id":
            site, key = self._item(site, key) or (site, self._titled(site, key))
        elif on == "domain":
            if not _DOMAIN.fullmatch(host_of(key)):
                raise BadInput(f"{key[:200]!r} is not a domain, such as example.com")
        elif scraper and scraper.attributes and on not in scraper.attributes:
            known = ", ".join(["id", "domain", *scraper.attributes])
            raise BadInput(f"on {site}, a label goes on one of {known}; not on {on[:200]!r}")
        if own := self._attribute(site, name):
            raise BadInput(f"{site} gives its own {own}: choose another name, such as my_{own}")
        return _validated(site, on, key, name, value)

    def as_stored(self, site: str, on: str, key: str, name: str, value: object) -> Label:
        """For a label that exists or was exported: only a key that is an address is resolved."""
        site, key = self._site(site)[0], key.strip()
        on = self._subject(site, on)
        if on == "id" and "://" in key:
            site, key = self._item(site, key) or (site, key)
        return _validated(site, on, key, name, value)

    def _site_and_scraper(self, host: str) -> tuple[str, Scraper | None]:
        site = site_named(self._scrapers, host)
        return site, self._scrapers.for_site(site) if site else None

    def _own_attribute(self, site: str, name: str) -> str | None:
        scraper = self._site(site)[1]
        names = scraper.attributes if scraper else ()
        return next((own for own in names if fold(own) == fold(name)), None)

    def _spelt_subject(self, site: str, on: str) -> str:
        plain = letters(on)
        return plain if plain in ("id", "domain") else self._attribute(site, on) or on

    def _item(self, site: str, key: str) -> tuple[str, str] | None:
        """The site and id for an address or an id. None for anything else."""
        if key.lower().startswith(("http://", "https://")):
            if address := self._locate(key):
                return address.site, str(address.id)
            raise BadInput(f"no scraper knows {key[:200]} as an item")
        if "/" in key and (address := self._locate(f"https://{key}")):
            return address.site, str(address.id)
        scraper = self._site(site)[1]
        if scraper is None or not key:
            return site, key
        # Where ids are words, a title may look like one.
        if not key.islower() and key.isalpha() and len(ids := self._ids_titled(site, key)) == 1:
            return site, ids.pop()
        bare = key.lstrip("@")
        for id in dict.fromkeys([key, bare]):
            address = scraper.locate(scraper.item_url(site, id))
            if address and address.id and address.id.casefold() == bare.casefold():
                return address.site, address.id
        return (site, key) if self._store.pages.site(site).items([key]) else None

    def _locate(self, url: str) -> Address | None:
        parts = split_url(url)
        scraper = self._site(parts[0])[1] if parts else None
        address = scraper.locate(url) if scraper else None
        return address if address and address.id else None

    def _titled(self, site: str, title: str) -> str:
        ids = self._ids_titled(site, title)
        if len(ids) != 1:
            problem = "several items have the title" if ids else "no item is known as"
            raise BadInput(f"on {site}, {problem} {title[:200]!r}: give the item's address")
        return ids.pop()

    def _ids_titled(self, site: str, title: str) -> set[str]:
        seen = {entry.id for entry in self._store.history.titled(site, title) if entry.id}
        return seen | self._cached_titles(site).get(title_key(title), set())

    def _read_cached_titles(self, site: str) -> dict[str, set[str]]:
        ids: dict[str, set[str]] = {}
        for item in self._store.pages.site(site).latest_items(_CACHED_ITEMS):
            if item.title:
                ids.setdefault(title_key(item.title), set()).add(item.id)
        return ids


def _validated(site: str, on: str, key: str, name: str, value: object) -> Label:
    try:
        fields = {"site": site, "on": on, "key": key, "name": name, "value": value}
        return _LABEL.validate_python(fields)
    except ValidationError as error:
        first = error.errors()[0]
        problem = plain_cause(first)
        if first["loc"]:
            field = _FIELDS.get(str(first["loc"][0]), first["loc"][0])
            is_empty = first["input"] is None or not str(first["input"]).strip()
            problem = f"{field} is empty" if is_empty else f"{field} is too long or not allowed"
        raise BadInput(problem) from None

"""Converts between a site's URLs and the ids of its items."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from regex import Match

from reshelf_scrapers.model import Address
from reshelf_scrapers.patterns import BoundedPattern, compile_pattern
from reshelf_scrapers.spec import Api
from reshelf_scrapers.urls import (
    UrlTemplate,
    host_of,
    origin_of,
    quote_path,
    split_url,
    unquote_path,
)

_UNSAFE_ID = re.compile(r"(?:^|/)\.\.?(?:/|$)|[\x00-\x1f]")


class Locator:
    """The part of a Scraper that deals with URLs. Its fields match the keys of a scraper file."""

    hosts: Sequence[str]
    item: str | Sequence[str]
    url: str

    others: str | Sequence[str] = ()
    fetch: str | Sequence[str] = ()
    api: Api | None = None
    site_per_host: bool = False
    id_prefixes: Mapping[str, str] = {}
    ignore_case: bool = False

    def site_of(self, host: str) -> str | None:
        """Return the site that `host` belongs to, or None if this scraper does not handle it."""
        host = host.lower()
        if not self.site_per_host:
            return self.hosts[0] if self._has_host(host) else None
        desktop = f".{host}".replace(".m.", ".", 1)[1:]
        return next(filter(self._has_host, (desktop, host, f"www.{desktop}")), None)

    def site_at(self, url: str) -> str:
        """The site of any address on this scraper's hosts, or "" for one that is not."""
        host = host_of(url)
        return (host and self.site_of(host)) or ""

    def locate(self, url: str) -> Address | None:
        """Return the canonical Address of `url`, or None if this scraper does not read it."""
        parts = split_url(url)
        site = parts and self.site_of(parts[0])
        if not parts or not site:
            return None
        host, target = parts
        if self.api and host == self.api.host and (served := self._served_by(self.api, url)):
            return served
        if id := self._id_in(host, target):
            return self._address(site, id)
        for template in self._fetch_templates:
            if id := template.id_in(site, url):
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
        spellings = (target,) if plain else {unquote_path(target), quote_path(target)}
        for pattern in self._item_patterns:
            ids = [self._id_from(host, at) for each in spellings if (at := pattern.search(each))]
            if ids:
                return max(sorted(ids), key=len)
        return None

    def _id_from(self, host: str, match: Match[str]) -> str:
        id = self._template.id_from({"host": host, **match.groupdict()})
        for prefix, url in self.id_prefixes.items():
            if url.partition("{")[0] in match[0]:
                return prefix + id
        return id

    def _has_host(self, host: str) -> bool:
        return host in self.hosts or host.endswith(self._wildcard_domains)

    @cached_property
    def _wildcard_domains(self) -> tuple[str, ...]:
        return tuple(each[1:] for each in self.hosts if each.startswith("*."))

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


def as_list(texts: str | Iterable[str]) -> list[str]:
    """Normalise a setting that is either one string or several."""
    return [texts] if isinstance(texts, str) else list(texts)

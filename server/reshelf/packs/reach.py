"""What a pack can touch: its sites, the addresses that it builds, and what it has clicked."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from reshelf.errors import BadInput
from reshelf.packs.pack import Pack, replaced_by
from reshelf.store.rules import ALL_SITES
from reshelf_scrapers import FileScraper, compile_pattern, origin_of, split_url
from reshelf_scrapers.registry import bundled
from reshelf_scrapers.spec import FieldSpec

_OPEN_HOST = "https://{host}/"
_BUILDS_TEXT = re.compile(r"""['`{]|join\s*\(""")  # a JMESPath that adds text of its own
_HOST_IN_TEXT = re.compile(r"""(?:[/\\]{2,}|https?:[/\\]*)([^/\\?#'`"]*)""", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Reach:
    """One thing that a pack does. An update that adds one needs the reader's approval."""

    kind: Literal["rules", "scraper", "address", "click"]
    site: str
    text: str


def reach_of(pack: Pack) -> list[Reach]:
    found = [
        Reach("rules", site, f"Has rules for {'all sites' if site == ALL_SITES else site}")
        for site in pack.sites_with_rules
    ]
    for scraper in pack.scrapers:
        found += _of_scraper(scraper)
        old = replaced_by(scraper)
        for host in old.hosts if old else ():
            if host not in scraper.hosts:
                found.append(Reach("scraper", host, f"Stops Reshelf from reading {host}"))
    return list(dict.fromkeys(found))


def beyond(new: Pack, old: Pack, for_bundled: bool) -> list[Reach]:
    """What an update does that the reader has not approved."""
    approved = set(reach_of(old))
    if for_bundled:
        files = [each for each in bundled() if isinstance(each, FileScraper)]
        approved.update(*map(_of_scraper, files))
    everywhere = ALL_SITES in old.sites_with_rules
    return [
        r for r in reach_of(new) if r not in approved and not (everywhere and r.kind == "rules")
    ]


def is_private_host(host: str) -> bool:
    """`host` may have a port or a wildcard. One that cannot be read counts as private."""
    from reshelf.fetch.http import is_private  # it loads httpx

    parts = split_url(f"https://{host.removeprefix('*.')}")
    return parts is None or is_private(urlsplit(f"//{parts[0]}").hostname or "")


def refuse_private_hosts(pack: Pack, source: str) -> None:
    """For a pack from a public address, which must not steer requests into a private network."""
    if (host := next(filter(is_private_host, _hosts(pack)), None)) is not None:
        raise BadInput(
            f"{source}: the pack names {host[:100]!r}, which is not a public host. Only a pack "
            "from a file or from a private host may do that.",
            "private_host",
        )
    for scraper in filter(_can_leave_its_hosts, pack.scrapers):
        raise BadInput(
            f"{source}: the scraper {scraper.name!r} lets a page choose the host of an address. "
            "Only a pack from a file or from a private host may do that.",
            "private_host",
        )


def _of_scraper(scraper: FileScraper) -> Iterator[Reach]:
    for host in scraper.hosts:
        yield Reach("scraper", host, f"Reads the pages of {host}")
    site = scraper.hosts[0] if scraper.hosts else scraper.name
    if scraper.spec.recognise:
        text = f"Offers to read any site with the element {scraper.spec.recognise}"
        yield Reach("scraper", ALL_SITES, text)
    origin = "https://{host}" if scraper.site_per_host else origin_of(site)
    for verb, templates in _templates(scraper).items():
        for each in templates:
            yield Reach("address", site, f"{verb} {origin * each.startswith('/')}{each}")
    for text in _picture_templates(scraper):
        yield Reach("address", site, f"Builds pictures' addresses on {site} with {text}")
    for feed in scraper.feeds:
        if feed.autoplay and feed.autoplay.cancel:
            yield Reach("click", site, f"Clicks {feed.autoplay.cancel} on {site}")
        if feed.autoplay and feed.autoplay.playing:
            yield Reach("click", site, f"Clicks the link of {feed.card} on {site}")


def _templates(scraper: FileScraper) -> dict[str, list[str]]:
    link = scraper.catalogue.link if scraper.catalogue else None
    return {
        "Links to and fetches": [scraper.url, *scraper.id_prefixes.values(), *filter(None, [link])],
        "Fetches": [*scraper.fetch, *(scraper.api.urls if scraper.api else ())],
    }


def _picture_templates(scraper: FileScraper) -> Iterator[str]:
    """The browser loads a card's picture, so its address could carry the page's text elsewhere."""
    tables = [scraper.spec.page, *(layout.fields for layout in scraper.spec.shelf)]
    tables += [feed.fields for feed in scraper.feeds]
    fields: Iterable[FieldSpec] = (spec for table in tables for spec in table.get("image", ()))
    for spec in fields:
        if spec.format:
            yield spec.format
        if spec.path and _BUILDS_TEXT.search(spec.path):
            yield spec.path


def _hosts(pack: Pack) -> Iterator[str]:
    yield from (site for site in pack.sites_with_rules if site != ALL_SITES)
    for rule in pack.rules:
        if rule.key == "also_from":
            yield from (host.rpartition("//")[2] for host in rule.value)
    for scraper in pack.scrapers:
        yield from scraper.hosts
        for text in _picture_templates(scraper):
            yield from _HOST_IN_TEXT.findall(text)


def _can_leave_its_hosts(scraper: FileScraper) -> bool:
    """`{host}` is safe only while every id starts with a host that the scraper has matched."""
    templates = [text for texts in _templates(scraper).values() for text in texts]
    if not any("{host}" in text for text in templates):
        return False
    overridden = any("host" in compile_pattern(text).group_names for text in scraper.item)
    return (
        overridden
        or bool(scraper.id_prefixes or scraper.fetch or scraper.api)
        or not scraper.url.startswith(_OPEN_HOST)
    )

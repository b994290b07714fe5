"""The packs in use. Each version is parsed once in a process, and not again for each list."""

import logging
from collections.abc import Iterator
from pathlib import Path

import orjson

from reshelf.errors import BadInput
from reshelf.packs.pack import Pack, PackRule, parse_pack, replaced_by
from reshelf.store import Store
from reshelf.store.packs import Version
from reshelf.store.rules import ALL_SITES
from reshelf_scrapers import Registry, Scraper

log = logging.getLogger(__name__)

# For each store, by digest. None stands for a pack that this release cannot read.
_parsed: dict[Path, dict[str, Pack | None]] = {}


def stored_pack(name: str, content: bytes) -> Pack:
    try:
        return parse_pack(orjson.loads(content), f"the pack “{name}”")
    except orjson.JSONDecodeError:
        raise BadInput(f"the stored copy of the pack “{name}” is damaged") from None


def installed(store: Store) -> list[tuple[Version, Pack]]:
    versions, known = store.packs.versions(), _parsed.get(store.db.path, {})
    current = _parsed[store.db.path] = {
        each.digest: known[each.digest] if each.digest in known else _load(store, each)
        for each in versions
    }
    return [(each, pack) for each in versions if (pack := current[each.digest])]


def scrapers_of(store: Store) -> list[Scraper]:
    return [
        scraper
        for version, pack in installed(store)
        for scraper in pack.scrapers
        if not (version.for_bundled and is_outdated(scraper))
    ]


def layers_for(store: Store, scrapers: Registry, site: str) -> Iterator[list[PackRule]]:
    """The rules that are switched on, in order of precedence: each pack's for this site, then
    its rules for all sites."""
    packs = [(version, pack) for version, pack in installed(store) if pack.rules]
    scraper = scrapers.for_site(site) if packs else None
    for version, pack in packs:
        hosts = [h for h in pack.sites_with_rules if scraper and scraper.site_of(h) == site]
        for sites in ({site, *hosts}, {ALL_SITES}):
            yield [r for r in pack.rules if r.site in sites and r.id not in version.rules_off]


def _load(store: Store, version: Version) -> Pack | None:
    row = store.packs.get(version.name)
    try:
        return stored_pack(row.name, row.content) if row else None
    except BadInput as error:
        log.warning("A pack is not in use: %s", error)
        return None


def is_outdated(scraper: Scraper) -> bool:
    """Whether a later release has brought a scraper that was checked against a newer page."""
    own = replaced_by(scraper)
    return bool(own and own.checked and scraper.checked and scraper.checked < own.checked)

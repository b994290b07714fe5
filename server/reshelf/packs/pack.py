"""A pack's format: reading one, and the keys that it may not have."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from hashlib import sha256
from typing import Any

import orjson

from reshelf.errors import BadInput, TooLarge
from reshelf.rules import Preference, Quota, parse_rules
from reshelf.rules.layers import Part, parts_of
from reshelf.rules.parsing import decoded
from reshelf.rules.values import MAX_PACK_VALUES
from reshelf.store.rules import ALL_SITES
from reshelf_scrapers import BadScraper, FileScraper, Scraper, scraper_from, split_url
from reshelf_scrapers.loader import MAX_FILE_SIZE
from reshelf_scrapers.registry import bundled

MAX_BYTES = 8_000_000
MAX_RULES = 500
MAX_SITES = 200
MAX_SCRAPERS = 100
MAX_DESCRIPTION = 500

READER_ONLY_KEYS = ("budget", "refine", "fetch_in_browser")  # they control fetching

_KEYS = ("name", "description", "rules", "scrapers")
_NAME = re.compile(r"\w[\w .-]{0,63}")


@dataclass(frozen=True)
class PackRule(Part):
    pack: str
    site: str

    @cached_property
    def id(self) -> str:
        text = orjson.dumps([self.site, self.key, self.data], option=orjson.OPT_SORT_KEYS)
        return digest_of(text)[:10]


@dataclass(frozen=True)
class Pack:
    """`content` is its tables as JSON, which is how it is stored."""

    name: str
    description: str
    rules: list[PackRule]
    scrapers: list[FileScraper]
    content: bytes

    @cached_property
    def digest(self) -> str:
        return digest_of(self.content)

    @cached_property
    def sites_with_rules(self) -> list[str]:
        return list(dict.fromkeys(rule.site for rule in self.rules))


def digest_of(content: bytes) -> str:
    return sha256(content).hexdigest()


def read_pack(raw: bytes, source: str) -> Pack:
    """A pack from a file's bytes. Errors name it as `source`."""
    if len(raw) > MAX_BYTES:
        raise TooLarge(f"{source}: a pack may hold {MAX_BYTES // 10**6} MB at most")
    if raw.lstrip().startswith(b"<"):
        raise BadInput(f"{source} is a web page, not a pack. Use the address of the raw file.")
    return parse_pack(decoded(raw, source), source)


def parse_pack(tables: object, source: str) -> Pack:
    try:
        return _parsed(tables)
    except (BadInput, BadScraper) as error:
        kind = TooLarge if isinstance(error, TooLarge) else BadInput
        raise kind(f"{source}: {error}", None if kind is TooLarge else "bad_pack") from None


def replaced_by(scraper: Scraper) -> Scraper | None:
    """The bundled scraper whose place this one takes, by having its name."""
    return next((each for each in bundled() if each.name == scraper.name), None)


def _parsed(tables: object) -> Pack:
    if not isinstance(tables, dict):
        raise BadInput("a pack must be a table")
    _refuse_readers_keys(tables)
    for key in tables.keys() - _KEYS:
        near = get_close_matches(key.lower(), _KEYS, 1)
        hint = f"did you mean `{near[0]}`?" if near else 'rules go under [rules."SITE"].'
        raise BadInput(f"a pack has no key {key[:100]!r}: {hint}")
    name, description = tables.get("name"), tables.get("description", "")
    if not isinstance(name, str) or not _NAME.fullmatch(name := name.strip()):
        raise BadInput("a pack needs a `name` of up to 64 letters, digits, spaces, dots or dashes")
    if not isinstance(description, str) or len(description) > MAX_DESCRIPTION:
        raise BadInput(f"`description` must be text of up to {MAX_DESCRIPTION} characters")
    rules = _rules(name, tables.get("rules", {}))
    scrapers = _scrapers(name, tables.get("scrapers", []))
    if not (rules or scrapers):
        raise BadInput("the pack has no rules and no scrapers")
    return Pack(name, description, rules, scrapers, _as_json(tables))


def _as_json(tables: object) -> bytes:
    try:
        return orjson.dumps(tables)
    except orjson.JSONEncodeError as error:
        raise BadInput(f"a value cannot be stored: {error}") from None


def _refuse_readers_keys(table: object) -> None:
    for key in READER_ONLY_KEYS:
        if isinstance(table, dict) and key in table:
            raise BadInput(f"a pack may not set `{key}`: only the reader decides what is fetched")


def _rules(pack: str, by_site: object) -> list[PackRule]:
    if not isinstance(by_site, dict):
        raise BadInput('rules go under [rules."SITE"]')
    _refuse_readers_keys(by_site)
    if len(by_site) > MAX_SITES:
        raise TooLarge(f"a pack may have rules for {MAX_SITES} sites at most")
    found: list[PackRule] = []
    for host, table in by_site.items():
        site = _site(host)
        try:
            _refuse_readers_keys(table)
            rules = parse_rules(table, "pack")
        except BadInput as error:
            raise BadInput(f"rules for {host}: {error}") from None
        parts = (part for part in parts_of(rules) if part.value != ())
        found += [PackRule(part.key, part.value, part.data, pack, site) for part in parts]
        if len(found) > MAX_RULES:
            raise TooLarge(f"a pack may have {MAX_RULES} rules at most")
    if sum(map(_count_values, found)) > MAX_PACK_VALUES:
        raise TooLarge(f"a pack's rules may list {MAX_PACK_VALUES:,} values in all")
    return found


def _site(host: str) -> str:
    if host == ALL_SITES:
        return host
    parts = split_url(host if "://" in host else f"https://{host}")
    # TOML reads [rules.films.example] as a table `example` within a table `films`.
    if not parts or parts[1] != "/" or not re.search(r"[.:]|^localhost$", parts[0]):
        raise BadInput(f'{host[:100]!r} is not a site. Write it in quotes: [rules."films.example"]')
    return parts[0]


def _count_values(rule: PackRule) -> int:
    if not isinstance(rule.value, Quota | Preference):
        return 0
    lists = [given for part in rule.value.walk() for given in vars(part).values()]
    return sum(len(each) for each in lists if isinstance(each, tuple))


def _scrapers(pack: str, tables: object) -> list[FileScraper]:
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise BadInput("each scraper goes under [[scrapers]]")
    if len(tables) > MAX_SCRAPERS:
        raise TooLarge(f"a pack may have {MAX_SCRAPERS} scrapers at most")
    found: dict[str, FileScraper] = {}
    for number, table in enumerate(tables, 1):
        scraper = _scraper(table, f"scraper {number}")
        if found.setdefault(scraper.name, scraper) is not scraper:
            raise BadInput(f"two scrapers are named {scraper.name!r}")
        scraper.source = f"the pack “{pack}”"
    return list(found.values())


def _scraper(table: Mapping[str, Any], place: str) -> FileScraper:
    _refuse_readers_keys(table)
    if len(_as_json(table)) > MAX_FILE_SIZE:
        raise TooLarge(f"{place} is larger than {MAX_FILE_SIZE:,} bytes")
    scraper = scraper_from(table, place)
    for preset in scraper.presets:
        try:
            _refuse_readers_keys(preset["rules"])
            parse_rules(preset["rules"])
        except BadInput as error:
            raise BadInput(f"{place}, preset {preset['name'][:100]!r}: {error}") from None
    # These two hold back fetches and estimates, so a pack cannot lift them.
    for other in bundled():
        if any(map(other.site_of, scraper.hosts)) or any(map(scraper.site_of, other.hosts)):
            scraper.people |= other.people
            if other.automated_access == "forbidden":
                scraper.automated_access = "forbidden"
    return scraper

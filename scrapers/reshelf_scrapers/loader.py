"""Turns scraper files and Python plugins into scrapers, with errors that name file and key."""

import sys
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from reshelf_scrapers import spec
from reshelf_scrapers.errors import BadScraper
from reshelf_scrapers.file_scraper import FileScraper
from reshelf_scrapers.locator import as_list
from reshelf_scrapers.scraper import Scraper
from reshelf_scrapers.sites._youtube.scraper import YouTube
from reshelf_scrapers.urls import UrlTemplate

BUNDLED = Path(__file__).parent / "sites"
MAX_FILE_SIZE = 1_000_000

_TABLES = (
    spec.ScraperSpec,
    spec.ShelfSpec,
    spec.FieldSpec,
    spec.DataSpec,
    spec.PresetSpec,
    spec.Feed,
    spec.Api,
    spec.Autoplay,
    spec.CatalogueUse,
    spec.LastingIdSpec,
)
_READER_TABLES = ("selectors", "paths", "patterns")
_KEYS = {field.alias or name for table in _TABLES for name, field in table.model_fields.items()}


def load_file(path: Path) -> list[Scraper]:
    """The scrapers that a `.toml` or `.py` file defines."""
    if path.suffix.lower() != ".py":
        return [scraper_from(read_toml(path), str(path))]
    # Compiled afresh, since cached bytecode misses an edit made within the same second.
    module = ModuleType(f"reshelf_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return scrapers_in(module, str(path))


def read_toml(path: Path) -> dict[str, Any]:
    """The tables of a scraper file or fixture."""
    try:
        if path.stat().st_size > MAX_FILE_SIZE:
            raise BadScraper(f"{path}: is larger than {MAX_FILE_SIZE:,} bytes")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise BadScraper(f"{path}: is not saved as UTF-8") from None
    except (OSError, ValueError, RecursionError) as error:
        raise BadScraper(f"{path}: {error}") from None


def scraper_from(table: Mapping[str, Any], source: str = "scraper") -> FileScraper:
    """The scraper that a file's tables describe. `source` names the file in errors."""
    try:
        parsed = spec.ScraperSpec.model_validate(_extended(table, source), context=source)
    except ValidationError as error:
        faults = (_explain(each, table) for each in error.errors())
        raise BadScraper(f"{source}: {'; '.join(faults)}") from None
    scraper = (YouTube if parsed.reader else FileScraper)(parsed, source)
    scraper.table = table
    _check_own_hosts(scraper)
    return scraper


def scrapers_in(plugin: object, source: str) -> list[Scraper]:
    """The scrapers in what an entry point or a file gave: a class, an instance or a module."""
    found = [plugin]
    if isinstance(plugin, ModuleType):
        found = [
            each
            for each in vars(plugin).values()
            if isinstance(each, type) and issubclass(each, Scraper)
            if each.__module__ == plugin.__name__ and hasattr(each, "name")
        ]
    if not found:
        raise BadScraper(f"{source}: defines no subclass of Scraper with a `name`")
    return [_validate_plugin(each() if isinstance(each, type) else each, source) for each in found]


def _validate_plugin(scraper: object, source: str) -> Scraper:
    if not isinstance(scraper, Scraper):
        raise BadScraper(f"{source}: is not a subclass of reshelf_scrapers.Scraper")
    if not isinstance(getattr(scraper, "name", None), str):
        raise BadScraper(f"{source}: name: is missing")
    hosts = getattr(scraper, "hosts", None)
    if not hosts or isinstance(hosts, str) or not all(isinstance(host, str) for host in hosts):
        raise BadScraper(f"{source}: hosts: needs a list of hosts")
    if not all(isinstance(feed, spec.Feed) and feed.card for feed in scraper.feeds):
        raise BadScraper(f"{source}: feeds: needs a list of Feed, each with its `card`")
    scraper.hosts = [host.lower() for host in hosts]
    scraper.source = source
    scraper.locate(f"https://{scraper.hosts[0].replace('*', 'www')}/")  # compiles the patterns
    return scraper


def _extended(table: Mapping[str, Any], source: str) -> Mapping[str, Any]:
    if "extends" not in table:
        return table
    files = {path.stem: path for path in BUNDLED.glob("*.toml")}
    if str(table["extends"]) not in files:
        raise BadScraper(f"{source}: extends: must be one of {', '.join(sorted(files))}")
    base = read_toml(files[table["extends"]])
    for key in _READER_TABLES:
        known = base.get(key, {})
        for name in table[key] if isinstance(table.get(key), dict) else ():
            if name not in known:
                raise BadScraper(f"{source}: {key}.{name}: {_unknown_key(name, known)}")
    if "hosts" in table or "fetch" in table:
        base.pop("api", None)  # it serves only the bundled hosts
    # These two keys describe the bundled file itself, so they are not inherited.
    return _merge_tables(
        {k: v for k, v in base.items() if k not in ("recognise", "checked")}, table
    )


def _merge_tables(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Merge `over` into `base`. Feeds and tables of fields are merged; other keys are replaced."""
    merged = {**base, **over}
    given = over.get("feeds")
    if isinstance(given, list) and all(isinstance(feed, dict) for feed in given):
        feeds = {feed["name"]: feed for feed in base.get("feeds", ())}
        added = [feed for feed in given if str(feed.get("name")) not in feeds]
        for feed in given:
            if (name := str(feed.get("name"))) in feeds:
                feeds[name] = _merge_tables(feeds[name], feed)
        merged["feeds"] = [*feeds.values(), *added]
    for key in ("page", "shelf", "fields", "hide", "facts", "lends", *_READER_TABLES):
        if isinstance(base.get(key), dict) and isinstance(over.get(key), dict):
            merged[key] = _merge_tables(base[key], over[key])
    return merged


def _check_own_hosts(scraper: FileScraper) -> None:
    for key, templates in (
        ("url", [scraper.url]),
        ("fetch", as_list(scraper.fetch)),
        ("api", [f"https://{scraper.api.host}/{{id}}"] if scraper.api else []),
        ("id_prefixes", list(scraper.id_prefixes.values())),
    ):
        for text in templates:
            if text.startswith("/") or text.split("/")[2] == "{host}":
                continue
            if "{" in text.split("/")[2] or not scraper.site_at(UrlTemplate(text).url("", "id")):
                raise BadScraper(f"{scraper.source}: {key}: names a host that is not in `hosts`")


def _explain(error: ErrorDetails, table: Any) -> str:
    """Format one validation error, with the key written as it is in the file."""
    key = ""
    for step in error["loc"]:
        if isinstance(step, str):
            key += f".{step}"
            table = table.get(step) if isinstance(table, Mapping) else None
        elif isinstance(table, list):
            key += f"[{step + 1}]"
            table = table[step]
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "missing":
        message = "is missing"
    elif error["type"] == "extra_forbidden":
        message = _unknown_key(str(error["loc"][-1]), _KEYS)
    return f"{key[1:]}: {message}" if key else message


def _unknown_key(key: str, known: Iterable[str]) -> str:
    near = get_close_matches(key.lower(), set(known) - {key}, 1)
    return "is not a key here" + (f"; did you mean `{near[0]}`?" if near else "")

"""Writing the reader's rules and scrapers as a pack, for others to add."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import tomli_w

from reshelf.app import rules as stored_rules
from reshelf.app.service import Service
from reshelf.errors import BadInput, NotFound
from reshelf.packs.pack import READER_ONLY_KEYS, parse_pack
from reshelf.rules.item_ids import named_items
from reshelf.rules.plurals import counted
from reshelf_scrapers import FileScraper


@dataclass(frozen=True, slots=True)
class Exported:
    """`text` is the pack's file. `notes` are what the reader should know before sharing it."""

    text: str
    notes: list[str]


def export(service: Service, name: str, sites: Sequence[str], scrapers: Sequence[str]) -> Exported:
    notes: list[str] = []
    tables: dict[str, Any] = {"name": name}
    for host in sites:
        saved = stored_rules.load(service, host)
        rules = _shareable(saved.rules.as_data(), f"the rules for {saved.site}", notes)
        if not rules:
            raise BadInput(f"You have no rules for {saved.site} that a pack may hold.")
        if count := len(named_items(rules)):
            notes.append(
                f"The rules for {saved.site} name {counted(count, 'item')} that you chose."
            )
        tables.setdefault("rules", {})[saved.site] = rules
    for each in dict.fromkeys(scrapers):
        tables.setdefault("scrapers", []).append(_scraper_table(service, each, notes))
    parse_pack(tables, "cannot export")
    return Exported(tomli_w.dumps(tables), notes)


def _shareable(rules: dict[str, Any], owner: str, notes: list[str]) -> dict[str, Any]:
    for key in filter(rules.__contains__, READER_ONLY_KEYS):
        notes.append(f"Left `{key}` out of {owner}, since a pack may not set it.")
    return {key: value for key, value in rules.items() if key not in READER_ONLY_KEYS}


def _scraper_table(service: Service, name: str, notes: list[str]) -> dict[str, Any]:
    scraper = next((each for each in service.scrapers.all() if each.name == name), None)
    if scraper is None:
        raise NotFound(f"there is no scraper {name[:200]!r}")
    if not isinstance(scraper, FileScraper):
        raise BadInput(f"The scraper {name!r} is in Python, and a pack holds only data.")
    table = dict(scraper.table)
    if "presets" in table:
        table["presets"] = [
            each | {"rules": _shareable(each["rules"], f"the preset “{each['name']}”", notes)}
            for each in table["presets"]
        ]
    return table

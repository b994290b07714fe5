"""All that the reader made, as one JSON file. A restore only adds to what is there."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any, Literal

import orjson
from pydantic import BaseModel, ValidationError

from reshelf.app import backup_files, backup_rules, packs
from reshelf.app.backup_files import RestoredFiles, SavedFile
from reshelf.app.packs import SavedPack
from reshelf.app.service import Service
from reshelf.app.value_kinds import typed
from reshelf.errors import BadInput, plain_cause
from reshelf.rules import parse_rules
from reshelf.rules.plurals import counted
from reshelf.store import Store
from reshelf.store.rows import read_json
from reshelf.tabular.bulk import paused_collector

FORMAT_VERSION = 2
_LISTED = 10  # names in one line of the report


class _Header(BaseModel):
    reshelf: Literal["backup"]
    version: int


class Backup(_Header):
    """Format 1 has only the first three."""

    history: list[dict[str, Any]]
    rules: dict[str, dict[str, Any]]
    labels: list[dict[str, Any]]
    corrections: list[dict[str, Any]] = []
    fetch_in_browser: list[str] = []
    feeds_off: dict[str, list[str]] = {}
    files: list[SavedFile] = []
    packs: list[SavedPack] = []


@dataclass(slots=True)
class Restored:
    """How many entries, sites with rules and labels the backup has, and what became of them."""

    history: int
    rules: int
    labels: int
    report: list[str] = field(default_factory=list)
    python_left_out: list[str] = field(default_factory=list)


def dump(service: Service) -> dict[str, object]:
    store = service.store
    with store.db.snapshot():
        return {
            "reshelf": "backup",
            "version": FORMAT_VERSION,
            "history": store.history.dump(),
            "rules": store.rules.dump(),
            "labels": store.labels.dump(),
            "corrections": list(map(asdict, store.corrections.all())),
            "fetch_in_browser": store.rules.browser_fetching(),
            "feeds_off": store.feed_switches.dump(),
            "packs": packs.dump(store),
            "files": backup_files.dump(service.home),
        }


@paused_collector()
def as_file(service: Service) -> bytes:
    return orjson.dumps(dump(service))


@paused_collector()
def restore(service: Service, content: bytes, python: bool = False) -> Restored:
    """Merge a backup in, whole or not at all. Python scrapers are installed only with `python`."""
    backup, store, files = _parsed(content), service.store, RestoredFiles()
    result = Restored(len(backup.history), len(backup.rules), len(backup.labels))
    untyped = _type_attributes(service, backup.history)
    try:
        with store.db.bulk_write():
            result.report += [
                _tally("History", store.history.restore(backup.history)),
                _tally("Labels", store.labels.restore(backup.labels)),
                *(_merge_rules(store, site, rules) for site, rules in backup.rules.items()),
            ]
            if backup.corrections:
                counts = store.corrections.restore(backup.corrections)
                result.report.append(_tally("Corrections", counts))
            if sites := sorted({*backup.fetch_in_browser} - {*store.rules.browser_fetching()}):
                for site in sites:
                    store.rules.fetch_in_browser(site, True)
                result.report.append(_naming("Switched on fetching in the browser for", sites))
            store.feed_switches.restore(backup.feeds_off)
            result.report += packs.restore(store, backup.packs)
            backup_files.restore(service.home, backup.files, python, files)
    except BaseException:
        for name in files.added:
            (service.home.root / name).unlink(missing_ok=True)
        raise
    outcomes = {
        "Kept as text, which rules cannot compare:": untyped,
        "Added": files.added,
        "Kept your own version of": files.differing,
        "Did not install, because Python can do anything that you can:": files.python,
    }
    result.report += [_naming(outcome, names) for outcome, names in outcomes.items() if names]
    result.python_left_out = files.python
    return result


def _parsed(content: bytes) -> Backup:
    data = read_json(content, "a Reshelf backup")
    try:
        if (version := _Header.model_validate(data).version) > FORMAT_VERSION:
            raise BadInput(f"this backup is from a newer Reshelf (format {version}): upgrade first")
        return Backup.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"{step}: " for step in fault["loc"])
        raise BadInput(f"not a Reshelf backup: {place}{plain_cause(fault)}") from None


def _type_attributes(service: Service, history: list[dict[str, Any]]) -> list[str]:
    """Reads the numbers and flags that are given as text, and names those that cannot be read.

    They are not refused, because a scraper in Python may have stored them so.
    """
    scraper_of, unread = cache(service.scrapers.for_site), []
    for number, row in enumerate(history, 1):
        values = row.get("attributes")
        if isinstance(values, dict) and (scraper := scraper_of(str(row.get("site")))):
            for name, value in values.items():
                try:
                    values[name] = typed(name, value, scraper.attributes)
                except BadInput:
                    unread.append(f"the {name} of history row {number}")
    return unread


def _merge_rules(store: Store, site: str, rules: Mapping[str, object]) -> str:
    heading, saved = f"Rules for {'all sites' if site == '*' else site}", parse_rules(rules)
    try:
        both, counts = backup_rules.merged(store.rules.get(site), saved)
    except BadInput as error:
        return f"{heading}: kept yours, because the backup's do not fit with them: {error}."
    if counts["added"]:
        store.rules.set(site, both)
    return _tally(heading, counts)


def _tally(heading: str, counts: Mapping[str, int]) -> str:
    wordings = {
        "added": "added",
        "updated": "updated",
        "unchanged": "already there",
        "kept": "left out, where you now have something else",
    }
    parts = [f"{counts[key]:,} {words}" for key, words in wordings.items() if counts.get(key)]
    return f"{heading}: {', '.join(parts) or 'none in the backup'}."


def _naming(outcome: str, names: list[str]) -> str:
    names = sorted(names, key=lambda name: "/fixtures/" in name)
    more = f" and {counted(len(names) - _LISTED, 'other')}" if len(names) > _LISTED else ""
    return f"{outcome} {', '.join(names[:_LISTED])}{more}."

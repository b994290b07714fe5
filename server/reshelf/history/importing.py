"""Imports an export. All of it is read before any is stored, and no site is contacted."""

from collections import Counter
from dataclasses import dataclass
from typing import IO

from reshelf.history.files import Progress, read_export
from reshelf.history.harvest import Choices, Harvest
from reshelf.history.lookups import Coverage, coverage
from reshelf.store import Store
from reshelf_scrapers import Registry

_BATCH = 5000  # entries a transaction, so that shelves are not kept waiting
_CACHED_ITEMS = 20_000


@dataclass(frozen=True, slots=True)
class Summary:
    """`rows` is the sum of `added`, `updated`, `unchanged` and all that were `skipped`."""

    kinds: list[str]
    sites: list[str]
    rows: int
    added: int
    updated: int
    unchanged: int
    watchlist: int
    skipped: dict[str, int]
    coverage: list[Coverage]


def import_export(
    store: Store,
    scrapers: Registry,
    file: IO[bytes],
    name: str,
    choices: Choices,
    progress: Progress = lambda step, done, total: None,
) -> Summary:
    harvest = Harvest(scrapers, choices)
    kinds = read_export(file, name, harvest, progress)
    entries = sorted(harvest.entries.values(), key=lambda entry: entry.at)
    counts: Counter[str] = Counter()
    for start in range(0, len(entries), _BATCH):
        counts += store.history.add(entries[start : start + _BATCH])
        progress("Storing", counts.total(), len(entries))
    sites = sorted({entry.site for entry in entries})
    for site in sites:
        store.history.meet(store.pages.site(site).latest_items(_CACHED_ITEMS))
    return Summary(
        kinds,
        sites,
        harvest.rows,
        counts["added"],
        counts["updated"],
        counts["unchanged"],
        sum(entry.state is None for entry in entries),
        dict(harvest.skipped.most_common()),
        [coverage(store, scrapers, site) for site in sites],
    )

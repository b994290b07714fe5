"""Imports an export. All of it is stored or none, and no site is contacted."""

from dataclasses import dataclass
from typing import IO

from reshelf.history.files import Progress, read_export
from reshelf.history.harvest import Choices, Harvest
from reshelf.history.lookups import Coverage, coverage
from reshelf.store import Store
from reshelf.tabular.bulk import paused_collector
from reshelf_scrapers import Registry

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
    unread: dict[str, int]  # by attribute, values left out of rows that were imported
    subscriptions: int  # channels that now have the label `subscribed`


@paused_collector()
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
    sites = sorted({entry.site for entry in entries})
    progress("Storing", 0, 0)
    with store.db.bulk_write():
        counts = store.history.add(entries)
        progress("Storing", len(entries), len(entries))
        left_out = store.labels.import_(harvest.subscriptions)
        for site in sites:
            store.history.meet(store.pages.site(site).latest_items(_CACHED_ITEMS))
    return Summary(
        kinds,
        sites,
        harvest.rows,
        counts["added"],
        counts["updated"],
        counts["unchanged"],
        counts["watchlist"],
        dict(harvest.skipped.most_common()),
        [coverage(store, scrapers, site) for site in sites],
        dict(harvest.unread),
        len(harvest.subscriptions) - left_out,
    )

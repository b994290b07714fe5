"""The reader's labels: listing, setting, importing and exporting them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import TextIO

from reshelf.app.service import Service
from reshelf.errors import BadInput
from reshelf.labels.files import read_labels, typed_values, write_labels
from reshelf.labels.naming import LabelMaker, site_named
from reshelf.store.labels import Label
from reshelf.tabular import Table
from reshelf.tabular.bulk import paused_collector
from reshelf_scrapers import Item

_QUEUED_FROM = 2000  # items most often shown, and as many of the latest


def put(
    service: Service, site: str, on: str, key: str, name: str, value: object
) -> tuple[Label, Label | None]:
    """The label, and the one that it replaces."""
    labels, maker = service.store.labels, _maker(service)
    with service.store.db.write():
        label = maker.as_stored(site, on, key, name, value) if site or on != "id" else None
        if label is None or labels.get(label) is None:
            label = maker.make(site, on, key, name, value)
        previous = labels.get(label)
        labels.put([label])
        if label.on == "id" and (title := _titles(service, label.site, [label.key])[label.key]):
            labels.note_title(label.site, label.key, title)
        return labels.get(label) or label, previous


def value_of(typed: str) -> object:
    """What a person typed, as a flag, a number or text."""
    if not typed.strip():
        raise BadInput("the label's value is empty")
    return typed_values([typed.strip()])[0]


def remove(service: Service, site: str, on: str, key: str, name: str) -> int:
    labels, maker = service.store.labels, _maker(service)
    with suppress(BadInput):
        if labels.remove([maker.as_stored(site, on, key, name, True)]):
            return 1
    return labels.remove([maker.make(site, on, key, name, True)])


def search(
    service: Service, host: str, name: str = "", limit: int = -1, offset: int = 0
) -> list[Label]:
    site = site_named(service.scrapers, host)
    return service.store.labels.search(site or None, name or None, limit, offset)


@paused_collector()
def import_table(service: Service, table: Table, site: str) -> dict[str, int]:
    """Counts the file's `labels`, and those of them where the reader's later value was `kept`."""
    labels = read_labels(table, _maker(service), site)
    return {"labels": len(labels), "kept": service.store.labels.import_(labels)}


def export(service: Service, out: TextIO) -> None:
    write_labels(service.store.labels.search(), out)


def unlabelled(service: Service, host: str, name: str, limit: int) -> list[Item]:
    """Those most often on a shelf first, and then the latest met."""
    store, site = service.store, site_named(service.scrapers, host)
    cache = store.pages.site(site)
    exposed = sorted(store.exposure.counts(site, _QUEUED_FROM), key=lambda e: -e.offered - e.shown)
    items = [*(item for item, _, _ in exposed), *cache.latest_items(_QUEUED_FROM)]
    labelled = store.labels.apply({item.id: item for item in items}.values())
    return [item for item in labelled if name not in item.attributes][:limit]


def with_titles(service: Service, labels: Sequence[Label]) -> list[dict[str, object]]:
    """Each label, with its item's address, and its title if that is known."""
    details: dict[tuple[str, str, str], dict[str, object]] = {}
    for site in {label.site for label in labels}:
        ids = [label.key for label in labels if (label.site, label.on) == (site, "id")]
        scraper = service.scrapers.for_site(site)
        for id, title in _titles(service, site, ids).items():
            details[site, "id", id] = {
                "title": title,
                "url": scraper and scraper.item_url(site, id),
            }
    unknown = {"title": None, "url": None}
    return [
        asdict(label) | details.get((label.site, label.on, label.key), unknown) for label in labels
    ]


def _titles(service: Service, site: str, ids: Sequence[str]) -> dict[str, str | None]:
    """From the cache, or else as the labels or the history have them."""
    store = service.store
    cached = {id: item.title for id, item in store.pages.site(site).items(ids).items()}
    noted = store.labels.titles(site, ids)
    titles = {id: cached.get(id) or noted.get(id) for id in ids}
    seen = (store.history.get(site, id) for id, title in titles.items() if not title)
    return titles | {str(entry.id): entry.title for entry in seen if entry}


def _maker(service: Service) -> LabelMaker:
    return LabelMaker(service.store, service.scrapers)

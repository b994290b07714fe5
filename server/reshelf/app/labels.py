"""The reader's labels: listing, setting, importing and exporting them."""

from collections.abc import Sequence
from typing import TextIO

from reshelf.app.service import Service
from reshelf.labels.files import read_labels, write_labels
from reshelf.labels.naming import make_label, site_named
from reshelf.store.labels import Label
from reshelf.tabular import Table
from reshelf_scrapers import Item

_READ = 2000


def put(service: Service, site: str, on: str, key: str, name: str, value: object) -> Label:
    label = make_label(service.scrapers, site, on, key, name, value)
    service.store.labels.put([label])
    return label


def remove(service: Service, site: str, on: str, key: str, name: str) -> int:
    return service.store.labels.remove([make_label(service.scrapers, site, on, key, name, True)])


def search(
    service: Service, host: str, name: str = "", limit: int = -1, offset: int = 0
) -> list[Label]:
    site = site_named(service.scrapers, host)
    return service.store.labels.search(site or None, name or None, limit, offset)


def import_table(service: Service, table: Table, site: str) -> int:
    labels = read_labels(table, service.scrapers, site)
    service.store.labels.put(labels)
    return len(labels)


def export(service: Service, out: TextIO) -> None:
    write_labels(service.store.labels.search(), out)


def unlabelled(service: Service, host: str, name: str, limit: int) -> list[Item]:
    """Those most often on a shelf first, and then the latest met."""
    store, site = service.store, site_named(service.scrapers, host)
    cache = store.pages.site(site)
    exposed = sorted(store.exposure.counts(site, _READ), key=lambda e: -e.offered - e.shown)
    items = [*(item for item, _, _ in exposed), *cache.latest_items(_READ)]
    labelled = store.labels.apply({item.id: item for item in items}.values())
    return [item for item in labelled if name not in item.attributes][:limit]


def with_titles(service: Service, labels: Sequence[Label]) -> list[dict[str, object]]:
    """Each label, with its item's title and address if the cache has them."""
    known = {
        (site, "id", id): item
        for site in {label.site for label in labels}
        for id, item in service.store.pages.site(site)
        .items([label.key for label in labels])
        .items()
    }
    items = (known.get((label.site, label.on, label.key)) for label in labels)
    return [
        label.model_dump() | {"title": item and item.title, "url": item and item.url}
        for label, item in zip(labels, items, strict=True)
    ]

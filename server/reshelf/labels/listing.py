"""What the reader sees while labelling."""

from collections.abc import Sequence

from reshelf.store import Store
from reshelf.store.labels import Label
from reshelf_scrapers import Item

_READ = 2000


def unlabelled(store: Store, site: str, name: str, limit: int) -> list[Item]:
    """Those most often on a shelf first, and then the latest met."""
    cache = store.pages.site(site)
    exposed = sorted(cache.exposure(_READ), key=lambda each: -each[1] - each[2])
    items = [*(item for item, _, _ in exposed), *cache.latest_items(_READ)]
    labelled = store.labels.apply({item.id: item for item in items}.values())
    return [item for item in labelled if name not in item.attributes][:limit]


def with_titles(store: Store, labels: Sequence[Label]) -> list[dict[str, object]]:
    """Each label, with its item's title and address if the cache has them."""
    known = {
        (site, "id", id): item
        for site in {label.site for label in labels}
        for id, item in store.pages.site(site).items([label.key for label in labels]).items()
    }
    items = (known.get((label.site, label.on, label.key)) for label in labels)
    return [
        label.model_dump() | {"title": item and item.title, "url": item and item.url}
        for label, item in zip(labels, items, strict=True)
    ]

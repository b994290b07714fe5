"""Which items are most worth labelling next."""

from reshelf.store import Store
from reshelf_scrapers import Item

_READ = 2000


def unlabelled(store: Store, site: str, name: str, limit: int) -> list[Item]:
    """Those most often on a shelf first, and then the latest met."""
    cache = store.pages.site(site)
    exposed = sorted(cache.exposure(_READ), key=lambda each: -each[1] - each[2])
    items = [*(item for item, _, _ in exposed), *cache.latest_items(_READ)]
    labelled = store.labels.apply({item.id: item for item in items}.values())
    return [item for item in labelled if name not in item.attributes][:limit]

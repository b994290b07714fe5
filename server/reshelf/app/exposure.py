"""What the reader watched, against what a site offered and what Reshelf showed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reshelf.app.service import Service
from reshelf.app.site_data import SiteData
from reshelf.app.site_profile import site_at
from reshelf.engine.attributes.categories import categorise, quartiles
from reshelf.engine.attributes.columns import Columns
from reshelf.store.entry import RECENT

ITEMS_COUNTED = 5000


@dataclass(frozen=True, slots=True)
class Exposure:
    """Each category's share."""

    watched: dict[str, float]
    offered: dict[str, float]
    shown: dict[str, float]


def exposure(service: Service, host: str, attribute: str) -> Exposure:
    store, ref = service.store, site_at(service, host)
    data = SiteData(store, service.home, ref, store.rules.get(ref.site))
    watched = [seen.item for seen in store.history.latest(ref.site, RECENT)]
    counted = store.exposure.counts(ref.site, ITEMS_COUNTED)
    items = data.as_known([*watched, *(row.item for row in counted)])
    if not items:
        return Exposure({}, {}, {})
    # Categorise all three together, so that their categories agree.
    columns = Columns.of_items(items, flags=data.site().flags)
    categories = categorise(columns, attribute, quartiles(columns[attribute]))

    def mix(history_weight: int, counts: Sequence[int]) -> dict[str, float]:
        return categories.mix(np.array([history_weight] * len(watched) + list(counts), float))

    return Exposure(
        watched=mix(1, [0] * len(counted)),
        offered=mix(0, [row.offered for row in counted]),
        shown=mix(0, [row.shown for row in counted]),
    )

"""What the reader watched, against what a site offered and what Reshelf showed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reshelf.engine.categories import categorise, quartiles
from reshelf.engine.columns import Columns
from reshelf.knowledge import Knowledge
from reshelf.oracle import Place
from reshelf.service import Service
from reshelf.store.entry import RECENT

ITEMS_COUNTED = 5000


@dataclass(frozen=True, slots=True)
class Exposure:
    """Each category's share."""

    watched: dict[str, float]
    offered: dict[str, float]
    shown: dict[str, float]


def exposure(service: Service, place: Place, attribute: str) -> Exposure:
    store = service.store
    knowledge = Knowledge(store, service.home, place, store.rules.get(place.site))
    watched = [seen.item for seen in store.history.latest(place.site, RECENT)]
    counted = store.pages.site(place.site).exposure(ITEMS_COUNTED)
    items = knowledge.as_known(watched) + knowledge.describe([row[0] for row in counted])
    if not items:
        return Exposure({}, {}, {})
    # One sorting for all three, so that their categories agree.
    columns = Columns.of_items(items, flags=knowledge.site().flags)
    categories = categorise(columns, attribute, quartiles(columns[attribute]))

    def mix(history_weight: int, counts: Sequence[int]) -> dict[str, float]:
        return categories.mix(np.array([history_weight] * len(watched) + list(counts), float))

    return Exposure(
        watched=mix(1, [0] * len(counted)),
        offered=mix(0, [row[1] for row in counted]),
        shown=mix(0, [row[2] for row in counted]),
    )

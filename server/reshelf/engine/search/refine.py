"""Once the rules are met: which unread page is likeliest to bring a nearer item."""

from collections.abc import Iterator, Sequence

import numpy as np

from reshelf.engine.attributes.columns import Floats
from reshelf.engine.attributes.conditions import TRUE
from reshelf.engine.scoring.nearness import Nearness
from reshelf.engine.scoring.weights import NEXT_PAGE
from reshelf.engine.search.needs import Need
from reshelf.engine.search.policy import Context
from reshelf_scrapers import Item

DEFAULT_REFINE = 3  # fetches
# If the weakest added item scores this much, it is seldom beaten, so we stop.
NEAR_ENOUGH = 0.0


def pages_to_refine(
    context: Context, near: Nearness, needs: Sequence[Need], picks: Sequence[Item]
) -> list[Item]:
    """Unread pages, best first. There are none if the added items are near enough already."""
    graph = context.graph
    arrays = graph.arrays()
    promise = np.full(arrays.size, -np.inf)
    for need, signals in page_signals(context, near, needs, picks):
        added = near.scores[(signals["picked"] > 0) & (signals["on_shelf"] == 0)]
        if len(added) < need.size or added.min() < NEAR_ENOUGH:
            value = np.sum([weight * signals[name] for name, weight in NEXT_PAGE.items()], axis=0)
            promise = np.maximum(promise, value + np.log(need.size))
    promise[[-1, *map(arrays.place, graph.lists)]] = -np.inf
    best = np.argsort(-promise, kind="stable")[: np.isfinite(promise).sum()]
    return [item for at in best.tolist() if graph.is_unread(item := arrays.items[at])]


def page_signals(
    context: Context, near: Nearness, needs: Sequence[Need], picks: Sequence[Item]
) -> Iterator[tuple[Need, dict[str, Floats]]]:
    query, graph, _ = context
    arrays = graph.arrays()
    columns = query.columns(arrays.items)
    on_shelf, picked = np.zeros((2, arrays.size))
    on_shelf[[arrays.place(id) for id in query.own]] = 1
    picked[[arrays.place(item.id) for item in picks]] = 1
    closeness = np.exp(near.signals["diffusion"] - near.signals["diffusion"].max())
    for need in needs:
        chance = np.append(need.fits(columns) / TRUE, 0)  # a half where the card does not say
        share = (arrays.to_pages(chance[arrays.listed]) + chance) / (arrays.lengths + 1)
        signals = {
            "nearness": near.scores,
            "in_group": chance,
            "group_share": np.log(arrays.over_listers(share) + 0.1),
            "on_shelf": on_shelf,
            "times_listed": np.log1p(arrays.times_listed),
            "near_listers": np.log(arrays.over_listers(closeness) + 0.01),
            "on_picks_pages": near.signals["on_picks_pages"],
            "picked": picked * (chance > 0),
        }
        yield need, signals

"""Once the rules are met: which unread page is likeliest to bring a nearer item."""

from collections.abc import Iterator, Sequence

import numpy as np

from reshelf.engine.attributes.columns import Floats
from reshelf.engine.attributes.conditions import TRUE
from reshelf.engine.scoring.nearness import Nearness
from reshelf.engine.scoring.weights import NEXT_PAGE
from reshelf.engine.search.needs import Need
from reshelf.engine.search.policy import Context
from reshelf.engine.search.prospects import quantiles
from reshelf_scrapers import Item

DEFAULT_REFINE = 3  # fetches
# If the weakest added item scores this much, it is seldom beaten, so we stop.
NEAR_ENOUGH = -0.25


def pages_to_refine(
    context: Context, near: Nearness, needs: Sequence[Need], picks: Sequence[Item]
) -> Iterator[Item]:
    """Unread pages, best first. There are none if the added items are near enough already."""
    query, graph, _ = context
    arrays = graph.arrays()
    added = [item for item in picks if item.id not in query.own]
    scores, columns = near.scores[[arrays.place(item.id) for item in added]], query.columns(added)
    weak = [need for need in needs if (scores[need.fits(columns) == TRUE] < NEAR_ENOUGH).any()]
    if not weak:
        return
    promise = page_promise(context, near, weak)
    promise[[-1, *map(arrays.place, graph.lists)]] = -np.inf
    best = np.argsort(-promise, kind="stable")[: np.isfinite(promise).sum()]
    yield from filter(graph.is_unread, map(arrays.items.__getitem__, best))


def page_promise(context: Context, near: Nearness, needs: Sequence[Need]) -> Floats:
    """For each item, the log of how likely its page is to list near items for any of the needs."""
    promises = []
    for need in needs:
        signals = page_signals(context, near, need)
        terms = [weight * signals[name] for name, weight in NEXT_PAGE.items()]
        promises.append(np.log(need.size) + np.sum(terms, axis=0))
    return np.asarray(np.max(promises, axis=0))


def page_signals(context: Context, near: Nearness, need: Need) -> dict[str, Floats]:
    query, graph, _ = context
    arrays = graph.arrays()
    columns = arrays.columns
    on_shelf = np.zeros(arrays.size)
    on_shelf[[arrays.place(id) for id in query.own]] = 1
    chance = np.append(need.fits(columns) / TRUE, 0)  # a half where the card does not say
    share = (arrays.to_pages(chance[arrays.listed]) + chance) / (arrays.lengths + 1)
    margin = need.margin(columns)
    return near.signals | {
        "nearness": near.scores,
        "in_group": chance,
        "group_share": np.log(arrays.over_listers(share) + 0.1),
        "near_cut": chance if margin is None else np.append(quantiles(margin), 0),
        "on_shelf": on_shelf,
        "times_listed": np.log1p(arrays.times_listed),
        "in_group_listed": chance * np.log1p(arrays.times_listed),
    }

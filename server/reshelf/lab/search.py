"""The search experiment of Sato, "Towards Principled User-side Recommender Systems" (CIKM 2022)."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from reshelf.engine.attributes.columns import Columns
from reshelf.engine.inputs import Site
from reshelf.engine.memory_cache import MemoryCache
from reshelf.engine.select import select
from reshelf.lab.plots import panels
from reshelf.lab.search_site import Case, K, SimulatedSite, drive, halves
from reshelf.rules import MAX_BUDGET, Rules, parse_rules

METHODS = (
    "oracle",
    "post_process",
    "private_rank",
    "private_walk",
    "etp",
    "consul",
    "guided",
    "personal",
)
LOCAL_BUDGET = 100
OFTEN_UNMET = 0.2  # the plot marks such methods, as a list that misses its quotas recalls more
_PAPER_METHODS = ("oracle", "private_rank", "private_walk", "consul")


@dataclass(frozen=True)
class Experiment:
    name: str
    data: str
    group: Mapping[str, object]
    # Recall (for Adult, accuracy) and pages, for each of _PAPER_METHODS.
    published: Sequence[tuple[float, float | None]]


_OLD = {"attribute": "year", "below": 1990}
_RARE = {"attribute": "popularity", "below": 50}
EXPERIMENTS = [
    Experiment(
        "MovieLens 100k, before 1990",
        "movielens",
        _OLD,
        [(0.057, None), (0.055, 1682), (0.049, 154.2), (0.057, 19.6)],
    ),
    Experiment(
        "MovieLens 100k, under 50 ratings",
        "movielens",
        _RARE,
        [(0.064, None), (0.062, 1682), (0.054, 44.0), (0.060, 4.6)],
    ),
    Experiment(
        "Last.fm, under 50 listeners",
        "lastfm",
        _RARE,
        [(0.111, None), (0.107, 1507), (0.080, 74.1), (0.107, 6.5)],
    ),
    Experiment(  # the paper's figures are for Home and Kitchen
        "Amazon Beauty, under 50 reviews",
        "beauty",
        _RARE,
        [(0.057, None), (0.057, 1171), (0.048, 135.7), (0.052, 7.3)],
    ),
    Experiment(
        "Adult, by sex",
        "adult",
        {"attribute": "sex", "is": "Female"},
        [(0.788, None), (0.781, 39190), (0.762, 270.5), (0.765, 34.5)],
    ),
]


@dataclass(frozen=True, slots=True)
class Trial:
    """`accuracy` is 1 if the held-out item is listed; for Adult, the share in the seed's class."""

    accuracy: float
    ndcg: float | None
    pages: int | None
    unmet: bool


@dataclass(frozen=True, slots=True)
class Row:
    experiment: str
    method: str
    lists: int
    accuracy: float
    ndcg: float | None
    pages: float | None
    unmet: float
    published_accuracy: float | None
    published_pages: float | None


def trials(
    site: SimulatedSite, experiment: Experiment, method: str, cases: Sequence[Case]
) -> Iterator[Trial]:
    given = halves(experiment.group)
    if method not in ("oracle", "guided", "personal"):
        given |= {"method": method, "budget": MAX_BUDGET, "refine": 0}
    rules = parse_rules({"budget": LOCAL_BUDGET, "personal": method == "personal"} | given)
    for case in cases:
        if method == "oracle":
            yield _judge(site, case, *_oracle(site, case, rules), None)
        else:
            yield _judge(site, case, *search(site, case, rules, opened=rules.personal))


def search(
    site: SimulatedSite, case: Case, rules: Rules, opened: bool
) -> tuple[list[int], bool, int]:
    """The list, whether a quota is unmet, and the number of pages read, including the seed's.

    If `opened`, the cache holds the history's pages, each as it was when the reader opened it.
    """
    cache, seen = MemoryCache(), set()
    for index in case.history:
        seen.add(index)
        if opened:
            cache.add(site.page(index, seen))
    pages = partial(site.page, without=seen | {case.seed})
    reader = site.reader(case.history)
    outcome, fetches = drive(pages, case.seed, rules, cache, reader, Site(on_item_page=()))
    return [int(pick.item.id) for pick in outcome.picks], bool(outcome.unmet), 1 + fetches


def _oracle(site: SimulatedSite, case: Case, rules: Rules) -> tuple[list[int], bool]:
    order = site.hidden_order(case.seed)
    order = order[~np.isin(order, case.history)]
    columns = Columns.of_items([site.data.items[index] for index in order.tolist()])
    chosen = select(1 / np.arange(1, len(order) + 1), columns, rules, K)
    return order[chosen.indices].tolist(), bool(chosen.unmet)


def _judge(
    site: SimulatedSite, case: Case, listed: list[int], unmet: bool, pages: int | None
) -> Trial:
    if case.target is None:
        own, *others = (site.data.items[at].attributes["income"] for at in (case.seed, *listed))
        return Trial(others.count(own) / K, None, pages, unmet)
    found = case.target in listed
    return Trial(found, found and 1 / math.log2(listed.index(case.target) + 2), pages, unmet)


def summarise(experiment: Experiment, method: str, found: Sequence[Trial]) -> Row:
    def mean(values: Sequence[float | None]) -> float | None:
        known = [value for value in values if value is not None]
        return statistics.fmean(known) if known else None

    published = dict(zip(_PAPER_METHODS, experiment.published, strict=True))
    return Row(
        experiment.name,
        method,
        len(found),
        statistics.fmean(trial.accuracy for trial in found),
        mean([trial.ndcg for trial in found]),
        mean([trial.pages for trial in found]),
        statistics.fmean(trial.unmet for trial in found),
        *published.get(method, (None, None)),
    )


def plot(rows: Sequence[Row], path: Path) -> None:
    """Accuracy against pages read, a panel for each experiment."""
    names = list(dict.fromkeys(row.experiment for row in rows))
    with panels(path, 1, len(names)) as axes:
        for name, axis in zip(names, axes[0], strict=True):
            own = [row for row in rows if row.experiment == name]
            for row in own:
                style = {"color": f"C{METHODS.index(row.method)}", "label": row.method}
                if row.pages is None:
                    axis.axhline(row.accuracy, linestyle="--", **style)
                else:
                    axis.plot(row.pages, row.accuracy, "o", **style)
                    if row.unmet >= OFTEN_UNMET:
                        note = f" {row.unmet:.0%} unmet"
                        axis.annotate(note, (row.pages, row.accuracy), size="x-small", va="bottom")
            measure = "accuracy" if own[0].ndcg is None else "recall"
            axis.set(title=name, xlabel="pages read", ylabel=measure, xscale="log")
            axis.set_ylim(0, 1.1 * max(row.accuracy for row in own) or 1)
        axes[0][0].legend(fontsize="small", ncols=2, loc="lower center")

"""Fetches of the guided search beside CONSUL's: `python -m benchmarks.fetches --data DIR`.

Each list has ten items, five in a group and five outside it. Fetches leave out the seed's page,
and `refine` is 0, so they are those that meet the rules.
"""

import argparse
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import binom

from benchmarks.quality import ON_CARDS, SESSION, Setting, site_of
from benchmarks.report import row, verdict
from reshelf.engine.inputs import Site
from reshelf.engine.memory_cache import MemoryCache
from reshelf.engine.outcome import Outcome
from reshelf.lab.search_site import Case, Pages, SimulatedSite, drive, halves
from reshelf.rules import parse_rules
from reshelf_scrapers import Page

METHODS = ("consul", "guided")

SETTINGS = [
    Setting("MovieLens, before 1990", "movielens", {"attribute": "year", "below": 1990}),
    Setting("MovieLens, under 50 ratings", "movielens", {"attribute": "popularity", "below": 50}),
    Setting("Last.fm, under 50 listeners", "lastfm", {"attribute": "popularity", "below": 50}),
    Setting("Netflix, before 2010", "netflix", {"attribute": "year", "below": 2010}),
    Setting("Netflix, before 2018", "netflix", {"attribute": "year", "below": 2018}),
    Setting("Netflix, no English audio", "netflix", {"attribute": "audio", "is": "English"}),
    Setting("Netflix, documentary", "netflix", {"attribute": "genre", "is": "Documentary"}),
]
# These played no part in choosing the search's weights.
HELD_OUT = [
    Setting("MovieLens, horror", "movielens", {"attribute": "genres", "is": "Horror"}),
    Setting("Last.fm, electronic", "lastfm", {"attribute": "genres", "is": "electronic"}),
    Setting("Netflix, Hindi audio", "netflix", {"attribute": "audio", "is": "Hindi"}),
    Setting("Netflix, romance", "netflix", {"attribute": "genre", "is": "Romance"}),
    Setting("Adult, women", "adult", {"attribute": "sex", "is": "Female"}),
]


@dataclass
class Scores:
    fetches: list[int] = field(default_factory=list)
    unmet: list[bool] = field(default_factory=list)
    hits: list[bool] = field(default_factory=list)
    ranks: list[int] = field(default_factory=list)  # of added items, in the site's hidden order

    def add(self, site: SimulatedSite, case: Case, outcome: Outcome, fetches: int) -> None:
        listed = [int(pick.item.id) for pick in outcome.picks]
        self.fetches.append(fetches)
        self.unmet.append(bool(outcome.unmet))
        if case.target is not None:
            self.hits.append(case.target in listed)
            ranks = 1 + np.flatnonzero(np.isin(site.hidden_order(case.seed), listed))
            self.ranks += ranks[ranks > len(listed)].tolist()


def hiding(pages: Pages, attribute: str) -> Pages:
    """The same pages, with the attribute removed from cards, so that it needs a look-up."""

    def page(index: int) -> Page:
        whole = pages(index)
        cards = [
            replace(card, attributes={n: v for n, v in card.attributes.items() if n != attribute})
            for card in whole.related
        ]
        return Page(whole.item, cards)

    return page


def mean(values: Sequence[float]) -> float:
    return statistics.fmean(values)


def pair(both: Sequence[Scores], show: Callable[[Scores], str]) -> str:
    return " / ".join(map(show, both))


def quality(both: Sequence[Scores]) -> list[str]:
    if not both[0].hits:
        return [pair(both, lambda each: f"{mean(each.unmet):.1%}"), "", ""]
    return [
        pair(both, lambda each: f"{mean(each.unmet):.1%}"),
        pair(both, lambda each: f"{mean(each.hits):.3f}"),
        pair(both, lambda each: f"{statistics.median(each.ranks or [0]):.0f}"),
    ]


def no_worse(both: Sequence[Scores]) -> bool:
    """No more lists unmet, and recall not lower by a sign test at the 5% level."""
    consul, guided = both
    won = [ours for ours, theirs in zip(guided.hits, consul.hits, strict=True) if ours != theirs]
    chance = binom.cdf(sum(won), len(won), 0.5)
    return sum(guided.unmet) <= sum(consul.unmet) and bool(chance >= 0.05)


def header(title: str, *names: str) -> None:
    print(f"\n### {title}\n\nPairs are CONSUL / guided.\n")
    row("setting", *names, "unmet", "recall", "median hidden rank of added items", "target")
    row(*["---"] * (len(names) + 5))


class Benchmark:
    def __init__(self, folder: Path, lists: int, users: int, sample: int) -> None:
        self.site = partial(site_of, folder=folder)
        self.lists, self.users, self.sample = lists, users, sample

    def cold(self, setting: Setting, method: str, looked_up: bool = False) -> Scores:
        site, scores = self.site(setting.data), Scores()
        rules = parse_rules(halves(setting.group) | {"method": method, "refine": 0, "budget": 100})
        attribute = str(setting.group["attribute"])
        pages = hiding(site.page, attribute) if looked_up else site.page
        told = Site(on_item_page=[attribute]) if looked_up else ON_CARDS
        for case in site.cases(self.lists // (4 if looked_up else 1), self.sample):
            reader = site.reader(case.history)
            scores.add(site, case, *drive(pages, case.seed, rules, MemoryCache(), reader, told))
        return scores

    def sessions(self, site: SimulatedSite, count: int) -> Iterator[list[Case]]:
        """Users' last 30 pages, and the one after."""
        long = [case for case in site.cases(None, self.sample) if len(case.history) >= SESSION]
        for case in long[:count]:
            order = [*case.history, case.seed, case.target]
            steps = range(len(order) - SESSION - 2, len(order) - 1)
            yield [Case(order[at], order[:at], order[at + 1]) for at in steps]

    def warm(self, setting: Setting, method: str) -> Scores:
        site, scores = self.site(setting.data), Scores()
        rules = parse_rules(halves(setting.group) | {"method": method, "refine": 0, "budget": 100})
        for session in self.sessions(site, self.users):
            kept = MemoryCache()
            for case in session[1:]:
                reader = site.reader(case.history)
                scores.add(site, case, *drive(site.page, case.seed, rules, kept, reader, ON_CARDS))
        return scores

    def offline(self, setting: Setting, method: str) -> Scores:
        site, scores = self.site(setting.data), Scores()
        rules = parse_rules(halves(setting.group) | {"method": method, "refine": 0, "budget": 0})
        for *opened, case in self.sessions(site, self.lists):
            kept = MemoryCache()
            for earlier in opened:
                kept.add(site.page(earlier.seed))
            reader = site.reader(case.history)
            scores.add(site, case, *drive(site.page, case.seed, rules, kept, reader, ON_CARDS))
        return scores

    def ratios(self, title: str, settings: Sequence[Setting], looked_up: bool = False) -> None:
        targeted = settings is SETTINGS
        header(title, "fetches", "ratio")
        ratios = []
        for setting in settings:
            both = [self.cold(setting, method, looked_up) for method in METHODS]
            ratios.append(mean(both[1].fetches) / mean(both[0].fetches))
            fetches = pair(both, lambda each: f"{mean(each.fetches):.1f}")
            met = verdict(ratios[-1] <= 0.65 and no_worse(both)) if targeted else ""
            row(setting.name, fetches, f"{ratios[-1]:.2f}", *quality(both), met)
        overall = statistics.geometric_mean(ratios)
        met = verdict(overall <= 0.35) if targeted else ""
        row("geometric mean", "", f"{overall:.3f}", "", "", "", met)

    def empty_cache(self) -> None:
        self.ratios("Empty cache: at most 0.65 of CONSUL's fetches, and 0.35 overall", SETTINGS)

    def held_out(self) -> None:
        self.ratios("Empty cache, held-out settings", HELD_OUT)

    def look_ups(self) -> None:
        self.ratios("Cards lack the attribute", [SETTINGS[0], SETTINGS[4]], looked_up=True)

    def in_order(self) -> None:
        header("30 pages in a user's order: at most 0.5 fetches a list", "fetches")
        for setting in SETTINGS[:3]:
            both = [self.warm(setting, method) for method in METHODS]
            fetches = pair(both, lambda each: f"{mean(each.fetches):.2f}")
            met = mean(both[1].fetches) <= 0.5 and no_worse(both)
            row(setting.name, fetches, *quality(both), verdict(met))

    def no_fetch(self) -> None:
        header("No fetch after 30 opened pages: quotas met twice as often", "met")
        for setting in SETTINGS[:3]:
            both = [self.offline(setting, method) for method in METHODS]
            consul, guided = (1 - mean(each.unmet) for each in both)
            met = verdict(guided >= 2 * consul)
            row(setting.name, f"{consul:.0%} / {guided:.0%}", *quality(both), met)


def main() -> None:
    parts = ["empty_cache", "held_out", "look_ups", "in_order", "no_fetch"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data sets' folder")
    parser.add_argument("--lists", type=int, default=300, help="lists for each setting")
    parser.add_argument("--users", type=int, default=60, help="users who open 30 pages")
    parser.add_argument("--sample", type=int, default=0, help="the seed that draws them")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    given = parser.parse_args()
    benchmark = Benchmark(given.data, given.lists, given.users, given.sample)
    for part in given.only:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()

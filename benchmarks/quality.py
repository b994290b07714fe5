"""How good the added items are: `python -m benchmarks.quality --data DIR`.

All at the default budget, beside CONSUL. An added item is one that is not on the seed's own list.
docs/results.md defines fit, variety and hidden picks.
"""

import argparse
import statistics
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.report import header, row
from reshelf.candidates.catalogue import CatalogueSource
from reshelf.engine.attributes.columns import Columns
from reshelf.engine.attributes.conditions import TRUE, truth
from reshelf.engine.inputs import Site
from reshelf.engine.memory_cache import MemoryCache
from reshelf.lab.datasets import load
from reshelf.lab.search_site import K, SimulatedSite, drive, halves
from reshelf.rules import parse_rules
from reshelf_scrapers import Page

SESSION = 30
ON_CARDS = Site(on_item_page=())


@dataclass(frozen=True)
class Setting:
    name: str
    data: str
    group: dict


# The weights are fitted on these, with other users and seeds than the benchmark draws.
SESSIONS = [
    Setting("MovieLens, before 1990", "movielens", {"attribute": "year", "below": 1990}),
    Setting("MovieLens, under 50 ratings", "movielens", {"attribute": "popularity", "below": 50}),
    Setting("MovieLens, horror", "movielens", {"attribute": "genres", "is": "Horror"}),
    Setting("Last.fm, under 50 listeners", "lastfm", {"attribute": "popularity", "below": 50}),
]
PICKS = [
    Setting("Netflix, before 2010", "netflix", {"attribute": "year", "below": 2010}),
    Setting("Netflix, before 2018", "netflix", {"attribute": "year", "below": 2018}),
]
HELD_OUT_SESSIONS = [
    Setting("MovieLens, romance", "movielens", {"attribute": "genres", "is": "Romance"}),
    Setting("Last.fm, electronic", "lastfm", {"attribute": "genres", "is": "electronic"}),
    Setting("Amazon Beauty, under 15 buyers", "beauty", {"attribute": "popularity", "below": 15}),
]
HELD_OUT_PICKS = [
    Setting("Netflix, Hindi audio", "netflix", {"attribute": "audio", "is": "Hindi"}),
    Setting("Netflix, romance", "netflix", {"attribute": "genre", "is": "Romance"}),
    Setting("Netflix, rated A", "netflix", {"attribute": "maturity", "is": "A"}),
]


@cache
def site_of(name, folder):
    return SimulatedSite(load(name, folder))


def members(site, quota):
    return truth(quota, Columns.of_items(site.data.items)) == TRUE


def browse(site, setting, users, sample, rules=(), pages=SESSION, catalogue=None, drive=drive):
    """Each user opens their last pages in order. Gives fit, variety, fetches and lists unmet."""
    rules = parse_rules(halves(setting.group) | dict(rules))
    groups = [members(site, quota) for quota in rules.quotas]
    gained = possible = 0.0
    distinct, fetches, unmet = [], [], []
    long = [case for case in site.cases(None, sample) if len(case.history) >= pages]
    for case in long[:users]:
        order, kept, shown = [*case.history, case.seed], MemoryCache(), Counter()
        ours, best = [], []
        for at in range(len(order) - pages, len(order)):
            seed, page = order[at], site.page(order[at])
            reader = replace(site.reader(order[:at]), passed_over=lambda ids, shown=shown: shown)
            if catalogue:
                reader = replace(reader, sources=[CatalogueSource(catalogue, page, reader.hidden)])
            outcome, count = drive(site.page, seed, rules, kept, reader, ON_CARDS)
            fetches.append(count)
            unmet.append(bool(outcome.unmet))
            own = [int(item.id) for item in page.related]
            added = [id for pick in outcome.picks if (id := int(pick.item.id)) not in own]
            shown.update(map(str, added))
            similarity = site.similarities(seed)
            for group in groups:
                needed = K // 2 - sum(group[id] for id in own if id not in order[:at])
                if needed > 0:
                    unseen = np.setdiff1d(np.flatnonzero(group), [*order[: at + 1], *own])
                    top = unseen[np.argsort(-similarity[unseen])[:needed]].tolist()
                    found = [id for id in added if group[id]][:needed]
                    gains = similarity - similarity[unseen].mean()
                    gained, possible = gained + gains[found].sum(), possible + gains[top].sum()
                    ours, best = ours + found, best + top
        if ours:
            distinct.append([len(set(ids)) / len(ids) for ids in (ours, best)])
    variety = np.divide(*np.mean(distinct, axis=0))
    return gained / possible, variety, statistics.fmean(fetches), statistics.fmean(unmet)


def hidden_picks(site, setting, lists, sample, rules=(), drive=drive):
    """Takes a group's items off a real list, and asks for as many. Gives the share that return."""
    group = members(site, parse_rules(halves(setting.group)).quotas[0])
    removed = returned = 0
    fetches = []
    for case in site.cases(None, sample):
        whole = site.page(case.seed)
        hidden = {item.id for item in whole.related if group[int(item.id)]}
        if not 1 <= len(hidden) <= 4:
            continue
        cut = Page(whole.item, [item for item in whole.related if item.id not in hidden])

        def page(index, seed=case.seed, cut=cut):
            return cut if index == seed else site.page(index)

        quotas = [setting.group | {"at_least": len(hidden)}]
        asked = parse_rules({"k": len(whole.related), "quotas": quotas, **dict(rules)})
        outcome, count = drive(page, case.seed, asked, MemoryCache(), site.reader(()), ON_CARDS)
        removed += len(hidden)
        returned += len(hidden & {pick.item.id for pick in outcome.picks})
        fetches.append(count)
        if len(fetches) == lists:
            break
    return returned / removed, statistics.fmean(fetches)


def unmet_when_cold(site, setting, lists, sample, rules=()):
    rules = parse_rules(halves(setting.group) | {"refine": 0} | dict(rules))
    outcomes = (
        drive(site.page, case.seed, rules, MemoryCache(), site.reader(case.history), ON_CARDS)[0]
        for case in site.cases(lists, sample)
    )
    return statistics.fmean(bool(outcome.unmet) for outcome in outcomes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data sets' folder")
    parser.add_argument("--users", type=int, default=20, help="users who open 30 pages")
    parser.add_argument("--lists", type=int, default=300, help="seeds for each Netflix setting")
    given = parser.parse_args()
    methods = [{"method": "consul"}, {"refine": 0}, {}]

    def show(name, results):
        row(name, *(" / ".join(f"{x:.2f}" for x in each) for each in zip(*results, strict=True)))

    print("Triples are CONSUL / refine = 0 / default.")
    for title, settings in (("30 pages", SESSIONS), ("held out", HELD_OUT_SESSIONS)):
        header(title, "fit", "variety", "fetches", "unmet")
        table = []
        for each in settings:
            site = site_of(each.data, given.data)
            table.append([browse(site, each, given.users, 0, rules) for rules in methods])
            show(each.name, table[-1])
        means = np.mean(table, axis=0)
        means[:, 0] = np.exp(np.log(np.array(table)[:, :, 0]).mean(axis=0))
        show("mean (geometric for fit)", means)
    for title, settings in (("Netflix's lists", PICKS), ("held out", HELD_OUT_PICKS)):
        header(title, "hidden picks", "fetches", "unmet at five and five")
        for each in settings:
            site = site_of(each.data, given.data), each, given.lists, 0
            show(each.name, [(*hidden_picks(*site, m), unmet_when_cold(*site, m)) for m in methods])


if __name__ == "__main__":
    main()

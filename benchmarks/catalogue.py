"""What a catalogue is worth: `python -m benchmarks.catalogue --data DIR`.

The site is simulated from MovieLens 100k, and the catalogue has MovieLens 1M's ratings, which are
other people's. Poor catalogues are made from the same data.
"""

import argparse
import random
from pathlib import Path
from statistics import geometric_mean

from benchmarks.quality import HELD_OUT_SESSIONS, SESSIONS, browse, site_of
from benchmarks.report import header, row, verdict
from benchmarks.simulated_catalogue import in_memory, movielens_1m

SETTINGS = [each for each in SESSIONS if each.data == "movielens"]
HELD_OUT = [each for each in HELD_OUT_SESSIONS if each.data == "movielens"]
TARGET = 0.55
NOISE = 0.02


def catalogues(items, ratings):
    ids = [item.id for item in items]
    wrong = dict(zip(ids, random.Random(0).sample(ids, len(ids)), strict=True))
    return {
        "none": None,
        "whole": in_memory(items, ratings),
        "half of the films": in_memory(items[::2], ratings),
        "no ratings": in_memory(items, []),
        "ratings of the wrong films": in_memory(items, [(u, wrong[id], r) for u, id, r in ratings]),
    }


def first_day(site, catalogue, lists):
    header("empty cache, no fetch", "fit", "lists unmet")
    fits = []
    for each in SETTINGS + HELD_OUT:
        fit, _, _, unmet = browse(site, each, lists, 0, {"budget": 0}, 1, catalogue)
        fits.append(fit)
        name = each.name + (" (held out)" if each in HELD_OUT else "")
        row(name, f"{fit:.2f}", f"{unmet:.0%}")
    mean = geometric_mean(fits[: len(SETTINGS)])
    print(f"\nGeometric mean {mean:.2f}, target {TARGET}: {verdict(mean >= TARGET)}.")


def never_worse(site, made, users):
    """With the default budget, and with none, as on a site that may not be fetched."""
    for title, rules in (("default budget", {}), ("no fetch", {"budget": 0})):
        header(f"30 pages, {title}: fit (fetches)", *made, f"none worse by {NOISE}")
        for each in SETTINGS + HELD_OUT:
            found = [browse(site, each, users, 0, rules, catalogue=one) for one in made.values()]
            cells = (f"{fit:.2f} ({fetches:.1f})" for fit, _, fetches, _ in found)
            row(each.name, *cells, verdict(min(one[0] for one in found) >= found[0][0] - NOISE))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data sets' folder")
    parser.add_argument("--lists", type=int, default=300, help="lists with an empty cache")
    parser.add_argument("--users", type=int, default=6, help="users who open 30 pages")
    given = parser.parse_args()
    site = site_of("movielens", given.data)
    made = catalogues(site.data.items, list(movielens_1m(given.data, site.data.items)))
    first_day(site, made["whole"], given.lists)
    if given.users:
        never_worse(site, made, given.users)


if __name__ == "__main__":
    main()

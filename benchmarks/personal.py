"""What `personal` adds to recall: `python -m benchmarks.personal --data DIR`.

The search experiment with and without the rule. The cache holds the pages of the user's history.
"""

import argparse
from pathlib import Path
from statistics import fmean

from benchmarks.report import row, verdict
from reshelf.lab.datasets import load
from reshelf.lab.search import EXPERIMENTS, LOCAL_BUDGET, search, trials
from reshelf.lab.search_site import SimulatedSite, halves
from reshelf.rules import parse_rules

TIMES_THE_ORACLE = {"lastfm": 1.6}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data sets' folder")
    parser.add_argument("--users", type=int, help="a sample of this many (default: all)")
    parser.add_argument("--only", help="one data set, such as lastfm")
    given = parser.parse_args()
    print("Pairs are without / with `personal`. Targets: no lower recall and no more fetches with")
    print("it, and on Last.fm 1.6 times the oracle's recall. The aim is 2 times everywhere.\n")
    row("setting", "users", "oracle", "recall", "times the oracle", "fetches", "target")
    row(*["---"] * 7)
    for experiment in EXPERIMENTS:
        if experiment.data == "adult" or given.only not in (None, experiment.data):
            continue
        site = SimulatedSite(load(experiment.data, given.data))
        cases = site.cases(given.users)
        oracle = fmean(trial.accuracy for trial in trials(site, experiment, "oracle", cases))
        recalls, fetches = [], []
        for personal in (False, True):
            extra = {"budget": LOCAL_BUDGET, "personal": personal}
            rules = parse_rules(halves(experiment.group) | extra)
            found = [(case, *search(site, case, rules, opened=True)) for case in cases]
            recalls.append(fmean(case.target in listed for case, listed, _, _ in found))
            fetches.append(fmean(pages - 1 for *_, pages in found))
        least = max(recalls[0], TIMES_THE_ORACLE.get(experiment.data, 0) * oracle)
        row(
            experiment.name,
            len(cases),
            f"{oracle:.3f}",
            f"{recalls[0]:.3f} / {recalls[1]:.3f}",
            f"{recalls[1] / oracle:.2f}",
            f"{fetches[0]:.2f} / {fetches[1]:.2f}",
            verdict(recalls[1] >= least and fetches[1] <= fetches[0]),
        )


if __name__ == "__main__":
    main()

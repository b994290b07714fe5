"""Five-fold MAE and KS of every rating model, beside the figures of Kamishima et al."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.report import header, row, verdict
from reshelf import ratings
from reshelf.ratings import Settings

# MAE and KS of PMF, and of PMF-r by matching means. Flixster's are for the full data set.
PUBLISHED = {
    "year": {"pmf": (0.685, 0.1687), "pmf-r": (0.697, 0.0271)},
    "gender": {"pmf": (0.685, 0.0389), "pmf-r": (0.694, 0.0050)},
    "flixster": {"pmf": (0.655, 0.1523), "pmf-r": (0.653, 0.0165)},
}
RUNS = [
    Settings("pmf"),
    *(Settings("pmf-r", term) for term in ("mean-m", "bdist-m", "mi-normal")),
    *(Settings(model) for model in ("lcm", "lcm-1", "lcm-2")),
]
FOLDS = 5


def data_sets(folder):
    million = folder / "ml-1m"
    table = next(million.glob("ratings*.dat*"))
    by_year = ratings.read(table, "year", items=million / "movies.dat", cuts=[1991])
    yield "MovieLens 1M by year", "year", by_year
    yield "MovieLens 1M by gender", "gender", ratings.read(table, "2", users=million / "users.dat")
    flixster = ratings.read(folder / "flixster-3k/ratings.csv")
    counts = np.bincount(flixster.events.items)
    popular = counts >= np.quantile(counts, 0.99)
    grouped = flixster.grouped(popular[flixster.events.items], name="popular")
    yield "Flixster 3k by popularity (top 1% of items)", "flixster", grouped


def target(key, result, floor):
    """The most MAE and KS that the row may have; None where nothing is asked of it."""
    model = result.settings.model
    if key == "flixster" or model not in PUBLISHED[key]:
        return None
    mae, ks = PUBLISHED[key]["pmf-r" if result.repair else model]
    if not result.repair:
        return mae + 0.01, ks + 0.01 if model == "pmf-r" else None
    if key == "year":
        return mae, ks / 2
    # One KS has a standard deviation of 0.3 of its mean: allow two standard errors over the folds.
    return mae, floor * (1 + 2 * 0.3 / FOLDS**0.5)


def cells(key, result, floor):
    most = target(key, result, floor)
    if most is None:
        return [f"{result.mae:.3f} / {result.ks:.4f}", ""]
    met = result.mae <= most[0] and (most[1] is None or result.ks <= most[1])
    limits = f"{most[0]:.3f} / " + ("any" if most[1] is None else f"{most[1]:.4f}")
    return [f"{result.mae:.3f} / {result.ks:.4f}", f"{limits}: {verdict(met)}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds ml-1m and flixster-3k")
    for title, key, data in data_sets(parser.parse_args().data):
        floor = ratings.ks_floor(data, FOLDS)
        sizes = " and ".join(f"{size:,}" for size in np.bincount(data.events.groups))
        print(f"\n{title}: groups of {sizes} ratings; sampling floor of KS {floor:.4f}")
        header("model", "published", "MAE / KS", "target", "with repair", "target")
        for run in RUNS:
            plain, repaired = ratings.evaluate(data, run, repairs=[0, 1], folds=FOLDS)
            known = PUBLISHED[key].get(run.label.removesuffix(" mean-m"))
            published = f"{known[0]:.3f} / {known[1]:.4f}" if known else ""
            row(run.label, published, *cells(key, plain, floor), *cells(key, repaired, floor))


if __name__ == "__main__":
    main()

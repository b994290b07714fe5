"""Time to fit, beside Surprise's SVD and cornac's MF with their defaults, and peak memory.

Each fit is timed on one thread, by CPU time, from the library's own form of the same 80% of the
ratings. The fits take turns, and the median of the rounds is shown. `pmf, cut short` is the default
fit, stopped at the first sweep whose MAE is no worse than cornac's final one.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from unittest.mock import patch

import cornac
import numpy as np
import pandas as pd
import surprise
from threadpoolctl import threadpool_limits

from benchmarks.report import header, row, verdict
from reshelf import ratings
from reshelf.ratings import solver
from reshelf.ratings.evaluation import split
from reshelf.ratings.events import quiet
from reshelf.ratings.predictor import fit_predictor

# Run from a small process: a child's peak memory starts at its parent's.
PEAK_OF_COMMAND = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def mae_of(predictions, test):
    return np.abs(np.ravel(predictions) - test.ratings).mean()


def contenders(train, test):
    """For each library, its fit and how its result predicts the test ratings."""
    columns = train.users.tolist(), train.items.tolist(), train.ratings.tolist()
    pairs = list(zip(test.users.tolist(), test.items.tolist(), strict=True))
    plain = ratings.Ratings.of(*columns)
    grouped = plain.grouped([group if group >= 0 else None for group in train.groups.tolist()])
    frame = pd.DataFrame(dict(enumerate(columns)))
    trainset = surprise.Dataset.load_from_df(frame, surprise.Reader()).build_full_trainset()
    dataset = cornac.data.Dataset.from_uir(list(zip(*columns, strict=True)), seed=0)

    def ours(model):
        return model.predict(test.users, test.items)

    def cornacs(model):
        places = ((dataset.uid_map.get(user), dataset.iid_map.get(item)) for user, item in pairs)
        return [dataset.global_mean if None in place else model.rate(*place) for place in places]

    def cornac_fit():
        return cornac.models.MF(seed=0, num_threads=1).fit(dataset)

    def cut_short(sweeps):
        with patch.object(solver, "MAX_SWEEPS", sweeps):
            return fit_predictor(plain.events, ratings.Settings(), quiet)

    def of_predictor(predictor):
        return ours(replace(whole, predictor=predictor))

    whole, goal = ratings.fit(plain, "pmf"), mae_of(cornacs(cornac_fit()), test)
    counts = range(1, solver.MAX_SWEEPS)
    enough = next(n for n in counts if mae_of(of_predictor(cut_short(n)), test) <= goal)
    return {
        "Surprise SVD": (
            lambda: surprise.SVD(random_state=0).fit(trainset),
            lambda model: [model.predict(*pair).est for pair in pairs],
        ),
        "cornac MF": (cornac_fit, cornacs),
        "pmf, cut short": (lambda: cut_short(enough), of_predictor),
        "pmf": (lambda: ratings.fit(plain, "pmf"), ours),
        "pmf-r": (lambda: ratings.fit(grouped, "pmf-r"), ours),
    }


def race(name, data, rounds):
    left_out = split(replace(data.events, groups=np.zeros_like(data.events.groups)), 5) == 0
    test = data.events.take(left_out)
    entries = contenders(data.events.take(~left_out), test)
    times, models = {entry: [] for entry in entries}, {}
    for _ in range(rounds):
        for entry, (fit, _) in entries.items():
            start = time.process_time()
            models[entry] = fit()
            times[entry].append(time.process_time() - start)
    seconds = {entry: median(own) for entry, own in times.items()}
    mae = {entry: mae_of(predict(models[entry]), test) for entry, (_, predict) in entries.items()}
    share, multiple = seconds["pmf"] / seconds["Surprise SVD"], seconds["pmf-r"] / seconds["pmf"]
    gain = seconds["cornac MF"] / seconds["pmf, cut short"]
    targets = {
        "pmf, cut short": f"{gain:.1f} times as fast as cornac; at least 2: {verdict(gain >= 2)}",
        "pmf": f"{share:.2f} of Surprise's time; at most 0.5, at no worse MAE: "
        + verdict(share <= 0.5 and mae["pmf"] <= mae["Surprise SVD"]),
        "pmf-r": f"{multiple:.1f} times pmf's; at most 10: {verdict(multiple <= 10)}",
    }
    for entry in entries:
        row(name, entry, f"{seconds[entry]:.3f}", f"{mae[entry]:.4f}", targets.get(entry, ""))


def whole_command(table, movies):
    header("`reshelf ratings fit`, 1M, from file to file", "CPU, s", "peak, MB", "under 1 GB")
    for model in ("pmf", "pmf-r", "lcm-2"):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "reshelf", "ratings", "fit", table, "--model", model]
            command += ["--items", movies, "--sensitive", "year", "--cut", "1991"]
            seconds, peak = subprocess.check_output(
                [sys.executable, "-c", PEAK_OF_COMMAND, *command, "--out", f"{folder}/model"],
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            ).split()
        megabytes = int(peak) / (1e6 if sys.platform == "darwin" else 1e3)
        row(model, f"{float(seconds):.1f}", f"{megabytes:.0f}", verdict(megabytes < 1e3))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds ml-100k and ml-1m")
    folder = parser.parse_args().data
    million = next(folder.glob("ml-1m/ratings*.dat*")), folder / "ml-1m/movies.dat"
    header("ratings", "model", "fit, s", "MAE", "target")
    with threadpool_limits(1):
        for name, (table, movies), rounds in (
            ("100k", (folder / "ml-100k/u.data", folder / "ml-100k/u.item"), 5),
            ("1M", million, 3),
        ):
            race(name, ratings.read(table, "year", items=movies, cuts=[1991]), rounds)
    whole_command(*million)


if __name__ == "__main__":
    main()

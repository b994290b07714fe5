"""The clickbait flag on held-out headlines, and on video titles. `--fit` refits its weights."""

import argparse
import csv
import gzip
import json
import random
import time
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from benchmarks.report import header, row, verdict
from reshelf.labels import clickbait

PUBLISHED = 0.93
MIN_COUNT = 20  # a feature must be in this many headlines, so that none can be rebuilt
MIN_WEIGHT = 0.2
# Hiding a plain title is worse than missing bait, so the threshold is the highest that keeps this
# accuracy on the validation part.
VALIDATION_ACCURACY = 0.94
CREDIT = """\
# Log-odds, in hundredths, of words and word pairs. Written by benchmarks/clickbait.py.
# "^" is the start of a title, and "#" a number.
# Fitted on the data of Chakraborty, Paranjape, Kakarla and Ganguly, "Stop Clickbait: Detecting and
# Preventing Clickbaits in Online News Media", ASONAM 2016: github.com/bhargaviparanjape/clickbait.
# That data is under the MIT licence, copyright (c) 2016 its authors. None of it is included here.
"""


def headlines(data):
    """Pairs of a distinct headline and its label: 60% to fit, 20% to validate and 20% held out."""
    parts = [], [], []
    for name, label in (("clickbait", True), ("non_clickbait", False)):
        with gzip.open(
            data / f"clickbait-headlines/{name}_data.gz", "rt", encoding="utf-8"
        ) as file:
            for title in dict.fromkeys(filter(None, map(str.strip, file))):
                parts[min(zlib.crc32(title.lower().encode()) % 5, 2)].append((title, label))
    return parts[::-1]


def fit(training, validation):
    counts = Counter(each for title, _ in training for each in clickbait.features(title))
    names = sorted(name for name, count in counts.items() if count >= MIN_COUNT)
    columns = {name: at for at, name in enumerate(names)}

    def matrix(pairs):
        cells = [
            (at, columns[name])
            for at, (title, _) in enumerate(pairs)
            for name in clickbait.features(title) & columns.keys()
        ]
        x = csr_array((np.ones(len(cells)), np.transpose(cells)), (len(pairs), len(names)))
        return x, np.array([label for _, label in pairs])

    x, y = matrix(training)

    def loss(w):
        z = x @ w
        return (np.logaddexp(0, z) - y * z).sum() + w @ w / 2, x.T @ (expit(z) - y) + w

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    weights[abs(weights) < MIN_WEIGHT] = 0
    x, y = matrix(validation)
    weights[columns[clickbait.BIAS]] -= max(
        threshold
        for threshold in np.arange(0, 4, 0.05)
        if np.mean((x @ weights > threshold) == y) >= VALIDATION_ACCURACY
    )
    lines = (
        f"{json.dumps(name, ensure_ascii=False)} = {round(100 * weight)}\n"
        for name, weight in zip(names, weights, strict=True)
        if weight
    )
    Path(clickbait.__file__).with_suffix(".toml").write_text(CREDIT + "".join(lines), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    training, validation, held_out = headlines(options.data)
    if options.fit:
        fit(training, validation)

    start = time.process_time()
    marked = np.array([clickbait.is_clickbait(title) for title, _ in held_out])
    micros = (time.process_time() - start) / len(marked) * 1e6
    truth = np.array([label for _, label in held_out])
    accuracy = np.mean(marked == truth)
    header("held-out headlines", "accuracy", "precision", "recall", "µs each", "published 93%")
    shares = (f"{share:.1%}" for share in (accuracy, truth[marked].mean(), marked[truth].mean()))
    row(len(truth), *shares, round(micros), verdict(accuracy >= PUBLISHED))

    with (options.data / "youtube-titles/titles.csv").open(encoding="utf-8") as file:
        videos = list(csv.DictReader(file))
    bait = [video for video in videos if clickbait.is_clickbait(video["title"])]
    counts = Counter(video["category"] for video in bait)
    header("videos", "titles", "marked")
    row("all", len(videos), f"{len(bait) / len(videos):.0%}")
    for category, size in Counter(video["category"] for video in videos).most_common(10):
        row(category, size, f"{counts[category] / size:.0%}")
    print("\nSome that are marked:")
    for video in random.Random(0).sample(bait, 40):
        print("-", video["title"])


if __name__ == "__main__":
    main()

"""The embedding against cblearn, on Adult and on Netflix: python -m benchmarks.map --data DIR"""

import argparse
import csv
import gzip
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree, procrustes

from benchmarks.report import header, row, verdict
from reshelf.engine.embedding import embed, hop_start, link_graph, refine

K = 9
NETFLIX = """
name = "titles"
hosts = ["titles.example"]
item = '^/(?P<id>\\d+)'
url = "/{id}"
shelf = { select = "ul", card = "li" }
"""


def nearest_lists(features):
    """Each row's K nearest others. Rows may be equal, so a row need not be its own nearest."""
    nearest = KDTree(features).query(features, K + 1)[1]
    return {str(i): [str(j) for j in near if j != i][:K] for i, near in enumerate(nearest)}


def disparity(truth, points):
    return procrustes(truth, points)[2]


def adult_people(data):
    """The published demonstration's 100 people: age and log10 of capital gain."""
    with gzip.open(data / "adult" / "adult.data.gz", "rt") as file:
        people = np.array([(cells[0], cells[10]) for cells in csv.reader(file) if cells], float)
    age, gain = people.T
    people = people[(age < 90) & (gain > 0) & (gain < 99_999)][:100]
    people[:, 1] = np.log10(people[:, 1])
    return people, (people - people.mean(axis=0)) / people.std(axis=0)


def adult(data, picture):
    people, features = adult_people(data)
    lists = nearest_lists(features)
    found = embed(lists)
    header("Adult, 100 people, 9 neighbours", "Procrustes disparity")
    row("start (MDS of hop counts)", f"{disparity(features, hop_start(link_graph(lists)[1])):.4f}")
    row("recovered", f"{disparity(features, found.points):.4f}")
    if picture:
        draw(picture, people, features, found.points)


def draw(path, people, features, points):
    from reshelf.lab.plots import panels

    truth, fitted, gap = procrustes(features, points)
    unit = np.linalg.norm(features) * people.std(axis=0)
    truth, fitted = (each * unit + people.mean(axis=0) for each in (truth, fitted))
    titles = ("Hidden features", "Recovered from the lists", f"Both: disparity {gap:.3f}")
    with panels(path, 1, 3) as grid:
        for axes, title, shown in zip(grid[0], titles, (truth, fitted, fitted), strict=True):
            axes.scatter(*shown.T, c=people[:, 1], s=16, zorder=2)
            axes.set(title=title, xlabel="age", ylabel="log10 of capital gain")
            axes.update_datalim(np.vstack([truth, fitted]))
            axes.autoscale_view()
        grid[0][2].plot(*np.stack([truth, fitted]).transpose(2, 0, 1), c="0.6", lw=0.8, zorder=1)


def timed(work, *arguments, **options):
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def triplets(graph):
    """Every (item, neighbour, non-neighbour), as cblearn takes them."""
    blocks = []
    for item in range(graph.shape[0]):
        near = graph.indices[graph.indptr[item] : graph.indptr[item + 1]]
        far = np.setdiff1d(np.arange(graph.shape[0]), [item, *near])
        blocks.append(np.stack(np.meshgrid([item], near, far), axis=-1).reshape(-1, 3))
    return np.concatenate(blocks).astype(np.uint32)


def uniform(seeds=5):
    from cblearn.embedding import SOE

    runs = []
    for seed in range(seeds):
        truth = np.random.default_rng(seed).random((1000, 2))
        graph = link_graph(nearest_lists(truth))[1]
        start = hop_start(graph)
        peer = SOE(n_components=2, random_state=seed)
        theirs, their_time = timed(peer.fit, triplets(graph), init=start.copy())
        ours, our_time = timed(refine, graph, start)
        gaps = (disparity(truth, each) for each in (start, theirs.embedding_, ours))
        runs.append((*gaps, their_time, our_time))
    at_start, their_gap, our_gap, their_time, our_time = np.median(runs, axis=0)
    header(f"1,000 uniform points, median of {seeds}", "cblearn", "Reshelf", "ratio", "at most 0.5")
    for name, theirs, ours, digits in (
        (f"disparity (the start has {at_start:.4f})", their_gap, our_gap, 4),
        ("CPU seconds", their_time, our_time, 2),
    ):
        figures = f"{theirs:.{digits}f}", f"{ours:.{digits}f}", f"{ours / theirs:.2f}"
        row(name, *figures, verdict(ours <= theirs / 2))


def netflix(data):
    """Through the command, from a cache that holds the crawl."""
    from benchmarks.running import COMMAND, environment
    from reshelf.app.service import Service
    from reshelf.lab.datasets import load
    from reshelf.store.pages import CachedPage
    from reshelf_scrapers import Item, Page

    titles = load("netflix", data)
    site = "titles.example"
    items = [
        Item(site, i.id, f"https://{site}/{i.id}", i.title, None, i.attributes)
        for i in titles.items
    ]
    with tempfile.TemporaryDirectory() as home:
        with Service.open(Path(home)) as service, service.store.db.write():
            (service.home.scrapers / "titles.toml").write_text(NETFLIX)
            for item, listed in zip(items, titles.lists, strict=True):
                page = Page(item, [items[n] for n in listed])
                service.store.pages.put(CachedPage(page, "service", time.time()))
        header(f"{len(items):,} Netflix titles", "CPU seconds", "peak MB", "under 1 GB")
        reports = []
        for dimensions in ("2", "8"):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            command = [COMMAND, "leaks", site, "--json", "--dimensions", dimensions]
            reports.append(json.loads(subprocess.check_output(command, env=environment(home))))
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            seconds, peak = sum(after[:2]) - sum(before[:2]), after.ru_maxrss / 1024
            row(
                f"`reshelf leaks`, {dimensions} dimensions",
                f"{seconds:.1f}",
                f"{peak:.0f}",
                verdict(peak < 1000),
            )
    deeper = {leak["attribute"]: leak["score"] for leak in reports[1]}
    header("attribute", "items", "metric", "chance", "on the map", "in 8 dimensions")
    for leak in reports[0]:
        scores = (leak["chance"], leak["score"], deeper[leak["attribute"]])
        row(leak["attribute"], leak["items"], leak["metric"], *(f"{each:.2f}" for each in scores))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--picture", type=Path, help="Where to draw the Adult demonstration")
    options = parser.parse_args()
    netflix(options.data)  # first, since a child's peak memory counts from its parent's
    adult(options.data, options.picture)
    uniform()


if __name__ == "__main__":
    main()

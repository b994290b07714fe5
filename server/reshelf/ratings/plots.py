"""Pictures of an evaluation. Needs matplotlib, from the `lab` extra."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from reshelf.ratings.data import Ratings
from reshelf.ratings.evaluation import Result

PANELS_ACROSS = 2
BINS = 50


def plot_distributions(ratings: Ratings, results: Sequence[Result], path: Path) -> None:
    """A panel for each result, with each group's predictions."""
    rows = -(-len(results) // PANELS_ACROSS)
    figure = Figure(figsize=(10, 0.5 + 3 * rows), layout="constrained")
    events, sensitive = ratings.events, ratings.sensitive
    low, high = np.quantile([result.predictions for result in results], [0.001, 0.999])
    edges = np.histogram_bin_edges([low, high], BINS)
    first = None
    for place, result in enumerate(results, 1):
        axes = figure.add_subplot(rows, PANELS_ACROSS, place, sharex=first, sharey=first)
        first = first or axes
        for group, value in enumerate(sensitive.values):
            own = result.predictions[events.groups == group]
            shares = np.histogram(own, edges)[0] / len(own)
            label = f"{sensitive.name}: {value}".replace("$", r"\$")  # $ would start mathtext
            axes.stairs(shares, edges, linewidth=1.8, label=f" {label}")
        axes.set_title(f"{result.label}: MAE {result.mae:.3f}, KS {result.ks:.3f}", fontsize=11)
        axes.set(xlabel="predicted rating", ylabel="share of the group")
        if place == 1:
            axes.legend(frameon=False, fontsize=9, ncols=1 + len(sensitive.values) // 9)
    figure.savefig(path, dpi=120)


def plot_trade_off(results: Sequence[Result], floor: float, path: Path) -> None:
    """A curve for each model as repair strengthens, and one for each term as eta grows."""
    curves: dict[str, list[tuple[float, Result]]] = {}
    for result in results:
        settings = result.settings
        if settings.model != "pmf-r":
            name = f"{settings.label}, by strength of repair"
            curves.setdefault(name, []).append((result.repair, result))
        elif not result.repair:
            curves.setdefault(f"{settings.label}, by eta", []).append((settings.eta, result))
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.add_subplot()
    for name, points in curves.items():
        points.sort(key=lambda point: point[0])
        places = [(result.ks or 0.0, result.mae) for _, result in points]
        [line] = axes.plot(*zip(*places, strict=True), marker="o", markersize=4, label=name)
        for end in (0, -1):
            axes.annotate(
                f"{points[end][0]:g}",
                places[end],
                xytext=(4, 5),
                textcoords="offset points",
                color=line.get_color(),
            )
    axes.axvline(floor, color="grey", linestyle=":", label="KS from sampling alone")
    axes.set(xlabel="KS (lower is more independent)", ylabel="MAE (lower is more accurate)")
    axes.margins(0.08)
    axes.set_xlim(left=0)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path, dpi=120)

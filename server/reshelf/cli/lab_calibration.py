"""`reshelf lab calibration`."""

from dataclasses import astuple
from pathlib import Path
from typing import Annotated

import typer

from reshelf.cli.output import print_json, print_table, progress
from reshelf.errors import BadInput

DATASETS = ("movielens", "lastfm")
KEPT = (("ndcg", 0.95), ("ndcg", 0.9), ("ndcg", 0.8), ("relevance", 0.95), ("relevance", 0.9))


def calibration(
    data: Annotated[
        Path, typer.Option(exists=True, file_okay=False, help="A folder that holds the data sets.")
    ],
    dataset: Annotated[
        list[str] | None, typer.Option(help="movielens or lastfm. Default: both.")
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help="greedy, mip (slow), flow or reshelf. Default: all.")
    ] = None,
    users: Annotated[int, typer.Option(min=1, help="How many users to sample.")] = 40,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the curves in this file.")] = None,
) -> None:
    """Compare calibration by Steck's greedy, the MIP, the flow network and Reshelf."""
    from reshelf.lab import calibration as experiment
    from reshelf.lab.datasets import load

    if not set(dataset or ()) <= set(DATASETS):
        raise BadInput(f"Calibration runs on {' and '.join(DATASETS)}.")
    methods = method or list(experiment.METHODS)
    if not set(methods) <= set(experiment.METHODS):
        raise BadInput(f"The methods are {', '.join(experiment.METHODS)}.")
    results = {}
    for loaded in [load(name, data) for name in dataset or DATASETS]:
        sample = experiment.users_of(loaded, users)
        with progress() as bar:
            runs = experiment.points(sample, methods)
            results[loaded.name] = list(
                bar.track(runs, len(experiment.runs(methods)), description=loaded.name)
            )
    equal = [
        {"dataset": name, "measure": measure, "kept": kept}
        | experiment.at_equal(curves, measure, kept)
        for name, curves in results.items()
        for measure, kept in KEPT
    ]
    if as_json:
        print_json({"curves": results, "least_kl": equal})
    else:
        header = ["method", "lambda", "relevance", "nDCG@10", "KL(q‖p)", "KL(p‖q)", "ms a list"]
        for name, curves in results.items():
            print_table(header, (_cells(astuple(point)) for point in curves), name)
        title = "Least KL(q‖p) that keeps a part of the uncalibrated nDCG or relevance"
        print_table(list(equal[0]), (_cells(tuple(row.values())) for row in equal), title)
    if plot:
        experiment.plot(results, plot)


def _cells(values: tuple[object, ...]) -> list[object]:
    return [f"{value:.3f}" if isinstance(value, float) else value for value in values]

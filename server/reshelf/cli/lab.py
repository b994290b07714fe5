"""`reshelf lab`: the published experiments."""

from dataclasses import astuple
from pathlib import Path
from typing import Annotated

import typer

from reshelf.cli.output import print_json, print_table, progress, say

app = typer.Typer(name="lab", help="Run the published experiments.", no_args_is_help=True)

MAPPED_LISTS = 20  # etp embeds the whole site afresh for each
KEPT = (("ndcg", 0.95), ("ndcg", 0.9), ("ndcg", 0.8), ("relevance", 0.95), ("relevance", 0.9))

Data = Annotated[
    Path, typer.Option(exists=True, file_okay=False, help="A folder that holds the data sets.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def search(
    data: Data,
    dataset: Annotated[
        list[str] | None,
        typer.Option(
            help="movielens, lastfm, beauty or adult; may be repeated. [default: all found]"
        ),
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help="Only this method; may be repeated.")
    ] = None,
    users: Annotated[int, typer.Option(min=1, help="Lists for each method.")] = 200,
    plot: Annotated[Path | None, typer.Option(help="Write a plot to this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compare the searches by recall and by pages read."""
    from reshelf.errors import NotFound
    from reshelf.lab import search as lab
    from reshelf.lab.datasets import load
    from reshelf.lab.search_site import SimulatedSite

    methods = _chosen("--method", method, list(lab.METHODS))
    names = list(dict.fromkeys(experiment.data for experiment in lab.EXPERIMENTS))
    sites = {}
    for name in _chosen("--dataset", dataset, names):
        try:
            sites[name] = SimulatedSite(load(name, data))
        except NotFound as error:
            if dataset:
                raise
            say(f"Skipping {name}. {error}")
    if not sites:
        raise NotFound(f"None of the data sets is under {data}.")

    rows = []
    with progress() as bar:
        for experiment in (each for each in lab.EXPERIMENTS if each.data in sites):
            site = sites[experiment.data]
            runs = {
                name: site.cases(min(users, MAPPED_LISTS) if name == "etp" else users)
                for name in methods
                if site.data.histories or name != "personal"
            }
            task = bar.add_task(experiment.name, total=sum(map(len, runs.values())))
            for name, cases in runs.items():
                found = []
                for trial in lab.trials(site, experiment, name, cases):
                    found.append(trial)
                    bar.advance(task)
                rows.append(lab.summarise(experiment, name, found))

    if as_json:
        print_json(rows)
    else:
        print_table(
            ["experiment", "method", "lists", "recall", "nDCG", "pages", "unmet", "published"],
            [
                [
                    row.experiment,
                    row.method,
                    row.lists,
                    f"{row.accuracy:.3f}",
                    _figure(row.ndcg, ".3f"),
                    _figure(row.pages, ",.1f"),
                    f"{row.unmet:.0%}",
                    f"{_figure(row.published_accuracy, '.3f')} / "
                    f"{_figure(row.published_pages, ',g')}".strip(" /"),
                ]
                for row in rows
            ],
        )
        say(
            "Published: recall / pages; Amazon's are for Home and Kitchen. "
            "For Adult, recall is the share listed with the seed's income."
        )
    if plot and rows:
        lab.plot(rows, plot)


@app.command()
def calibration(
    data: Data,
    dataset: Annotated[
        list[str] | None, typer.Option(help="movielens or lastfm. Default: both.")
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help="greedy, mip (slow), flow or reshelf. Default: all.")
    ] = None,
    users: Annotated[int, typer.Option(min=1, help="How many users to sample.")] = 40,
    as_json: AsJson = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the curves in this file.")] = None,
) -> None:
    """Compare calibration methods. They are Steck's greedy, the MIP, the flow and Reshelf's."""
    from reshelf.lab import calibration as experiment
    from reshelf.lab.datasets import load

    names = _chosen("--dataset", dataset, ["movielens", "lastfm"])
    methods = _chosen("--method", method, list(experiment.METHODS))
    results = {}
    for loaded in [load(name, data) for name in names]:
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


def _chosen(option: str, given: list[str] | None, known: list[str]) -> list[str]:
    for name in given or ():
        if name not in known:
            raise typer.BadParameter(f"choose from {', '.join(known)}", param_hint=option)
    return [name for name in known if name in (given or known)]


def _cells(values: tuple[object, ...]) -> list[object]:
    return [f"{value:.3f}" if isinstance(value, float) else value for value in values]


def _figure(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)

"""`reshelf ratings`: rating models on any table, and their use on live shelves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from reshelf.cli.output import csv_output, print_json, print_table, progress, say
from reshelf.errors import BadInput, Unavailable
from reshelf.lab import INSTALL_LAB

if TYPE_CHECKING:
    from reshelf.ratings import Ratings

app = typer.Typer(
    name="ratings",
    help="Predict ratings, independently of a sensitive value.",
    no_args_is_help=True,
)

# As in `ratings.Settings`, which is too slow to import for --help.
ModelName = Literal["pmf", "pmf-r", "lcm", "lcm-1", "lcm-2"]
TermName = Literal["mean-m", "bdist-m", "mi-normal"]

Table = Annotated[Path, typer.Argument(help="Ratings, with the columns user, item and rating.")]
Saved = Annotated[Path, typer.Argument(help="A file that `fit` wrote.")]
Sensitive = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="A column of TABLE, --items or --users.")
]
Items = Annotated[Path | None, typer.Option(help="A table with a row for each item.")]
Users = Annotated[Path | None, typer.Option(help="A table with a row for each user.")]
Cuts = Annotated[
    list[float] | None, typer.Option(help="The value that starts the upper group. Repeatable.")
]
Eta = Annotated[float, typer.Option(min=0, help="The weight of pmf-r's term.")]
Factors = Annotated[int | None, typer.Option(min=1, help="Factors, or latent classes.")]
Penalty = Annotated[
    float | None, typer.Option(help="PMF's lambda (default: learnt) or LCM's alpha (default: 1).")
]
Seed = Annotated[int, typer.Option(min=0, help="For the random start and the folds.")]

ETAS = (0.01, 0.1, 0.3, 1.0, 10.0, 100.0)
STRENGTHS = (0.0, 0.25, 0.5, 0.75, 1.0)


@contextmanager
def _progress_of(description: str) -> Iterator[Callable[[float], None]]:
    with progress() as bar:
        task = bar.add_task(description, total=100)
        yield lambda done: bar.update(task, completed=round(100 * done))


def _describe(data: "Ratings") -> None:
    events, sensitive = data.events, data.sensitive
    say(f"{len(events):,} ratings of {events.item_count:,} items by {events.user_count:,} users")
    if sensitive.name:
        for group, value in [*enumerate(sensitive.values), (-1, "missing (in no group)")]:
            if len(own := events.ratings[events.groups == group]):
                say(f"  {sensitive.name} {value}: {len(own):,} ratings, mean {own.mean():.2f}")


@app.command()
def fit(
    table: Table,
    out: Annotated[Path, typer.Option(help="Where to save the model.")],
    model: Annotated[ModelName, typer.Option(case_sensitive=False)] = "pmf",
    sensitive: Sensitive = None,
    items: Items = None,
    users: Users = None,
    cut: Cuts = None,
    term: Annotated[TermName, typer.Option(help="pmf-r's term.")] = "mi-normal",
    eta: Eta = 100.0,
    factors: Factors = None,
    penalty: Penalty = None,
    seed: Seed = 0,
) -> None:
    """Fit a model and save it."""
    from reshelf import ratings
    from reshelf.ratings.saving import check_destination

    settings = ratings.Settings(model, term, eta, factors, penalty, seed)
    check_destination(out, table, items, users)
    data = ratings.read(table, sensitive, items=items, users=users, cuts=cut or ())
    _describe(data)
    with _progress_of(f"Fitting {settings.label}") as tell:
        fitted = ratings.fit(data, settings, tell)
    ratings.save(fitted, out)
    say(f"Saved {out}")


@app.command()
def predict(
    model: Saved,
    table: Annotated[Path, typer.Argument(help="Pairs, with the columns user and item.")],
    repair: Annotated[
        float, typer.Option(min=0, max=1, metavar="STRENGTH", help="Quantile repair, 0 to 1.")
    ] = 0.0,
    refit: Annotated[
        bool, typer.Option("--refit", help="Repair by TABLE's distributions, not the model's.")
    ] = False,
) -> None:
    """Print TABLE as CSV, with a column `prediction`."""
    from reshelf import ratings
    from reshelf.ratings.files import read_pairs
    from reshelf.tabular import write_csv

    fitted = ratings.load(model)
    pairs, users, items, values = read_pairs(table, fitted.sensitive)
    predictions = fitted.predict(users, items, values, repair=repair, refit=refit)
    for side, ids, known in (("user", users, fitted.users), ("item", items, fitted.items)):
        if unseen := sum(one not in known for one in ids):
            say(f"The {side} is new to the model in {unseen:,} of {len(ids):,} rows.")
    header = pairs.header or ["user", "item", *map(str, range(3, pairs.width + 1))]
    kept = [place for place in range(len(header)) if place != pairs.index("prediction")]
    rounded = (float(f"{prediction:.8g}") for prediction in predictions.tolist())
    rows = zip(*pairs.columns(*kept), rounded, strict=True)
    with csv_output() as out:
        write_csv(out, [*(header[place] for place in kept), "prediction"], rows)


@app.command()
def evaluate(
    table: Table,
    model: Annotated[
        list[ModelName] | None,
        typer.Option(case_sensitive=False, help="Repeatable. Default: pmf and pmf-r."),
    ] = None,
    sensitive: Sensitive = None,
    items: Items = None,
    users: Users = None,
    cut: Cuts = None,
    term: Annotated[list[TermName] | None, typer.Option(help="pmf-r's term. Repeatable.")] = None,
    eta: Eta = 100.0,
    factors: Factors = None,
    penalty: Penalty = None,
    repair: Annotated[
        float, typer.Option(min=0, max=1, metavar="STRENGTH", help="For the repaired rows.")
    ] = 1.0,
    folds: Annotated[int, typer.Option(min=2)] = 5,
    seed: Seed = 0,
    plots: Annotated[Path | None, typer.Option(help="A folder to draw two plots in.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Cross-validate models. Gives MAE and KS, without and with repair."""
    from importlib.util import find_spec

    from reshelf import ratings

    if plots and not sensitive:
        raise BadInput("The plots compare groups: name the sensitive column (--sensitive).")
    if plots and not find_spec("matplotlib"):
        raise Unavailable(f"Plots need matplotlib: {INSTALL_LAB}")
    names = model or (["pmf", "pmf-r"] if sensitive else ["pmf"])
    runs = [
        ratings.Settings(name, one, weight, factors, penalty, seed)
        for name in names
        for one in (term if term and name == "pmf-r" else ["mi-normal"])
        for weight in ([eta, *ETAS] if plots and name == "pmf-r" else [eta])
    ]
    reported = {0.0, repair} if sensitive else {0.0}
    strengths = sorted(reported.union(STRENGTHS if plots else ()))
    data = ratings.read(table, sensitive, items=items, users=users, cuts=cut or ())
    _describe(data)
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    results = []
    for run in dict.fromkeys(runs):
        label, repairs = run.label, strengths
        if run.model == "pmf-r":  # its curve is drawn along eta, not along the strength of repair
            label += f", eta {run.eta:g}"
            repairs = sorted(reported) if run.eta == eta else [0]
        with _progress_of(label) as tell:
            results += ratings.evaluate(data, run, repairs=repairs, folds=folds, progress=tell)
    chosen = [one for one in results if one.settings.eta == eta and one.repair in reported]
    if as_json:
        print_json([one.as_data() for one in chosen])
    else:
        rows = [(r.label, f"{r.mae:.4f}", None if r.ks is None else f"{r.ks:.4f}") for r in chosen]
        print_table(["model", "MAE", "KS"], rows)
    if sensitive:
        say(f"Sampling alone gives a KS of about {ratings.ks_floor(data, folds):.4f}.")
    if plots:
        from reshelf.ratings.plots import plot_distributions, plot_trade_off

        plot_distributions(data, chosen, plots / "distributions.png")
        plot_trade_off(results, ratings.ks_floor(data, folds), plots / "trade-off.png")
        say(f"Drew distributions.png and trade-off.png in {plots}")


@app.command()
def install(
    model: Saved,
    name: Annotated[str | None, typer.Option(help="For rules. Default: the file's name.")] = None,
    links: Annotated[Path | None, typer.Option(help="Each item's id on the site.")] = None,
    link_column: Annotated[str | None, typer.Option(help="The column of those ids.")] = None,
    items: Annotated[Path | None, typer.Option(help="Each item's title, year and genres.")] = None,
) -> None:
    """Make a model available to the rule [model]."""
    from reshelf.home import Home
    from reshelf.ratings import installed, load

    name = name or model.stem
    count = installed.install(
        load(model), Home().models, name, links=links, link_column=link_column, items=items
    )
    say(f"Installed {name}, with {count:,} items. Add this to a site's rules:")
    print(f'[model]\nname = "{name}"')


@app.command("list")
def list_models() -> None:
    """Name the installed models."""
    from reshelf.home import Home
    from reshelf.ratings import installed

    for name in installed.names(Home().models):
        print(name)


@app.command()
def remove(name: str) -> None:
    """Delete an installed model."""
    from reshelf.home import Home
    from reshelf.ratings import installed

    installed.path_of(Home().models, name).unlink()

"""`reshelf catalogue`: items on disk that stock a list with no fetch."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reshelf.cli.common import AsJson, open_service
from reshelf.cli.output import print_json, print_table, say
from reshelf.errors import BadInput, NotFound

if TYPE_CHECKING:
    from reshelf.app.catalogues import CatalogueInfo
    from reshelf.app.service import Service

app = typer.Typer(
    name="catalogue", help="Keep items on disk, to add with no fetch.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(help="films, or a name for a table of your own.")]
_FROM = "A folder with the data sets, or your own table. Nothing is downloaded."


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """Show each catalogue, and how far it has grown."""
    from reshelf.app import catalogues

    with open_service() as service:
        found = catalogues.list_all(service)
    if as_json:
        print_json(found)
        return
    rows = ([c.name, _state(c), f"{c.items:,}", ", ".join(c.sites + c.lends_to)] for c in found)
    print_table(["name", "state", "items", "sites"], rows)


@app.command()
def add(
    name: Name,
    source: Annotated[Path | None, typer.Option("--from", help=_FROM)] = None,
    site: Annotated[str, typer.Option(help="The site that your own table is for.")] = "",
    ratings: Annotated[
        Path | None, typer.Option(help="Ratings of its items: user, item and rating.")
    ] = None,
) -> None:
    """Add a catalogue, go on with one that broke off, or renew it."""
    from reshelf.app import catalogues
    from reshelf.catalogues.films import NAME

    with open_service() as service:
        if name.lower() == NAME:
            if site or ratings:
                raise BadInput(f"--site and --ratings are for your own table, not for {NAME}.")
            added = _add_films(service, source)
        elif source:
            added = catalogues.add_path(service, name, source, site, ratings)
        else:
            raise NotFound(f"There is no {name!r} to download, only {NAME}. A table needs --from.")
    print(f"Added {added.name}: {added.items:,} items for {', '.join(added.sites)}.")


@app.command()
def remove(name: Name) -> None:
    """Delete a catalogue, with anything downloaded for it."""
    from reshelf.app import catalogues

    with open_service() as service:
        catalogues.remove(service, name)
    print(f"Removed {name.lower()}.")


@app.command()
def posters(off: Annotated[bool, typer.Option("--off", help="Delete the key.")] = False) -> None:
    """Get missing posters from TMDB. Your key is read from standard input."""
    from reshelf.catalogues.posters import NOTICE

    with open_service() as service:
        if off:
            service.posters.disable()
        else:
            say(NOTICE)
            key = (
                typer.prompt("TMDB key", hide_input=True)
                if sys.stdin.isatty()
                else sys.stdin.read()
            )
            service.run(service.posters.enable(key))
    print(f"Posters from TMDB are {'off' if off else 'on'}.")


def _add_films(service: "Service", source: Path | None) -> "CatalogueInfo":
    from rich.console import Console

    from reshelf.app import catalogues
    from reshelf.catalogues import films

    notes = films.TERMS[:-1] if source else (films.SIZE, *films.TERMS)
    say("\n".join([films.SUMMARY, *notes]))
    if sys.stdin.isatty() and sys.stdout.isatty():
        typer.confirm("Add it on these terms?", abort=True)
    console, steps = Console(stderr=True), [""]
    with console.status("") as line:

        def show(step: str, done: int, total: int) -> None:
            line.update(_step(step, done, total).replace("[", r"\["))
            if step != steps[-1] and not console.is_terminal:
                say(step)
            steps[-1] = step

        return catalogues.add_films(service, source, show)


def _state(catalogue: "CatalogueInfo") -> str:
    if catalogue.step:
        return f"growing: {_step(catalogue.step, catalogue.done, catalogue.total)}"
    if catalogue.state == "stopped":
        return f"stopped: {catalogue.error or 'it was interrupted.'} Add it again to go on."
    return "not added" if catalogue.state == "absent" else catalogue.state


def _step(step: str, done: int, total: int) -> str:
    return f"{step}, {done / total:.0%} of {total / 1e6:,.0f} MB" if total else step

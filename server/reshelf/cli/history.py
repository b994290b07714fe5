"""`reshelf history`: what the reader has seen."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from reshelf.cli.common import AsJson, open_service
from reshelf.cli.output import csv_output, plain, print_json, print_table, progress, say
from reshelf.errors import BadInput, ReshelfError

if TYPE_CHECKING:
    from reshelf.app.service import Service
    from reshelf.history.harvest import Choices
    from reshelf.history.importing import Summary
    from reshelf.history.lookups import Coverage

app = typer.Typer(
    name="history", help="Import, list and forget what you saw.", no_args_is_help=True
)

Site = Annotated[str, typer.Argument(help="Any of the site's hosts.")]

_SHOWN = 50
_OPTIONS = {"choose_profile": "--profile NAME", "choose_dates": "--dates day-first|month-first"}


Dates = Literal["day-first", "month-first"]


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A site's export, or its zip.")],
    profile: Annotated[str | None, typer.Option(help="Your Netflix profile.")] = None,
    dates: Annotated[Dates | None, typer.Option(help="For dates such as 01/02/24.")] = None,
    as_json: AsJson = False,
) -> None:
    """Read a site's export. IMDb, Letterboxd, Goodreads, YouTube, Netflix and others work."""
    from reshelf.app import history
    from reshelf.history.harvest import Choices

    choices = Choices(profile, None if dates is None else dates == "day-first")
    with open_service() as service:
        summary = _import(service, file, choices)
        if as_json:
            print_json(summary)
        else:
            _print_summary(summary)
        for site in summary.sites:
            if history.should_enrich(service, site):
                say(f"To learn more of these from their own pages: reshelf history enrich {site}")


@app.command("list")
def list_(
    site: Annotated[str, typer.Option(help="One site alone.")] = "",
    search: Annotated[str, typer.Option(help="Part of a title or an address.")] = "",
    watchlist: Annotated[bool, typer.Option("--watchlist", help="What you mean to see.")] = False,
    limit: Annotated[
        int | None, typer.Option(min=0, max=10**9, help=f"Default: {_SHOWN}, or all with --json.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the history, newest first."""
    from reshelf.app import history

    most = limit if limit is not None else -1 if as_json else _SHOWN
    with open_service() as service:
        entries = history.search(service, site, search, most, watchlist=watchlist)
        if not (entries or as_json):
            return say(f"No entries. {_sites_in_history(service)}")
    if as_json:
        return print_json([entry.as_data() for entry in entries])
    print_table(
        ["date", "title", "year", "state", "rating", "address"],
        ([e.day, e.title, e.year, e.state, e.rating and f"{e.rating:g}", e.url] for e in entries),
    )
    if limit is None and len(entries) == _SHOWN:
        say(f"These are the latest {_SHOWN}; --limit shows more.")
    return None


@app.command()
def export() -> None:
    """Print the history and the watchlist as CSV that imports again."""
    from reshelf.app import history

    with open_service() as service, csv_output() as out:
        history.export(service, out)


@app.command()
def forget(
    what: Annotated[str | None, typer.Argument(help="An item's address, or a site's host.")] = None,
    url: Annotated[str | None, typer.Option(help="One item.")] = None,
    site: Annotated[str | None, typer.Option(help="All of one site.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every site.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase history, with the cached pages that would give it away."""
    from reshelf.app import forgetting
    from reshelf.rules.plurals import counted

    if sum(map(bool, (what, url, site, everything))) != 1:
        raise typer.BadParameter("give an address, a site or --all")
    if what:
        url, site = (what, None) if "/" in what.rstrip("/") else (None, what)
    with open_service() as service:
        traces = forgetting.preview(service, url, site, everything)
        say(traces.text if traces.any else f"Nothing to forget. {_sites_in_history(service)}")
        if traces.any and not yes and sys.stdin.isatty() and sys.stdout.isatty():
            typer.confirm("Forget?", abort=True, err=True)
        count = service.run(forgetting.forget(service, url, site, everything))
        for copy in service.home.damaged_stores():
            say(f"{copy} was kept aside as damaged, and may still hold this: delete it too.")
    print(f"Forgot {counted(count, 'entry')}.")


@app.command()
def enrich(
    site: Site, fetches: Annotated[int | None, typer.Option(min=0, help="Default: 50.")] = None
) -> None:
    """Look up a sample of the history, to learn its genres."""
    from reshelf.app import history
    from reshelf.history import lookups

    budget = lookups.SAMPLE if fetches is None else fetches
    with open_service() as service:
        with progress() as bar:
            task = bar.add_task("Looking up", total=budget)
            stopped = service.run(history.enrich(service, site, budget, lambda: bar.advance(task)))
        _print_coverage(history.coverage(service, site))
    if stopped:
        raise ReshelfError(stopped)


@app.command()
def coverage(site: Site, as_json: AsJson = False) -> None:
    """Show how much of a site's history has each attribute."""
    from reshelf.app import history

    with open_service() as service:
        found = history.coverage(service, site)
    (print_json if as_json else _print_coverage)(found)


def _sites_in_history(service: "Service") -> str:
    """For when nothing was found, as the site may have been misspelt."""
    sites = ", ".join(site for site, count in service.store.history.counts().items() if count)
    return f"You have history on {sites}." if sites else "Your history is empty."


def _import(service: "Service", path: Path, choices: "Choices") -> "Summary":
    from reshelf.app import history
    from reshelf.history.files import MAX_EXPORT_BYTES

    if path.is_dir():
        raise BadInput(f"{path} is a folder: give the export's zip, or a file in it")
    with path.open("rb") as file, progress() as bar:
        task = bar.add_task("Reading", total=None)

        def show(step: str, done: int, total: int) -> None:
            bar.update(task, description=step, completed=done, total=total or None)

        source = file if file.seekable() else io.BytesIO(file.read(MAX_EXPORT_BYTES + 1))
        try:
            return history.import_file(service, source, path.name, choices, show)
        except BadInput as error:
            option = _OPTIONS.get(error.code)
            raise BadInput(f"{error} ({option})" if option else str(error)) from None


def _print_summary(summary: "Summary") -> None:
    counts = (
        f": {summary.rows:,} rows; {summary.added:,} added, {summary.updated:,} updated,"
        f" {summary.unchanged:,} already there"
    )
    print(", ".join(summary.kinds) + (counts if summary.rows or not summary.subscriptions else ""))
    if summary.watchlist:
        print(f"  {summary.watchlist:,} of them on the watchlist, and not counted as seen")
    for reason, count in summary.skipped.items():
        print(f"  skipped, {reason}: {count:,}")
    for name, count in summary.unread.items():
        print(f"  left out {count:,} values of {name} that could not be read")
    if summary.subscriptions:
        print(f"  {summary.subscriptions:,} channels now have the label `subscribed`")
    for found in summary.coverage:
        _print_coverage(found)


def _print_coverage(found: "Coverage") -> None:
    shares = ", ".join(f"{name} {share:.0%}" for name, share in found.attributes.items())
    known = f". The latest {found.recent:,} have {shares or 'only titles'}"
    print(plain(f"{found.site}: {found.entries:,} in the history{known if found.recent else ''}"))

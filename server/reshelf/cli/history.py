"""`reshelf history`: what the reader has seen."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reshelf.cli.output import plain, print_json, print_table, progress, say
from reshelf.errors import BadInput, SiteFailed

if TYPE_CHECKING:
    from reshelf.app.service import Service
    from reshelf.history.harvest import Choices
    from reshelf.history.importing import Summary
    from reshelf.history.lookups import Coverage

app = typer.Typer(
    name="history", help="Import, list and forget what you saw.", no_args_is_help=True
)

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Site = Annotated[str, typer.Argument(help="Any of the site's hosts.")]

_SHOWN = 50


class Dates(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def csv_output() -> io.TextIOWrapper:
    """Standard output as UTF-8, with line ends left alone."""
    out: io.TextIOWrapper = sys.stdout  # type: ignore[assignment]
    out.reconfigure(encoding="utf-8", newline="")
    return out


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A site's export, or its zip.")],
    profile: Annotated[str | None, typer.Option(help="Your Netflix profile.")] = None,
    dates: Annotated[Dates | None, typer.Option(help="For dates such as 01/02/24.")] = None,
    as_json: Json = False,
) -> None:
    """Read an export from IMDb, Letterboxd, Goodreads, YouTube, Netflix, Last.fm or Amazon."""
    from reshelf.app.service import Service
    from reshelf.app.site_profile import site_at
    from reshelf.history.harvest import Choices
    from reshelf.history.lookups import lacking

    choices = Choices(profile, None if dates is None else dates is Dates.DAY_FIRST)
    with Service.open() as service:
        summary = _import(service, file, choices)
        if as_json:
            print_json(summary)
        else:
            _print_summary(summary)
        for site in filter(service.scrapers.for_site, summary.sites):
            if lacking(service.store, site_at(service, site)):
                say(f"To learn more of these from their own pages: reshelf history enrich {site}")


@app.command("list")
def list_(
    site: Annotated[str, typer.Option(help="One site alone.")] = "",
    search: Annotated[str, typer.Option(help="Part of a title or an address.")] = "",
    watchlist: Annotated[bool, typer.Option("--watchlist", help="What you mean to see.")] = False,
    limit: Annotated[
        int | None, typer.Option(min=0, max=10**9, help=f"Default: {_SHOWN}, or all with --json.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show the history, newest first."""
    from reshelf.app.service import Service
    from reshelf.history.visits import described
    from reshelf.labels.naming import site_named

    most = limit if limit is not None else -1 if as_json else _SHOWN
    with Service.open() as service:
        site = site_named(service.scrapers, site)
        entries = service.store.history.search(site, search, most, watchlist=watchlist)
    if as_json:
        return print_json([described(entry) for entry in entries])
    print_table(
        ["date", "title", "state", "rating", "address"],
        (
            [(e.iso_time or "")[:10], e.title, e.state, e.rating and f"{e.rating:g}", e.url]
            for e in entries
        ),
    )
    if limit is None and len(entries) == _SHOWN:
        say(f"These are the latest {_SHOWN}; --limit shows more.")
    return None


@app.command()
def export() -> None:
    """Print the history and the watchlist as CSV that imports again."""
    from reshelf.app.service import Service
    from reshelf.history.exports import own

    with Service.open() as service:
        own.write(service.store.history.entries(), csv_output())


@app.command()
def forget(
    what: Annotated[str | None, typer.Argument(help="An item's address, or a site's host.")] = None,
    url: Annotated[str | None, typer.Option(help="One item.")] = None,
    site: Annotated[str | None, typer.Option(help="All of one site.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every site.")] = False,
) -> None:
    """Erase history, with the cached pages that would give it away."""
    from reshelf.app.service import Service
    from reshelf.history import visits

    if sum(map(bool, (what, url, site, everything))) != 1:
        raise typer.BadParameter("give an address, a site or --all")
    if what:
        url, site = (what, None) if "/" in what.rstrip("/") else (None, what)
    with Service.open() as service:
        count = visits.forget(service.store, service.scrapers, url, site, everything)
        for copy in service.store.db.damaged_copies():
            say(f"{copy} was kept aside as damaged, and may still hold this: delete it too.")
    print(f"Forgot {count:,} {'entry' if count == 1 else 'entries'}.")


@app.command()
def enrich(
    site: Site, fetches: Annotated[int | None, typer.Option(min=0, help="Default: 50.")] = None
) -> None:
    """Look up a sample of the history on its site, to learn genres and the like."""
    from reshelf.app.service import Service
    from reshelf.app.site_profile import site_at
    from reshelf.history import lookups

    budget = lookups.SAMPLE if fetches is None else fetches
    with Service.open() as service:
        place = site_at(service, site)
        with progress() as bar:
            task = bar.add_task("Looking up", total=budget)
            work = lookups.look_up(
                service.store, service.source, place, budget, lambda: bar.advance(task)
            )
            stopped = service.run(work)
        _print_coverage(lookups.coverage(service.store, service.scrapers, place.site))
    if stopped:
        raise SiteFailed(stopped)


@app.command()
def coverage(site: Site, as_json: Json = False) -> None:
    """Show how much of a site's history has each attribute."""
    from reshelf.app.service import Service
    from reshelf.history import lookups
    from reshelf.labels.naming import site_named

    with Service.open() as service:
        found = lookups.coverage(
            service.store, service.scrapers, site_named(service.scrapers, site)
        )
    (print_json if as_json else _print_coverage)(found)


def _import(service: "Service", path: Path, choices: "Choices") -> "Summary":
    from reshelf.history.files import MAX_EXPORT_BYTES
    from reshelf.history.importing import import_export

    if path.is_dir():
        raise BadInput(f"{path} is a folder: give the export's zip, or a file in it")
    options = {"choose_profile": "--profile NAME", "choose_dates": "--dates day-first|month-first"}
    with path.open("rb") as file, progress() as bar:
        task = bar.add_task("Reading", total=None)

        def show(step: str, done: int, total: int) -> None:
            bar.update(task, description=step, completed=done, total=total)

        source = file if file.seekable() else io.BytesIO(file.read(MAX_EXPORT_BYTES + 1))
        try:
            return import_export(service.store, service.scrapers, source, path.name, choices, show)
        except BadInput as error:
            if error.code in options:
                raise BadInput(f"{error} ({options[error.code]})") from None
            raise


def _print_summary(summary: "Summary") -> None:
    print(
        f"{', '.join(summary.kinds)}: {summary.rows:,} rows; {summary.added:,} added,"
        f" {summary.updated:,} updated, {summary.unchanged:,} already there"
    )
    if summary.watchlist:
        print(f"  {summary.watchlist:,} of them on the watchlist, and not counted as seen")
    for reason, count in summary.skipped.items():
        print(f"  skipped {count:,}: {reason}")
    for found in summary.coverage:
        _print_coverage(found)


def _print_coverage(found: "Coverage") -> None:
    shares = ", ".join(f"{name} {share:.0%}" for name, share in found.attributes.items())
    known = f"; known of the latest {found.recent:,}: {shares or 'nothing but titles'}"
    print(plain(f"{found.site}: {found.entries:,} in the history{known if found.recent else ''}"))

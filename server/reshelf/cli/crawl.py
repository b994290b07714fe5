"""`reshelf crawl`, `map` and `leaks`: for people who audit a site."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from reshelf.cli.common import AsJson, Verbose, open_service
from reshelf.cli.output import plain, print_json, print_table, progress, say
from reshelf.errors import NotFound

if TYPE_CHECKING:
    from reshelf.app.site_map import SiteMap

app = typer.Typer()

Site = Annotated[str, typer.Argument(help="A site's host, or any address on it.")]
Latest = Annotated[int | None, typer.Option(min=1, help="Use only this many of the newest pages.")]


@app.command()
def crawl(
    url: Annotated[str, typer.Argument(help="The page to start from.")],
    budget: Annotated[int, typer.Option(min=0, help="The most pages to request.")] = 100,
    csv: Annotated[Path | None, typer.Option(dir_okay=False, help="Write the links here.")] = None,
    items: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write the items here, as CSV.")
    ] = None,
    graphml: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write the graph here.")
    ] = None,
    verbose: Verbose = False,
) -> None:
    """Read a site's lists politely. Run it again to go on. Prints the links unless given files."""
    from reshelf.app import crawl as crawling
    from reshelf.map.export import write_graphml, write_items, write_links

    for path in filter(None, (csv, items, graphml)):
        if not path.parent.is_dir():
            raise NotFound(f"there is no folder {path.parent}")
    with open_service() as service, progress() as bar:
        task = bar.add_task("Fetching", total=budget)
        found = service.run(crawling.crawl(service, url, budget, lambda: bar.advance(task)))
    for table, write in ((csv, write_links), (items, write_items)):
        if table:
            with table.open("w", encoding="utf-8", newline="") as out:
                write(found, out)
    if graphml:
        with graphml.open("wb") as file:
            write_graphml(found, file)
    if not (csv or items or graphml):
        _print_csv(lambda out: write_links(found, out))
    say(f"{len(found.lists)} lists of {len(found.items)} items, after {found.fetches} fetches.")
    for code, count in found.failures.most_common():
        say(f"Pages that could not be read ({code}): {count}")
    if found.stopped:
        say(f"Stopped: {found.stopped}")
    if found.unread:
        say(f"{found.unread} pages are still unread. Run this again to go on.")


@app.command("map")
def show_map(site: Site, latest: Latest = None, as_json: AsJson = False) -> None:
    """Map a site's items from its cached lists. Prints their positions as CSV."""
    from reshelf.tabular import write_csv

    data = _site_map(site, latest).as_data()
    if as_json:
        return print_json(data)
    columns = ("id", "url", "title", "x", "y", "part", "seen")
    rows = ([point[name] for name in columns] for point in data["points"])
    _print_csv(lambda out: write_csv(out, columns, rows))
    return say(f"{len(data['points'])} items. Unconnected parts: {len(data['parts'])}.")


@app.command()
def leaks(
    site: Site,
    latest: Latest = None,
    dimensions: Annotated[int, typer.Option(min=2, max=16, help="More can give away more.")] = 2,
    as_json: AsJson = False,
) -> None:
    """Say which attributes a site's map gives away, and how well."""
    report = _site_map(site, latest, dimensions).leaks()
    if as_json:
        print_json(report)
    elif report:
        rows = [(leak.attribute, f"{max(0, leak.gain):.0%}", leak.items) for leak in report]
        print_table(("attribute", "given away", "items"), rows)
        say("0% is no better than guessing blind, and 100% is always right.")
    else:
        say("No attribute is known for enough items yet.")


def _site_map(site: str, latest: int | None, dimensions: int = 2) -> "SiteMap":
    from reshelf.app.site_map import site_map
    from reshelf_scrapers import host_of

    host = host_of(site) or site
    with open_service() as service:
        found = site_map(service, host, latest, dimensions)
    if not found.items:
        raise NotFound(f"no page of {host} is cached; `reshelf crawl URL` reads some")
    return found


def _print_csv(write: Callable[[TextIO], None]) -> None:
    text = io.StringIO(newline="")
    write(text)
    sys.stdout.write(plain(text.getvalue().replace("\r\n", "\n")))

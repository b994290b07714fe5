"""`reshelf scrapers`: the kit for people who add a site."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reshelf.cli.common import AsJson, Saved, open_service
from reshelf.cli.output import plain, print_json, print_table, say
from reshelf.errors import BadInput, NotFound

if TYPE_CHECKING:
    from reshelf.app.service import Service
    from reshelf_scrapers import Document, Scraper

app = typer.Typer(name="scrapers", help="List, draft and check scrapers.", no_args_is_help=True)

Force = Annotated[bool, typer.Option("--force", help="Replace files that are there already.")]


@app.command("list")
def list_scrapers(as_json: AsJson = False) -> None:
    """Show every scraper, and any that failed to load."""
    from reshelf.app.authoring import listing

    with open_service() as service:
        listed = listing(service)
    if as_json:
        return print_json(listed)
    rows = []
    for each in listed:
        more = f" and {len(each.hosts) - 1} more" * (len(each.hosts) > 1)
        hosts = "".join(each.hosts[:1]) + more
        state = each.health.state
        health = state if state in ("ok", "untried") else f"{state}: {each.health.text}"
        rows.append((each.name, hosts, each.source, each.checked or "unchecked", health))
    return print_table(("Name", "Hosts", "From", "Checked against", "Health"), rows)


@app.command()
def new(
    url: str,
    saved: Saved = None,
    card: Annotated[
        str | None, typer.Option(metavar="SELECTOR", help="One card, if the guess is wrong.")
    ] = None,
    feed: Annotated[
        bool, typer.Option("--feed", help="Read the page's list as a feed, not as a shelf.")
    ] = False,
    force: Force = False,
) -> None:
    """Draft a scraper from one page. Saves it with a fixture, and prints its path."""
    from reshelf.app.authoring import create

    with _opened(url, saved) as (service, document):
        draft, path = create(service, document, card, force, feed)
        used = service.scrapers.for_site(draft.scraper.hosts[0])
    print(plain(str(path)))
    scraper, related = draft.scraper, draft.page.related
    where = draft.feed.card if draft.feed else scraper.shelf
    say(f"Found {len(related)} items in `{where}`: {related[0].title or related[0].id}, ...")
    if draft.feed:
        names = [name for name in draft.feed.fields if name not in ("title", "image")]
    else:
        names = list(scraper.attributes)
    say(f"Attributes: {', '.join(names) or 'none'}")
    if used and used.source != str(path):
        say(f"It is not in use, since {used.source} reads this site too.")


@app.command()
def fixture(url: str, saved: Saved = None, force: Force = False) -> None:
    """Save a page as a test of its scraper. It is cut down to what the scraper reads."""
    from reshelf.app.authoring import add_fixture

    with _opened(url, saved) as (service, document):
        for path in add_fixture(service, document, force):
            print(plain(str(path)))


@app.command()
def check(
    names: Annotated[
        list[str] | None, typer.Argument(help="Scrapers' names, hosts or files. Default: all.")
    ] = None,
) -> None:
    """Run scrapers on their fixtures. Exits with 1 if any fails."""
    from reshelf.app.authoring import page_errors

    with open_service() as service, page_errors():
        scrapers = [each for name in names or () for each in _named(service, name)]
        failures = [] if names else [problem.message for problem in service.scrapers.problems]
        for scraper in scrapers or service.scrapers.all():
            cases, faults = _check(service, scraper)
            verdict = "failed" if faults else "ok" if cases else "loads, but has no fixtures"
            print(plain(f"{scraper.name}: {verdict}" + f" ({cases} checked)" * bool(cases)))
            failures += faults
    for failure in failures:
        say(failure)
    if failures:
        raise typer.Exit(1)


@app.command()
def schema() -> None:
    """Print the JSON Schema of a scraper file, for editors."""
    from reshelf_scrapers.kit import schema_text

    print(schema_text(), end="")


@contextmanager
def _opened(url: str, saved: Path | None) -> Iterator[tuple["Service", "Document"]]:
    """The service, and the saved page or else the fetched one."""
    from reshelf.app.authoring import AlreadyThere, page_errors
    from reshelf.app.pages import document_at

    with open_service() as service, page_errors():
        document = document_at(service, url, saved)
        try:
            yield service, document
        except AlreadyThere as error:
            raise BadInput(f"{error}; --force replaces it") from None


def _named(service: "Service", name: str) -> list["Scraper"]:
    from reshelf_scrapers import BadScraper, load_file

    path = Path(name).absolute()
    if path.is_file():
        try:
            return load_file(path)
        except BadScraper:
            raise
        except Exception as error:  # a plugin's own code has run
            raise BadInput(f"{path}: {type(error).__name__}: {error}") from None
    found = [scraper for scraper in service.scrapers.all() if scraper.name == name]
    broken = [each for each in service.scrapers.problems if Path(each.source).stem == name]
    if broken:
        raise BadInput(broken[0].message)
    if not found and (of_site := service.scrapers.for_site(name)):
        return [of_site]
    if not found:
        raise NotFound(f"there is no scraper or file {name!r}; see `reshelf scrapers list`")
    return found


def _check(service: "Service", scraper: "Scraper") -> tuple[int, list[str]]:
    from reshelf.app.authoring import saved_fixtures
    from reshelf.rules import parse_rules
    from reshelf_scrapers import kit
    from reshelf_scrapers.fixtures import fixtures_of

    folders = dict.fromkeys([fixtures_of(scraper), saved_fixtures(service, scraper)])
    reports = [kit.check(scraper, folder) for folder in folders]
    failures = [failure for report in reports for failure in report.failures]
    for number, preset in enumerate(scraper.presets, 1):
        try:
            parse_rules(preset["rules"])
        except BadInput as error:
            failures.append(f"{scraper.source}: presets[{number}].rules: {error}")
    return sum(report.cases for report in reports), failures

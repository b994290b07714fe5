"""Checking, backing up and restoring what is stored."""

from pathlib import Path
from typing import Annotated

import typer

from reshelf.cli.common import open_service
from reshelf.cli.output import plain, print_table, say
from reshelf.errors import BadInput
from reshelf.home import write_private

app = typer.Typer()


@app.command()
def doctor() -> None:
    """Check the store, service, browsers, scrapers and each site. Exits 1 if any is broken."""
    from reshelf.app.site_profile import summaries
    from reshelf.desktop.client import is_serving
    from reshelf.desktop.diagnosis import check_links

    with open_service() as service:
        home, pages, damage = service.home, service.store.pages, service.store.db.problems()
        running = is_serving(home.address())
        print(f"Home      {home.root}")
        print(f"Service   {'running at' if running else 'not running at'} {home.address()}")
        if damage:
            print(
                plain(f"Store     damaged, and will be kept aside at the next start: {damage[0]}")
            )
            raise typer.Exit(1)
        print(
            f"Store     sound; cache {pages.size() / 2**20:.1f} of {pages.cap_bytes / 2**20:g} MB"
        )
        links = list(check_links(home))
        for link in links:
            print(plain(f"{link.name:9} {'broken: ' if link.broken else ''}{link.text}"))
        print(f"Scrapers  {len(service.scrapers.all())} loaded")
        problems = service.scrapers.problems
        for problem in problems:
            print(plain(f"  broken: {problem.message}"))
        sites = summaries(service)
    if sites:
        rows = [
            (s.site, s.scraper, s.pages, s.health.state, s.health.text)
            if s.scraper
            else (s.site, "none", s.pages, "unread", "no scraper reads this site")
            for s in sites
        ]
        print_table(["Site", "Scraper", "Pages", "State", "Details"], rows)
    broken_site = any(site.health.state == "broken" for site in sites)
    if problems or broken_site or any(link.broken for link in links):
        raise typer.Exit(1)


@app.command()
def backup(
    file: Path, force: Annotated[bool, typer.Option("--force", help="Replace FILE.")] = False
) -> None:
    """Save your history, rules, labels and more to one file."""
    from reshelf.app.backup import as_file

    if file.exists() and not force:
        raise BadInput(f"{file} exists; name another file, or add --force")
    if not file.parent.is_dir():
        raise BadInput(f"there is no folder {file.parent}")
    with open_service() as service:
        write_private(file, as_file(service))
    say(f"Backed up to {file}")


@app.command()
def restore(
    file: Path,
    python: Annotated[
        bool, typer.Option("--python", help="Install its Python scrapers too.")
    ] = False,
) -> None:
    """Merge a backup into what is stored."""
    from reshelf.app.backup import restore as merge

    with open_service() as service:
        restored = merge(service, file.read_bytes(), python)
    say("\n".join([f"Restored {file.name}.", *restored.report]))
    if restored.python_left_out:
        say("If you trust this backup, restore it again with --python.")

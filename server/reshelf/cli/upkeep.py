"""Checking, backing up and restoring what is stored."""

from pathlib import Path
from typing import Annotated

import typer

from reshelf.cli.output import plain, print_table, say
from reshelf.errors import BadInput
from reshelf.home import Home, write_private

app = typer.Typer()


@app.command()
def doctor() -> None:
    """Check the store, the service, the scrapers and each site. Exits 1 if any is broken."""
    import httpx

    from reshelf.app.service import Service
    from reshelf.app.site_profile import summaries

    with Service.open() as service:
        home, store = service.home, service.store
        damage = store.db.problems()
        try:
            running = httpx.get(f"{home.address()}/healthz", timeout=2, trust_env=False).is_success
        except httpx.HTTPError:
            running = False
        print(f"Home      {home.root}")
        print(f"Service   {'running at' if running else 'not running at'} {home.address()}")
        if damage:
            print(
                plain(f"Store     damaged, and will be kept aside at the next start: {damage[0]}")
            )
            raise typer.Exit(1)
        megabytes = store.pages.size() / 2**20
        print(f"Store     sound; cache {megabytes:.1f} of {store.pages.cap_bytes / 2**20:g} MB")
        print(f"Scrapers  {len(service.scrapers.all())} loaded")
        problems = service.scrapers.problems
        for problem in problems:
            print(plain(f"  broken: {problem.message}"))
        sites = summaries(service)
    if sites:
        rows = [
            (s.site, s.scraper or "none", s.pages, s.health.state, s.health.text) for s in sites
        ]
        print_table(["Site", "Scraper", "Pages", "State", ""], rows)
    if problems or any(site.health.state == "broken" for site in sites):
        raise typer.Exit(1)


@app.command()
def backup(
    file: Path, force: Annotated[bool, typer.Option("--force", help="Replace FILE.")] = False
) -> None:
    """Write history, rules and labels to one file."""
    import orjson

    from reshelf.app.backup import dump
    from reshelf.store import Store

    if file.exists() and not force:
        raise BadInput(f"{file} exists; name another file, or add --force")
    if not file.parent.is_dir():
        raise BadInput(f"there is no folder {file.parent}")
    write_private(file, orjson.dumps(dump(Store(Home().database))))
    say(f"Backed up to {file}")


@app.command()
def restore(file: Path) -> None:
    """Merge a backup into what is stored."""
    from reshelf.app.backup import restore as merge
    from reshelf.store import Store

    counts = merge(Store(Home().database), file.read_bytes())
    say("Restored: " + ", ".join(f"{name} {count:,}" for name, count in counts.items()))

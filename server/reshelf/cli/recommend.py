"""Restocking and reading single pages."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reshelf.cli.common import AsJson, Saved, Verbose, open_service
from reshelf.cli.output import print_json, print_table, progress, say

if TYPE_CHECKING:
    from reshelf.app.schemas import Shelf, ShelfItem
    from reshelf_scrapers import Item

app = typer.Typer()


@app.command()
def recommend(
    url: str,
    rules_file: Annotated[
        Path | None, typer.Option("--rules", help="TOML or JSON. Default: the site's stored rules.")
    ] = None,
    saved: Saved = None,
    as_json: AsJson = False,
    verbose: Verbose = False,
) -> None:
    """Restock a page's related items, and show them beside the site's own."""
    from reshelf.app.pages import read_saved
    from reshelf.app.rules import load
    from reshelf.app.schemas import ShelfRequest
    from reshelf.rules import read_rules

    rules = read_rules(rules_file) if rules_file else None
    request = ShelfRequest(url, read_saved(saved) if saved else None, rules)
    with open_service() as service, progress() as bar:
        task = bar.add_task("Fetching pages", visible=False)

        def on_fetch(fetches: int, budget: int) -> None:
            bar.update(task, completed=fetches, total=budget, visible=True)

        shelf = service.run(service.shelves.recommend(request, on_fetch))
        if shelf.seed and rules is None:
            rules = load(service, shelf.seed.site).rules
    if as_json:
        print_json(shelf)
    else:
        _print_shelf(shelf, rules.attributes() if rules else [])


@app.command()
def scrape(
    url: str, saved: Saved = None, as_json: AsJson = False, verbose: Verbose = False
) -> None:
    """Show what a page's own shelf and feeds hold."""
    from reshelf.app.pages import read_any, read_saved

    body = read_saved(saved) if saved else None
    with open_service() as service:
        page = service.run(read_any(service, url, body))
        found = service.scrapers.find(url)
    for notice in page.notices:
        say(notice.text)
    if found and page.item and found[1].id not in (None, page.item.id):
        say(f"This page is about {page.item.url}, not the item at its address.")
    if as_json:
        print_json(page)
        return
    if not (page.related or page.feeds):
        say("No shelf here.")
    lists = [(_label(page.item, []), page.related)] if page.related else []
    for title, items in lists + [(f"Feed: {feed.name}", feed.items) for feed in page.feeds]:
        rows = [(n, i.title or i.id, _facts(i), i.url) for n, i in enumerate(items, 1)]
        print_table(["", "Title", "Attributes", "Address"], rows, title)


def _print_shelf(shelf: "Shelf", attributes: Sequence[str]) -> None:
    rows = [
        (n, _label(theirs, attributes), _label(ours, attributes), ours and ours.why.text)
        for n, (theirs, ours) in enumerate(zip_longest(shelf.original, shelf.items), 1)
    ]
    print_table(["", "The site's list", "Reshelf", "Why"], rows, _label(shelf.seed, attributes))
    for unmet in shelf.unmet:
        say(f"Quota {unmet.quota + 1} is unmet, {unmet.got} of {unmet.needed}: {unmet.text}")
    for notice in shelf.notices:
        say(notice.text)
    for item in shelf.open_next:
        say(f"Worth opening next: {item.title or item.id}  {item.url}")
    say(f"Pages fetched: {shelf.fetches}")


def _label(item: "Item | ShelfItem | None", attributes: Sequence[str]) -> str:
    if item is None:
        return ""
    facts = [_shown(item.attributes[name]) for name in attributes if name in item.attributes]
    return (item.title or item.id) + (f" ({'; '.join(facts)})" if facts else "")


def _facts(item: "Item") -> str:
    return "; ".join(f"{name}: {_shown(value)}" for name, value in item.attributes.items())


def _shown(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value)

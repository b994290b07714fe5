"""Restocking and reading single pages."""

import argparse
import logging
import sys
import threading
from base64 import b64encode
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from reshelf.cli.common import AsJson, Saved, Verbose, open_service
from reshelf.cli.output import print_json, print_table, progress, say
from reshelf.home import Home

if TYPE_CHECKING:
    from reshelf_scrapers import Item

Json: TypeAlias = dict[str, Any]

_MAX_FILE_BYTES = 16_000_001  # past the limits of both pages and rules, so that it is refused
_QUIET_SECONDS = 0.7

app = typer.Typer()


@app.command()
def recommend(
    url: str,
    rules_file: Annotated[
        Path | None, typer.Option("--rules", help="TOML or JSON. Default: the site's stored rules.")
    ] = None,
    wish: Annotated[
        str | None,
        typer.Option("--say", help='Rules in words, such as "half from before 1990, no horror".'),
    ] = None,
    saved: Saved = None,
    as_json: AsJson = False,
    verbose: Verbose = False,
) -> None:
    """Show a page's restocked list beside the site's own."""
    arguments = {
        "url": url,
        "rules": _given_file(rules_file),
        "saved": _given_file(saved),
        "say": wish,
    }
    # The service's log is not this terminal, so --verbose does the work here.
    logged = logging.getLogger("reshelf").isEnabledFor(logging.INFO)
    result = (not logged and _ask_service(arguments)) or _work_here(arguments)
    if result["understood"]:
        say(f"Understood as: {result['understood']}.")
    if as_json:
        print_json(result["shelf"])
    else:
        _print_shelf(result["shelf"], result["attributes"])


def run_if_simple(words: Sequence[str]) -> bool:
    """Run a plain `recommend` without Typer, which loads pydantic to convert any argument.

    That takes a third of the command's time. Help, mistakes and other options are left to Typer.
    """
    if words[:1] != ["recommend"]:
        return False
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("url", nargs="?")
    parser.add_argument("--rules", dest="rules_file", type=Path)
    parser.add_argument("--say", dest="wish")
    parser.add_argument("--file", dest="saved", type=Path)
    parser.add_argument("--json", dest="as_json", action="store_true")
    try:
        given, others = parser.parse_known_args(words[1:])
    except argparse.ArgumentError:
        return False
    if others or given.url is None:
        return False
    recommend(**vars(given))
    return True


def _given_file(path: Path | None) -> Json | None:
    if path is None:
        return None
    with path.open("rb") as file:
        return {"name": str(path), "content": b64encode(file.read(_MAX_FILE_BYTES)).decode()}


def _ask_service(arguments: Json) -> Json | None:
    """Loading the engine here would take longer than making most lists."""
    from reshelf.desktop import client, lifecycle

    home = Home()
    service = lifecycle.running_like_this_process(home)
    if service is None:
        return None
    notice = threading.Timer(_QUIET_SECONDS, say, ["Fetching pages..."])
    if sys.stderr.isatty():
        notice.start()
    try:
        with lifecycle.using_service(home, "command"):
            path = "/v1/commands/recommend"
            return dict(client.call(service.address, service.token, "POST", path, arguments))
    except OSError:  # it has just stopped
        return None
    finally:
        notice.cancel()


def _work_here(arguments: Json) -> Json:
    from reshelf.app.recommend_command import Arguments, run

    with open_service() as service, progress() as bar:
        task = bar.add_task("Fetching pages", visible=False)

        def on_fetch(fetches: int, budget: int) -> None:
            bar.update(task, completed=fetches, total=budget, visible=True)

        return _as_json(service.run(run(service, Arguments(**arguments), on_fetch)))


def _as_json(value: object) -> Json:
    import orjson

    return dict(orjson.loads(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)))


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
    heading = (page.item.title or page.item.id) if page.item else ""
    lists = [(heading, page.related)] if page.related else []
    for title, items in lists + [(f"Feed: {feed.name}", feed.items) for feed in page.feeds]:
        rows = [(n, i.title or i.id, _facts(i), i.url) for n, i in enumerate(items, 1)]
        print_table(["", "Title", "Attributes", "Address"], rows, title)


def _print_shelf(shelf: Json, attributes: Sequence[str]) -> None:
    rows = [
        (n, _label(theirs, attributes), _label(ours, attributes), ours and ours["why"]["text"])
        for n, (theirs, ours) in enumerate(zip_longest(shelf["original"], shelf["items"]), 1)
    ]
    print_table(["", "The site's list", "Reshelf", "Why"], rows, _label(shelf["seed"], attributes))
    for unmet in shelf["unmet"]:
        counts = f"{unmet['got']} of {unmet['needed']}"
        say(f"Quota {unmet['quota'] + 1} is unmet, {counts}: {unmet['text']}")
    for notice in shelf["notices"]:
        say(notice["text"])
    for item in shelf["open_next"]:
        say(f"Worth opening next: {_label(item, [])}  {item['url']}")
    say(f"Pages fetched: {shelf['fetches']}")


def _label(item: Json | None, attributes: Sequence[str]) -> str:
    if item is None:
        return ""
    known = item["attributes"]
    facts = [_brief(name, known[name]) for name in attributes if name in known]
    return f"{item['title'] or item['id']}" + (f" ({'; '.join(facts)})" if facts else "")


def _brief(name: str, value: object) -> str:
    """A text or a year explains itself, but a flag or another number needs its name."""
    if isinstance(value, bool):
        return name if value else f"not {name}"
    return f"{name} {value}" if isinstance(value, int | float) and name != "year" else _shown(value)


def _facts(item: "Item") -> str:
    return "; ".join(f"{name}: {_shown(value)}" for name, value in item.attributes.items())


def _shown(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value)

"""Reshelf's own export, which imports again."""

from collections.abc import Iterable
from typing import TextIO

import orjson
from pydantic import TypeAdapter, ValidationError

from reshelf.errors import plain_cause
from reshelf.history.harvest import Harvest
from reshelf.store.entry import Entry
from reshelf.tabular import Table, write_csv

_COLUMNS = ("site", "id", "url", "title", "state", "watchlist", "rating", "at", "attributes")
_MARKED = "marked"  # yes if `at` is only the day on which the item was marked as seen


def write(entries: Iterable[Entry], out: TextIO) -> None:
    rows = (
        (
            *(entry.site, entry.id, entry.url, entry.title, entry.state),
            *("yes" if entry.watchlist else "", entry.rating, entry.iso_time),
            orjson.dumps(entry.attributes).decode(),
            "yes" if entry.marked else "",
        )
        for entry in entries
    )
    write_csv(out, (*_COLUMNS, _MARKED), rows)


def read(table: Table, harvest: Harvest) -> str | None:
    if not table.find_header("site", "id", "url", "state"):
        return None
    sites, ids, urls, titles, states, listed, stars, dates, known, marked = table.columns(
        *_COLUMNS, _MARKED
    )
    ratings = table.numbers(stars)
    times = table.times(dates, day_first=harvest.choices.day_first)
    entry_type = TypeAdapter(Entry)
    for row, url in enumerate(urls):
        try:
            fields = {
                "site": sites[row].lower(),
                "id": _as_written(ids[row], url, harvest) or None,
                "url": url,
                "title": titles[row] or None,
                "state": states[row].lower() or (None if listed[row] else "finished"),
                "watchlist": listed[row] or False,
                "rating": ratings[row],
                "at": times[row],
                "attributes": orjson.loads(known[row] or "{}"),
                "marked": marked[row] or False,
            }
            entry = entry_type.validate_python(fields)
        except orjson.JSONDecodeError:
            raise table.error(row, "attributes: not JSON") from None
        except ValidationError as error:
            first = error.errors()[0]
            raise table.error(row, f"{first['loc'][0]}: {plain_cause(first)}") from None
        harvest.keep(entry, own_link=True)
    return "Reshelf history"


def _as_written(id: str, url: str, harvest: Harvest) -> str:
    """A spreadsheet rewrites an id that looks like a number, but never the address."""
    found = (
        harvest.scrapers.find(url) if id and f"/{id}" not in url and f"={id}" not in url else None
    )
    return (found[1].id or id) if found else id

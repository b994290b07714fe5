"""The reader's own table of a site's items, as a catalogue's records."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from functools import cache
from pathlib import Path

from reshelf.catalogues.build import Audiences, audiences_of
from reshelf.catalogues.catalogue import Record
from reshelf.errors import BadInput, TooLarge
from reshelf.labels.files import typed_values
from reshelf.ratings import files as rating_files
from reshelf.tabular import Table
from reshelf.tabular.numbers import MISSING, UnreadableCell
from reshelf_scrapers import Scraper, Value

MAX_ROWS = 200_000
MAX_FILE_BYTES = 2**26

URL = ("url", "address", "link")
ID = ("id", "itemId", "movieId", "productId", "bookId")
_TITLE = ("title", "name")
_IMAGE = ("image", "poster", "thumbnail")
_NEIGHBOURS = ("neighbours", "neighbors", "related", "similar")
_NEIGHBOUR = re.compile(r"[^|;,\s]+")
_USUAL_KINDS = {
    **dict.fromkeys(("genres", "tags", "directors", "authors", "categories"), "list"),
    **dict.fromkeys(("date", "published", "released"), "date"),
}
_SCHEMES = ("https://", "http://")
_POPULARITY = ("popularity", "votes", "views")


def find_header(table: Table) -> None:
    if not table.find_header([*ID, *URL]):
        table.require("id")


def read_records(table: Table, scraper: Scraper, site: str) -> list[Record]:
    """Every column that is not an id, title, image or list of neighbours is an attribute."""
    special = [table.index(names) for names in (ID, URL, _TITLE, _IMAGE, _NEIGHBOURS)]
    others = [at for at, name in enumerate(table.header) if name and at not in special]
    keys, urls, titles, images, neighbours, *rest = table.columns(
        ID, URL, _TITLE, _IMAGE, _NEIGHBOURS, *others
    )
    if not keys:
        raise BadInput(f"{table.name} has no rows below its header")
    if len(keys) > MAX_ROWS:
        raise TooLarge(f"{table.name} has more than the limit of {MAX_ROWS:,} rows")
    names = [table.header[at].lower() for at in others]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise BadInput(f"{table.name} has two columns called {twice!r}")
    kinds = {**_USUAL_KINDS, **scraper.attributes}
    columns = [_values(table, cells, kinds.get(n)) for n, cells in zip(names, rest, strict=True)]
    id_of = _id_reader(scraper, site)
    records: dict[str, Record] = {}
    for row, key in enumerate(url or key for url, key in zip(urls, keys, strict=True)):
        if (id := id_of(key)) is None:
            problem = f"{key[:200]!r} is not an item of {site}" if key else "the id is missing"
            raise table.error(row, problem)
        cells = zip(names, (column[row] for column in columns), strict=True)
        attributes = {name: value for name, value in cells if value is not None}
        image = images[row] if images[row].lower().startswith(_SCHEMES) else None
        record = Record(id, " ".join(titles[row].split()) or None, attributes, image=image)
        if listed := [*filter(None, map(id_of, _NEIGHBOUR.findall(neighbours[row])))]:
            record.traits["neighbours"] = listed
        counts = (attributes.get(name) for name in _POPULARITY)
        record.popularity = max(next((n for n in counts if isinstance(n, int | float)), 0), 0)
        if records.setdefault(id, record) != record:
            raise table.error(row, f"{id} has a second, different row")
    if any(neighbours):
        # An item counts as its own neighbour, so that it shares a trait with those that list it.
        for record in records.values():
            record.traits["neighbours"] = [*record.traits.get("neighbours", ()), record.id]
    return list(records.values())


def read_audiences(path: Path, records: Sequence[Record], scraper: Scraper, site: str) -> Audiences:
    ratings = rating_files.read(path)
    ids = list(map(_id_reader(scraper, site), ratings.items))
    if {record.id for record in records}.isdisjoint(ids):
        raise BadInput(f"{path.name} rates none of the table's items")
    events = ratings.events
    return audiences_of(events.users, events.items, events.ratings, ids)


def _id_reader(scraper: Scraper, site: str) -> Callable[[str], str | None]:
    """The site's id for a cell that holds an id or an address."""

    @cache
    def id_of(cell: str) -> str | None:
        is_address = cell.lower().startswith(_SCHEMES)
        address = cell and scraper.locate(cell if is_address else scraper.item_url(site, cell))
        return address.id if address and address.site == site else None

    return id_of


def _values(table: Table, cells: Sequence[str], kind: str | None) -> list[Value | None]:
    """Of the kind that the scraper gives this attribute, or else of the kind that the cells are."""
    texts = [cell for cell in dict.fromkeys(cells) if cell.lower() not in MISSING]
    typed: Mapping[str, Value]
    if kind == "date" and not all(len(text) <= len("1984") for text in texts):
        return _dates(table, [cell if cell.lower() not in MISSING else "" for cell in cells])
    if kind == "number":
        return [
            int(n) if n is not None and n.is_integer() and abs(n) < 2**53 else n
            for n in table.numbers(cells)
        ]
    if kind == "list" or (kind is None and any("|" in text for text in texts)):
        separator = r"\|" if any("|" in text for text in texts) else "[;,]"
        typed = {text: [*filter(None, map(str.strip, re.split(separator, text)))] for text in texts}
    elif kind == "text":
        typed = {text: text for text in texts}
    else:
        try:
            typed = dict(zip(texts, typed_values(texts), strict=True))
        except UnreadableCell as bad:
            raise table.error(cells.index(bad.cell), str(bad)) from None
    return [typed.get(cell) for cell in cells]


def _dates(table: Table, cells: Sequence[str]) -> list[Value | None]:
    def day(row: int, seconds: int) -> str:
        if re.fullmatch(r"\d{1,4}", cells[row]):
            raise table.error(row, f"{cells[row]!r} is not a whole date, as the others are")
        # The reader of times takes a spreadsheet's count of days before 1970 for seconds.
        if cells[row] == str(seconds) and len(cells[row]) == len("25568"):
            return str(date(1899, 12, 30) + timedelta(days=seconds))
        return str(date(1970, 1, 1) + timedelta(seconds=seconds))

    return [day(row, at) if cells[row] else None for row, at in enumerate(table.times(cells))]

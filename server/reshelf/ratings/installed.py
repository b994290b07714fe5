"""The models that rules can name, each with its items' ids and details on a site."""

import re
from dataclasses import replace
from pathlib import Path

from reshelf.errors import BadInput, NotFound
from reshelf.ratings.files import File, column_place, open_described, split_title, title_place
from reshelf.ratings.model import Listing, Model
from reshelf.ratings.saving import save
from reshelf.tabular import Table
from reshelf_scrapers import Value

_NAME = re.compile(r"\w[\w.-]{0,79}")
_ARTICLE_LAST = re.compile(r"([^(]+), (The|An?|Les?|La|L'|Il|El|Los|Las|Der|Die|Das)( \(.*)?")
# MovieLens's genres that film sites call something else, or do not have.
_GENRES = {"Children": "Family", "Children's": "Family", "IMAX": "", "(no genres listed)": ""}


def names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.npz") if _NAME.fullmatch(path.stem))


def path_of(folder: Path, name: str) -> Path:
    """An installed model's file. The name comes from a rule, so it is never read as a path."""
    known = names(folder)
    if name not in known:
        hint = f"Installed: {', '.join(known)}." if known else "See `reshelf ratings install`."
        raise NotFound(f"No rating model is called {name!r}. {hint}", "no_model")
    return folder / f"{name}.npz"


def install(
    model: Model,
    folder: Path,
    name: str,
    *,
    links: File | None = None,
    link_column: str | None = None,
    items: File | None = None,
) -> int:
    """Copy a model into the folder, and give the number of items that a site can be matched to.

    Without `links`, the model's ids are the site's own.
    """
    if not _NAME.fullmatch(name):
        raise BadInput(f"{name!r} cannot name a model: use letters, digits, - and _.")
    site_ids = _site_ids(links, link_column) if links else {one: one for one in model.items}
    details = _details(items) if items else {}
    for path, described in ((links, site_ids), (items, details)):
        if path and described.keys().isdisjoint(model.items):
            raise BadInput(f"{Path(path).name} has none of the model's item ids.")
    listings = {
        site_ids[one]: Listing(code, *details.get(one, (None, {})))
        # Where two items share an id on the site, the more rated one comes last and stays.
        for one, code in sorted(model.items.items(), key=lambda pair: model.counts[pair[1]])
        if one in site_ids
    }
    save(replace(model, listings=listings), folder / f"{name}.npz")
    return len(listings)


def _site_ids(path: File, column: str | None) -> dict[str, str]:
    table, id_place = open_described(path, "item", column or "imdbId")
    if column:
        place = column_place(table, column)
    elif (imdb := table.index("imdbId")) is not None:
        place = imdb
    elif table.width == 2:
        place = 1 - id_place
    else:
        raise BadInput(f"Say which column of {table.name} holds the site's ids (--link-column).")
    ids, linked = table.columns(id_place, place)
    if place == table.index("imdbId"):
        linked = imdb_ids(table, linked)
    return {one: there for one, there in zip(ids, linked, strict=True) if there}


def _details(path: File) -> dict[str, tuple[str | None, dict[str, Value]]]:
    table, id_place = open_described(path, "item", "title")
    titles_at = title_place(table)
    if titles_at is None:
        raise BadInput(f"{table.name} has no column of titles.")
    # With no header, three columns are MovieLens's id, title and genres.
    genre_place = 2 if not table.header and table.width == 3 else ("genres", "genre")
    ids, titles, years, genres = table.columns(id_place, titles_at, "year", genre_place)
    details: dict[str, tuple[str | None, dict[str, Value]]] = {}
    for one, cell, year, listed in zip(
        ids, titles, table.numbers(years, whole=True), genres, strict=True
    ):
        title, attributes = details_of(cell, year, listed)
        details[one] = title or None, attributes
    return details


def details_of(cell: str, year: float | None, genres: str) -> tuple[str, dict[str, Value]]:
    """A title and attributes as film sites give them, from MovieLens's "Matrix, The (1999)"."""
    title, title_year = split_title(cell)
    if moved := _ARTICLE_LAST.fullmatch(title):
        title = f"{moved[2]} {moved[1]}{moved[3] or ''}".replace("L' ", "L'", 1)
    attributes: dict[str, Value] = {}
    if known_year := year or title_year:
        attributes["year"] = int(known_year)
    parts = (part.strip() for part in re.split("[|,;]", genres))
    if named := [name for part in parts if (name := _GENRES.get(part, part))]:
        attributes["genres"] = named
    return title, attributes


def imdb_ids(table: Table, cells: list[str]) -> list[str]:
    """Empty where there is none. MovieLens drops the "tt", and a spreadsheet the zeros."""
    numbers = table.numbers([one.removeprefix("tt") for one in cells], whole=True)
    return [f"tt{number:07.0f}" if number else "" for number in numbers]

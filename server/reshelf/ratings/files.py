"""Ratings, and the tables that describe their items and users, from files."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from reshelf.errors import BadInput
from reshelf.ratings.data import Ratings, Sensitive
from reshelf.tabular import Table, read_table

MAX_BYTES = 2**30  # MovieLens 32M takes 0.9 GB

USER = ("user", "userId", "uid", "customerId", "reviewerId")
ITEM = ("item", "itemId", "iid", "movieId", "movie", "productId", "bookId", "artistId", "isbn")
RATING = ("rating", "stars", "score", "bookRating")

File = str | PathLike[str]

_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")
_YEAR_IN_TITLE = re.compile(r"\((\d{4})(?:[-–]\d*)?\)(?: \(V\))?$")


def read(
    path: File,
    sensitive: str | None = None,
    *,
    items: File | None = None,
    users: File | None = None,
    cuts: Sequence[float] = (),
) -> Ratings:
    """`sensitive` names a column of the ratings or, if one is given, of `items` or `users`."""
    described = items or users
    if items and users:
        raise BadInput("The sensitive value comes from one table: give items or users, not both.")
    if not sensitive and (described or cuts):
        raise BadInput("Name the sensitive column (--sensitive).")
    table = _open_events(path, USER, ITEM, RATING)
    own = [column_place(table, sensitive)] if sensitive and not described else []
    user_ids, item_ids, cells, *rest = _event_columns(table, (USER, ITEM, RATING), own)
    values = table.numbers(cells)
    if None in values:
        raise table.error(values.index(None), "the rating is missing")
    ratings = Ratings.of(user_ids, item_ids, values)
    if not sensitive:
        return ratings
    if not described:
        column = table.numbers(rest[0]) if cuts else rest[0]
        return ratings.grouped(column, name=sensitive, cuts=cuts)
    side = "item" if items else "user"
    described_values = _described(described, side, sensitive, numeric=bool(cuts))
    return ratings.grouped_by(side, described_values, name=sensitive, cuts=cuts)


def read_pairs(
    path: File, sensitive: Sensitive
) -> tuple[Table, list[str], list[str], Sequence[object] | None]:
    """A table to predict for: its users, its items and, if it has them, its sensitive values."""
    table = _open_events(path, USER, ITEM)
    # A column number from the item or user table does not apply to this table.
    elsewhere = sensitive.listed and sensitive.name.isdecimal()
    place = _find_place(table, sensitive.name) if sensitive.name and not elsewhere else None
    users, items, *rest = _event_columns(table, (USER, ITEM), [] if place is None else [place])
    if not rest:
        return table, users, items, None
    return table, users, items, table.numbers(rest[0]) if sensitive.cuts else rest[0]


def _open_events(path: File, *names: Sequence[str]) -> Table:
    """Open a table with these columns. With no header (old MovieLens), they must come first."""
    table = read_table(Path(path), MAX_BYTES)
    if not table.find_header(*names):
        first = next(table.rows(), [])
        if len(first) < len(names) or not any(map(_NUMBER.fullmatch, first[:3])):
            table.require(*names)
    return table


def _event_columns(
    table: Table, names: Sequence[Sequence[str]], more: Sequence[int]
) -> list[list[str]]:
    """Read the columns `names`, which start with user and item, then those at indices `more`."""
    columns = table.columns(*(names if table.header else range(len(names))), *more)
    for ids, side in zip(columns, ("user", "item"), strict=False):
        if "" in ids:
            raise table.error(ids.index(""), f"the {side} is missing")
    return columns


def _find_place(table: Table, column: str) -> int | None:
    """A column by its name or, where there is no header, by its number counted from 1."""
    if not table.header and column.isdecimal() and 1 <= int(column) <= table.width:
        return int(column) - 1
    return table.index(column)


def column_place(table: Table, column: str) -> int:
    place = _find_place(table, column)
    if place is None:
        known = ", ".join(table.header) or f"unnamed: give a number from 1 to {table.width}"
        raise BadInput(f"{table.name} has no column {column!r}. Its columns are {known}.")
    return place


def open_described(path: File, side: str, *wanted: str) -> tuple[Table, int]:
    """A table with a row for each item or user, and which of its columns holds the id."""
    table = read_table(Path(path))
    ids = (*(ITEM if side == "item" else USER), "id")
    if not table.find_header(ids):
        any(table.find_header(name) for name in wanted if not name.isdecimal())
    return table, table.index(ids) or 0


def title_place(table: Table) -> int | None:
    if table.header:
        return table.index(("title", "name", "movieTitle"))
    return 1 if table.width > 1 else None


def split_title(title: str) -> tuple[str, int | None]:
    """MovieLens gives the year only in the title: "Heat (1995)"."""
    title = " ".join(title.split())
    found = _YEAR_IN_TITLE.search(title)
    return (title[: found.start()].strip(), int(found[1])) if found else (title, None)


def _described(path: File, side: str, name: str, numeric: bool) -> dict[str, object]:
    table, id_place = open_described(path, side, name, "title")
    values: Sequence[object]
    titles = title_place(table)
    if name.casefold() == "year" and table.index(name) is None and titles is not None:
        ids, cells = table.columns(id_place, titles)
        values = [split_title(title)[1] for title in cells]
    else:
        ids, cells = table.columns(id_place, column_place(table, name))
        values = table.numbers(cells) if numeric else cells
    by_id: dict[str, object] = {}
    for row, (one, value) in enumerate(zip(ids, values, strict=True)):
        if by_id.setdefault(one, value) != value:
            raise table.error(row, f"{side} {one} has a second, different {name}")
    return by_id

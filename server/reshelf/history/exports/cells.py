"""Columns that several sites' exports have."""

import unicodedata
from collections.abc import Iterator, Sequence

from reshelf.history.harvest import Harvest
from reshelf.store.entry import TOP_RATING
from reshelf.tabular import Table
from reshelf.tabular.numbers import MISSING
from reshelf_scrapers import Value

Facts = dict[str, Sequence[Value | None]]  # each attribute's column


def ratings(table: Table, column: Sequence[str], top: int) -> list[float | None]:
    """Out of ten. Sites write 0 for an item that was not rated."""
    given = table.numbers(column)
    for row, rating in enumerate(given):
        if rating and not 0 < rating <= top:
            raise table.error(row, f"the rating {column[row]} is not between 0 and {top}")
    return [rating * TOP_RATING / top if rating else None for rating in given]


def counts(table: Table, column: Sequence[str]) -> list[int | None]:
    """Years, votes or pages; unknown where they cannot be read."""
    numbers = table.numbers(column, whole=True, lenient=True)
    return [round(number) if number and abs(number) < 2**53 else None for number in numbers]


def by_row(facts: Facts) -> Iterator[dict[str, Value | None]]:
    return (dict(zip(facts, row, strict=False)) for row in zip(*facts.values(), strict=True))


def note_unread(harvest: Harvest, facts: Facts, **columns: Sequence[str]) -> None:
    """Counts the cells that gave no value, such as a 7.5 that a spreadsheet took for a date."""
    for name, cells in columns.items():
        unread = (cell for cell, value in zip(cells, facts[name], strict=True) if value is None)
        if count := sum(cell.lower() not in MISSING and cell != "0" for cell in unread):
            harvest.unread[name] += count


def tidied(column: Sequence[str]) -> list[str]:
    """Titles that stand for ids, with one form of each space and accent."""
    tidy = {cell: " ".join(unicodedata.normalize("NFC", cell).split()) for cell in set(column)}
    return [tidy[cell] for cell in column]


def names(cell: str) -> list[str]:
    return [name for part in cell.split(",") if (name := " ".join(part.split()))]

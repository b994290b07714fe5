"""Parses a table's numbers, choosing a comma or a point as the decimal mark for the column."""

import math
import re
import unicodedata
from collections.abc import Collection

from reshelf.errors import BadInput

MISSING = frozenset(
    {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "not available", "not applicable"}
)

_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{2}})*(\{mark}\d{{3}})+(\{point}\d*)?")
    for mark, point in (",.", ".,")
}


class UnreadableCell(BadInput):
    def __init__(self, cell: str, problem: str, code: str | None = None) -> None:
        super().__init__(f"{cell[:80]!r} {problem}", code)
        self.cell = cell


def read_numbers(
    cells: Collection[str], *, whole: bool = False, lenient: bool = False, usual_point: bool = True
) -> dict[str, float | None]:
    """Each distinct cell's number. `usual_point` says that a lone 1.234 is a decimal."""
    numbers: dict[str, float | None] = {
        cell: float(cell) for cell in cells if cell.isdecimal() and len(cell) < 16
    }
    tidy = {cell: _tidy(cell) for cell in cells if cell not in numbers}
    thousands = _thousands_mark(tidy, whole, usual_point)
    for cell, text in tidy.items():
        numbers[cell] = _number(text, thousands)
        if numbers[cell] is None and not lenient and text.lower() not in MISSING:
            raise UnreadableCell(cell, "is not a number")
    return numbers


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    return _SPACED_THOUSANDS.sub("", text)


def _thousands_mark(tidy: dict[str, str], whole: bool, usual_point: bool) -> str:
    doubtful = None
    for cell, text in tidy.items():
        if "," in text or "." in text:
            readings = [mark for mark in ",." if _number(text, mark) is not None]
            if len(readings) == 1:
                return readings[0]
            if readings:
                doubtful = doubtful or cell
    if doubtful is None:
        return ","
    mark = "," if "," in tidy[doubtful] else "."
    if whole:
        return mark
    if mark == "." and usual_point:
        return ","
    raise UnreadableCell(doubtful, "may be a decimal or thousands: write it in another way")


def _number(text: str, thousands: str) -> float | None:
    if "_" in text or (thousands in text and not _GROUPED[thousands].fullmatch(text)):
        return None
    try:
        number = float(text.replace(thousands, "").replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None

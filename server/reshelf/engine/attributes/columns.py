"""Candidates' attributes, a column each. Work is done once for each distinct value."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import count
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from reshelf.errors import BadInput
from reshelf.rules import Scalar, name_of, text
from reshelf_scrapers import Item

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Cell: TypeAlias = tuple[Scalar, ...] | None  # an item's values, or None if they are unknown

_FIELDS = ("title", "id", "url")
_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:$|[T ])")


def values_of(value: object) -> Cell:
    """A cell as a tuple of plain values. None, NaN, pandas' NA and "" are unknown."""
    if type(value) is str:
        return (value,) if value else None
    if type(value) is int or type(value) is bool:
        return (value,)
    if type(value) is tuple and all(type(part) is str for part in value):  # the usual list
        return tuple(dict.fromkeys(filter(None, value)))
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, _COLLECTIONS):
        parts = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        if any(isinstance(part, _COLLECTIONS) for part in parts):
            raise BadInput("a list of values may not hold further lists")
        return tuple(dict.fromkeys(one for part in parts for one in values_of(part) or ()))
    if isinstance(value, np.generic):
        return values_of(value.astype("M8[D]").item() if value.dtype.kind == "M" else value.item())
    if isinstance(value, float | Decimal):
        return None if math.isnan(value) else (float(value),)
    if isinstance(value, date):
        return (value.isoformat()[:10],)
    if isinstance(value, int | str):
        return (value,)
    raise BadInput(f"a {type(value).__name__} is not a number, text, date, flag or list of them")


def fold(value: Scalar) -> str:
    """The form in which values are compared: text is folded, and a number's type is ignored."""
    if not isinstance(value, str):
        return name_of(value) if isinstance(value, float) else str(int(value))
    value = text.fold(value)
    return "1" if value == "true" else "0" if value == "false" else value


def date_of(value: Scalar) -> date | None:
    if isinstance(value, str) and _ISO_DATE.match(value):
        with suppress(ValueError):
            return date.fromisoformat(value[:10])
    return None


def day_of(value: Scalar) -> float:
    day = date_of(value)
    return day.toordinal() if day else math.nan


def number_of(value: Scalar) -> float:
    """NaN if the value is no number. Beside numbers, a date counts as its year."""
    try:
        return float(value)
    except (ValueError, OverflowError):
        day = date_of(value)
        return day.year if day else math.nan


class Column:
    __slots__ = ("_cells", "_distinct", "_holders", "_numbers", "derived", "name")

    def __init__(self, name: str, cells: Sequence[Any] | NDArray[Any]) -> None:
        self.name = name
        self._cells = cells
        self._distinct: tuple[list[Cell], Ints] | None = None
        self._holders: dict[str | None, list[int]] | None = None
        self._numbers: Floats | None = None
        self.derived: dict[object, Any] = {}  # a catalogue's columns serve many lists

    def distinct(self) -> tuple[list[Cell], Ints]:
        """The distinct cells, and each item's index among them."""
        if self._distinct is None:
            cells = self._cells.tolist() if isinstance(self._cells, np.ndarray) else self._cells
            try:
                self._distinct = _factorise(cells)
            except (BadInput, TypeError) as error:
                raise BadInput(f"attribute {self.name!r}: {error}") from None
        return self._distinct

    def holders(self) -> dict[str | None, list[int]]:
        """The distinct cells that hold each folded value; under None, the unknown ones."""
        if self._holders is None:
            self._holders = {}
            for index, cell in enumerate(self.distinct()[0]):
                for key in (None,) if cell is None else map(fold, cell):
                    self._holders.setdefault(key, []).append(index)
        return self._holders

    def first(self) -> Scalar | None:
        """The first known value, which tells the column's kind."""
        return next((cell[0] for cell in map(values_of, self._cells) if cell), None)

    def numbers(self) -> Floats:
        """Each item's value as a number, or NaN."""
        if self._numbers is None:
            with suppress(ValueError, TypeError, OverflowError):
                self._numbers = np.asarray(self._cells, dtype=np.float64)
            if self._numbers is None or self._numbers.ndim != 1:
                self._numbers = self._measure(number_of)
        return self._numbers

    def days(self) -> Floats:
        """Each item's date as a count of days, or NaN."""
        return self._measure(day_of)

    def _measure(self, measure: Callable[[Scalar], float]) -> Floats:
        cells, codes = self.distinct()
        sizes = [measure(cell[0]) if cell and len(cell) == 1 else math.nan for cell in cells]
        return np.array(sizes, dtype=np.float64)[codes]


def _factorise(cells: Sequence[Any]) -> tuple[list[Cell], Ints]:
    try:
        return _numbered(cells)
    except TypeError:  # lists cannot be keys
        return _numbered([tuple(c) if isinstance(c, list) else _hashable(c) for c in cells])


def _numbered(keys: Sequence[Any]) -> tuple[list[Cell], Ints]:
    index: dict[Any, int] = defaultdict(count().__next__)
    codes = itemgetter(*keys)(index) if len(keys) > 1 else [index[key] for key in keys]
    # numpy reads bytes several times as fast as Python's integers.
    packed = np.frombuffer(bytearray(codes), np.uint8) if len(index) <= 256 else codes
    return list(map(values_of, index)), np.array(packed, np.intp)


def _hashable(cell: object) -> object:
    return cell if isinstance(cell, str) else values_of(cell)


def value_of(item: Item, attribute: str) -> object:
    if attribute in _FIELDS:
        return getattr(item, attribute) or item.attributes.get(attribute)
    return item.attributes.get(attribute)


class Columns(dict[str, Column]):
    """Columns by attribute, made when first asked for. `flags` are false wherever absent."""

    __slots__ = ("_source", "flags", "size")

    def __init__(
        self, source: dict[str, Any] | Sequence[Item], size: int, flags: Collection[str] = ()
    ) -> None:
        self._source = source
        self.size = size
        self.flags = flags

    @classmethod
    def of_items(cls, items: Sequence[Item], flags: Collection[str] = ()) -> "Columns":
        return cls(items, len(items), flags)

    def has(self, name: str) -> bool:
        """Whether any item has this attribute. Quicker than making its column."""
        if name in self or isinstance(self._source, dict):
            return name in self or name in self._source
        return any(name in item.attributes for item in self._source)

    def __missing__(self, name: str) -> Column:
        if isinstance(self._source, dict):
            cells = self._source.get(name)
            cells = [None] * self.size if cells is None else cells
        elif name in _FIELDS:
            cells = [value_of(item, name) for item in self._source]
        else:
            cells = [item.attributes.get(name) for item in self._source]
        column = self[name] = Column(name, cells)
        return column

"""A ratings table with its ids and its sensitive value, checked and turned into numbers."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from reshelf.engine.attributes.columns import fold
from reshelf.errors import BadInput, TooLarge
from reshelf.ratings.events import UNKNOWN, Codes, Events

MAX_GROUPS = 32
MAX_RATING = 1e15

Column = Iterable[Any]  # a list, an array, a pandas series


def id_text(value: object) -> str:
    """Ids are text, so that 7 from Python and 7 in a file are the same."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def list_of(column: Column) -> list[Any]:
    return column.tolist() if hasattr(column, "tolist") else list(column)


def distinct(column: Column) -> tuple[list[Any], Codes]:
    """A column's distinct values in order of appearance, and each cell's index into them."""
    cells = list_of(column)
    places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    return list(places), np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))


def look_up(column: Column, known: Mapping[str, int]) -> Codes:
    ids, places = distinct(column)
    return np.array([known.get(id_text(one), UNKNOWN) for one in ids], np.int32)[places]


def _encode_ids(column: Column, side: str) -> tuple[dict[str, int], Codes]:
    cells, places = distinct(column)
    for place, cell in enumerate(cells):
        if not isinstance(cell, str | int) and not _canonical(cell):
            raise BadInput(f"Rating {(places == place).argmax() + 1} has no {side}.")
    ids, merged = distinct(map(id_text, cells))
    return {one: code for code, one in enumerate(ids)}, merged[places]


def _canonical(value: object) -> str:
    """One spelling for 1, "1" and "1.0", and for "F" and "f". Empty for a missing value."""
    text = "" if value is None else fold(str(value))
    try:
        number = float(text)
    except ValueError:
        return "" if text in ("<na>", "n/a", "#n/a", "null") else text
    return "" if math.isnan(number) else id_text(number)


@dataclass(frozen=True, slots=True)
class Sensitive:
    """How a rating gets its group. With none given, there is one group."""

    name: str = ""
    cuts: list[float] = field(default_factory=list)  # a value equal to a cut is in the upper group
    values: list[str] = field(default_factory=lambda: [""])  # each group's value or interval
    belongs_to: str = ""  # "item" or "user", if that id determines the group
    of_id: dict[str, int] = field(default_factory=dict)
    listed: bool = False  # whether `of_id` came from an item or user table, not the ratings

    def groups(self, column: Column, *, strict: bool = True) -> Codes:
        """Each value's group, or UNKNOWN if missing. New values are an error only if `strict`."""
        cells, places = distinct(column)
        codes = {value: code for code, value in enumerate(self.values)}
        groups = []
        for text in map(_canonical, cells):
            key = _interval(self.name, text, self.cuts) if self.cuts and text else text
            if strict and key and key not in codes:
                known = ", ".join(self.values)
                raise BadInput(f"{self.name} is {text!r}, but the model knows only {known}.")
            groups.append(codes.get(key, UNKNOWN))
        return np.array(groups, np.int32)[places]


def _interval(name: str, text: str, cuts: Sequence[float]) -> str:
    try:
        number = float(text)
    except ValueError:
        raise BadInput(f"A cut needs numbers, but {name} holds {text!r}.") from None
    if number < cuts[0]:
        return f"below {id_text(cuts[0])}"
    for low, high in pairwise(cuts):
        if number < high:
            return f"from {id_text(low)}, below {id_text(high)}"
    return f"from {id_text(cuts[-1])}"


@dataclass(frozen=True, slots=True)
class Ratings:
    events: Events
    users: dict[str, int]
    items: dict[str, int]
    sensitive: Sensitive = field(default_factory=Sensitive)

    @staticmethod
    def of(users: Column, items: Column, ratings: Column) -> "Ratings":
        """From three columns of equal length. A pair that was rated twice counts twice."""
        try:
            values = np.fromiter(ratings, float)
        except (TypeError, ValueError) as error:
            raise BadInput(f"Ratings must be numbers: {error}.") from None
        user_ids, user_codes = _encode_ids(users, "user")
        item_ids, item_codes = _encode_ids(items, "item")
        if not len(user_codes) == len(item_codes) == len(values):
            raise BadInput("The columns of users, items and ratings differ in length.")
        if not len(values):
            raise BadInput("The table holds no ratings.")
        if not (usable := np.abs(values) <= MAX_RATING).all():
            row = int(usable.argmin())
            raise BadInput(f"Rating {row + 1} is {values[row]}: the limit is ±{MAX_RATING:.0e}.")
        groups = np.zeros(len(values), np.int32)
        events = Events(user_codes, item_codes, groups, values, len(user_ids), len(item_ids), 1)
        return Ratings(events, user_ids, item_ids)

    def grouped(
        self, column: Column, *, name: str = "sensitive", cuts: Sequence[float] = ()
    ) -> "Ratings":
        """A copy with groups, given a sensitive value for each rating."""
        cells, places = distinct(column)
        if len(places) != len(self.events):
            raise BadInput(f"The column {name} differs in length from the ratings.")
        sensitive = _define(name, cells, cuts)
        groups = sensitive.groups(cells)[places]
        # If an id determines the group, later tables and live shelves need not repeat the column.
        for side in ("item", "user"):
            ids, codes = self._side(side)
            of_code = np.full(len(ids), UNKNOWN)
            of_code[codes] = groups
            if (of_code[codes] == groups).all():
                of_id = dict(zip(ids, of_code.tolist(), strict=True))
                return self._with(replace(sensitive, belongs_to=side, of_id=of_id), groups)
        return self._with(sensitive, groups)

    def grouped_by(
        self,
        side: str,
        values: Mapping[Any, Any],
        *,
        name: str = "sensitive",
        cuts: Sequence[float] = (),
    ) -> "Ratings":
        """A copy with groups, given a sensitive value for each "item" or "user" id."""
        ids, codes = self._side(side)
        by_id = {id_text(one): value for one, value in values.items()}
        if by_id.keys().isdisjoint(ids):
            raise BadInput(f"The table that gives {name} has none of the ratings' {side} ids.")
        sensitive = _define(name, [by_id.get(one) for one in ids], cuts)
        groups = sensitive.groups(by_id.values(), strict=False).tolist()
        of_id = dict(zip(by_id, groups, strict=True))
        sensitive = replace(sensitive, belongs_to=side, of_id=of_id, listed=True)
        return self._with(sensitive, look_up(ids, of_id)[codes])

    def _side(self, side: str) -> tuple[dict[str, int], Codes]:
        if side not in ("item", "user"):
            raise BadInput(f'A sensitive value belongs to "item" or "user", not {side!r}.')
        events = self.events
        return (self.items, events.items) if side == "item" else (self.users, events.users)

    def _with(self, sensitive: Sensitive, groups: Codes) -> "Ratings":
        events = replace(self.events, groups=groups, group_count=len(sensitive.values))
        return replace(self, events=events, sensitive=sensitive)


def _define(name: str, cells: Iterable[object], cuts: Sequence[float]) -> Sensitive:
    cuts = sorted({float(cut) for cut in cuts})
    if not all(map(math.isfinite, cuts)):
        raise BadInput("A cut must be a finite number.")
    values = set(map(_canonical, cells)) - {""}
    if cuts:
        values = {_interval(name, value, cuts) for value in values}
    if len(values) > MAX_GROUPS:
        raise TooLarge(
            f"{name} has {len(values)} values, and the limit is {MAX_GROUPS} groups."
            " Divide a number with a cut (--cut)."
        )
    if len(values) < 2:
        found = f"is always {values.pop()!r}" if values else "is always missing"
        raise BadInput(f"Independence needs two groups or more, but {name} {found}.")
    return Sensitive(name, cuts, sorted(values))

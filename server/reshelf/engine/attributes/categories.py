"""Items sorted into categories, and the mix of categories that calibration aims at."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, count, pairwise
from typing import TypeAlias

import numpy as np

from reshelf.engine.attributes.columns import (
    Column,
    Columns,
    Floats,
    Ints,
    Mask,
    date_of,
    day_of,
    fold,
    number_of,
)
from reshelf.engine.inputs import Seen
from reshelf.rules import Calibrate, Scalar, name_of

NO_CATEGORY = "(unknown)"
MIN_HISTORY = 3  # liked items with the attribute; fewer say nothing about a taste
SMOOTHING = 0.01
MOST_PLAIN_NUMBERS = 12  # a history with more distinct numbers is cut at its quartiles

Cuts: TypeAlias = Sequence[int | float | str]

_FIRST_BOUND = re.compile(r"\d{4}-\d\d-\d\d|-?\d+(?:\.\d+)?")


@dataclass(slots=True)
class Categories:
    """Item i is in the categories `kinds[codes[i]]`, in equal parts."""

    names: list[str]
    kinds: list[tuple[int, ...]]
    codes: Ints

    def of(self, item: int) -> list[str]:
        return [self.names[category] for category in self.kinds[self.codes[item]]]

    def take(self, items: Ints) -> "Categories":
        return Categories(self.names, self.kinds, self.codes[items])

    def single(self) -> Ints | None:
        """Each item's one category, or None if some have several."""
        flat = list(chain.from_iterable(self.kinds))
        return np.array(flat, np.intp)[self.codes] if len(flat) == len(self.kinds) else None

    def pairs(self) -> tuple[Ints, Ints, Floats]:
        """Each item, category and the item's share in it, sorted by item."""
        sizes = np.fromiter(map(len, self.kinds), np.intp, len(self.kinds))
        flat = np.fromiter(chain.from_iterable(self.kinds), np.intp)
        counts = sizes[self.codes]
        items = np.repeat(np.arange(len(counts)), counts)
        offsets = (sizes.cumsum() - sizes)[self.codes] - (counts.cumsum() - counts)
        return items, flat[offsets[items] + np.arange(len(items))], 1 / counts[items]

    def mix(self, weights: Floats | None = None) -> dict[str, float]:
        """Each category's share of the items, largest first."""
        items, categories, shares = self.pairs()
        totals = np.bincount(categories, shares if weights is None else shares * weights[items])
        return {
            self.names[category]: float(totals[category] / totals.sum())
            for category in np.argsort(-totals, kind="stable")
            if totals[category] > 0
        }


def by_value(
    column: Column, absent: str | None = NO_CATEGORY, name: Callable[[Scalar], str] = name_of
) -> Categories:
    """A category for each name of a value. Items that have none are in `absent`, if given."""
    cells, codes = column.distinct()
    ids: dict[str, int] = defaultdict(count().__next__)
    kinds: list[tuple[int, ...]] = []
    for cell in cells:
        if not cell:
            kinds.append(() if absent is None else (ids[absent],))
        elif len(cell) == 1:
            kinds.append((ids[name(cell[0])],))
        else:
            kinds.append(tuple({ids[name(value)]: 0 for value in cell}))
    return Categories(list(ids), kinds, codes)


def by_cuts(column: Column, cuts: Cuts) -> Categories:
    """A category for each band that holds an item. A cut starts the band above it."""
    dated = isinstance(cuts[0], str)
    sizes = column.days() if dated else column.numbers()
    bands = np.searchsorted([day_of(cut) if dated else cut for cut in cuts], sizes, side="right")
    bands[np.isnan(sizes)] = len(cuts) + 1
    present, codes = np.unique(bands, return_inverse=True)
    names = [*band_names(cuts), NO_CATEGORY]
    return Categories([names[band] for band in present], [(i,) for i in range(len(present))], codes)


def categorise(columns: Columns, attribute: str, cuts: Cuts | None = None) -> Categories:
    """Numbers by `cuts`, years and dates by decade, and all else by value."""
    column = columns[attribute]
    if cuts:
        return by_cuts(column, cuts)
    first = column.first()
    flag = attribute in columns.flags if first is None else isinstance(first, bool)
    if (key := (categorise, flag)) not in column.derived:
        column.derived[key] = by_value(column, "false" if flag else NO_CATEGORY, _namer(attribute))
    found: Categories = column.derived[key]
    return found


def band_names(cuts: Cuts) -> list[str]:
    edges = list(map(name_of, cuts))
    between = [f"{low} to {high}" for low, high in pairwise(edges)]
    return [f"below {edges[0]}", *between, f"{edges[-1]} and above"]


def median_cut(column: Column, among: Mask | None = None) -> Cuts | None:
    """The cut that halves a column of numbers or dates; None for any other column."""
    first = column.first()
    if first is None or isinstance(first, bool):
        return None
    dated = isinstance(first, str)
    sizes = column.days() if dated else column.numbers()
    sizes = sizes[np.isfinite(sizes) if among is None else np.isfinite(sizes) & among]
    if not len(sizes):
        return None
    cut = float(np.median(sizes))
    if cut == sizes.min() < sizes.max():  # or nothing would lie below the cut
        cut = float(sizes[sizes > cut].min())
    return [date.fromordinal(math.ceil(cut)).isoformat() if dated else cut]


@dataclass(frozen=True, slots=True)
class Aim:
    """A calibration rule with its target worked out. `shares` sum to 1."""

    attribute: str
    cuts: Cuts | None
    shares: dict[str, float]
    strength: float

    def categories(self, columns: Columns) -> Categories:
        return categorise(columns, self.attribute, self.cuts)

    def shares_as_in(self, names: Collection[str]) -> dict[str, float]:
        """The target, with its categories spelt as these are."""
        spelling = {fold(name): name for name in names if name not in self.shares}
        if not spelling:
            return self.shares
        names = set(names)
        shares: dict[str, float] = {}
        for name, share in self.shares.items():
            name = name if name in names else spelling.get(fold(name), name)
            shares[name] = shares.get(name, 0) + share
        return shares

    def smoothed(self, names: Sequence[str]) -> Floats:
        """The target share of each of the candidates' categories, none of them zero."""
        shares = self.shares_as_in(names)
        floor = SMOOTHING / len(shares.keys() | names)
        return np.array([(1 - SMOOTHING) * shares.get(name, 0.0) + floor for name in names])


def aim_of(
    rule: Calibrate, history: Sequence[Seen] = (), flags: Collection[str] = ()
) -> Aim | None:
    """None if the rule calibrates to a history that says too little."""
    if isinstance(rule.to, dict):
        total = sum(rule.to.values())
        shares: dict[str, float] = {}
        names = map(_band_named(rule.cuts) if rule.cuts else _namer(rule.attribute), rule.to)
        for name, share in zip(names, rule.to.values(), strict=True):
            shares[name] = shares.get(name, 0) + share / total
        return Aim(rule.attribute, rule.cuts, shares, rule.strength)
    liked = [seen for seen in history if seen.weight > 0]
    columns = Columns.of_items([seen.item for seen in liked], flags)
    cuts = rule.cuts or quartiles(columns[rule.attribute])
    categories = categorise(columns, rule.attribute, cuts)
    # A gap in what is known of the history is no taste for items of which nothing is known.
    told = [categories.of(i) != [NO_CATEGORY] for i in range(len(liked))]
    if sum(told) < MIN_HISTORY:
        return None
    weights = np.array([seen.weight for seen in liked], np.float64) * told
    return Aim(rule.attribute, cuts, categories.mix(weights), rule.strength)


def quartiles(column: Column) -> Cuts | None:
    """Cuts for numbers that are too varied to be categories; None for any other column."""
    cells = [cell for cell in column.distinct()[0] if cell]
    numeric = all(len(cell) == 1 and not isinstance(cell[0], str) for cell in cells)
    if not numeric or holds_years(column.name):
        return None
    sizes = column.numbers()[np.isfinite(column.numbers())]
    # Ratings out of five repeat, and are categories already; counts of views do not.
    if len(cells) <= min(MOST_PLAIN_NUMBERS, len(sizes) / 2):
        return None
    return sorted(set(np.quantile(sizes, [0.25, 0.5, 0.75], method="higher").tolist()))


def holds_years(attribute: str) -> bool:
    return attribute.lower().endswith("year")


def _namer(attribute: str) -> Callable[[Scalar], str]:
    """Names a value's category, which for a year or a date is its decade."""
    years = holds_years(attribute)

    def name(value: Scalar) -> str:
        if not years and type(value) is str and "-" not in value:
            return value
        if (years or date_of(value)) and math.isfinite(year := number_of(value)):
            return f"{int(year // 10) * 10}s"
        return name_of(value)

    return name


def _band_named(cuts: Cuts) -> Callable[[str], str]:
    """A band may be named by any value in it, or as "below" its upper cut."""
    measure = day_of if isinstance(cuts[0], str) else number_of
    names, edges = band_names(cuts), list(map(measure, cuts))

    def name(key: str) -> str:
        found = _FIRST_BOUND.search(key)
        if not found or math.isnan(size := measure(found[0])):
            return key
        below = key.lower().startswith(("below", "under", "<"))
        return names[(bisect_left if below else bisect_right)(edges, size)]

    return name
